//! `tristone solve` and `tristone train reversi`, run as users run them.

use std::{
    fs,
    path::Path,
    process::{Command, Output},
};

use serde_json::Value;

/// From self-play, with 14 and 17 empty squares.
const ENDGAMES: &str = "\
-XXXXXX---XXXX--OOOXOOOXOOOXOOXXOXOOOOOXOXXOOOOX-X-XOO-X--XXO--- X; f8:-6;
X--XO--O-XXXXOOO-OXXXXO-OOOXOXX-OOOXXXX-O-XXXXXX-XXXXO--XXXX---- O; h5:+0;
";

fn tristone(args: &[&str], portable: bool) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tristone"));
    command.env("TRISTONE_PORTABLE", if portable { "1" } else { "0" });
    command.args(args).output().unwrap()
}

fn solve(contents: impl AsRef<[u8]>, flags: &[&str], portable: bool) -> Output {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, contents).unwrap();
    tristone(
        &[&["solve", file.path().to_str().unwrap()], flags].concat(),
        portable,
    )
}

/// The objects that `--json` prints, without their times.
fn solutions(contents: impl AsRef<[u8]>, portable: bool) -> Vec<Value> {
    let output = solve(
        contents,
        &["--json", "--threads", "1", "--hash", "4"],
        portable,
    );
    assert!(output.status.success(), "{output:?}");
    let parse = |line| {
        let mut object: Value = serde_json::from_str(line).unwrap();
        assert!(object["seconds"].take().is_number());
        object
    };
    text(&output.stdout).lines().map(parse).collect()
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

#[test]
fn both_paths_give_the_same_scores_and_nodes() {
    let found = solutions(ENDGAMES, false);
    assert_eq!(found, solutions(ENDGAMES, true));
    assert_eq!(
        (&found[2]["checked"], &found[2]["mismatches"]),
        (&2.into(), &0.into())
    );
}

#[test]
fn fens_passes_and_finished_games_are_solved() {
    let found = solutions(
        "xo6/8/8/8/8/8/8/8 x\nxo6/8/8/8/8/8/8/8 o; PS:-64\nxx6/8/8/8/8/8/8/8 o",
        false,
    );
    let brief: Vec<_> = found[..3]
        .iter()
        .map(|it| format!("{} {}", it["score"], it["move"]))
        .collect();
    assert_eq!(brief, [r#"64 "c1""#, r#"-64 "pass""#, "-64 null"]);
}

#[test]
fn a_wrong_score_fails_and_the_rest_are_still_solved() {
    let output = solve(
        format!("xo6/8/8/8/8/8/8/8 x; c1:+2\n{ENDGAMES}"),
        &[],
        false,
    );
    assert_eq!(output.status.code(), Some(1));
    assert!(text(&output.stdout).contains("MISMATCH: the file has +2"));
    assert!(text(&output.stdout).contains("positions 3, checked 3, mismatches 1"));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = solutions(format!("\n\n{ENDGAMES}"), false);
    let saved = format!("\u{feff}My endgames\n% a comment\n{ENDGAMES}\n").replace('\n', "\r\n");
    assert_eq!(solutions(&saved, false), clean);
    let wide: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(solutions(wide, false), clean);
}

#[test]
fn a_bad_file_is_refused_before_anything_is_solved() {
    for (contents, cause) in [
        (String::new(), "holds no Reversi position"),
        (
            ENDGAMES[1..].into(),
            "line 1: expected 8 rows split by /, or 64 squares, not 63",
        ),
        (
            format!("{ENDGAMES}xo6/8/8/8/8/8/8/8 x; c1"),
            "line 3: 'c1' is not a move and its score",
        ),
        (
            format!("{ENDGAMES}xo6/8/8/8/8/8/8/8 x; d1:+2"),
            "line 3: d1 flips no disc",
        ),
    ] {
        let output = solve(contents, &[], false);
        assert!(!output.status.success() && output.stdout.is_empty());
        assert!(text(&output.stderr).contains(cause), "{output:?}");
    }
}

#[test]
fn the_first_ffo_endgames_have_their_published_scores() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/reversi/ffo-1-19.obf");
    let Ok(contents) = fs::read(&path) else {
        return eprintln!("skipped: {} is missing", path.display());
    };
    let output = solve(contents, &["--threads", "2"], false);
    assert!(
        text(&output.stdout).contains("positions 19, checked 19, mismatches 0"),
        "{output:?}"
    );
}

#[test]
fn training_gives_the_same_weights_when_resumed_or_on_more_threads() {
    let folder = tempfile::tempdir().unwrap();
    let train = |name: &str, games: &str, threads: &str| {
        let (data, out) = (folder.path().join(name), folder.path().join("weights"));
        let files = [
            "--data",
            data.to_str().unwrap(),
            "--out",
            out.to_str().unwrap(),
        ];
        let plan = [
            "train",
            "reversi",
            "--nodes",
            "100",
            "--games",
            games,
            "--threads",
            threads,
        ];
        let output = tristone(&[&plan[..], &files].concat(), false);
        assert!(output.status.success(), "{output:?}");
        (fs::read(out).unwrap(), output.stderr)
    };
    let (whole, progress) = train("whole", "60", "1");
    assert!(text(&progress).contains("held-out error"));
    let (part, _) = train("resumed", "30", "2");
    assert!(part != whole);
    assert!(train("resumed", "60", "2").0 == whole);
    assert_eq!(
        whole.len(),
        include_bytes!("../src/brains/reversi/weights.bin").len()
    );
}
