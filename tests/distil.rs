//! `tristone distil`, with teachers that need no PyTorch.
#![cfg(unix)]

use std::{
    fs,
    path::Path,
    process::{Command, Output},
};

const BUILT_IN: &[u8] = include_bytes!("../src/brains/gomoku/weights.bin");

/// Has no opinion, checks its examples, and at the end says on which boards they were.
const BLANK_TEACHER: &str = r#"
import array, struct, sys
taught = set()
while header := sys.stdin.buffer.read(12):
    kind, size, count = struct.unpack("3I", header)
    pictures, width = sys.stdin.buffer.read(count * size * size * 6), size * size + 1
    if kind == 0:
        sys.stdout.buffer.write(bytes(4 * width * count))
        sys.stdout.buffer.flush()
        continue
    truths = array.array("f", sys.stdin.buffer.read(4 * width * count))
    for index in range(count):
        *chances, target = truths[index * width:][:width]
        contents = pictures[index * size * size * 6:][5:size * size * 6:6]
        of_candidates = sum(it for it, content in zip(chances, contents) if content % 16 == 1)
        assert abs(of_candidates - 1) < 1e-3 and 0 < target < 1
    taught.add(size)
print("taught on", *sorted(taught), file=sys.stderr)
"#;

fn distil(out: &Path, study: &str, teacher: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tristone"))
        .args([
            "distil", "--fit", "1", "--study", study, "--play", study, "--out",
        ])
        .args([out, Path::new("--")])
        .args(teacher)
        .output()
        .unwrap()
}

#[test]
fn the_teacher_gets_sound_examples_and_its_answers_move_the_weights() {
    let out = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let run = distil(&out, "1", &["python3", "-c", BLANK_TEACHER]);
    let printed = String::from_utf8(run.stderr).unwrap();
    assert!(run.status.success(), "{printed}");
    assert!(
        ["taught on 15", "taught on 20"]
            .iter()
            .any(|it| printed.contains(it)),
        "{printed}"
    );
    let fitted = fs::read(&out).unwrap();
    assert!(fitted.len() == BUILT_IN.len() && fitted != BUILT_IN);
}

#[test]
fn a_teacher_that_is_missing_or_quits_is_an_error_and_old_weights_stay() {
    let out = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    fs::write(&out, "old weights").unwrap();
    for (teacher, cause) in [
        ("./no-such-teacher", "cannot start ./no-such-teacher"),
        ("true", "the teacher stopped answering"),
    ] {
        let run = distil(&out, "0", &[teacher]);
        let printed = String::from_utf8(run.stderr).unwrap();
        assert!(
            !run.status.success() && printed.contains(cause),
            "{printed}"
        );
        assert_eq!(fs::read_to_string(&out).unwrap(), "old weights");
    }
}
