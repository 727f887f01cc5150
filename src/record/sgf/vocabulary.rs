//! The properties of SGF that we understand. Any other is carried along as it is.

use crate::record::{
    Mark,
    tags::{DATE, EVENT, Glossary, RESULT, ROUND, RULES, SITE, TERMINATION},
};

pub const GAME_COMMENT: &str = "GameComment";
/// Our own: the number of moves played, where the main line goes on.
pub const CURRENT_PLY: &str = "XP";

pub const TAGS: Glossary = Glossary(&[
    (EVENT, "EV"),
    (SITE, "PC"),
    (DATE, "DT"),
    (ROUND, "RO"),
    (RESULT, "RE"),
    (RULES, "RU"),
    (GAME_COMMENT, "GC"),
    ("GameName", "GN"),
    ("BlackElo", "BR"),
    ("WhiteElo", "WR"),
    ("BlackTeam", "BT"),
    ("WhiteTeam", "WT"),
    ("Annotator", "AN"),
    ("Opening", "ON"),
    ("TimeControl", "TM"),
    ("Source", "SO"),
    ("User", "US"),
    ("Copyright", "CP"),
]);

/// These describe the file and the board, and are written afresh.
pub const FILE_KEYS: [&str; 6] = ["FF", "CA", "AP", "GM", "SZ", CURRENT_PLY];

pub fn mark_property(mark: Mark) -> (&'static str, &'static str) {
    match mark {
        Mark::Good => ("TE", "1"),
        Mark::Brilliant => ("TE", "2"),
        Mark::Mistake => ("BM", "1"),
        Mark::Blunder => ("BM", "2"),
        Mark::Interesting => ("IT", ""),
        Mark::Dubious => ("DO", ""),
    }
}

/// The reason for a result is written into the game's comment.
pub fn holds_tag(tag: &str) -> bool {
    TAGS.key(tag).is_some() || tag == TERMINATION
}

/// Whether a property can be written as it is, without changing the game.
pub fn is_carried(key: &str) -> bool {
    const PLAY_KEYS: [&str; 7] = ["B", "W", "AB", "AW", "AE", "C", "RU"];
    let is_key = (1..=8).contains(&key.len()) && key.bytes().all(|it| it.is_ascii_uppercase());
    is_key && !PLAY_KEYS.contains(&key) && !FILE_KEYS.contains(&key)
}
