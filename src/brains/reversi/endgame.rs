//! The solve to the end of the game, selective or exact, where many squares are still empty.
//!
//! Values here are margins in discs. One is proven unless it rests on a ProbCut.

use super::{
    discs::{DISC, Discs, MAX_MARGIN, spread},
    entry::{Bound, EXACT, Knowledge, NO_MOVE, UNBOUNDED},
    evaluation::Node,
    kernel::Kernel,
    last_squares::{LastSquares, NO_MARGIN},
    moves::{Candidate, Candidates, freedom, take_cheapest},
    stability::ceiling_under,
    worker::Worker,
};
use crate::{
    brains::tunable::tunables,
    rules::set_bits,
    search::{Certainty, Stopped, Value, Window},
};

tunables! {
    /// With fewer empty squares than this, the evaluation is not used, nor is ProbCut.
    first_evaluated_empties = 13;
    /// From here, moves are ordered by a search, which is a ply deeper for each few more squares.
    first_searched_empties = 16;
    empties_a_ply = 3;
    /// A smaller tree is not worth handing to another thread.
    first_split_empties = 14;
    /// What a move costs in the order, where [`DISC`] is one disc: for each reply that it leaves,
    /// and for each empty square beside its mover's discs.
    solve_reply_cost = 140;
    solve_frontier_cost = 25;
    /// A node whose static score is this far under the bar is expected to fail.
    hopeless_by = 1200;
}

/// The best of the moves searched so far at one node.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub value: Value,
    square: u8,
}

impl Best {
    #[inline(always)]
    pub fn include(&mut self, square: u8, value: Value, bar: i32) {
        if value.score > self.value.score {
            (self.value.score, self.square) = (value.score, square);
        }
        // One move proves a lower bound, but an upper bound rests on them all.
        self.value.certainty = match value.score > bar {
            true => value.certainty,
            false => self.value.certainty.min(value.certainty),
        };
    }
}

impl<K: Kernel> Worker<'_, '_, K> {
    /// The fail-soft final score of `node`, where [`DISC`] is one disc, by a series of null windows.
    pub fn solve_within(&mut self, node: &Node, window: Window) -> Result<Value, Stopped> {
        let lowest_bar = window.alpha.div_euclid(2 * DISC) * 2 + 1;
        let highest_bar = (window.beta - 1).div_euclid(2 * DISC) * 2 + 1;
        let known = self.recall(node.discs.key());
        let bounds = [known.lower.score, known.upper.score];
        let guess = match bounds.into_iter().find(|score| score.abs() < UNBOUNDED) {
            Some(score) => score,
            None => self.evaluate(node)?,
        };
        let mut bar = guess.div_euclid(2 * DISC) * 2 + 1;
        let (mut lower, mut upper) = (Value::proven(-MAX_MARGIN), Value::proven(MAX_MARGIN));
        let found = loop {
            if lower.score >= upper.score {
                break Value {
                    certainty: lower.certainty.min(upper.certainty),
                    ..lower
                };
            } else if lower.score > highest_bar {
                break lower;
            } else if upper.score < lowest_bar {
                break upper;
            }
            bar = bar
                .clamp(lowest_bar, highest_bar)
                .clamp(lower.score + 1, upper.score - 1);
            let value = self.solve(node, bar)?;
            // Selective solves can disagree, and a bound past the other one shows no more than it.
            let score = value.score.clamp(lower.score, upper.score);
            let value = if score == value.score {
                value
            } else {
                Value::estimate(score)
            };
            *(if score > bar { &mut lower } else { &mut upper }) = value;
        };
        Ok(Value {
            score: found.score * DISC,
            ..found
        })
    }

    /// A lower bound above the odd `bar`, or an upper bound below it.
    #[inline(always)]
    fn solve(&mut self, node: &Node, bar: i32) -> Result<Value, Stopped> {
        self.kernel.enter(
            #[inline(always)]
            move || self.solve_node(node, bar),
        )
    }

    /// Solves the position after one move, for the side that makes it.
    #[inline(always)]
    pub fn solve_move(
        &mut self,
        node: &Node,
        candidate: Candidate,
        bar: i32,
    ) -> Result<Value, Stopped> {
        let child = node.discs.after(candidate.square, candidate.flips);
        Ok(-match child.empties() < first_evaluated_empties() {
            true => self.solve_near_end(child, -bar)?,
            false => self.solve(&node.after(candidate.square, candidate.flips), -bar)?,
        })
    }

    #[inline(always)]
    fn solve_near_end(&mut self, discs: Discs, bar: i32) -> Result<Value, Stopped> {
        let mut solver = LastSquares {
            kernel: self.kernel,
            nodes: 0,
        };
        let margin = solver.solve_ordered(
            &mut self.caches.solved,
            discs,
            self.kernel.moves(discs),
            bar,
        );
        self.meter.count(solver.nodes)?;
        Ok(Value::proven(margin))
    }

