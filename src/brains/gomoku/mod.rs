//! The Gomoku brain: line patterns, a network over them, and a search driven by threats.

mod blocker;
mod candidates;
mod context;
mod depth;
mod dive;
mod field;
mod history;
pub(crate) mod network;
pub(crate) mod opening;
pub(crate) mod pattern;
mod picker;
mod proof;
mod pruning;
pub(crate) mod shape;
mod solver;
mod spot;
mod squares;
mod threats;
mod tree;
mod vcf;
mod weighing;

use std::cmp::Reverse;

pub(crate) use field::Field;
use network::{Answers, Network, RankedList};
use pattern::Threat;
use picker::Standing;
use solver::{Proofs, Solver};
pub(crate) use threats::Danger;
use tree::GomokuTree;
#[cfg(feature = "cli")]
pub(crate) use vcf::leaf_result;

use crate::{
    brains::tunable::tunables,
    rules::{
        History,
        gomoku::{Board, Square},
    },
    search::{
        Brain, Control, Handicap, Iteration, Meter, Pacing, Stopped, Value, Win, Window, pvs::Pvs,
    },
};

tunables! {
    /// The solver's nodes for each hundred of the search's, in play and when a proof is asked for.
    solver_share = 8;
    exact_solver_share = 100;
    /// In play, the solver goes beyond fours only in positions that score at least this.
    solver_least_score = 100;
    /// A move aims at the clock divided by this, less one for each so many stones, down to the last.
    clock_moves = 14;
    stones_a_clock_move = 8;
    fewest_clock_moves = 8;
    /// In hundredths: see [`Pacing`].
    pace_base = -92;
    pace_rivals = 95;
    pace_changes = 25;
    pace_surprise = 28;
    pace_fall = 45;
    pace_lead = 10;
}

/// Shorter slices would go on finding the solver's place in its tree again.
const SMALLEST_SOLVER_SLICE: u64 = 500;

#[cfg(feature = "tune")]
pub(super) const ALL_TUNABLES: &[&[&str]] = &[
    depth::TUNABLES,
    history::TUNABLES,
    TUNABLES,
    picker::TUNABLES,
    proof::TUNABLES,
    pruning::TUNABLES,
    tree::TUNABLES,
];

#[derive(Default)]
pub(crate) struct Common {
    proofs: Proofs,
    answers: Answers,
    learned: history::History,
}

#[derive(Default)]
pub(crate) struct GomokuBrain {
    search: Pvs<GomokuTree>,
    solver: Solver,
}

impl Brain for GomokuBrain {
    type Game = Board;
    type Common = Common;

    const ASPIRATION: i32 = 20;
    const NEAR_EQUAL: i32 = 20;
    const LADDER: [Handicap; 9] = Handicap::ladder([
        (1, 500, 4000),
        (1, 500, 1700),
        (2, 500, 1200),
        (3, 800, 750),
        (4, 1200, 500),
        (6, 2000, 330),
        (9, 4000, 200),
        (14, 9000, 105),
        (24, 25_000, 35),
    ]);
    const TABLE_BYTES_A_SECOND: Option<f64> = Some(45e6);
    const FIRST_HELPER_RUNS_AHEAD: bool = true;

    fn evaluate(board: &Board) -> i32 {
        Network::default().look(&mut Field::new(board), &mut [])
    }

    fn block(history: &History<Board>) -> Option<Square> {
        blocker::block(history)
    }

    fn clock_share(board: &Board) -> f64 {
        let stones = board.stones();
        let placed = stones.squares().filter(|&it| !stones.is_empty(it)).count() as i32;
        let moves = clock_moves() - placed / stones_a_clock_move();
        1.0 / f64::from(moves.max(fewest_clock_moves()))
    }

    fn pacing() -> Pacing {
        Pacing {
            base: pace_base(),
            rivals: pace_rivals(),
            changes: pace_changes(),
            surprise: pace_surprise(),
            fall: pace_fall(),
            lead: pace_lead(),
            solve: 0,
        }
    }

