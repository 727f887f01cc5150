//! The search at the leaves: plays out captures, at each point where a mill closes the likeliest.

use super::{
    eval::cached,
    picker::{threats, victim_rank},
};
use crate::{
    brains::cache::ScoreCache,
    rules::{
        Game,
        chengsan::{Action, Board},
        set_bits,
    },
    search::{Certainty, Meter, Stopped, Value, Window, loss_at, vector, win_at},
};

pub(super) const PATH_DRAW: Value = Value {
    score: 0,
    certainty: Certainty::OnThisPath,
};

/// The result, if the board alone shows one.
#[inline(always)]
pub(super) fn shown_result(board: &Board, ply: usize) -> Option<Value> {
    Some(match board.outcome()?.winner {
        Some(winner) if winner == board.turn() => Value::proven(win_at(ply)),
        Some(_) => Value::proven(loss_at(ply)),
        None => PATH_DRAW,
    })
}

#[inline(always)]
fn likeliest_capture(board: &Board, to: u8) -> Option<Action> {
    let (mut likeliest, mut best_rank) = (None, i32::MIN);
    board.for_each_action(
        1 << to,
        #[inline(always)]
        |action| {
            if action.is_capture()
                && let rank = victim_rank(board, action)
                && rank > best_rank
            {
                (likeliest, best_rank) = (Some(action), rank);
            }
        },
    );
    likeliest
}

pub(super) struct Horizon<'a, 'b> {
    pub scores: &'a ScoreCache,
    pub meter: &'a mut Meter<'b>,
}

impl Horizon<'_, '_> {
    /// The score of a position that is not over.
    #[inline(always)]
    pub fn search(&mut self, board: &Board, ply: usize, window: Window) -> Result<i32, Stopped> {
        let mut best = cached(self.scores, board);
        if best >= window.beta {
            return Ok(best);
        }
        for to in set_bits(threats(board, board.pieces(board.turn()))) {
            if best < window.beta
                && let Some(capture) = likeliest_capture(board, to)
            {
                let window = Window {
                    alpha: window.alpha.max(best),
                    ..window
                };
                best = best.max(vector::fastest(
                    #[inline(always)]
                    || self.search_after(board, capture, ply + 1, window),
                )?);
            }
        }
        Ok(best)
    }

    #[inline(always)]
    pub fn search_after(
        &mut self,
        board: &Board,
        action: Action,
        ply: usize,
        window: Window,
    ) -> Result<i32, Stopped> {
        self.meter.tick()?;
        let next = board.after(action);
        let (sign, window) = if next.turn() == board.turn() {
            (1, window)
        } else {
            (-1, -window)
        };
        Ok(sign
            * match shown_result(&next, ply) {
                Some(value) => value.score,
                None => self.search(&next, ply, window)?,
            })
    }
}
