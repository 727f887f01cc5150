//! `save` and `load`, and command files as Windows saves them.

use std::{fs, process::Command};

use tempfile::TempDir;

use crate::host::{Host, TRISTONE, matches};

fn in_a_folder() -> (Host, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (
        Host::of(Command::new(TRISTONE).current_dir(&folder)),
        folder,
    )
}

#[test]
fn a_saved_game_comes_back_with_its_names_and_can_be_walked() {
    let (mut host, folder) = in_a_folder();
    host.send("setoption name P1Name value 小明 [3]\nsetoption name p2name value Ann");
    host.ask("newgame chengsan rule nine");
    host.ask("move a7 a1 d7 d1 g7xa1 b4");
    let saved = host.ask("undo");
    assert_eq!(host.ask("save 我的 Game 2"), saved);

    let mut host = Host::of(Command::new(TRISTONE).current_dir(&folder));
    assert_eq!(host.ask("load 我的 Game 2"), saved);
    assert_eq!(host.ask("load \"我的 Game 2\" game 1"), saved);
    assert!(host.ask("redo").contains("last b4"));
    assert!(host.ask("undo 6").contains("ply 0"));
    host.ask("save again");
    let again = fs::read_to_string(folder.path().join("again")).unwrap();
    assert!(again.contains("p1 小明 [3]\np2 Ann\n"), "{again}");

    host.ask("newgame reversi");
    host.ask("save next");
    assert!(
        !fs::read_to_string(folder.path().join("next"))
            .unwrap()
            .contains("Ann")
    );
}

#[test]
fn the_extension_chooses_the_format() {
    let (mut host, folder) = in_a_folder();
    host.ask("newgame reversi");
    let status = host.ask("move f5d6c3");
    for (file, start) in [
        ("a.txt", "f5d6c3\n"),
        ("a.SGF", "(;FF[4]"),
        ("a.ggf", "(;GM[Othello]"),
        ("a.x", "tristone-game 1"),
    ] {
        host.send(&format!("save {file}"));
        host.read_until("status ...");
        assert!(
            fs::read_to_string(folder.path().join(file))
                .unwrap()
                .starts_with(start)
        );
        host.ask("newgame gomoku");
        host.send(&format!("load {file}"));
        assert_eq!(host.read_until("status ..."), status);
    }
}

#[test]
fn a_failure_changes_neither_the_game_nor_the_file() {
    let (mut host, folder) = in_a_folder();
    let path = folder.path().join("old.sgf");
    let old = "(;GM[4];B[hh];W[hh])";
    fs::write(&path, old).unwrap();
    let status = host.ask("newgame chengsan");
    for (command, error) in [
        (
            "load old.sgf",
            "error file: old.sgf: move 2 (h8): h8 is taken",
        ),
        (
            "load old.sgf game 2",
            "error file: old.sgf: there is no game 2...",
        ),
        ("load old.sgf game 0", "error bad-argument: ..."),
        ("load old.sgf game two", "error bad-argument: ..."),
        ("load missing", "error file: cannot read missing: ..."),
        ("load .", "error file: ..."),
        ("load", "error bad-argument: ..."),
        (
            "save old.sgf",
            "error file: a .sgf file holds only Gomoku and Reversi...",
        ),
        (
            "save missing/game",
            "error file: cannot write missing/game: ...",
        ),
        ("save missing/", "error file: ..."),
    ] {
        let reply = host.ask(command);
        assert!(matches(error, &reply), "{command}: {reply}");
        assert_eq!(host.ask("status"), status);
    }
    assert_eq!(fs::read_to_string(path).unwrap(), old);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn loading_says_that_a_last_forbidden_move_is_left_out() {
    let (mut host, folder) = in_a_folder();
    fs::write(folder.path().join("foul"), "h8 a1 i8 a3 j9 a5 j10 a7 j8").unwrap();
    host.ask("newgame gomoku rule renju");
    assert!(matches(
        "info string ...j8 is forbidden...",
        &host.ask("load foul")
    ));
    assert!(host.read().unwrap().contains("ply 8"));
}

#[test]
fn commands_may_come_in_utf_16() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let mut host = Host::start(&[]);
        let units = "\u{feff}newgame 黑白棋\r\nmove f5".encode_utf16();
        host.write(&units.flat_map(bytes).collect::<Vec<u8>>());
        let (_, lines) = host.finish();
        assert!(
            matches("status game reversi ... last f5 ...", &lines[1]),
            "{lines:?}"
        );
    }
}

#[test]
fn every_line_end_counts_as_one_line() {
    let mut host = Host::start(&["--strict"]);
    host.write(b"isready\r\nisready\risready\n\rmove z0\r");
    let (code, lines) = host.finish();
    assert!(code == 1 && lines[3].contains("line 5:"), "{lines:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_stdout_is_a_failure() {
    let script = tempfile::NamedTempFile::new().unwrap();
    fs::write(&script, "status\n").unwrap();
    let mut engine = Command::new(TRISTONE);
    engine.arg("--strict").stdin(script.reopen().unwrap());
    let full = fs::File::create("/dev/full").unwrap();
    let ended = engine.stdout(full).output().unwrap();
    assert_eq!(ended.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("cannot write the output"));
}
