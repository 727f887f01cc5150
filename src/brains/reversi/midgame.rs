//! The depth-limited search over the evaluation: principal-variation alpha-beta with ProbCut.

use super::{
    discs::{CORNERS, DISC, take_square},
    entry::{Bound, Knowledge, MIDGAME, NO_MOVE, UNBOUNDED},
    evaluation::Node,
    kernel::Kernel,
    moves::{Candidate, Candidates, freedom, take_cheapest},
    worker::Worker,
};
use crate::{
    brains::tunable::tunables,
    rules::set_bits,
    search::{Stopped, Window, pvs::ln_in_16ths},
};

tunables! {
    /// From this depth, the table is asked before the static score. Below it, a miss costs more.
    first_patient_depth = 6;
    /// Shallower nodes order their moves without the evaluation.
    first_evaluated_depth = 3;
    /// From this depth, moves are ordered by a search, which is a ply deeper for each three more.
    first_searched_depth = 11;
    /// What each reply that a move leaves costs it in the order.
    midgame_reply_cost = 10;
    /// In 64ths of a ply, a late move's reduction: for any, for each unit of the product of the
    /// logarithms of depth and rank, and for each disc that it looks worse than the best.
    reduction_base = -8;
    rank_reduction = 23;
    lag_reduction = 30;
    first_reduced_depth = 3;
    /// From this depth, a thread leaves for last the moves that others are searching.
    first_claimed_depth = 4;
}

/// Without the evaluation, a corner is worth this many replies, and a square beside one costs them.
const CORNER_REPLIES: i32 = 4;
/// A move that lags by more is reduced no further.
const LARGEST_LAG: i32 = 12 * DISC;

/// The plies by which to shorten the first look at a move that is not the first.
#[inline(always)]
fn reduction(depth: i32, rank: usize, lag: i32) -> i32 {
    let logs = ln_in_16ths(depth as f32) * ln_in_16ths((rank + 1) as f32);
    let by_lag = lag_reduction() * lag.clamp(0, LARGEST_LAG) / DISC;
    ((reduction_base() + rank_reduction() * logs / 256 + by_lag) / 64).min(depth - 1)
}

impl<K: Kernel> Worker<'_, '_, K> {
    /// The fail-soft score of `node` at `depth` plies.
    #[inline(always)]
    pub fn search(&mut self, node: &Node, depth: i32, window: Window) -> Result<i32, Stopped> {
        self.search_from(node, None, depth, window)
    }

