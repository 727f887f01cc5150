//! Plays one game between two engines, and judges it by the rules core.

use std::time::Duration;

use super::{
    adjudication::{Adjudication, Ruling},
    fault::Fault,
    game::{Game, GameResult, Moves, Thinking, set_up_fen},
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
    seed: u64,
    record: Moves,
    thinking: [Thinking; 2],
    adjudication: Adjudication,
    ruling: Option<Ruling>,
}

impl Referee {
    pub fn new(opening: Position, seed: u64, adjudication: Adjudication) -> Referee {
        let plies = opening.ply();
        Referee {
            position: opening,
            opening_plies: plies,
            seed,
            record: Moves {
                times: vec![None; plies],
                scores: vec![None; plies],
            },
            thinking: Default::default(),
            adjudication,
            ruling: None,
        }
    }

    /// Plays until the rules, the adjudication or one side's fault end the game.
    pub fn play(&mut self, players: &mut [Player; 2]) -> Result<(), (Side, Fault)> {
        let mut clocks = players.each_ref().map(|it| Clock::new(&it.entrant.config));
        let mut opinions = [Vec::new(), Vec::new()];
        while self.position.outcome().is_none() {
            self.ruling = self.adjudication.judge(self.position.ply(), &opinions);
            if self.ruling.is_some() {
                break;
            }
            let side = self.position.turn();
            let turn = Turn {
                position: &self.position,
                clocks,
                seed: self.seed,
            };
            // The score of an opening rule's step may be that of a choice that is not taken.
            let is_settled = self.position.step().is_none();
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
            opinions[side.index()].push(answer.score.filter(|_| is_settled));
            let turn = Turn {
                position: &self.position,
                clocks,
                seed: self.seed,
            };
            let pondering = players[side.index()].ponder(&turn);
            pondering.map_err(|fault| (side, fault))?;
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
            (None, None) => match self.ruling {
                Some((winner, reason)) => (GameResult::of(winner), reason.into()),
                None => (GameResult::None, "unfinished".into()),
            },
        };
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
            fen: set_up_fen(&self.position),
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
