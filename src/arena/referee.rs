//! Plays one game between two engines, and judges it by the rules core.

use std::time::Duration;

use super::{
    fault::Fault,
    game::{Game, GameResult, Moves, Thinking},
    players::{Clock, Player, Turn},
};
use crate::{
    record::text::one_line,
    rules::{Position, Side, notation::join_moves},
};

const LONGEST_DETAIL: usize = 300;

/// A game that is being played.
pub(super) struct Referee {
    position: Position,
    opening_plies: usize,
    record: Moves,
    thinking: [Thinking; 2],
}

impl Referee {
    pub fn new(opening: Position) -> Referee {
        let plies = opening.ply();
        Referee {
            position: opening,
            opening_plies: plies,
            record: Moves {
                times: vec![None; plies],
                scores: vec![None; plies],
            },
            thinking: Default::default(),
        }
    }

    /// Plays until the rules end the game, or one side's fault does.
    pub fn play(&mut self, players: &mut [Player; 2]) -> Result<(), (Side, Fault)> {
        let mut clocks = players.each_ref().map(|it| Clock::new(&it.entrant.config));
        while self.position.outcome().is_none() {
            let side = self.position.turn();
            let turn = Turn {
                position: &self.position,
                clocks,
            };
            let chosen = players[side.index()].choose(&turn);
            let (answer, time) = chosen.map_err(|fault| (side, fault))?;
            self.position.play(answer.played).map_err(|error| {
                let why = format!("played {}: {error}", answer.played);
                (side, Fault::IllegalMove(why))
            })?;
            if let Some(clock) = &mut clocks[side.index()] {
                clock.left = clock.left.saturating_sub(time) + clock.increment;
            }
            let thinking = &mut self.thinking[side.index()];
            thinking.ms = rounded_ms(Duration::from_secs_f64(thinking.ms / 1000.0) + time);
            thinking.moves += 1;
            self.record.times.push(Some(rounded_ms(time)));
            self.record.scores.push(answer.score);
        }
        Ok(())
    }

    /// The journal's entry for the game.
    pub fn finish(self, id: u64, names: [&str; 2], fault: Option<&(Side, Fault)>) -> (Game, Moves) {
        let (result, reason) = match (fault, self.position.outcome()) {
            (Some((_, fault @ Fault::Unsupported(_))), _) => {
                (GameResult::None, fault.reason().into())
            }
            (Some((side, fault)), _) => (GameResult::of(Some(side.other())), fault.reason().into()),
            (None, Some(outcome)) => (GameResult::of(outcome.winner), outcome.reason.to_string()),
            (None, None) => (GameResult::None, "unfinished".into()),
        };
        let fen = self.position.start_fen();
        let game = Game {
            id,
            p1: names[0].into(),
            p2: names[1].into(),
            result,
            reason,
            detail: fault.map(|(_, it)| {
                one_line(&it.to_string())
                    .chars()
                    .take(LONGEST_DETAIL)
                    .collect()
            }),
            fen: (fen != Position::start(self.position.spec()).fen()).then_some(fen),
            moves: join_moves(&self.position.moves()),
            opening_plies: self.opening_plies,
            thinking: self.thinking,
            date: Some(jiff::Timestamp::now().strftime("%F").to_string()),
        };
        (game, self.record)
    }
}

/// To the microsecond, so that the journal has no long tails of digits.
fn rounded_ms(time: Duration) -> f64 {
    (time.as_secs_f64() * 1e6).round() / 1000.0
}