    /// The same, where the static score may be known already.
    #[inline(always)]
    pub fn search_from(
        &mut self,
        node: &Node,
        static_score: Option<i32>,
        depth: i32,
        window: Window,
    ) -> Result<i32, Stopped> {
        match depth {
            0 => static_score.map_or_else(|| self.evaluate(node), Ok),
            1 => self.kernel.enter(
                #[inline(always)]
                move || self.search_frontier(node, static_score, window),
            ),
            _ => self.kernel.enter(
                #[inline(always)]
                move || self.search_interior(node, static_score, depth, window),
            ),
        }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, node: &Node) -> Result<i32, Stopped> {
        self.meter.tick()?;
        Ok(self.static_score(node))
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
    fn search_frontier(
        &mut self,
        node: &Node,
        static_score: Option<i32>,
        window: Window,
    ) -> Result<i32, Stopped> {
        self.meter.tick()?;
        let mut moves = self.kernel.moves(node.discs);
        if moves == 0 {
            return self.search_pass(node, 1, window);
        }
        if self.selective && window.is_null() {
            let static_score = match static_score {
                Some(score) => score,
                None => self.static_score(node),
            };
            if let Some(score) = self.glance(node, static_score, 1, window) {
                return Ok(score);
            }
        }
        let safe = !node.discs.risky();
        let (mut best, mut nodes) = (-UNBOUNDED, 0);
        while moves != 0 && best < window.beta.max(1 - UNBOUNDED) {
            let square = take_square(&mut moves, &[safe]);
            let flips = self.kernel.flips(node.discs, square);
            best = best.max(-self.score_after(node, square, flips));
            nodes += 1;
        }
        self.meter.count(nodes)?;
        Ok(best)
    }

    #[inline(always)]
    fn search_interior(
        &mut self,
        node: &Node,
        static_score: Option<i32>,
        depth: i32,
        window: Window,
    ) -> Result<i32, Stopped> {
        self.meter.tick()?;
        let key = node.discs.key();
        self.table.prefetch(key);
        let moves = self.kernel.moves(node.discs);
        if moves == 0 {
            return self.search_pass(node, depth, window);
        }
        let static_score = match static_score {
            _ if !self.selective || !window.is_null() => None,
            None => Some(self.static_score(node)),
            known => known,
        };
        let glanced = static_score.and_then(|score| self.glance(node, score, depth, window));
        if let Some(score) = glanced.filter(|_| depth < first_patient_depth()) {
            return Ok(score);
        }
        let known = self.recall(key);
        if let Some(score) = self.settled_by(known, depth, window).or(glanced) {
            return Ok(score);
        }
        if let Some(static_score) = static_score
            && let Some(score) = self.midgame_probcut(node, static_score, depth, window)?
        {
            return Ok(score);
        }
        let (score, best) = self.search_moves(node, moves, known, depth, window)?;
        let found = Bound {
            score,
            care: MIDGAME,
        };
        self.table.store(
            key,
            Knowledge::new(found, (window.alpha, window.beta), depth, best),
        );
        Ok(score)
    }

    /// The best score and its move.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: &Node,
        mut moves: u64,
        known: Knowledge,
        depth: i32,
        mut window: Window,
    ) -> Result<(i32, u8), Stopped> {
        // The move from the table often ends the node before the others need to be ordered.
        let mut candidates = Candidates::new();
        if moves & known.best_bit() != 0 {
            moves ^= known.best_bit();
            candidates.push(Candidate::new(self.kernel, node.discs, known.best));
        }
        let (mut best, mut rank, mut least_cost) = ((-UNBOUNDED, NO_MOVE), 0, i32::MAX);
        let claims = self.meter.control.claims.as_ref();
        let mut claims = claims.filter(|_| depth >= first_claimed_depth() && self.care == MIDGAME);
        let mut put_off = Candidates::new();
        loop {
            if candidates.is_empty() && moves == 0 {
                candidates.extend(put_off.drain(..));
                claims = None;
            } else if candidates.is_empty() {
                self.order_midgame(
                    node,
                    std::mem::take(&mut moves),
                    depth,
                    window.alpha,
                    &mut candidates,
                )?;
                least_cost = i32::MAX;
            }
            let Some(candidate) = take_cheapest(&mut candidates) else {
                return Ok(best);
            };
            least_cost = least_cost.min(candidate.cost);
            let child = node.after(candidate.square, candidate.flips);
            let claim = (claims.filter(|_| rank > 0)).map(|it| it.take(child.discs.key()));
            if let Some(None) = claim {
                put_off.push(candidate);
                continue;
            }
            let static_score = candidate.static_score.map(i32::from);
            let scout = -Window::above(window.alpha);
            let mut score = i32::MAX;
            if self.selective
                && rank > 0
                && depth >= first_reduced_depth()
                && let plies @ 1.. = reduction(depth, rank, candidate.cost - least_cost)
            {
                score = -self.search_from(&child, static_score, depth - 1 - plies, scout)?;
            }
            if rank > 0 && score > window.alpha {
                score = -self.search_from(&child, static_score, depth - 1, scout)?;
            }
            if rank == 0 || (score > window.alpha && score < window.beta) {
                score = -self.search_from(&child, static_score, depth - 1, -window)?;
            }
            rank += 1;
            if score > best.0 {
                (best, window.alpha) = ((score, candidate.square), window.alpha.max(score));
                if score >= window.beta {
                    return Ok(best);
                }
            }
        }
    }

    /// The bound from the table that makes a search needless.
    #[inline(always)]
    fn settled_by(&self, known: Knowledge, depth: i32, window: Window) -> Option<i32> {
        let is_deep_enough = match self.selective {
            true => known.depth >= depth,
            false => known.depth == depth && !known.is_solved(),
        };
        if !is_deep_enough || !window.is_null() {
            None
        } else if known.lower.score >= window.beta.max(1 - UNBOUNDED) {
            Some(known.lower.score)
        } else {
            Some(known.upper.score).filter(|&upper| upper <= window.alpha.min(UNBOUNDED - 1))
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
        let risky = node.discs.risky();
        // Two threads at one node start from opposite ends, and so score half of the moves each.
        let turn = 63 * (self.meter.thread % 2) as u8;
        let moves = if turn == 0 {
            moves
        } else {
            moves.reverse_bits()
        };
        for square in set_bits(moves).map(|it| it ^ turn) {
            let mut candidate = Candidate::new(self.kernel, node.discs, square);
            let replies = freedom(self.kernel, node.discs.after(square, candidate.flips));
            if depth < first_evaluated_depth() {
                let danger = (risky >> square & 1) as i32 - (CORNERS >> square & 1) as i32;
                candidate.cost = replies + CORNER_REPLIES * danger;
            } else {
                if depth < first_searched_depth() {
                    self.meter.tick()?;
                    candidate.cost = self.score_after(node, square, candidate.flips);
                    candidate.static_score = Some(candidate.cost as i16);
                } else {
                    let child = node.after(square, candidate.flips);
                    let lookahead = 1 + (depth - first_searched_depth()) / 3;
                    candidate.cost = self.search_for_order(&child, lookahead, alpha)?;
                }
                candidate.cost += midgame_reply_cost() * replies;
            }
            candidates.push(candidate);
        }
        // Ties must fall alike on all threads.
        if turn != 0 {
            candidates.reverse();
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
        const HOPELESS_BY: i32 = 8 * DISC;
        let alpha = alpha.clamp(-UNBOUNDED, UNBOUNDED) - HOPELESS_BY;
        self.search(
            child,
            depth,
            -Window {
                alpha,
                ..Window::FULL
            },
        )
    }
}
