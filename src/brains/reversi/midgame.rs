//! The depth-limited search over the evaluation: principal-variation alpha-beta with ProbCut.

use super::{
    discs::{DISC, take_square},
    entry::{Bound, Knowledge, MIDGAME, NO_MOVE, UNBOUNDED},
    evaluation::Node,
    kernel::Kernel,
    moves::{Candidates, freedom},
    worker::Worker,
};
use crate::{
    rules::set_bits,
    search::{Stopped, Window},
};

const FIRST_PROBCUT_DEPTH: i32 = 2;
/// Shallower nodes order their moves by the replies that they leave alone.
const FIRST_EVALUATED_DEPTH: i32 = 3;
/// From this depth, moves are ordered by a search.
const FIRST_SEARCHED_DEPTH: i32 = 9;
/// What each reply that a move leaves costs it in the order.
const MIDGAME_REPLY_COST: i32 = 30;
/// A late move is first searched two plies less deep if it looks this much worse than the first.
const REDUCTION_GAP: i32 = 400;
const FIRST_REDUCED_DEPTH: i32 = 99;
const FIRST_REDUCED_RANK: i32 = 2;

impl<K: Kernel> Worker<'_, '_, K> {
    /// The fail-soft score of `node` at `depth` plies.
    #[inline(always)]
    pub fn search(&mut self, node: &Node, depth: i32, window: Window) -> Result<i32, Stopped> {
        match depth {
            0 => self.evaluate(node),
            1 => self.kernel.enter(
                #[inline(always)]
                move || self.search_frontier(node, window),
            ),
            _ => self.kernel.enter(
                #[inline(always)]
                move || self.search_interior(node, depth, window),
            ),
        }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, node: &Node) -> Result<i32, Stopped> {
        self.meter.tick()?;
        let kernel = self.kernel;
        Ok(kernel.enter(
            #[inline(always)]
            move || node.evaluate(kernel),
        ))
    }

    #[inline(never)]
    fn search_pass(&mut self, node: &Node, depth: i32, window: Window) -> Result<i32, Stopped> {
        if self.kernel.moves(node.discs.passed()) == 0 {
            return Ok(node.discs.final_margin() * DISC);
        }
        // A free pass keeps all leaves at one number of discs, where their scores compare best.
        let depth = depth - i32::from(!self.selective);
        Ok(-self.search(&node.passed(), depth, -window)?)
    }

    #[inline(always)]
    fn search_frontier(&mut self, node: &Node, window: Window) -> Result<i32, Stopped> {
        let mut moves = self.kernel.moves(node.discs);
        if moves == 0 {
            self.meter.tick()?;
            return self.search_pass(node, 1, window);
        }
        let safe = !node.discs.risky();
        let (mut best, mut nodes) = (-UNBOUNDED, 1);
        while moves != 0 && best < window.beta.max(1 - UNBOUNDED) {
            let square = take_square(&mut moves, safe);
            let child = node.after(square, self.kernel.flips(node.discs, square));
            best = best.max(-child.evaluate(self.kernel));
            nodes += 1;
        }
        self.meter.count(nodes)?;
        Ok(best)
    }

