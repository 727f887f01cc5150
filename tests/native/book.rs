//! Reversi's book: the built-in one, and those that users grow.

use std::{collections::HashSet, fs, path::Path, process::Command};

use crate::{
    host::{TRISTONE, output},
    value,
};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/book-1.book");

fn printed(script: &str) -> String {
    output(
        &["--game", "reversi", "--threads", "1"],
        &format!("{script}\n"),
    )
}

/// What `tristone book` prints, as an error if it fails.
fn grow(file: &Path, arguments: &str) -> Result<String, String> {
    let mut command = Command::new(TRISTONE);
    command.arg("book").arg(file);
    let run = command.args(arguments.split_whitespace()).output().unwrap();
    match run.status.success() {
        true => Ok(String::from_utf8(run.stdout).unwrap()),
        false => Err(String::from_utf8(run.stderr).unwrap()),
    }
}

#[test]
fn only_timed_searches_at_full_strength_move_from_the_book() {
    for (script, is_from_book) in [
        ("go movetime 20", true),
        ("go p2time 60000", true),
        ("go movetime 20 searchmoves d3", true),
        ("go depth 3", false),
        ("go nodes 100", false),
        ("go exact movetime 20", false),
        ("go infinite\nstop", false),
        ("setoption name Book value false\ngo movetime 20", false),
        ("setoption name Level value 9\ngo movetime 20", false),
        ("setoption name MultiPV value 2\ngo movetime 20", false),
    ] {
        let printed = printed(&format!("move f5 d6 c3\n{script}"));
        assert_eq!(
            printed.contains(" book pv "),
            is_from_book,
            "{script}: {printed}"
        );
    }
}

#[test]
fn a_line_of_the_book_is_legal_in_every_orientation() {
    let score_after = |first: &str| {
        let reply = printed(&format!("move {first}\ngo movetime 20"));
        let line = reply.lines().nth(1).unwrap();
        let moves = line.split_once(" book pv ").unwrap().1;
        let status = printed(&format!("move {first} {moves}"));
        assert!(
            value(&status, "ply").parse::<u32>().unwrap() >= 8,
            "{status}"
        );
        value(line, "cp").to_owned()
    };
    assert_eq!(
        HashSet::from(["f5", "e6", "d3", "c4"].map(score_after)).len(),
        1
    );
}

#[test]
fn a_seed_varies_the_play_and_the_series_repeats() {
    let games = |seed: u32| -> Vec<String> {
        let game = format!(
            "newgame\nmove f5\n{}history\n",
            "play movetime 1\n".repeat(7)
        );
        let all = printed(&format!(
            "setoption name Seed value {seed}\n{}",
            game.repeat(12)
        ));
        let histories = all.lines().filter(|it| it.starts_with("history"));
        histories.map(String::from).collect()
    };
    assert_eq!(HashSet::<String>::from_iter(games(0)).len(), 1);
    assert!(HashSet::<String>::from_iter(games(5)).len() > 1);
    assert_eq!(games(5), games(5));
}

#[test]
fn a_book_grows_alike_on_any_threads_and_goes_on_after_a_stop() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, resumed] = ["whole", "resumed"].map(|it| folder.path().join(it));
    let said = grow(&whole, "--fresh --nodes 500 --positions 30 --threads 1").unwrap();
    assert!(said.contains("holds 30 positions"), "{said}");
    for positions in [12, 30] {
        grow(
            &resumed,
            &format!("--fresh --nodes 500 --positions {positions} --threads 3"),
        )
        .unwrap();
    }
    assert_eq!(fs::read(whole).unwrap(), fs::read(resumed).unwrap());
}

#[test]
fn version_1_opens_and_takes_the_built_in_books_place() {
    let chosen = format!("setoption name BookFile value {FIXTURE}\n");
    let line = |options: &str| {
        let reply = printed(&format!("{options}go movetime 1"));
        reply.split_once(" book pv ").unwrap().1.to_owned()
    };
    assert_eq!(line(&chosen), "d3 c5 d6 e3 f4\nbestmove d3");
    assert_ne!(line(&chosen), line(""));
    assert_eq!(
        line(&format!("{chosen}setoption name BookFile value <empty>\n")),
        line("")
    );
}

#[test]
fn a_file_that_is_no_whole_book_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (file, sound) = (folder.path().join("book"), fs::read(FIXTURE).unwrap());
    let changed = |at: usize, byte: u8| [&sound[..at], &[byte], &sound[at + 1..]].concat();
    for (bytes, cause) in [
        (b"my notes".to_vec(), "is not a Tristone book"),
        (sound[..100].to_vec(), "is cut short"),
        (changed(14, b'9'), "is not of version 1"),
        (changed(100, !sound[100]), "fail their checksum"),
    ] {
        fs::write(&file, &bytes).unwrap();
        let reply = printed(&format!(
            "setoption name BookFile value {}\ngo",
            file.display()
        ));
        assert!(
            reply.starts_with("error file: ") && reply.contains(cause),
            "{reply}"
        );
        assert!(reply.contains(" book pv "), "{reply}");
        assert!(grow(&file, "--positions 50").unwrap_err().contains(cause));
        assert_eq!(fs::read(&file).unwrap(), bytes);
    }
    fs::write(&file, &sound).unwrap();
    assert!(printed(&format!("save {}", file.display())).contains("holds a book"));
}

#[test]
fn nboard_learns_a_game_into_the_book_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("book");
    fs::copy(FIXTURE, &file).unwrap();
    let session = |script: &str| {
        let game = "set game (;GM[Othello]TI[0:01]B[F5]W[F4]B[G3];)";
        let script = format!("nboard 2\nset depth 2\n{game}\n{script}\n");
        output(&["--book-file", file.to_str().unwrap()], &script)
    };
    assert!(!session("go").contains(" book\n"));
    assert_eq!(session("learn"), "set myname Tristone\nlearned");
    assert!(session("go").contains(" book\n"));
}

#[test]
fn a_review_marks_the_moves_from_the_book() {
    let table = output(
        &["analyze", "-", "--game", "reversi", "--movetime", "5"],
        "f5d6c3d3",
    );
    assert_eq!(
        table.lines().filter(|it| it.ends_with("book")).count(),
        4,
        "{table}"
    );
}
