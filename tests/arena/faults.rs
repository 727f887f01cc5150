//! A bad engine loses its game, and harms nothing else.

use crate::support::{Folder, JOURNAL, mock_match, signal, wait_until};

/// The fault strikes once, so the second game shows that the engine was started again.
fn assert_forfeit(fault: &str, keys: &str, reason: &str, detail: &str) {
    let folder = Folder::new();
    folder.write("book", "a1");
    let flags = "--openings book --games 2";
    let output = folder.run(&format!(
        "{} {flags}",
        mock_match(&format!("{fault} struck"), keys)
    ));
    let games = folder.games(JOURNAL);
    let endings = folder.fields(JOURNAL, &["result", "reason"]);
    assert_eq!(endings[0], format!("p2win {reason}"), "{fault}");
    assert_eq!(games[0]["moves"], "a1 b1 c1 d1");
    assert!(
        games[0]["detail"].as_str().unwrap().contains(detail),
        "{}",
        games[0]
    );
    assert_eq!(games[1]["p2"], "a");
    if keys.is_empty() {
        assert_eq!(endings[1], "p1win five", "{fault}");
    }
    assert!(
        output.contains(&format!("Forfeited by a: {reason}")),
        "{output}"
    );
    assert!(!output.contains('\u{1b}'));
}

#[test]
fn a_crash_loses() {
    assert_forfeit("crash", "", "crash", ": 3: out of luck");
    assert_forfeit("orphan", "", "crash", ": 3");
    assert_forfeit("mute", "", "crash", "closed its input or output");
}

#[test]
fn an_illegal_move_loses() {
    assert_forfeit("taken", "", "illegal-move", "a1 is taken");
    assert_forfeit("nonsense", "", "illegal-move", "is not a move");
}

#[test]
fn a_flood_loses() {
    for fault in ["flood", "flood-stderr", "endless-line"] {
        assert_forfeit(fault, "", "crash", "flooded");
    }
}

#[test]
fn a_hang_loses() {
    assert_forfeit("hang", "timeout=2", "timeout", "no answer in 2000.0 ms");
}

#[test]
fn an_overrun_loses() {
    assert_forfeit("slow", "tc=0.9", "timeout", "no answer in");
    assert_forfeit("slow", "movetime=700", "timeout", "no answer in 950.0 ms");
}

#[test]
fn a_margin_forgives_an_overrun_and_the_clock_still_runs() {
    let folder = Folder::new();
    folder.write("book", "a1");
    let players = mock_match("slow", "tc=0.5+0.007 margin=60000");
    folder.run(&format!("{players} --openings book --games 1 --log log"));
    let game = &folder.games(JOURNAL)[0];
    assert_eq!(game["reason"], "five");
    assert!(game["times"][4].as_f64().unwrap() >= 1000.0);
    let log = folder.read("log");
    assert!(
        log.contains("> go p1time 500 p1inc 7 p2time 500 p2inc 7 depth 1\n"),
        "{log}"
    );
    assert!(log.contains("> go p1time 7 p1inc 7"), "{log}");
}

#[test]
fn an_engine_that_dies_between_games_loses_none() {
    let folder = Folder::new();
    let output = folder.run(&format!("{} --games 4", mock_match("one-game", "")));
    assert!(
        output.contains("'a' was restarted between games"),
        "{output}"
    );
    assert!(!output.contains("Forfeited"), "{output}");
    assert_eq!(folder.games(JOURNAL).len(), 4);
}

#[test]
fn an_engine_that_cannot_start_stops_the_run_and_leaves_no_journal() {
    let folder = Folder::new();
    folder.write("notes", "no program");
    for (arguments, keys, cause) in [
        ("stillborn", "", "its stderr:\nno weights file\ngiving up"),
        (
            "",
            "cmd=./absent",
            "cannot start ./absent: there is no such program",
        ),
        ("", "cmd=./notes", "notes: "),
        ("", "dir=absent", "dir=absent is not a directory"),
        (
            "",
            "proto=gomocup timeout=1",
            "does it speak proto=gomocup?",
        ),
    ] {
        folder.refuse(&mock_match(arguments, keys), cause);
        assert!(!folder.path(JOURNAL).exists());
    }
    let mistyped = "match --engine option.Hush=1 --engine ''";
    folder.refuse(mistyped, "'tristone' cannot start: answered: error");
}

#[test]
fn no_shell_sees_a_command() {
    let folder = Folder::new();
    folder.run(&format!(
        "{} --games 2",
        mock_match("; touch pwned $(touch pwned) >pwned", "")
    ));
    assert!(!folder.path("pwned").exists());
    assert_eq!(folder.games(JOURNAL).len(), 2);
}

/// Whether a mock that hangs still lives, and the helper that it has started.
fn alive(folder: &Folder) -> [bool; 2] {
    ["engine.lock", "helper.lock"].map(|it| folder.is_locked(it))
}

#[test]
fn an_engine_that_is_replaced_takes_its_children_with_it() {
    let folder = Folder::new();
    let players = mock_match("hang struck", "timeout=5");
    let mut run = folder.start(&format!("{players} --games 1000000"));
    wait_until("the engine hangs", || alive(&folder) == [true; 2]);
    wait_until("both have gone", || alive(&folder) == [false; 2]);
    assert!(run.try_wait().unwrap().is_none());
    signal(&mut run, "KILL");
    run.wait().unwrap();
}

#[test]
fn no_engine_nor_its_children_outlive_a_run() {
    let endings: &[_] = match cfg!(unix) {
        true => &[("KILL", None), ("INT", Some(130)), ("TERM", Some(130))],
        false => &[("KILL", Some(1))],
    };
    for &(ending, code) in endings {
        let folder = Folder::new();
        let mut run = folder.start(&mock_match("hang", ""));
        wait_until("the engine hangs", || alive(&folder) == [true; 2]);
        signal(&mut run, ending);
        assert_eq!(run.wait().unwrap().code(), code);
        wait_until("both have gone", || alive(&folder) == [false; 2]);
        assert!(
            folder.games(JOURNAL).is_empty(),
            "a stopped game is nobody's loss"
        );
    }
}

#[cfg(unix)]
#[test]
fn neither_a_suspension_nor_a_hangup_under_nohup_costs_a_game() {
    use std::{process::Stdio, thread, time::Duration};

    use crate::support::BINARY;

    let folder = Folder::new();
    folder.write("book", "a1");
    let players = mock_match("slow struck", "timeout=3");
    let line = format!("'{BINARY}' {players} --openings book --games 1");
    let mut run = folder
        .command("nohup", &line)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("the engine thinks", || folder.path("struck").exists());
    thread::sleep(Duration::from_millis(300));
    signal(&mut run, "STOP");
    thread::sleep(Duration::from_secs(3));
    signal(&mut run, "HUP");
    signal(&mut run, "CONT");
    assert!(run.wait().unwrap().success());
    assert_eq!(folder.fields(JOURNAL, &["reason"]), ["five"]);
}