    #[inline(always)]
    fn search_interior(&mut self, node: &Node, depth: i32, window: Window) -> Result<i32, Stopped> {
        self.meter.tick()?;
        let (discs, Window { mut alpha, beta }) = (node.discs, window);
        let mut moves = self.kernel.moves(discs);
        if moves == 0 {
            return self.search_pass(node, depth, window);
        }
        let known = self.recall(discs);
        if window.is_null() {
            if let Some(score) = self.settled_by(known, depth, window) {
                return Ok(score);
            }
            if self.selective
                && depth >= FIRST_PROBCUT_DEPTH
                && let Some(score) = self.midgame_probcut(node, depth, window)?
            {
                return Ok(score);
            }
        }

        // The move from the table often ends the node before the others need to be ordered.
        let mut candidates = Candidates::new();
        if moves & known.best_bit() != 0 {
            moves ^= known.best_bit();
            candidates.push(known.best, self.kernel.flips(discs, known.best), 0);
        }
        let (mut best, mut best_square, mut rank) = (-UNBOUNDED, NO_MOVE, 0);
        let mut least_cost = 0;
        loop {
            let Some(candidate) = candidates.take_cheapest() else {
                if moves == 0 {
                    break;
                }
                let rest = std::mem::take(&mut moves);
                self.order_midgame(node, rest, depth, alpha, &mut candidates)?;
                least_cost = candidates.0.iter().map(|it| it.cost).min().unwrap_or(0);
                continue;
            };
            if depth > 2 {
                self.table
                    .prefetch(discs.after(candidate.square, candidate.flips).key());
            }
            let child = node.after(candidate.square, candidate.flips);
            let is_reduced = self.selective
                && depth >= FIRST_REDUCED_DEPTH
                && rank >= FIRST_REDUCED_RANK
                && candidate.cost >= least_cost + REDUCTION_GAP;
            let scout = -Window::above(alpha);
            let mut score = UNBOUNDED;
            if is_reduced {
                score = -self.search(&child, depth - 3, scout)?;
            }
            if score > alpha && rank > 0 {
                score = -self.search(&child, depth - 1, scout)?;
            }
            if rank == 0 || (score > alpha && score < beta) {
                score = -self.search(&child, depth - 1, -Window { alpha, beta })?;
            }
            rank += 1;
            if score > best {
                (best, best_square, alpha) = (score, candidate.square, alpha.max(score));
                if score >= beta {
                    break;
                }
            }
        }
        let found = Bound {
            score: best,
            care: MIDGAME,
        };
        self.table.store(
            discs.key(),
            Knowledge::new(found, (window.alpha, beta), depth, best_square),
        );
        Ok(best)
    }

    /// The bound from the table that makes a search needless.
    #[inline(always)]
    fn settled_by(&self, known: Knowledge, depth: i32, window: Window) -> Option<i32> {
        let applies = match self.selective {
            true => known.depth >= depth,
            false => known.depth == depth && !known.is_solved(),
        };
        if applies && known.lower.score >= window.beta.max(1 - UNBOUNDED) {
            Some(known.lower.score)
        } else if applies && known.upper.score <= window.alpha.min(UNBOUNDED - 1) {
            Some(known.upper.score)
        } else {
            None
        }
    }

    #[inline(always)]
    fn order_midgame(
        &mut self,
        node: &Node,
        moves: u64,
        depth: i32,
        alpha: i32,
        candidates: &mut Candidates,
    ) -> Result<(), Stopped> {
        let discs = node.discs;
        let risky = discs.risky();
        for square in set_bits(moves) {
            let flips = self.kernel.flips(discs, square);
            let replies = freedom(self.kernel, discs.after(square, flips));
            let cost = if depth < FIRST_EVALUATED_DEPTH {
                replies + 4 * (risky >> square & 1) as i32
                    - 4 * (super::discs::CORNERS >> square & 1) as i32
            } else {
                let lookahead = if depth < FIRST_SEARCHED_DEPTH {
                    0
                } else {
                    1 + (depth - FIRST_SEARCHED_DEPTH) / 3
                };
                let score = self.search_for_order(&node.after(square, flips), lookahead, alpha)?;
                score + MIDGAME_REPLY_COST * replies
            };
            candidates.push(square, flips, cost);
        }
        Ok(())
    }

    /// The score of `child` for its mover, exact only where its order among its siblings matters.
    #[inline(always)]
    pub fn search_for_order(
        &mut self,
        child: &Node,
        depth: i32,
        alpha: i32,
    ) -> Result<i32, Stopped> {
        const BELOW: i32 = 8 * DISC;
        let window = Window {
            alpha: alpha.clamp(-UNBOUNDED, UNBOUNDED) - BELOW,
            beta: UNBOUNDED + BELOW,
        };
        self.search(child, depth, -window)
    }
}
