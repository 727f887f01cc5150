//! A finished game: one line of a journal.

use serde::{Deserialize, Serialize};

use super::{adjudication::Adjudication, fault::Fault};
use crate::{
    error::Result,
    record::{
        Record, tags,
        verdict::{Style, Verdict},
    },
    rules::{Colour, GameSpec, Passes, Position, Side, notation::parse_moves},
    wire::replies::Score,
};

const ALL_DISCS: u64 = 64;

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

/// The first position of a game, unless it is the usual one.
pub(super) fn set_up_fen(position: &Position) -> Option<String> {
    let (fen, usual) = (position.start_fen(), Position::start(position.spec()));
    (position.is_set_up() || fen != usual.fen()).then_some(fen)
}

impl Game {
    pub fn names(&self) -> [&str; 2] {
        [&self.p1, &self.p2]
    }

    pub fn is_forfeit(&self) -> bool {
        Fault::FORFEITS.contains(&self.reason.as_str())
    }

    /// The last position, with the moves that led to it.
    pub fn position(&self, game: GameSpec) -> Result<Position> {
        let mut position = Position::start(game);
        if let Some(fen) = &self.fen {
            position = position.with_fen(fen)?;
        }
        position.play_all(&parse_moves(&self.moves)?, Passes::Implied)?;
        Ok(position)
    }

    /// The discs of `p1` and `p2` in a game of Reversi, as tournaments count them: the winner has
    /// the empty squares, and all of them if the loser gave up. An adjudicated game has no count.
    pub fn discs(&self) -> Result<Option<[u64; 2]>> {
        let Some(half_points) = self.result.half_points() else {
            return Ok(None);
        };
        if [Adjudication::AGREED, Adjudication::TOO_LONG].contains(&self.reason.as_str()) {
            return Ok(None);
        }
        let position = self.position(GameSpec::Reversi)?;
        let first = match position.reversi().filter(|_| position.outcome().is_some()) {
            Some(board) => ALL_DISCS.saturating_add_signed(board.margin(Side::P1).into()) / 2,
            None => ALL_DISCS * half_points as u64 / 2,
        };
        Ok(Some([first, ALL_DISCS - first]))
    }

    /// Who had Black once the opening rule had run its course, if it did.
    pub fn black(&self, game: GameSpec) -> Result<Option<Side>> {
        let position = self.position(game)?;
        Ok((position.step().is_none()).then(|| position.player(Colour::Black)))
    }

    pub fn replay(&self, game: GameSpec) -> Result<Record> {
        let position = self.position(game)?;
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
                let result = Verdict::new(self.result.winner(), Style::Native);
                record.tags.add(tags::RESULT, result.word());
            }
            record.tags.add(tags::TERMINATION, &self.reason);
        }
        if let (Some(detail), Some(&last)) = (&self.detail, record.path().last()) {
            record.annotate(last).add_comment(detail);
        }
        Ok(record)
    }
}
