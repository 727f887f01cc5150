//! A bad line gets one error, and changes nothing.

use std::process::{Command, Stdio};

use crate::{
    expect, expect_lines,
    host::{Host, TRISTONE},
    replies,
};

const STATE: &str = "history all\nstatus";

#[test]
fn each_bad_line_gets_its_code_and_changes_nothing() {
    let mut host = Host::start(&["--threads", "1"]);
    host.ask("move h8 i9 j10");
    host.ask("undo");
    let before = (host.ask(STATE), host.read());
    for (line, pattern) in [
        ("newgaem", "unknown-command: ... newgame"),
        ("newgame chess", "bad-argument: 'chess' ..."),
        (
            "newgame gomoku size 23",
            "bad-argument: size is 5 to 22, not '23'",
        ),
        ("newgame reversi rule renju", "bad-argument: ..."),
        ("newgame gomoku rule", "bad-argument: ..."),
        ("status now", "bad-argument: ..."),
        ("move", "bad-argument: ..."),
        ("move a1 b2 h8", "illegal-move: move 3 (h8): h8 is taken"),
        ("move p1", "illegal-move: p1 is off the board..."),
        ("move pass", "illegal-move: ..."),
        ("undo 3", "no-history: ..."),
        ("undo -1", "bad-argument: ..."),
        ("redo 99999999999999999999999", "no-history: ..."),
        ("perft", "bad-argument: ..."),
        ("setoption name Colour value red", "bad-argument: ..."),
        ("setoption name Threads value 0", "bad-argument: ..."),
        ("setoption name Hash value 33000000", "limit: ..."),
        ("load no such file", "file: ..."),
    ] {
        expect_lines(&[host.ask(line)], &[&format!("error {pattern}")]);
        assert_eq!((host.ask(STATE), host.read()), before, "{line}");
    }
    host.send("go depth 2");
    assert_ne!(host.read_until("bestmove ..."), "bestmove none");
}

#[test]
fn a_search_that_cannot_start_still_gives_a_bestmove() {
    for limits in [
        "depth",
        "depth x",
        "movetime -5",
        "soon",
        "infinite depth 3",
        "infinite exact",
        "searchmoves",
    ] {
        expect(
            &format!("go {limits}\n"),
            &["error bad-argument: ...", "bestmove none"],
        );
    }
    expect(
        "play infinite\n",
        &[
            "error bad-argument: ...",
            "bestmove none",
            "status ... ply 0 ...",
        ],
    );
    expect(
        "move a1 a2 b1 b2 c1 c2 d1 d2 e1\ngo\nplay\nmove h8\nlegal\n",
        &[
            "status ...",
            "error game-over: ...",
            "bestmove none",
            "error game-over: ...",
            "bestmove none",
            "status ... result p1win ...",
            "error game-over: ...",
            "legal",
        ],
    );
}

#[test]
fn an_illegal_mill_move_says_what_would_be_legal() {
    expect(
        "newgame chengsan\nmove c3 b4 e3 f6\nmove d3xa1\nmove a1xb4\nmove c3-c4\nmove d4\nmove d3xb4 b4\n",
        &[
            "status ...",
            "status ...",
            "error illegal-move: there is no enemy piece on a1: play d3xb4 or d3xf6",
            "error illegal-move: a1 makes no mill, so it takes nothing: play a1",
            "error illegal-move: Stones must place a piece...",
            "error illegal-move: d4 is not a point of this board",
            "error illegal-move: move 2 (b4): b4 holds a marker until placing ends",
        ],
    );
}

#[test]
fn strict_ends_at_the_first_error_and_names_its_line() {
    let mut host = Host::start(&["--strict"]);
    host.send("move h8\n\n# a comment\nmove h8\nstatus");
    let (code, lines) = host.wait();
    assert_eq!(code, 1);
    expect_lines(
        &lines,
        &[
            "status ...",
            "error illegal-move: line 4: h8 is taken",
            "... line 4: 'move h8'",
        ],
    );
}

#[test]
fn a_refused_position_gets_no_move_until_the_position_changes() {
    let refused = "position startpos moves h8\nposition startpos moves h8 h8\n";
    expect(
        &format!("{refused}query gameover\nquery result\nmove h8\ngo depth 1\nplay depth 1\n"),
        &[
            "error illegal-move: ...",
            "response true",
            "response none",
            "error illegal-move: ...",
            "error bad-position: ...",
            "bestmove none",
            "error bad-position: ...",
            "bestmove none",
            "status ... ply 1 ...",
        ],
    );
    for cure in [
        "position startpos",
        "newgame",
        "uginewgame",
        "move a1",
        "undo",
        "setoption name Game value reversi",
    ] {
        let lines = replies(&format!("{refused}{cure}\nquery gameover\ngo depth 1\n"));
        let [.., response, best] = &lines[..] else {
            panic!("{lines:?}")
        };
        assert!(
            response == "response false" && best != "bestmove none",
            "{cure}: {lines:?}"
        );
    }
}

