//! Plays a proven line out to the end of the game.
//!
//! A search's own line stops where it read a result off the board or the table. So each move of the
//! side that must keep the result is proven again, which the table makes quick.

use std::collections::VecDeque;

use super::{
    ActionOf, Brain, Iteration, MAX_DEPTH, Meter, Stopped, Window,
    pvs::MAX_PLY,
    root::{RootMove, RootSearch},
    value::plies_to_end,
    win_at,
};
use crate::rules::{Game, History};

/// After this many nodes on one move any win will do, though it be slower than the one known.
const NODES_FOR_THE_QUICKEST: u64 = 100_000;
/// Only `exact` spends more than this on one move.
const MOST_NODES: u64 = 200_000;
/// Enough to see which moves lose at once.
const DEFENCE_DEPTH: u32 = 2;

pub(super) struct Playout<'a, 'b, B: Brain> {
    pub brain: &'a mut B,
    pub common: &'a B::Common,
    pub history: History<B::Game>,
    pub meter: &'a mut Meter<'b>,
}

fn pass(depth: u32) -> Iteration {
    Iteration {
        depth,
        ..Iteration::default()
    }
}

impl<B: Brain> Playout<'_, '_, B> {
    /// The line of a move that mates or is mated, or whose margin the pass `solve` has proven.
    /// It leaves the brain set up for another root.
    pub fn line(
        mut self,
        root: &RootMove<ActionOf<B>>,
        solve: Iteration,
    ) -> Result<Vec<ActionOf<B>>, Stopped> {
        let (mover, score) = (self.history.board().turn(), root.value.score);
        let mut expected = VecDeque::from(root.continuation.clone());
        let (mut line, mut next) = (Vec::new(), Some(root.action));
        while let Some(action) = next {
            line.push(action);
            self.history.advance(action);
            let mut moves = self.history.actions();
            let hint = expected.pop_front().filter(|it| moves.contains(it));
            let is_own = self.history.board().turn() == mover;
            let score = if is_own { score } else { -score };
            next = match plies_to_end(score) {
                _ if moves.len() < 2 => moves.pop(),
                Some(_) if score < 0 && hint.is_some() => hint,
                Some(_) if score < 0 => Some(self.defence(moves)?),
                Some(plies) => {
                    self.begin(&mut moves, hint);
                    let left = (plies as usize).saturating_sub(line.len());
                    let mut way = VecDeque::from(self.win(&moves, left)?);
                    let first = way.pop_front();
                    if first != hint || way.len() > expected.len() {
                        expected = way;
                    }
                    first
                }
                None => {
                    self.begin(&mut moves, None);
                    self.first_to_reach(&moves, score, solve)?
                }
            };
        }
        Ok(line)
    }

    fn begin(&mut self, moves: &mut [ActionOf<B>], hint: Option<ActionOf<B>>) {
        self.brain
            .begin(self.common, &self.history, moves, self.meter.control);
        moves.sort_by_key(|&it| Some(it) != hint);
    }

    fn first_to_reach(
        &mut self,
        moves: &[ActionOf<B>],
        score: i32,
        iteration: Iteration,
    ) -> Result<Option<ActionOf<B>>, Stopped> {
        let window = Window::above(score - 1);
        for (rank, &action) in moves.iter().enumerate() {
            let (brain, meter) = (&mut *self.brain, &mut *self.meter);
            let value = brain.search_move(self.common, action, rank, iteration, window, meter)?;
            if value.score >= score {
                return Ok(Some(action));
            }
        }
        Ok(None)
    }

    /// A move that wins within `plies`, and perhaps those that follow. Empty if none is found.
    fn win(&mut self, moves: &[ActionOf<B>], plies: usize) -> Result<Vec<ActionOf<B>>, Stopped> {
        let (first_node, mut solved) = (self.meter.total(), None);
        for depth in 1..=MAX_DEPTH {
            let spent = self.meter.total() - first_node;
            if spent > MOST_NODES && !self.meter.control.exact {
                break;
            }
            let is_patient = spent < NODES_FOR_THE_QUICKEST && depth < MAX_DEPTH / 2;
            let plies = if is_patient { plies } else { 3 * MAX_PLY };
            if solved.is_none() {
                solved =
                    (self.brain).prove(self.common, moves, win_at(plies), spent, self.meter)?;
            }
            if let Some(win) = solved.take_if(|it| it.plies <= plies) {
                return Ok(win.line);
            }
            if let Some(action) = self.first_to_reach(moves, win_at(plies), pass(depth))? {
                return Ok(vec![action]);
            }
        }
        Ok(Vec::new())
    }

    fn defence(&mut self, mut moves: Vec<ActionOf<B>>) -> Result<ActionOf<B>, Stopped> {
        self.begin(&mut moves, None);
        // Forcing moves that change nothing would only make the line longer.
        if moves.iter().any(|&it| self.brain.idle_delay(it).is_none()) {
            moves.retain(|&it| self.brain.idle_delay(it).is_none());
        }
        let mut moves: Vec<_> = moves.into_iter().map(RootMove::new).collect();
        RootSearch {
            brain: self.brain,
            common: self.common,
            moves: &mut moves,
            iteration: pass(DEFENCE_DEPTH),
            meter: self.meter,
        }
        .find_best()?;
        Ok(moves[0].action)
    }
}
