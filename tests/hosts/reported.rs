//! Files as players brought them, each with its right reading in `expected.jsonl`.

use std::{fs, path::Path};

use serde_json::Value;

use crate::host::output;

#[test]
fn every_reported_file_reads_as_expected() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/reported");
    let saved = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    for line in fs::read_to_string(folder.join("expected.jsonl"))
        .unwrap()
        .lines()
    {
        let case: Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| case[key].as_str();
        let script = format!(
            "newgame {}\nload {}\nhistory\nfen\nsave {}\n",
            text("game").unwrap(),
            folder.join(text("file").unwrap()).display(),
            saved.display()
        );
        let printed = output(&[], &script);
        let reply = |word: &str| (printed.lines().skip(1)).find_map(|it| it.strip_prefix(word));
        let context = format!("{line}\n{printed}");
        if reply("error file: ").is_some() {
            assert!(
                case["refused"] == true || case["or_refused"] == true,
                "{context}"
            );
            continue;
        }
        assert!(case["refused"] != true, "{context}");
        assert!(
            case["note"] != true || reply("info string ").is_some(),
            "{context}"
        );
        for (key, word) in [("moves", "history "), ("fen", "fen ")] {
            assert!(
                text(key).is_none_or(|it| reply(word) == Some(it)),
                "{context}"
            );
        }
        let status: Vec<&str> = reply("status ").unwrap().split(' ').collect();
        let wanted: Vec<&str> = text("status")
            .unwrap_or_default()
            .split_whitespace()
            .collect();
        assert!(
            wanted
                .chunks(2)
                .all(|it| status.chunks(2).any(|pair| pair == it)),
            "{context}"
        );
        if let Some([first, second]) = case["names"].as_array().map(Vec::as_slice) {
            let names = format!(
                "p1 {}\np2 {}\n",
                first.as_str().unwrap(),
                second.as_str().unwrap()
            );
            assert!(
                fs::read_to_string(&saved).unwrap().contains(&names),
                "{context}"
            );
        }
    }
}
