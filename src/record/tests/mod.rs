//! Records of every format: written and read back, saved untidily, damaged, and from other programs.

mod archives;
mod readers;
mod round_trips;
mod timing;

use std::path::Path;

use super::{Archive, Record, invariants::check_reader, tree::ROOT};
use crate::{
    error::Result,
    rules::{GameSpec, Position, notation::join_moves},
};

fn read(bytes: impl AsRef<[u8]>, number: usize, current: GameSpec) -> Result<Record> {
    Archive::of_bytes(bytes.as_ref().into(), Path::new("file"))?.game(number, current)
}

fn first_game(bytes: impl AsRef<[u8]>) -> Result<Record> {
    read(bytes, 1, GameSpec::GOMOKU)
}

fn summary(position: &Position) -> String {
    let (spec, moves) = (position.spec(), join_moves(&position.moves()));
    format!("{spec}: {}: {moves}", position.start_fen())
}

/// Every node in order, with its depth and all that is said about it.
fn outline(record: &Record) -> Vec<String> {
    let tree = &record.tree;
    let line = |id| {
        let (depth, said) = (tree.ancestry(id).count() - 1, tree[id].annotation());
        let played = tree[id].played.map(|it| it.to_string()).unwrap_or_default();
        let properties = said
            .properties
            .iter()
            .map(|it| format!(" {}[{}]", it.0, it.1));
        let (sign, properties) = (
            said.mark.map_or("", |it| it.sign()),
            properties.collect::<String>(),
        );
        format!("{depth} {played}{sign}{properties} {}", said.comment)
            .trim()
            .into()
    };
    tree.subtree(ROOT).map(line).collect()
}

/// The file as editors and other systems would save it.
fn untidy_copies(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    vec![
        text.replace('\n', "\r\n").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
        text.to_uppercase().into(),
        text.to_lowercase().into(),
        format!("\n \n{}", text.replace('\n', "\n\n")).into(),
        format!("Club night (round 2), board A1\n{text}").into(),
        format!("第一局 2026-03-01\n\n{text}").into(),
        text.trim_end().into(),
    ]
}

fn assert_untidy_copies_agree(text: &str) {
    let clean = summary(&first_game(text).unwrap().position);
    for copy in untidy_copies(text) {
        let shown = String::from_utf8_lossy(&copy);
        let record = first_game(&copy).unwrap_or_else(|error| panic!("{error} in {shown}"));
        assert_eq!(summary(&record.position), clean, "{shown}");
    }
}

fn assert_damage_is_survived(bytes: &[u8], seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut bytes = bytes.to_vec();
    for _ in 0..4 {
        let at = random.usize(..bytes.len());
        match random.u8(..4) {
            0 => bytes.truncate(at + 1),
            1 => bytes[at] = random.u8(..),
            2 => bytes[at] = random.choice(*b"()[];\\:,\n 09azBW-x\"{").unwrap(),
            _ => bytes.insert(at, bytes[random.usize(..bytes.len())]),
        }
        check_reader("any", &bytes);
    }
}
