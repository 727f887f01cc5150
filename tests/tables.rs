//! `tristone tables`, `tristone prove`, and the engine with tables, as users meet them.

#[path = "hosts/host.rs"]
#[expect(dead_code, reason = "the dialects' helpers are not needed here")]
mod host;

use std::{fs, path::Path};

use host::{Host, matches};
use tempfile::TempDir;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/mills");
const TABLE: &str = "twelve-3-3.table";
const SMALL_START: &str = "3/3/3/6/3/3/3 x 3 3 0";
const WON: &str = "1o1/2x/3/6/2o/o1x/x2 x 0 0 0";
const DRAWN: &str = "3/3/o2/1x1x2/3/1o1/x1o x 0 0 0";

fn run(arguments: &[&str], input: &str) -> (i32, String) {
    let mut host = Host::start(arguments);
    if !input.is_empty() {
        host.send(input);
    }
    let (code, lines) = host.finish();
    (code, lines.join("\n"))
}

#[track_caller]
fn expect(arguments: &[&str], code: i32, pattern: &str) {
    let found = run(arguments, "");
    assert!(found.0 == code && matches(pattern, &found.1), "{found:?}");
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// A folder with a space in its name, and in it the smallest table, changed by `spoil`.
fn folder_with(spoil: impl Fn(&mut Vec<u8>)) -> TempDir {
    let folder = TempDir::with_prefix("My Tables").unwrap();
    let mut bytes = fs::read(Path::new(FIXTURES).join(TABLE)).unwrap();
    spoil(&mut bytes);
    fs::write(folder.path().join(TABLE), bytes).unwrap();
    folder
}

/// What the engine prints for `commands`, less all `info` lines but the last.
fn answer(folder: &str, commands: &str) -> String {
    let arguments = ["--threads", "1", "--game", "chengsan", "--tables", folder];
    let output = run(&arguments, commands).1;
    let last_info = output.lines().rfind(|it| it.starts_with("info depth"));
    let kept = output
        .lines()
        .filter(|&it| !it.starts_with("info") || Some(it) == last_info);
    kept.collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn expect_answer(folder: &str, commands: &str, pattern: &str) {
    let found = answer(folder, commands);
    assert!(matches(pattern, &found), "{found}");
}

#[test]
fn a_build_gives_the_version_1_table_and_keeps_what_is_whole() {
    let folder = TempDir::new().unwrap();
    let (dir, table) = (text(folder.path()), folder.path().join(TABLE));
    let build = ["tables", "build", "--pieces", "3", "--dir", dir];
    expect(
        &["tables", "stats", "--dir", dir],
        1,
        "error: ... has no tables for twelve...",
    );
    expect(
        &build,
        0,
        "the build needs up to ... of disk\n... of memory\n...100% done...",
    );
    assert!(fs::read(&table).unwrap() == fs::read(Path::new(FIXTURES).join(TABLE)).unwrap());
    expect(&build, 0, "twelve: 1 tables are ready...");
    expect(
        &["tables", "stats", "--dir", dir],
        0,
        "pieces...\n3-3\t1177076\t979848\t534996\t23\t24",
    );
}

#[test]
fn a_spoilt_table_is_named_gives_no_result_and_is_rebuilt() {
    type Spoil = fn(&mut Vec<u8>);
    let spoils: [(Spoil, &str); 5] = [
        (|bytes| bytes.truncate(30_000), "is cut short"),
        (|bytes| bytes.clear(), "is not a Tristone table"),
        (|bytes| bytes[15] = b'2', "is not of version 1"),
        (|bytes| bytes[20] ^= 1, "is damaged"),
        (|bytes| bytes[17_000..59_000].fill(0x55), "is damaged"),
    ];
    for (spoil, cause) in spoils {
        let folder = folder_with(spoil);
        let dir = text(folder.path());
        expect(
            &["tables", "verify", "--dir", dir],
            1,
            &format!("...{TABLE}\" {cause}..."),
        );
        let commands =
            format!("setoption name Tables value {dir}\nposition fen {DRAWN}\ngo depth 2");
        let found = answer("", &commands);
        assert!(
            matches(&format!("...error file: ...{cause}...bestmove ..."), &found),
            "{found}"
        );
        assert!(
            !found.contains("proven win") && !found.contains("proven loss"),
            "{found}"
        );
        expect(
            &["tables", "build", "--pieces", "3", "--dir", dir],
            0,
            "...100% done...",
        );
        expect(
            &["tables", "verify", "--dir", dir],
            0,
            "...1 of 99 tables, all whole...",
        );
    }
}

#[test]
fn results_from_tables_are_called_proven() {
    let folder = folder_with(|_| ());
    let go = |fen: &str, limits: &str| format!("position fen {fen}\ngo {limits}");
    let dir = text(folder.path());
    expect_answer(
        dir,
        &go(WON, "depth 1"),
        "... score cp 99... proven win pv ...",
    );
    expect_answer(
        dir,
        &go(DRAWN, "exact"),
        "... score cp 0 ... proven draw exact pv ...",
    );
    expect_answer(dir, &go(SMALL_START, "exact"), "... proven ...");
    for option in ["Level value 9", "Tables value", "Tables value <empty>"] {
        let found = answer(
            dir,
            &format!("setoption name {option}\n{}", go(WON, "depth 1")),
        );
        assert!(
            !found.contains("proven") && !found.contains("error"),
            "{found}"
        );
    }
}

#[test]
fn a_capture_into_a_partial_set_is_proven() {
    let folder = folder_with(|_| ());
    let commands = "position fen 2x/2x/1o1/2ox1o/3/o2/3 x 0 0 0\ngo depth 1";
    expect_answer(text(folder.path()), commands, "... proven win pv ...x...");
}

#[test]
fn a_named_folder_must_have_tables_and_the_default_need_not() {
    let (folder, empty) = (folder_with(|_| ()), TempDir::new().unwrap());
    for (bad, cause) in [
        (empty.path(), "has no tables"),
        (&empty.path().join("gone"), "cannot be read"),
    ] {
        expect(
            &["--tables", text(bad)],
            1,
            &format!("error: ... {cause}..."),
        );
        let commands = format!(
            "setoption name Tables value {}\nposition fen {WON}\ngo depth 1",
            text(bad)
        );
        expect_answer(
            text(folder.path()),
            &commands,
            &format!("error file: ... {cause}... proven win ..."),
        );
    }
    let listed = answer("", "ugi");
    let default = listed
        .lines()
        .find_map(|it| it.strip_prefix("option name Tables type string default "));
    expect_answer(
        "",
        &format!("setoption name Tables value {}\nisready", default.unwrap()),
        "readyok",
    );
}

#[test]
fn only_timed_searches_at_full_strength_use_the_book() {
    let uses_book = |commands: &str| answer("", commands).contains("proven");
    assert!(uses_book("go movetime 50"));
    assert!(uses_book("newgame chengsan rule morris\ngo p1time 2000"));
    assert!(!uses_book("go depth 3"));
    for option in ["Book value false", "Level value 9", "MultiPV value 2"] {
        assert!(
            !uses_book(&format!("setoption name {option}\ngo movetime 20")),
            "{option}"
        );
    }
    let games = format!(
        "setoption name Seed value 1\n{}",
        "newgame\ngo movetime 20\n".repeat(8)
    );
    let firsts = answer("", &games);
    let firsts: std::collections::HashSet<_> = firsts
        .lines()
        .filter(|it| it.starts_with("bestmove"))
        .collect();
    assert!(firsts.len() > 2, "{firsts:?}");
}

#[test]
fn a_proof_is_written_resumed_and_checked() {
    let folder = folder_with(|_| ());
    let (dir, proof) = (text(folder.path()), folder.path().join("small.proof"));
    let prove = |fen, more: &[&str]| {
        let arguments = [
            "prove",
            "--hash",
            "1",
            "--dir",
            dir,
            "--fen",
            fen,
            "--proof",
            text(&proof),
        ];
        run(&[&arguments, more].concat(), "")
    };
    expect(
        &["prove", "--dir", dir],
        1,
        "error: ... lacks tables for twelve...",
    );
    assert_eq!(prove("x2/3/3/6/3/3/3 o 2 3 0", &[]).0, 0);
    let (code, unfinished) = prove(SMALL_START, &["--check"]);
    assert!(
        code == 1 && unfinished.contains("has no result for start"),
        "{unfinished}"
    );
    let (first, again) = (prove(SMALL_START, &[]).1, prove(SMALL_START, &[]).1);
    let (results, effort) = again.rsplit_once('\n').unwrap();
    assert!(
        first.starts_with(results) && effort.starts_with("0 nodes"),
        "{again}"
    );
    assert_eq!(results.lines().count(), 1 + 4 + 46);
    let passes = format!("...\n{results}\nall ... claims hold...");
    assert!(matches(&passes, &prove(SMALL_START, &["--check"]).1));

    fs::copy(Path::new(FIXTURES).join("version-1.proof"), &proof).unwrap();
    assert!(matches(&passes, &prove(SMALL_START, &["--check"]).1));
    let mut bytes = fs::read(&proof).unwrap();
    bytes[40] ^= 1;
    fs::write(&proof, &bytes).unwrap();
    for more in [&["--check"][..], &[]] {
        let (code, refusal) = prove(SMALL_START, more);
        assert!(code == 1 && refusal.contains("is damaged"), "{refusal}");
    }
    assert!(fs::read(&proof).unwrap() == bytes);
}
