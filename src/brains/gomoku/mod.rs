//! The Gomoku brain: line patterns, a network over them, and a search driven by threats.

mod blocker;
mod eval;
mod field;
pub(crate) mod pattern;
mod picker;
pub(crate) mod policy;
mod proof;
pub(crate) mod shape;
mod solver;
mod squares;
mod threats;
mod tree;
mod vcf;
pub(crate) mod weights;

use eval::Evaluator;
pub(crate) use field::Field;
use pattern::Threat;
use picker::Standing;
use policy::Policy;
use solver::Solver;
pub(crate) use threats::Danger;
use tree::GomokuTree;

use crate::{
    brains::tunable::tunables,
    rules::{
        History,
        gomoku::{Board, Square},
    },
    search::{Brain, Control, Handicap, Iteration, Meter, Stopped, Value, Win, Window, pvs::Pvs},
};

tunables! {
    /// The solver's nodes for each hundred of the search's, in play and when a proof is asked for.
    solver_share = 8;
    exact_solver_share = 100;
    /// In play, the solver looks only at positions that score at least this.
    solver_least_score = 100;
}

/// Shorter slices would go on finding the solver's place in its tree again.
const SMALLEST_SOLVER_SLICE: u64 = 500;

#[derive(Default)]
pub(crate) struct GomokuBrain {
    search: Pvs<GomokuTree>,
    solver: Solver,
}

/// The field of a game's current position.
pub(crate) fn field_of(history: &History<Board>) -> Box<Field> {
    let mut latest_first = history.played().rev().map(|(_, square)| square);
    let (last, before) = (latest_first.next(), latest_first.next());
    Field::new(history.board(), [before, last])
}

impl Brain for GomokuBrain {
    type Game = Board;

    const ASPIRATION: i32 = 30;
    const NEAR_EQUAL: i32 = 20;
    const LADDER: [Handicap; 9] = Handicap::ladder([
        (1, 500, 2400),
        (1, 500, 1100),
        (2, 500, 650),
        (3, 800, 380),
        (4, 1200, 240),
        (6, 2500, 130),
        (9, 5000, 60),
        (14, 13_000, 20),
        (24, 45_000, 5),
    ]);
    const TABLE_BYTES_A_SECOND: Option<f64> = Some(45e6);

    fn evaluate(board: &Board) -> i32 {
        let (field, mut evaluator) = (Field::new(board, [None; 2]), Evaluator::default());
        evaluator.reset(&field);
        evaluator.evaluate(&field)
    }

    fn block(history: &History<Board>) -> Option<Square> {
        blocker::block(history)
    }

    fn clock_share(_: &Board) -> f64 {
        1.0 / 14.0
    }

    fn begin(&mut self, history: &History<Board>, moves: &mut [Square], control: &Control) {
        let tree = &mut self.search.tree;
        tree.set_root(field_of(history));
        self.solver.begin(&tree.field, control);
        let (field, size) = (&*tree.field, history.board().size());
        let danger = field.danger();
        let policy = Policy::new(field, &danger);
        let mut candidates = Vec::new();
        field.for_each_candidate(&danger, |square| candidates.push(square));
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
            (
                !wins,
                !candidates.contains(&square),
                -policy.promise(square),
                off_centre(square),
            )
        });
        let top = policy.promise(moves[0]);
        for &square in &*moves {
            // Moves that ignore a threat are refuted at once, which tells the driver that they lose.
            let is_far = danger == Danger::None && !candidates.contains(&square);
            tree.root_standings[square.index()] = Standing {
                gap: top - policy.promise(square),
                is_far,
            };
        }
    }

    fn search_move(
        &mut self,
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
        moves: &[Square],
        score: i32,
        meter: &mut Meter,
    ) -> Result<Option<Win<Square>>, Stopped> {
        let is_exact = meter.control.exact;
        let share = if is_exact {
            exact_solver_share()
        } else {
            solver_share()
        };
        let searched = meter.total() - self.solver.nodes;
        let budget = (searched * share as u64 / 100).saturating_sub(self.solver.nodes);
        let is_due = budget >= SMALLEST_SOLVER_SLICE && (is_exact || score >= solver_least_score());
        if !is_due && !self.solver.knows_a_win {
            return Ok(None);
        }
        self.solver
            .advance(&mut self.search.tree.field, moves, budget, meter)
    }

    fn continuation(&self, _: Square, _: &Control) -> Vec<Square> {
        self.search.continuation()
    }
}
