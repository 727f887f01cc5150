//! Reference games, perft counts and Renju verdicts, and the rules that they do not reach.

use serde_json::Value;

use crate::{expect, host::Host, replies, value};

fn records(text: &str) -> impl Iterator<Item = Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn text<'a>(record: &'a Value, key: &str) -> &'a str {
    record[key].as_str().unwrap()
}

fn numbers(record: &Value, key: &str) -> Vec<u64> {
    serde_json::from_value(record[key].clone()).unwrap()
}

#[test]
fn reference_games_have_their_legal_moves_and_results() {
    for game in records(include_str!("../fixtures/rules/games.jsonl")) {
        let plies: String = text(&game, "moves")
            .split(' ')
            .map(|it| format!("legal\nmove {it}\n"))
            .collect();
        let lines = replies(&format!("newgame {}\n{plies}fen\n", text(&game, "newgame")));
        let legal = lines.iter().filter(|line| line.starts_with("legal"));
        let counts: Vec<u64> = legal
            .map(|line| line.split(' ').count() as u64 - 1)
            .collect();
        assert_eq!(counts, numbers(&game, "legal_counts"), "{game}");
        let [.., status, fen] = &lines[..] else {
            panic!("{lines:?}")
        };
        assert_eq!(*fen, format!("fen {}", text(&game, "fen")));
        assert_eq!(value(status, "result"), text(&game, "result"), "{game}");
        assert_eq!(value(status, "reason"), text(&game, "reason"), "{game}");
    }
}

fn check_perft(most_nodes: u64) {
    for case in records(include_str!("../fixtures/rules/perft.jsonl")) {
        let counts: Vec<u64> = numbers(&case, "nodes")
            .into_iter()
            .filter(|&it| it <= most_nodes)
            .collect();
        let perfts: String = (1..=counts.len())
            .map(|depth| format!("perft {depth}\n"))
            .collect();
        let (game, moves) = (text(&case, "newgame"), text(&case, "moves"));
        let lines = replies(&format!(
            "newgame {game}\nposition startpos moves {moves}\n{perfts}"
        ));
        let totals = lines.iter().filter(|line| line.starts_with("perft"));
        assert_eq!(
            totals
                .map(|line| value(line, "nodes").parse().unwrap())
                .collect::<Vec<u64>>(),
            counts
        );
    }
}

#[test]
fn perft_matches_the_reference() {
    check_perft(12_000_000);
}

#[test]
#[ignore = "billions of nodes: run it with --release"]
fn deep_perft_matches_the_reference() {
    check_perft(u64::MAX);
}

fn forbidden_points(host: &mut Host, case: &Value) -> Vec<String> {
    let line = host.ask(&format!("position fen {}\nforbidden", text(case, "fen")));
    let points = line
        .strip_prefix("forbidden")
        .unwrap_or_else(|| panic!("{line}"))
        .split_whitespace();
    let mut points: Vec<String> = points
        .map(|it| it.split_once(':').unwrap().0.into())
        .collect();
    points.sort();
    points
}

#[test]
fn renju_positions_have_their_forbidden_points() {
    let mut host = Host::start(&["--game", "gomoku rule renju"]);
    for case in records(include_str!("../fixtures/rules/renju-forbidden.jsonl")) {
        let mut expected: Vec<String> = serde_json::from_value(case["forbidden"].clone()).unwrap();
        expected.sort();
        assert_eq!(forbidden_points(&mut host, &case), expected, "{case}");
    }
}

#[test]
fn hard_renju_verdicts_from_other_projects_hold() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../shared/data/rules/renju-points.jsonl"
    );
    let Ok(cases) = std::fs::read_to_string(path) else {
        return eprintln!("skipped: there is no ../shared");
    };
    let mut host = Host::start(&["--game", "gomoku rule renju"]);
    for case in records(&cases) {
        let is_forbidden = forbidden_points(&mut host, &case)
            .iter()
            .any(|it| it == text(&case, "point"));
        assert_eq!(is_forbidden, case["forbidden"], "{case}");
    }
}

#[test]
fn a_forbidden_move_is_refused_by_its_kind() {
    expect(
        "newgame gomoku rule renju\n\
         position fen 9/9/9/9/2xx5/4x4/4x4/9/9 x\nmove e5\n\
         position fen 9/9/9/9/1xxx5/4x4/4x4/4x4/9 x\nmove e5\n\
         position fen 9/9/9/9/1xxx1xx2/9/9/9/9 x\nmove e5\n\
         position fen 9/9/9/9/1xxx1xx2/9/9/9/9 o\nforbidden\n",
        &[
            "status ...",
            "error illegal-move: e5 ... double-three",
            "error illegal-move: e5 ... double-four",
            "error illegal-move: e5 ... overline",
            "forbidden e5:overline",
        ],
    );
}

#[test]
fn a_fen_sets_the_gomoku_size_for_good() {
    expect(
        "position fen 6/6/6/6/6/xxxxx1 x\nstatus\nnewgame\n",
        &[
            "status ... size 6 ply 0 turn p1 result p1win reason five line a1-e1",
            "status ... size 6 ... none",
        ],
    );
}

#[test]
fn positions_that_cannot_exist_are_refused() {
    for (game, fen) in [
        ("gomoku", "xxxxx/5/5/5/ooooo x"),
        ("gomoku", "4/4/4/4 x"),
        ("gomoku", "5/5/5/5/6 x"),
        ("gomoku", "5/5/5/5/4* x"),
        ("reversi", "8/8/8/3ox3/3xo3/8/8/8"),
        ("chengsan", "xx1/3/3/6/3/3/oo1 x 0 0 0"),
        ("chengsan rule nine", "x2/3/3/6/3/3/3 o 9 9 0"),
        ("chengsan", "xxx/3/3/6/3/3/ooo x 0 1 0"),
        ("chengsan", "***/3/3/6/3/3/3 x 11 11 0"),
        ("chengsan", "xxx/*2/3/6/3/3/ooo x 0 0 0"),
        ("chengsan rule morris", "*2/3/3/6/3/3/3 x 5 5 0"),
        ("chengsan", "3/3/3/6/3/3/3 x 200 200 0"),
    ] {
        expect(
            &format!("newgame {game}\nposition fen {fen}\n"),
            &["status ...", "error bad-position: ..."],
        );
    }
}

#[test]
fn a_missing_pass_is_played_only_inside_a_list() {
    let obf = format!("OX------OX------{} X", "-".repeat(48));
    expect(
        &format!(
            "newgame reversi\nposition fen {obf}\nlegal\nmove c1\ngo searchmoves c1\nmove c1 c2\nhistory\nundo p2\nundo p1\n"
        ),
        &[
            "status ...",
            "legal pass",
            "error illegal-move: Black must pass",
            "error illegal-move: Black must pass",
            "bestmove none",
            "status ... ply 4 ... result p2win reason discs discs 0-6",
            "history pass c1 pass c2",
            "status ... ply 3 turn p2 last pass ...",
            "error no-history: ...",
        ],
    );
}

#[test]
fn uneven_hands_are_placed_to_the_end() {
    expect(
        "newgame chengsan\nposition fen xx1/3/3/6/3/3/oo1 o 2 1 0\nmove b4 f4\nmove e4\n",
        &[
            "status ...",
            "status ... turn p1 ... phase placing hand 1-0 ...",
            "status ... turn p2 ... phase moving ...",
        ],
    );
}
