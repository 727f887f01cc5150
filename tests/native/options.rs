//! What the options and limits do to play.

use std::{collections::HashSet, process::Command};

use crate::{
    expect,
    host::{Host, TRISTONE, output},
    replies, value,
};

const GAMES: [&str; 3] = ["gomoku", "reversi", "chengsan"];

fn histories(game: &str, seed: u64) -> Vec<String> {
    let one_game = format!(
        "newgame {game}\n{}history\n",
        "play nodes 1500\n".repeat(10)
    );
    let lines = replies(&format!(
        "setoption name Seed value {seed}\n{}",
        one_game.repeat(4)
    ));
    lines
        .into_iter()
        .filter(|line| line.starts_with("history"))
        .collect()
}

#[test]
fn games_repeat_without_a_seed_and_vary_with_one() {
    for game in GAMES {
        assert_eq!(
            histories(game, 0).iter().collect::<HashSet<_>>().len(),
            1,
            "{game}"
        );
        let series = histories(game, 7);
        assert!(
            series.iter().collect::<HashSet<_>>().len() >= 3,
            "{series:?}"
        );
        assert_eq!(series, histories(game, 7));
    }
}

#[test]
fn multipv_scores_distinct_moves_best_first() {
    for game in GAMES {
        let printed = output(
            &["--game", game],
            "setoption name MultiPV value 4\ngo depth 5\n",
        );
        let lines: Vec<&str> = printed
            .lines()
            .filter(|line| line.starts_with("info depth 5 "))
            .collect();
        assert_eq!(
            lines
                .iter()
                .map(|line| value(line, "multipv"))
                .collect::<Vec<_>>(),
            ["1", "2", "3", "4"]
        );
        assert_eq!(
            lines
                .iter()
                .map(|line| value(line, "pv"))
                .collect::<HashSet<_>>()
                .len(),
            4
        );
        assert!(
            lines
                .iter()
                .map(|line| -value(line, "cp").parse::<i32>().unwrap())
                .is_sorted(),
            "{printed}"
        );
    }
}

#[test]
fn searchmoves_gets_the_best_of_those_moves() {
    let three = "position startpos moves h8 a1 i8 a3 j8";
    expect(
        &format!("{three}\ngo depth 5 searchmoves o15 k8 c3\ngo depth 5 searchmoves o15\n"),
        &["bestmove k8", "bestmove o15"],
    );
}

#[test]
fn exact_proves_draws() {
    for (game, fen) in [
        ("gomoku", "xo1ox/1xo2/o2xo/x1o2/1ox1x o"),
        (
            "gomoku rule renju",
            "xo1ox1/1xo2o/o2xox/x1o2x/1ox1xo/ox1oxo x",
        ),
        ("chengsan", "x2/2x/3/1x3o/3/o2/2o x 0 0 98"),
    ] {
        let printed = output(
            &["--game", game],
            &format!("position fen {fen}\ngo exact\n"),
        );
        let last = printed.lines().nth_back(1).unwrap();
        assert!(
            last.contains(" score cp 0 ") && last.contains(" exact pv "),
            "{last}"
        );
    }
}

#[test]
fn the_blocker_blocks_the_upper_or_left_end_first() {
    for (game, moves, block) in [
        ("gomoku", "h8 a1 h9 a3 h7", "h10"),
        ("gomoku", "h8 h10 h9 a3 h7", "h6"),
        ("gomoku", "h8 a1 i8 a3 j8", "g8"),
        ("gomoku", "h8 a1 i9 a3 j10", "k11"),
        ("gomoku", "h8 a1 i7 a3 j6", "g9"),
        ("gomoku", "i8 a1 j8 a3 h7 a5 h6 a7 h8", "h9"),
        ("chengsan", "a7 d2 c5", "b6"),
    ] {
        let script = format!(
            "newgame {game}\nsetoption name Level value 0\nposition startpos moves {moves}\ngo\n"
        );
        expect(&script, &["status ...", &format!("bestmove {block}")]);
    }
}

