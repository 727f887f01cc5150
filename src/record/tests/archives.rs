//! The binary formats, and files that other programs wrote.

use std::{fs, path::PathBuf};

use super::*;
use crate::{
    record::{load, text},
    rules::Side,
};

const RENLIB_HEADER: &[u8] = b"\xffRenLib\xff\x03\x04\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";

pub(super) fn final_margin(record: &Record) -> Option<i32> {
    record.position.outcome()?;
    Some(record.position.reversi()?.margin(Side::P1))
}

#[test]
fn a_library_keeps_its_variations_comments_and_labels() {
    let nodes =
        b"\0\0\x78\x08Title\x08Body\0\0\x11\xc3\0\x01B\0\x69\x91\0\x01A\0\x67\x40\x68\0\0\x40";
    let record = first_game([RENLIB_HEADER, nodes].concat()).unwrap();
    let labelled = "1 h8 MA[ig] LB[ab:B] LB[ig:A] Title\nBody";
    assert_eq!(
        outline(&record),
        ["0", labelled, "2 i9", "3 g9", "2 h9", "3 pass"]
    );
    let cut = first_game([RENLIB_HEADER, &nodes[..26]].concat()).unwrap();
    assert!(cut.note().unwrap().contains("cut short"));
}

#[test]
fn wthor_s_names_are_found_beside_its_games() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.wtb");
    let mut games = include_bytes!("../../../tests/fixtures/reported/one-game.wtb").to_vec();
    games[16..23].copy_from_slice(&[0, 0, 1, 0, 0, 0, 20]);
    fs::write(&path, games).unwrap();
    let note = load(&path, 1, GameSpec::Reversi).unwrap().note().unwrap();
    assert!(note.contains("WTHOR.JOU is not beside"), "{note}");
    let padded = |name: &[u8], width: usize| [name, &vec![0; width - name.len()]].concat();
    let players = [vec![0; 16], padded(b"Ann", 20), padded(b"Andr\xe9", 20)];
    fs::write(folder.path().join("WTHOR.JOU"), players.concat()).unwrap();
    fs::write(
        folder.path().join("wthor.trn"),
        [vec![0; 16], padded(b"Open", 26)].concat(),
    )
    .unwrap();
    let record = load(&path, 1, GameSpec::Reversi).unwrap();
    assert_eq!(
        (record.note(), record.tags.get("Event")),
        (None, Some("Open"))
    );
    assert_eq!(record.names, ["André", "Ann"]);
    assert_eq!(
        (record.tags.get("Result"), final_margin(&record)),
        (Some("20-44"), Some(-24))
    );
}

#[test]
fn edax_s_binary_games_are_told_by_their_extension() {
    let mut game = [0x0008_1000_0000_u64, 0x0010_0800_0000]
        .map(u64::to_le_bytes)
        .concat();
    game.resize(160, 0);
    game[24..27].copy_from_slice(b"Ann");
    game[88..92].copy_from_slice(&[37, 43, 18, 65]);
    let archive = Archive::of_bytes(game, Path::new("game.edx")).unwrap();
    let record = archive.game(1, GameSpec::GOMOKU).unwrap();
    assert_eq!(
        summary(&record.position),
        "reversi: 8/8/8/3ox3/3xo3/8/8/8 x: f5 d6 c3"
    );
    assert_eq!(record.names, ["Ann", ""]);
}

fn shared_data(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared/data")
        .join(name);
    if !path.exists() {
        eprintln!("skipped: {} is missing", path.display());
    }
    path.exists().then_some(path)
}

#[test]
fn the_records_of_other_programs_load() {
    let Some(folder) = shared_data("records") else {
        return;
    };
    for (name, plies, ending) in [
        ("c-gomoku-cli.sgf", 41, Some("p1win")),
        ("gb2312-variations.sgf", 7, None),
        ("ggs.ggf", 60, Some("draw")),
        ("gogui-reversi.sgf", 60, Some("p1win")),
        ("gomocup.psq", 57, Some("p1win")),
        ("quarry-reversi.sgf", 61, Some("p1win")),
        ("wthor.pgn", 61, Some("p1win")),
    ] {
        let path = folder.join(name);
        for current in GameSpec::ALL {
            let position = load(&path, 1, current).unwrap().position;
            let found = position.outcome().map(|it| it.result_word());
            assert_eq!((position.ply(), found), (plies, ending), "{name}");
        }
        assert_untidy_copies_agree(&text::read_text(&path).unwrap());
        let bytes = std::fs::read(path).unwrap();
        (0..300).for_each(|seed| assert_damage_is_survived(&bytes, seed));
    }
}

#[test]
fn tournament_games_replay_to_their_margins() {
    let Some(path) = shared_data("reversi/wthor-sample.txt") else {
        return;
    };
    let text = text::read_text(&path).unwrap();
    let mut finished = 0;
    for line in text.lines() {
        if let Some(margin) = final_margin(&first_game(line).unwrap()) {
            assert_eq!(line.split(' ').nth(1), Some(margin.to_string().as_str()));
            finished += 1;
        }
    }
    assert_eq!(finished, 1998);
    let last = load(&path, 2000, GameSpec::GOMOKU).unwrap().position;
    let alone = first_game(text.lines().last().unwrap()).unwrap().position;
    assert_eq!(summary(&last), summary(&alone));
}
