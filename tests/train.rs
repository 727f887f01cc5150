//! `tristone train`: seeded, resumable self-play, and weights in the layout that is built in.

use std::{fs, path::Path, process::Command};

/// The run's stderr, as an error if it failed.
fn train(arguments: &str, data: &Path, out: Option<&Path>) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tristone"));
    command
        .arg("train")
        .args(arguments.split(' '))
        .arg("--data")
        .arg(data);
    command.args(out.into_iter().flat_map(|out| [Path::new("--out"), out]));
    let run = command.output().unwrap();
    let stderr = String::from_utf8(run.stderr).unwrap();
    if run.status.success() {
        Ok(stderr)
    } else {
        Err(stderr)
    }
}

fn sorted_lines(path: &Path) -> Vec<String> {
    let mut lines: Vec<String> = fs::read_to_string(path)
        .unwrap()
        .lines()
        .map(String::from)
        .collect();
    lines.sort();
    lines
}

#[test]
fn a_torn_run_resumes_to_the_same_games_on_any_threads() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, torn) = (folder.path().join("whole"), folder.path().join("torn"));
    train(
        "gomoku size 9 --nodes 100 --games 6 --threads 1",
        &whole,
        None,
    )
    .unwrap();
    let text = fs::read(&whole).unwrap();
    fs::write(&torn, &text[..text.len() / 2]).unwrap();
    train(
        "gomoku size 9 --nodes 100 --games 6 --threads 2",
        &torn,
        None,
    )
    .unwrap();
    assert_eq!(sorted_lines(&whole).len(), 7);
    assert_eq!(sorted_lines(&torn), sorted_lines(&whole));
}

#[test]
fn detours_follow_their_game_and_leave_it_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, with_detours] = [0, 2].map(|detours| {
        let data = folder.path().join(detours.to_string());
        let arguments = format!("gomoku --nodes 100 --games 1 --detours {detours}");
        train(&arguments, &data, None).unwrap();
        fs::read_to_string(data).unwrap()
    });
    let detours = with_detours.strip_prefix(&plain).unwrap();
    assert!(detours.lines().count() > 5, "{detours}");
    for line in detours.lines() {
        let scores = line.rsplit('\t').next().unwrap().split_whitespace();
        assert!(line.starts_with("1\t0\t") && (1..=2).contains(&scores.count()));
    }
    let data = folder.path().join("reversi");
    let error = train("reversi --games 1 --detours 1", &data, None).unwrap_err();
    assert!(error.contains("only gomoku has detours"), "{error}");
}

#[test]
fn version_1_games_fit_weights_of_the_built_in_size() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let out = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    for game in ["gomoku", "chengsan"] {
        let data = root.join("tests/fixtures/training-1.games");
        let printed = train(&format!("{game} --epochs 1"), &data, Some(&out)).unwrap();
        assert!(printed.contains("held out"), "{printed}");
        let built_in = root.join(format!("src/brains/{game}/weights.bin"));
        assert_eq!(
            fs::metadata(&out).unwrap().len(),
            fs::metadata(built_in).unwrap().len()
        );
    }
}

#[test]
fn reversi_fits_its_network_and_then_its_margins() {
    let folder = tempfile::tempdir().unwrap();
    let (data, out) = (folder.path().join("games"), folder.path().join("weights"));
    let built_in = include_bytes!("../src/brains/reversi/weights.bin");
    let network = ..built_in.len() - 64;
    for (epochs, keeps_network) in [(2, false), (0, true)] {
        let arguments = format!("reversi --nodes 50 --games 20 --epochs {epochs}");
        train(&arguments, &data, Some(&out)).unwrap();
        let fitted = fs::read(&out).unwrap();
        assert_eq!(fitted[network] == built_in[network], keeps_network);
        assert_eq!(
            fitted[network.end..] == built_in[network.end..],
            !keeps_network
        );
    }
}

#[test]
fn refining_starts_from_the_built_in_weights() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let data = root.join("tests/fixtures/training-1.games");
    let out = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    for game in ["gomoku", "chengsan"] {
        let built_in = fs::read(root.join(format!("src/brains/{game}/weights.bin"))).unwrap();
        for (epochs, is_same) in [(0, true), (1, false)] {
            let arguments = format!("{game} --refine --epochs {epochs}");
            train(&arguments, &data, Some(&out)).unwrap();
            assert_eq!(fs::read(&out).unwrap() == built_in, is_same, "{arguments}");
        }
    }
    let error = train("reversi --refine", &data, Some(&out)).unwrap_err();
    assert!(error.contains("leave out --refine"), "{error}");
}

#[test]
fn the_pace_and_kept_swings_each_change_a_refining_fit() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/training-1.games");
    let out = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let fit = |arguments: &str| {
        train(&format!("{arguments} --threads 1"), &data, Some(&out))
            .map(|_| fs::read(&out).unwrap())
    };
    let usual = fit("gomoku --refine --epochs 1").unwrap();
    for (flag, is_same) in [
        ("--pace 40", true),
        ("--pace 20", false),
        ("--keep-swings", false),
    ] {
        let weights = fit(&format!("gomoku --refine --epochs 1 {flag}")).unwrap();
        assert_eq!(weights == usual, is_same, "{flag}");
    }
    for (arguments, cause) in [
        ("gomoku --refine --pace 0", "1..=100"),
        ("gomoku --keep-swings", "--refine"),
        ("chengsan --refine --keep-swings", "only gomoku has swings"),
    ] {
        let error = fit(arguments).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn refining_on_caro_alone_leaves_what_the_other_rules_use() {
    let folder = tempfile::tempdir().unwrap();
    let (data, out) = (folder.path().join("games"), folder.path().join("weights"));
    let arguments = "gomoku rule caro6 size 9 --nodes 100 --games 6 --refine";
    train(arguments, &data, Some(&out)).unwrap();
    let built_in = include_bytes!("../src/brains/gomoku/weights.bin");
    let refined = fs::read(out).unwrap();
    let changed: Vec<_> = (0..built_in.len())
        .filter(|&it| built_in[it] != refined[it])
        .collect();
    // Caro's embeddings are the last of four sets, and the layers follow.
    let set = 5530 * 64;
    assert!(3 * set <= changed[0] && changed[changed.len() - 1] < 4 * set);
}

#[test]
fn another_file_is_refused_and_left_alone() {
    let notes = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    fs::write(&notes, "my notes").unwrap();
    let error = train("gomoku --games 1", &notes, None).unwrap_err();
    assert!(error.contains("does not start with"), "{error}");
    assert_eq!(fs::read_to_string(&notes).unwrap(), "my notes");
}

#[test]
fn weights_replace_no_games_and_are_fitted_to_the_seeds_asked_for() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/training-1.games");
    let other = tempfile::NamedTempFile::new().unwrap();
    fs::copy(&data, &other).unwrap();
    let error = train("gomoku", &data, Some(other.path())).unwrap_err();
    assert!(error.contains("holds training games"), "{error}");
    assert_eq!(fs::read(&other).unwrap(), fs::read(&data).unwrap());
    let out = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let error = train("gomoku --from-seed 9000", &data, Some(&out)).unwrap_err();
    assert!(error.contains("no gomoku game of seed 9000"), "{error}");
}
