//! A random opening in which neither side is ahead, as XOT players start from.

use crate::{
    arena::openings::RandomOpenings,
    engine::Searcher,
    error::Result,
    protocol::scores::chances,
    rules::{GameSpec, Position},
    search::Limits,
};

const MOST_TRIES: usize = 40;
const NODES: u64 = 50_000;
const HASH_MIB: usize = 4;
/// How far from even the chances may be. In Reversi it is about two discs.
const LEVEL: f64 = 0.08;

/// The first of some random openings that a search finds level, or else the most level of them.
pub(super) fn level_opening(spec: GameSpec) -> Result<Position> {
    let mut searcher = Searcher::new(HASH_MIB)?;
    let limits = Limits {
        nodes: Some(NODES),
        ..Limits::default()
    };
    let mut best = (f64::MAX, Position::start(spec));
    for opening in RandomOpenings::new(spec, fastrand::u64(..), None).take(MOST_TRIES) {
        let lead = (chances(searcher.search_alone(&opening, &limits).score, spec) - 0.5).abs();
        if lead < best.0 {
            best = (lead, opening);
        }
        if lead < LEVEL {
            break;
        }
    }
    Ok(best.1)
}