#[test]
fn the_search_beats_the_blocker_with_either_colour() {
    for (game, side) in GAMES
        .into_iter()
        .flat_map(|game| [(game, "p1"), (game, "p2")])
    {
        let mut host = Host::start(&["--game", game, "--threads", "1"]);
        let mut status = host.ask("status");
        while value(&status, "result") == "none" {
            let level = if value(&status, "turn") == side {
                10
            } else {
                0
            };
            host.send(&format!(
                "setoption name Level value {level}\nplay nodes 8000"
            ));
            status = host.read_until("status ...");
        }
        assert_eq!(value(&status, "result"), format!("{side}win"), "{game}");
    }
}

#[test]
fn strict_undo_guards_the_last_captures() {
    expect(
        "newgame chengsan\nsetoption name StrictUndo value true\nmove c3 b4 e3 f6 d3xb4 a1\nundo\nmove g7\nundo 3\nundo 2\n",
        &[
            "status ...",
            "status ...",
            "error no-history: ...",
            "status ...",
            "error no-history: ...",
            "status ... ply 5 ...",
        ],
    );
}

#[test]
fn the_portable_path_searches_the_same_nodes() {
    let script: String = [
        "gomoku\nmove h8 j9 f9",
        "gomoku rule renju\nmove h8 h9",
        "reversi\nmove f5 d6",
        "chengsan",
    ]
    .map(|start| format!("newgame {start}\ngo depth 8\n"))
    .concat();
    let results = |portable: &str| {
        let mut host = Host::of(
            Command::new(TRISTONE)
                .args(["--threads", "1"])
                .env("TRISTONE_PORTABLE", portable),
        );
        host.send(&script);
        let lines = host
            .finish()
            .1
            .into_iter()
            .filter(|line| line.starts_with("info depth 8 "));
        lines
            .map(|line| line.split(" nps ").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(results("0").len(), 4);
    assert_eq!(results("0"), results("1"));
}

#[test]
fn a_lost_side_defends_and_makes_no_pointless_fours() {
    // White has a closed three on the bottom edge, and Black two open threes.
    let lost = "position fen 15/15/15/15/15/7x7/7x7/5xxx7/15/15/15/15/15/15/ooo12 o";
    let printed = output(&[], &format!("{lost}\ngo depth 8\n"));
    assert!(printed.contains(" score mate -"), "{printed}");
    assert!(
        ["e8", "i8", "d8", "j8", "h7", "h11", "h6", "h12"]
            .contains(&value(printed.lines().last().unwrap(), "bestmove"))
    );
    let four = "position fen 15/15/15/15/15/15/15/4xxxx7/15/15/15/15/15/15/ooo12 o";
    assert!(
        ["bestmove d8", "bestmove i8"]
            .contains(&replies(&format!("{four}\ngo depth 8\n"))[0].as_str())
    );
}

#[test]
fn the_solver_proves_a_long_attack_and_the_engine_wins_it_in_time() {
    let mut host = Host::start(&["--threads", "1"]);
    host.send("position startpos moves h8 a1 i9 a15 j8 o1\ngo exact");
    let claim: usize = value(&host.read_until("info ... score mate ..."), "mate")
        .parse()
        .unwrap();
    host.read_until("bestmove ...");
    host.send(&"play nodes 20000\n".repeat(claim));
    let (_, lines) = host.finish();
    assert!(
        lines.last().unwrap().contains("result p1win"),
        "mate {claim}: {lines:?}"
    );
}

#[test]
fn a_proven_attack_is_still_known_to_the_shortest_next_search() {
    let mut host = Host::start(&["--threads", "1", "--game", "gomoku rule renju"]);
    host.send("position startpos moves h8 a1 i9 a15 j8 o1 c3 o15\nplay exact");
    let claim: i32 = value(&host.read_until("info ... score mate ..."), "mate")
        .parse()
        .unwrap();
    host.read_until("status ...");
    host.send("play depth 4");
    host.read_until("status ...");
    host.send("go depth 1");
    let later: i32 = value(&host.read_until("info depth 1 ..."), "mate")
        .parse()
        .unwrap();
    assert!(
        (1..=claim - 2).contains(&later),
        "mate {claim}, then {later}"
    );
}
