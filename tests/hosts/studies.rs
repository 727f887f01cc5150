//! A study through `load` and `save`, `analyze --out` and `diagram`.

use std::{fs, process::Command};

use serde_json::Value;
use tempfile::TempDir;

use crate::host::{Host, TRISTONE, matches};

const STUDY: &str = "(;GM[4]SZ[15]RU[RIF]PB[<b>Ann]EV[Club]DT[2026-03-01]RE[B+R]C[Start\\]]\
    ;B[hh]LB[aa:A](;W[ig]BM[1]C[Risky];B[gg])(;W[hg]C[Solid]))";
const MISSED_FIVE: &str = "(;GM[4]PB[<b>Ann];B[oo];W[ao];B[on];W[an];B[om];W[am];B[ol];W[al]\
    ;B[hh]C[<i>Why?];W[ak])";

struct Folder(TempDir);

impl Folder {
    fn with(name: &str, contents: impl AsRef<[u8]>) -> Folder {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), contents).unwrap();
        Folder(folder)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn assert_holds(&self, name: &str, parts: &[&str]) {
        let text = self.read(name);
        for part in parts {
            assert!(text.contains(part), "{part} is not in {text}");
        }
    }

    fn run(&self, arguments: &str, input: &str) -> (i32, String) {
        let mut command = Command::new(TRISTONE);
        let mut host = Host::of(
            command
                .args(arguments.split_whitespace())
                .current_dir(&self.0),
        );
        host.write(input.as_bytes());
        let (code, lines) = host.finish();
        (code, lines.join("\n"))
    }

    fn script(&self, commands: &str) -> String {
        self.run("", commands).1
    }
}

#[test]
fn a_study_survives_saving_in_every_format_that_has_trees() {
    let folder = Folder::with("a.sgf", STUDY);
    let printed = folder.script("load a.sgf\nsave a.sgf\nsave b\nload b\nsave b.sgf\n");
    assert!(
        printed.lines().all(|it| it.starts_with("status")),
        "{printed}"
    );
    let tree = "C[Start\\]]\n;B[hh]LB[aa:A]\n(;W[ig]BM[1]C[Risky];B[gg])\n(;W[hg]C[Solid]))";
    folder.assert_holds("a.sgf", &["EV[Club]DT[2026-03-01]RE[B+R]RU[RIF]", tree]);
    assert_eq!(folder.read("a.sgf"), folder.read("b.sgf"));

    let printed = folder.script("load a.sgf\nsave a.pgn\nsave a.txt\nsave a.xyz\n");
    folder.assert_holds("a.pgn", &["1. h8 i9? {Risky} (1... h9 {Solid})\n2. g9 1-0"]);
    for note in [
        "a .pgn file leaves out the fields LB",
        "variations",
        "'xyz' names no format",
    ] {
        assert!(printed.contains(note), "{printed}");
    }
}

#[test]
fn play_in_a_study_becomes_its_main_line_and_a_walk_changes_nothing() {
    let folder = Folder::with("a.sgf", STUDY);
    let printed = folder.script("load a.sgf\nundo 2\nsave a.sgf\nload a.sgf\nhistory all\n");
    assert!(printed.ends_with("moves h8 redo i9 g9"), "{printed}");
    folder.assert_holds("a.sgf", &["RE[B+R]"]);
    folder.script("load a.sgf\nmove h9 a1\nsave a.sgf\n");
    let tree = "(;W[hg]C[Solid];B[ao])\n(;W[ig]BM[1]C[Risky];B[gg]C[Result: B+R]))";
    folder.assert_holds("a.sgf", &[tree]);
    folder.run("play --side both", "load a.sgf\nb2\nsave c.sgf\n");
    folder.assert_holds("c.sgf", &["B[ao];W[bn])", "C[Risky]", "PB[<b>Ann]"]);
}

#[test]
fn saving_one_game_keeps_the_others_of_its_file_or_is_refused() {
    let folder = Folder::with(
        "a.sgf",
        format!("{STUDY}(;GM[4];B[aa])(;GM[2]C[Last])\nThe end"),
    );
    folder.script("load a.sgf game 2\nmove h8\nsave a.sgf\n");
    folder.assert_holds("a.sgf", &["C[Solid]", ";B[aa];W[hh])", "C[Last\nThe end]"]);
    let library = include_bytes!("../fixtures/reported/line.lib");
    for (name, contents, cause) in [
        (
            "a.sgf",
            &b"(;GM[4];B[aa])(;GM[3])"[..],
            "a game that would be lost",
        ),
        ("a.txt", b"h8i9j10\nh8g7f6 (a note)", "has other games"),
        ("a.lib", library, "a format that we only read"),
    ] {
        let folder = Folder::with(name, contents);
        let printed = folder.script(&format!("load {name}\nsave {name}\n"));
        assert!(printed.contains(cause), "{printed}");
        assert_eq!(fs::read(folder.0.path().join(name)).unwrap(), contents);
    }
}