#[test]
fn a_line_over_a_mebibyte_is_refused_and_the_next_is_read() {
    let padding = " ".repeat(1 << 20);
    let script = format!(
        "move h8{padding}i9\ngo{padding}{padding}depth 1\nmove{}a1\r\n",
        &padding[6..]
    );
    expect(
        &script,
        &[
            "error limit: ...",
            "error limit: ...",
            "bestmove none",
            "status ... ply 1 turn p2 last a1 ...",
        ],
    );
}

#[rustfmt::skip]
const SEED_LINES: &[&str] = &[
    "newgame gomoku rule renju size 9", "newgame reversi", "newgame 成三棋 rule morris", "newgame chengsan",
    "move e5 f6 d4", "moves 1. f5 d6, c3", "move d6 b4 a7", "move d6-d5xb4", "move pass", "undo 2", "undo p1", "redo 1",
    "position startpos moves f5 f6", "position fen 5/5/2x2/1oo2/5 o moves a1", "position fen 8/8/8/3ox3/3xo3/8/8/8 x",
    "position fen xx1/1o1/*2/2ox2/3/3/oo1 x 3 3 0", "position fen xx1/1o1/x2/2ox2/3/3/oo1 o 0 0 99",
    "go nodes 20 depth 2 searchmoves f5 d6", "go nodes 30 p1time 5 p2time -5 movestogo 1", "play nodes 20 exact",
    "setoption name MultiPV value 3", "setoption name Level value 1", "setoption name StrictUndo value true",
    "setoption name Game value gomoku size 5", "query result", "history all", "help go", "board", "forbidden", "eval",
];

/// Edits a command at random, but not the `nodes` limit that keeps a search short.
fn mangled(random: &mut fastrand::Rng) -> Vec<u8> {
    const SPLINTERS: &[&[u8]] = &[
        b" ",
        b"/",
        b"-",
        b"x",
        b"0",
        b"99999999999999999999",
        b"255",
        b"\xff",
        b"\0",
        b"\t",
        b"*",
        b".",
        "棋".as_bytes(),
    ];
    let seed = *random.choice(SEED_LINES).unwrap();
    let kept = seed.find("nodes").map_or(0, |at| at + "nodes 20 ".len());
    let mut line = seed.as_bytes().to_vec();
    for _ in 0..random.usize(..4) {
        let at = random.usize(kept..=line.len());
        let end = (at + random.usize(..4)).min(line.len());
        let other = random.choice(SEED_LINES).unwrap().as_bytes();
        let patch = match random.u8(..4) {
            0 => Vec::new(),
            1 => vec![random.u8(b' '..=b'~')],
            2 => random.choice(SPLINTERS).unwrap().to_vec(),
            _ => other[random.usize(other.len() / 2..other.len())..].to_vec(),
        };
        line.splice(at..end, patch);
    }
    line
}

#[test]
fn mangled_lines_never_panic_and_change_nothing_when_refused() {
    const LINES: usize = 100_000;
    let mut random = fastrand::Rng::with_seed(2);
    let mut script = Vec::new();
    for _ in 0..LINES {
        script.extend(mangled(&mut random));
        script.extend(format!("\n{STATE}\nisready\n").bytes());
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("script"), script).unwrap();
    let run = Command::new(TRISTONE)
        .args(["--threads", "1", "--protocol", "native"])
        .current_dir(&folder)
        .stdin(Stdio::from(
            std::fs::File::open(folder.path().join("script")).unwrap(),
        ))
        .output()
        .unwrap();
    assert!(
        run.status.success() && run.stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&run.stderr)
    );

    let printed = String::from_utf8(run.stdout).unwrap();
    let answers: Vec<Vec<&str>> = printed
        .split_terminator("\nreadyok\n")
        .map(|it| it.lines().collect())
        .collect();
    assert_eq!(answers.len(), LINES);
    let mut refused = 0;
    for pair in answers
        .windows(2)
        .filter(|pair| pair[1][0].starts_with("error "))
    {
        assert_eq!(
            pair[0].last_chunk::<2>(),
            pair[1].last_chunk::<2>(),
            "{}",
            pair[1][0]
        );
        assert!(!pair[1][1].starts_with("error "));
        refused += 1;
    }
    assert!((LINES / 3..LINES * 9 / 10).contains(&refused), "{refused}");
}
