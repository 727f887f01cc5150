//! `play`, `analyze` and `completions`, through pipes.

use std::fs;

use serde_json::{Value, json};

use crate::host::{Host, output};

#[test]
fn undo_goes_back_to_the_persons_own_move_and_redo_returns() {
    let arguments = [
        "play",
        "reversi",
        "--level",
        "1",
        "--side",
        "White",
        "--movetime",
        "20",
    ];
    assert!(output(&arguments, "undo\n").contains("you have no move to undo"));
    let printed = output(
        &["play", "--level", "1"],
        "H8\nhistory\nundo\nredo\nhistory\n",
    );
    assert!(
        printed.contains("h8 is taken back. Black (x) to move."),
        "{printed}"
    );
    let histories: Vec<&str> = printed
        .lines()
        .filter(|it| it.starts_with("h8 ") && it.len() < 8)
        .collect();
    assert!(
        histories.len() == 2 && histories[0] == histories[1],
        "{printed}"
    );
}

#[test]
fn two_people_are_told_of_a_pass_and_of_the_result() {
    let arguments = ["play", "reversi", "--side", "both"];
    let printed = output(&arguments, "d3\nc3\nb3\nb2\nf5\na3\na1\nc1\nundo\n");
    assert!(
        printed.contains("Black has no move and passes. White (o) to move."),
        "{printed}"
    );
    assert!(printed.contains("c1 is taken back."), "{printed}");
    let printed = output(&arguments, "d3\nc3\nb3\nd2\ne1\nd6\nd7\ne3\nf4\n");
    assert!(printed.contains("Black wins: 13 discs to 0."), "{printed}");
}

#[test]
fn a_hint_is_at_full_strength_and_the_board_shows_its_marks() {
    let arguments = [
        "play", "gomoku", "rule", "renju", "--side", "both", "--level", "0",
    ];
    let printed = output(
        &arguments,
        "h8\na1\ni8\na2\nj9\na3\nj10\na4\no1\nhint\na5\n",
    );
    for expected in [
        " x  x  ! ",
        "Try a5 (wins in 1).",
        " 5 (O) ",
        " 4  O  ",
        "White wins: five in a row, a1-a5.",
    ] {
        assert!(printed.contains(expected), "{expected} is not in {printed}");
    }
}

#[test]
fn each_game_has_a_fresh_seed() {
    let printed = output(&["play", "--level", "0"], &"h8\nhistory\nnew\n".repeat(8));
    let games: Vec<&str> = printed.lines().filter(|it| it.starts_with("h8 ")).collect();
    assert!(
        games.len() == 8 && games.iter().any(|it| *it != games[0]),
        "{games:?}"
    );
}

#[test]
fn analyze_marks_a_missed_five() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "h8i9\no1 a1 o2 a2 o3 a3 o4 a4 h8 a5\n").unwrap();
    let arguments = [
        "analyze",
        file.path().to_str().unwrap(),
        "--number",
        "2",
        "--depth",
        "3",
    ];
    let table = output(&arguments, "");
    let row = table.lines().find(|it| it.contains("h8??")).expect(&table);
    assert!(
        row.contains("o5") && row.contains("wins in 1") && row.ends_with("blunder"),
        "{row}"
    );

    let review: Value =
        serde_json::from_str(&output(&[&arguments[..], &["--json"]].concat(), "")).unwrap();
    assert_eq!(review["result"], "p2win");
    let expected = json!({
        "ply": 9, "side": "p1", "move": "h8", "score": { "mate": -2 },
        "best": "o5", "best_score": { "mate": 1 }, "pv": ["o5"], "mark": "blunder",
    });
    assert_eq!(review["moves"][8], expected);
    assert_eq!(review["moves"][9]["mark"], Value::Null);
}

#[test]
fn analyze_fails_on_a_missing_file() {
    let (code, lines) = Host::start(&["analyze", "no such file"]).finish();
    assert!(
        code == 1 && lines[0].contains("cannot read no such file"),
        "{lines:?}"
    );
}

#[test]
fn completions_and_help_know_the_subcommands() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(output(&["completions", shell], "").contains("analyze"));
    }
    assert!(output(&["--help"], "").contains("tristone play reversi"));
}

#[test]
fn a_random_opening_starts_each_game() {
    let printed = output(&["play", "reversi", "--xot"], "history\nnew\nhistory\n");
    let openings = printed
        .lines()
        .filter_map(|it| it.strip_prefix("The opening is "));
    let openings: Vec<_> = openings.map(|it| it.trim_end_matches('.')).collect();
    assert_eq!(openings.len(), 2, "{printed}");
    for opening in openings {
        assert_eq!(opening.split(' ').count(), 8);
        assert!(printed.lines().any(|it| it == opening), "{printed}");
    }
}

#[test]
fn pondering_gives_way_to_whatever_is_typed() {
    let arguments = ["play", "--level", "10", "--ponder", "--movetime", "20"];
    let printed = output(&arguments, "h8\nhint\na1\nundo\nnew reversi\nf5\nquit\n");
    assert_eq!(printed.matches("White plays").count(), 3, "{printed}");
}
