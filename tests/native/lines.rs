//! The lines that a search ends on.

use std::collections::HashSet;

use crate::{host::output, replies, value};

fn pv(line: &str) -> Vec<&str> {
    line.split_once(" pv ").unwrap().1.split(' ').collect()
}

/// The last `count` lines with a score.
fn last_lines(threads: &str, script: &str, count: usize) -> Vec<String> {
    let printed = output(
        &["--threads", threads, "--tables", ""],
        &format!("{script}\n"),
    );
    let lines: Vec<_> = printed.lines().filter(|it| it.contains(" pv ")).collect();
    let last = lines[lines.len() - count..].iter();
    last.map(|&it| it.into()).collect()
}

#[test]
fn a_mate_runs_to_the_end_of_the_game() {
    for (set_up, result) in [
        ("newgame gomoku\nmove h8 a1 i8 a3 h9 a15 g10 o1", "p1win"),
        ("newgame gomoku\nmove h8 a1 i8 a3 j8 o15 c13 o1 k8", "p1win"),
        (
            "newgame gomoku rule renju\nmove h8 h9 j10 a1 j8 o1 i9 a15",
            "p1win",
        ),
        (
            "newgame chengsan rule morris\nposition fen xx1/2x/o2/x4x/2o/o2/3 x 0 0 0",
            "p1win",
        ),
    ] {
        for (threads, limit) in [
            ("1", "exact"),
            ("8", "exact"),
            ("2", "movetime 600000"),
            ("1", "nodes 30000"),
        ] {
            let line = &last_lines(threads, &format!("{set_up}\ngo {limit}"), 1)[0];
            let (moves, plies) = (pv(line), value(line, "mate").parse::<i32>().unwrap());
            assert!(moves.len() <= plies.unsigned_abs() as usize, "{line}");
            let ended = replies(&format!("{set_up}\nmove {}\n", moves.join(" ")));
            assert_eq!(value(ended.last().unwrap(), "result"), result, "{line}");
        }
    }
}

#[test]
fn a_reversi_margin_runs_to_the_end_of_the_game() {
    let mut set_up = String::from("newgame reversi\n");
    let game = replies(&format!("{set_up}{}history\n", "play depth 1\n".repeat(44)));
    set_up += &game.last().unwrap().replace("history", "move");
    for threads in ["1", "2", "8", "64"] {
        let script = format!("{set_up}\nsetoption name MultiPV value 2\ngo exact");
        for line in last_lines(threads, &script, 2) {
            let ended = replies(&format!("{set_up}\nmove {}\n", pv(&line).join(" ")));
            let (black, white) = ended[2]
                .rsplit_once(' ')
                .unwrap()
                .1
                .split_once('-')
                .unwrap();
            let [black, white] = [black, white].map(|it| it.parse::<i32>().unwrap());
            let margin = black - white + (black - white).signum() * (64 - black - white);
            assert_ne!(value(&ended[2], "result"), "none", "{line}");
            assert_eq!(value(&line, "cp"), (100 * margin).to_string(), "{line}");
        }
    }
}

#[test]
fn multi_pv_ends_on_distinct_moves_in_order_wherever_it_is_cut_short() {
    for (threads, nodes) in [
        ("1", 3000),
        ("1", 7000),
        ("1", 20_000),
        ("2", 20_000),
        ("8", 30_000),
    ] {
        let script = format!(
            "newgame gomoku rule renju\nmove h8 h9 h10\nsetoption name MultiPV value 4\ngo nodes {nodes}"
        );
        let lines = last_lines(threads, &script, 4);
        let firsts: HashSet<_> = lines.iter().map(|it| pv(it)[0]).collect();
        assert_eq!(firsts.len(), 4, "{lines:#?}");
        let ranks: Vec<_> = lines.iter().map(|it| value(it, "multipv")).collect();
        assert_eq!(ranks, ["1", "2", "3", "4"]);
        assert!(lines.is_sorted_by_key(|it| -value(it, "cp").parse::<i32>().unwrap()));
    }
}

#[test]
fn mirror_images_share_a_score_and_have_legal_lines_of_their_own() {
    for game in ["reversi", "chengsan", "gomoku size 6"] {
        let script = format!("newgame {game}\nsetoption name MultiPV value 4\ngo depth 6");
        let lines = last_lines("1", &script, 4);
        let firsts: HashSet<_> = lines.iter().map(|it| pv(it)[0]).collect();
        assert_eq!(firsts.len(), 4, "{lines:#?}");
        for line in &lines {
            assert_eq!(value(line, "cp"), value(&lines[0], "cp"), "{lines:#?}");
            let played = replies(&format!("newgame {game}\nmove {}\n", pv(line).join(" ")));
            assert!(played[1].starts_with("status"), "{played:?}");
        }
    }
    let line = &last_lines("1", "newgame reversi\ngo depth 2 searchmoves e6", 1)[0];
    assert_eq!(pv(line)[0], "e6");
}

#[test]
fn exact_says_when_it_has_no_proof() {
    for (script, is_proven) in [
        (
            "newgame chengsan rule nine\nposition fen x1o/x1o/3/6/3/o1x/3 x 0 0 90\ngo exact",
            false,
        ),
        ("go exact nodes 100", false),
        ("position fen 7/7/7/2xxx2/7/oo5/7 x\ngo exact", true),
    ] {
        let printed = output(&["--threads", "1", "--tables", ""], &format!("{script}\n"));
        let says_so =
            printed.contains("info string the search has ended without a proof\nbestmove");
        assert_eq!(says_so, !is_proven, "{printed}");
    }
}