    #[inline(always)]
    fn solve_node(&mut self, node: &Node, bar: i32) -> Result<Value, Stopped> {
        let (discs, empties) = (node.discs, node.discs.empties());
        if empties < first_evaluated_empties() {
            return self.solve_near_end(discs, bar);
        }
        self.meter.tick()?;
        if empties >= first_split_empties() - 1 && self.split.is_some_and(|it| it.is_needless()) {
            return Err(Stopped);
        }
        if let Some(ceiling) = ceiling_under(discs, empties, bar) {
            return Ok(Value::proven(ceiling));
        }
        let moves = self.kernel.moves(discs);
        if moves == 0 {
            return Ok(match self.kernel.moves(discs.passed()) {
                0 => Value::proven(discs.final_margin()),
                _ => -self.solve(&node.passed(), -bar)?,
            });
        }
        let known = self.recall(discs.key());
        if let Some(value) = known.answer(bar, self.care) {
            return Ok(value);
        }
        if self.care < EXACT
            && let Some(is_above) = self.solve_probcut(node, bar)?
        {
            return Ok(Value::estimate(if is_above { bar + 1 } else { bar - 1 }));
        }
        let Best { value, square } = self.solve_moves(node, moves, known, bar)?;
        let care = if value.certainty == Certainty::Proven {
            EXACT
        } else {
            self.care
        };
        let found = Bound {
            score: value.score * DISC,
            care,
        };
        self.table.store(
            discs.key(),
            Knowledge::new(found, (bar * DISC, bar * DISC), empties, square),
        );
        Ok(value)
    }

    #[inline(always)]
    fn solve_moves(
        &mut self,
        node: &Node,
        moves: u64,
        known: Knowledge,
        bar: i32,
    ) -> Result<Best, Stopped> {
        let (discs, empties) = (node.discs, node.discs.empties());
        let mut best = Best {
            value: Value::proven(NO_MARGIN),
            square: NO_MOVE,
        };
        let are_children_stored = empties > first_evaluated_empties();
        let mut candidates = Candidates::new();
        for square in set_bits(moves) {
            let candidate = Candidate::new(self.kernel, discs, square);
            if are_children_stored {
                self.table
                    .prefetch(discs.after(square, candidate.flips).key());
            }
            candidates.push(candidate);
        }
        if are_children_stored {
            self.settle_known_moves(discs, &mut candidates, bar, &mut best);
        }
        let mut has_searched = false;
        if best.value.score < bar
            && known.is_solved()
            && let Some(at) = candidates.iter().position(|it| it.square == known.best)
        {
            let value = self.solve_move(node, candidates.swap_remove(at), bar)?;
            best.include(known.best, value, bar);
            has_searched = true;
        }
        if best.value.score < bar && candidates.len() > 1 {
            self.order_for_solve(node, &mut candidates, known, bar)?;
        }
        let may_split = empties >= first_split_empties() && self.meter.control.threads > 1;
        while best.value.score < bar {
            if may_split && has_searched && candidates.len() > 1 {
                return self.solve_together(node, candidates, bar, best);
            }
            let Some(candidate) = take_cheapest(&mut candidates) else {
                break;
            };
            best.include(
                candidate.square,
                self.solve_move(node, candidate, bar)?,
                bar,
            );
            has_searched = true;
        }
        Ok(best)
    }

    /// Takes out the moves whose result the table already has.
    #[inline(always)]
    fn settle_known_moves(
        &self,
        discs: Discs,
        candidates: &mut Candidates,
        bar: i32,
        best: &mut Best,
    ) {
        let mut at = 0;
        while best.value.score < bar
            && let Some(&Candidate { square, flips, .. }) = candidates.get(at)
        {
            match self
                .recall(discs.after(square, flips).key())
                .answer(-bar, self.care)
            {
                Some(value) => {
                    best.include(square, -value, bar);
                    candidates.swap_remove(at);
                }
                None => at += 1,
            }
        }
    }

    #[inline(always)]
    fn order_for_solve(
        &mut self,
        node: &Node,
        candidates: &mut Candidates,
        known: Knowledge,
        bar: i32,
    ) -> Result<(), Stopped> {
        let empties = node.discs.empties();
        let mut lookahead =
            (empties - first_searched_empties() + empties_a_ply()).max(0) / empties_a_ply();
        // Where every move is going to fail, their order matters little.
        if lookahead > 0
            && (known.upper.score < bar * DISC && known.is_solved()
                || self.evaluate(node)? < bar * DISC - hopeless_by())
        {
            lookahead = (lookahead - 2).max(0);
        }
        for candidate in candidates {
            let Candidate { square, flips, .. } = *candidate;
            let score = match lookahead {
                0 => self.score_after(node, square, flips),
                _ => self.search_for_order(&node.after(square, flips), lookahead, bar * DISC)?,
            };
            // Among moves that are likely to do, a small tree matters more than a large lead.
            let lead = -score - bar * DISC;
            let child = node.discs.after(square, flips);
            let frontier = spread(child.other) & child.empty();
            candidate.cost = solve_reply_cost() * freedom(self.kernel, child)
                + solve_frontier_cost() * frontier.count_ones() as i32
                - lead.min(lead / 2);
        }
        Ok(())
    }
}
