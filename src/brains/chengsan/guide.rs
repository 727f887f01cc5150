//! Orders moves for the prover, with the more care the more a wrong choice would cost.

use arrayvec::ArrayVec;

use super::{
    eval::cached, horizon::Horizon, picker::MOST_MOVES, policy::Policy, tree::ChengsanTree,
};
use crate::{
    brains::{cache::ScoreCache, tunable::tunables},
    rules::{
        History,
        chengsan::{Action, Board},
    },
    search::{INFINITY, Meter, Stopped, Verdict, Window, pvs::Pvs},
    solve::{Guide, distinct_actions},
};

// Counts are of placements left.
tunables! {
    guide_clear_lead = 300;
    guide_evaluates_from = 10;
    guide_searches_from = 14;
    guide_always_searches_from = 17;
}

/// A move's score for the book comes from a search of this depth.
const SCORING_DEPTH: u32 = 4;
/// This near the start, a choice is worth a long search, and a symmetrical position is worth a
/// little: it has half the replies.
const OPENING: i32 = 21;
const SYMMETRY_BONUS: i32 = 6;

#[derive(Default)]
pub(crate) struct ProofGuide {
    search: Pvs<ChengsanTree>,
    scores: ScoreCache,
}

impl ProofGuide {
    /// A move's score by a short search.
    pub fn score(
        &mut self,
        board: &Board,
        action: Action,
        meter: &mut Meter,
    ) -> Result<i32, Stopped> {
        self.search.tree.set_root(&History::new(*board));
        let value = self
            .search
            .search_root_move(action, 0, SCORING_DEPTH, Window::FULL, meter);
        value.map(|it| it.score)
    }

    /// Brings the best move to the front.
    #[inline(never)]
    fn search(
        &mut self,
        board: &Board,
        actions: &mut [Action],
        deepest: u32,
        meter: &mut Meter,
    ) -> Result<(), Stopped> {
        self.search.tree.set_root(&History::new(*board));
        let bonus = |action: Action| match i32::from(board.placements_left()) {
            OPENING.. => -SYMMETRY_BONUS * distinct_actions(&board.after(action)).len() as i32,
            _ => 0,
        };
        for depth in (2 + deepest % 2..=deepest).step_by(2) {
            let mut best = None;
            for rank in 0..actions.len() {
                let (action, bonus) = (actions[rank], bonus(actions[rank]));
                let mut score = |window| {
                    let value = self
                        .search
                        .search_root_move(action, rank, depth, window, meter);
                    value.map(|it| it.score)
                };
                let alpha = best.map_or(-INFINITY, |best: i32| best - bonus);
                if best.is_none() || score(Window::above(alpha))? > alpha {
                    let score = score(Window {
                        alpha,
                        ..Window::FULL
                    })?;
                    if score > alpha {
                        best = Some(score + bonus);
                        actions[..=rank].rotate_right(1);
                    }
                }
            }
        }
        Ok(())
    }
}

impl Guide for ProofGuide {
    #[inline(always)]
    fn sort(
        &mut self,
        board: &Board,
        actions: &mut [Action],
        meter: &mut Meter,
    ) -> Result<(), Stopped> {
        let (left, score) = (
            i32::from(board.placements_left()),
            cached(&self.scores, board),
        );
        let is_open = score.abs() < guide_clear_lead();
        let is_early = left >= guide_always_searches_from();
        if !is_open && !is_early && score < 0 {
            return Ok(());
        }
        let (policy, mut ranked) = (Policy::of(board), ArrayVec::<i32, MOST_MOVES>::new());
        for &action in &*actions {
            let rank = if is_open && left >= guide_evaluates_from() {
                let scores = &self.scores;
                Horizon { scores, meter }.search_after(board, action, 1, Window::FULL)?
            } else {
                policy.logit(action)
            };
            ranked.push(rank << 16 | i32::from(action.0));
        }
        ranked.sort_unstable();
        for (action, &entry) in actions.iter_mut().zip(ranked.iter().rev()) {
            *action = Action(entry as u16);
        }
        if is_early || (is_open && left >= guide_searches_from()) {
            let depth = 2 + left - guide_searches_from() + 6 * i32::from(left >= OPENING);
            self.search(board, actions, depth as u32, meter)?;
        }
        Ok(())
    }

    fn goals(&mut self, board: &Board) -> [Verdict; 2] {
        let first = if cached(&self.scores, board) > 0 {
            Verdict::Win
        } else {
            Verdict::Draw
        };
        [first, first.counter()]
    }
}