    fn prepare(common: &mut Common, control: &Control) {
        common.proofs.begin_search(control);
        common.answers.fit(control.threads);
    }

    fn begin(
        &mut self,
        common: &Common,
        history: &History<Board>,
        moves: &mut [Square],
        control: &Control,
    ) {
        let tree = &mut self.search.tree;
        tree.evaluator
            .answers
            .join(&common.answers, control.threads);
        tree.picker.history.join(&common.learned, control.threads);
        tree.set_root(Field::new(history.board()));
        self.solver = Solver::default();
        let (danger, mut candidates) = (tree.field.danger(), RankedList::new());
        tree.evaluator
            .candidates(&mut tree.field, &danger, &mut candidates);
        let doubt = picker::doubt(&candidates);
        let mut promises = [None; Square::COUNT];
        for candidate in &candidates {
            promises[candidate.square().index()] = Some(candidate.promise());
        }
        let (field, size) = (&*tree.field, history.board().size());
        let off_centre = |square: Square| {
            let point = square.point();
            [point.column, point.row]
                .map(|it| u32::from(it.abs_diff(size / 2)).pow(2))
                .iter()
                .sum::<u32>()
        };
        // A search that is stopped at once plays the first move, so it must win or defend.
        moves.sort_by_cached_key(|&square| {
            let wins = field.pattern(field.turn(), square).is(Threat::Five);
            (!wins, Reverse(promises[square.index()]), off_centre(square))
        });
        let top = moves
            .iter()
            .filter_map(|it| promises[it.index()])
            .max()
            .unwrap_or(0);
        for &square in &*moves {
            let promise = promises[square.index()];
            tree.root_standings[square.index()] = Standing {
                gap: promise.map_or(Standing::UNRANKED, |it| top - it),
                doubt,
                // Moves that ignore a threat are refuted at once, which tells the driver that they lose.
                is_far: danger == Danger::None && promise.is_none(),
            };
        }
    }

    fn search_move(
        &mut self,
        _: &Common,
        square: Square,
        rank: usize,
        iteration: Iteration,
        window: Window,
        meter: &mut Meter,
    ) -> Result<Value, Stopped> {
        self.search
            .search_root_move(square, rank, iteration.depth, window, meter)
    }

    fn idle_delay(&self, square: Square) -> Option<i32> {
        let field = &self.search.tree.field;
        let (own, enemy) = (field.turn(), field.turn().other());
        let is_idle = field.pattern(own, square).reaches(Threat::Four)
            && !field.pattern(enemy, square).reaches(Threat::Four);
        let fours =
            [Threat::Four, Threat::FourPlus, Threat::FourThree].map(|it| field.count(own, it));
        is_idle.then(|| 2 * i32::from(fours.iter().sum::<u16>()))
    }

    fn prove(
        &mut self,
        Common { proofs, .. }: &Common,
        moves: &[Square],
        score: i32,
        searched: u64,
        meter: &mut Meter,
    ) -> Result<Option<Win<Square>>, Stopped> {
        let GomokuTree {
            field, evaluator, ..
        } = &mut self.search.tree;
        let knows_a_win = self.solver.recalls_a_win(proofs, field);
        let is_exact = meter.control.exact;
        let share = if is_exact {
            exact_solver_share()
        } else {
            solver_share()
        };
        let budget = (searched * share as u64 / 100).saturating_sub(self.solver.nodes);
        let is_hopeful = is_exact || score >= solver_least_score() || self.solver.is_trying_fours();
        let is_due = budget >= SMALLEST_SOLVER_SLICE && is_hopeful;
        if !is_due && !knows_a_win {
            return Ok(None);
        }
        self.solver
            .advance(proofs, field, evaluator, moves, budget, meter)
    }

    fn continuation(&self, _: Square, _: &Control) -> Vec<Square> {
        self.search.continuation()
    }
}