#[test]
fn no_record_or_picture_replaces_a_journal() {
    let journal = include_str!("../fixtures/journal-1.jsonl");
    for (name, arguments, input) in [
        ("run", "--strict", "save run"),
        ("run.html", "analyze - --out run.html", "h8"),
        ("run.svg", "diagram - --out run.svg", "h8"),
    ] {
        let folder = Folder::with(name, journal);
        let (code, printed) = folder.run(arguments, input);
        assert!(
            code == 1 && printed.contains("holds a match journal"),
            "{printed}"
        );
        assert_eq!(folder.read(name), journal);
    }
}

#[test]
fn a_review_is_written_beside_the_record_s_own_notes_once() {
    let folder = Folder::with("a.sgf", MISSED_FIVE);
    for _ in 0..2 {
        assert_eq!(
            folder
                .run("analyze a.sgf --depth 3 --threads 1 --out a.sgf", "")
                .0,
            0
        );
    }
    let blunder = "(;B[hh]BM[2]C[<i>Why?\nTristone: loses in 2, blunder; best o5 (wins in 1)]";
    folder.assert_holds(
        "a.sgf",
        &[blunder, "(;B[ok])", "Tristone: Black (<b>Ann): mistakes"],
    );
    assert_eq!(folder.read("a.sgf").matches("B[ok])").count(), 1);
    assert_eq!(folder.read("a.sgf").matches("Tristone: ").count(), 12);

    folder.run("analyze a.sgf --depth 3 --out a.html", "");
    folder.assert_holds(
        "a.html",
        &["Black (&lt;b&gt;Ann)", "&lt;i&gt;Why?</p>", "9. h8??"],
    );
    let page = folder.read("a.html");
    assert!(!page.contains("<b>") && !page.contains("://") && !page.contains("<script"));
    assert_eq!(page.matches("class=\"frame\"").count(), 11);
    let (code, printed) = folder.run("analyze a.sgf --out a.txt", "");
    assert!(
        code == 1 && printed.contains("a review is kept in"),
        "{printed}"
    );
}

#[test]
fn every_game_of_a_pasted_file_is_reviewed_with_the_discs_lost() {
    // White loses every disc in the first game.
    let games = "d3c3b3d2e1d6d7e3f4\nf5d6c3zz\nf5d6c3d3\n";
    let folder = Folder::with("unused", "");
    let (code, printed) = folder.run("analyze - --all --depth 4 --json --out a.pgn", games);
    assert!(
        code == 1
            && matches(
                "error: game 2 is left out: ...",
                printed.lines().next().unwrap()
            )
    );
    let reviews: Vec<Value> = (printed
        .lines()
        .skip(1)
        .map(|it| serde_json::from_str(it).unwrap()))
    .collect();
    assert_eq!([&reviews[0]["number"], &reviews[1]["number"]], [1, 3]);
    let lost = |side: &str| reviews[0]["summary"][side]["discs_lost"].as_f64().unwrap();
    let moves = reviews[0]["moves"].as_array().unwrap();
    let cost =
        |it: &Value| it["best_score"]["cp"].as_f64().unwrap() - it["score"]["cp"].as_f64().unwrap();
    for side in ["p1", "p2"] {
        let units: f64 = moves.iter().filter(|it| it["side"] == side).map(cost).sum();
        assert!((lost(side) - units / 100.0).abs() < 0.06, "{printed}");
    }
    assert!(lost("p2") > 40.0, "{printed}");
    assert_eq!(folder.read("a.pgn").matches("discs lost").count(), 4);
}

#[test]
fn a_review_under_an_opening_rule_tells_the_players_from_the_colours() {
    // The first player hands over a won game.
    let game = "tristone-game 3\ngame gomoku opening swap2\np1 Ann\np2 Bo\n\
        moves h8 a1 i8 add a15 i9 swap o1 j8 o15 k8 o8 l8";
    let folder = Folder::with("a.tristone", game);
    let (_, printed) = folder.run("analyze a.tristone --nodes 20000 --json --out a.sgf", "");
    let (json, note) = printed.split_once('\n').unwrap();
    assert!(note.contains("leaves out the opening rule"), "{note}");
    let review: Value = serde_json::from_str(json).unwrap();
    assert_eq!([&review["black"], &review["result"]], ["p2", "p2win"]);
    let swap = ["side", "step", "best", "mark"].map(|it| &review["moves"][6][it]);
    assert_eq!(swap, ["p1", "choose", "stay", "blunder"]);
    let parts = [
        "PB[Bo]PW[Ann]RE[B+]",
        "C[Player 1: swap??",
        "Player 1, White (Ann): mistakes",
    ];
    folder.assert_holds("a.sgf", &parts);
}

#[test]
fn a_diagram_shows_the_stones_of_its_ply_with_their_numbers() {
    let folder = Folder::with("a.sgf", STUDY);
    assert_eq!(
        folder
            .run("diagram a.sgf --ply 2 --numbers --out a.svg", "")
            .0,
        0
    );
    let number = "<text x=\"800\" y=\"617\">2</text>";
    folder.assert_holds(
        "a.svg",
        &["-x\" x=\"7\" y=\"7\"", "-o\" x=\"8\" y=\"6\"", number],
    );
    assert_eq!(folder.read("a.svg").matches("-x\" x=").count(), 1);
    assert!(!folder.run("diagram a.sgf", "").1.contains(number));
    assert_eq!(folder.run("diagram a.sgf --out a.sgf", "").0, 1);
    assert_eq!(folder.read("a.sgf"), STUDY);
}
