//! A finished game: one line of a journal.

use serde::{Deserialize, Serialize};

use super::fault::Fault;
use crate::{
    error::Result,
    record::{Record, tags},
    rules::{GameSpec, Passes, Position, Side, notation::parse_moves},
    wire::replies::Score,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum GameResult {
    P1Win,
    P2Win,
    Draw,
    /// The game is left out of the statistics.
    None,
}

impl GameResult {
    pub fn of(winner: Option<Side>) -> GameResult {
        winner.map_or(GameResult::Draw, |side| {
            [GameResult::P1Win, GameResult::P2Win][side.index()]
        })
    }

    /// The half points of `p1`.
    pub fn half_points(self) -> Option<usize> {
        [GameResult::P2Win, GameResult::Draw, GameResult::P1Win]
            .iter()
            .position(|&result| result == self)
    }

    pub fn winner(self) -> Option<Side> {
        (Side::BOTH.into_iter()).find(|&side| GameResult::of(Some(side)) == self)
    }
}

/// The time that one side took, over the moves that it chose.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Thinking {
    pub ms: f64,
    pub moves: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Game {
    pub id: u64,
    pub p1: String,
    pub p2: String,
    pub result: GameResult,
    pub reason: String,
    /// What the loser did wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The first position, unless it is the usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fen: Option<String>,
    pub moves: String,
    #[serde(default)]
    pub opening_plies: usize,
    #[serde(default)]
    pub thinking: [Thinking; 2],
    /// The day that it ended, in UTC: `2026-03-01`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
}

/// The rest of a game's line, which only a replay needs: an entry for each move.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Moves {
    /// Milliseconds.
    pub times: Vec<Option<f64>>,
    pub scores: Vec<Option<Score>>,
}

impl Game {
    pub fn names(&self) -> [&str; 2] {
        [&self.p1, &self.p2]
    }

    pub fn is_forfeit(&self) -> bool {
        Fault::FORFEITS.contains(&self.reason.as_str())
    }

    pub fn replay(&self, game: GameSpec) -> Result<Record> {
        let mut position = Position::start(game);
        if let Some(fen) = &self.fen {
            position = position.with_fen(fen)?;
        }
        position.play_all(&parse_moves(&self.moves)?, Passes::Implied)?;
        let mut record = Record::new(&position);
        record.names = self.names().map(String::from);
        record
            .tags
            .add(tags::EVENT, &format!("Tristone match, {game}"));
        record
            .tags
            .add(tags::DATE, self.date.as_deref().unwrap_or_default());
        record.tags.add(tags::ROUND, &self.id.to_string());
        if position.outcome().is_none() {
            if self.result != GameResult::None {
                let result = self
                    .result
                    .winner()
                    .map_or("draw".into(), |it| format!("{it}win"));
                record.tags.add(tags::RESULT, &result);
            }
            record.tags.add(tags::TERMINATION, &self.reason);
        }
        if let (Some(detail), Some(&last)) = (&self.detail, record.path().last()) {
            record.annotate(last).add_comment(detail);
        }
        Ok(record)
    }
}
