//! The Cheng San Qi brain: a network over counts of mills and freedom, and a narrow, deep search.

pub(crate) mod eval;
pub(crate) mod features;
mod guide;
mod horizon;
mod oracle;
pub(crate) mod patterns;
mod picker;
pub(crate) mod policy;
mod tree;

pub(crate) use guide::ProofGuide;
pub(crate) use oracle::{BOOK, MillOracle};
use tree::ChengsanTree;

use crate::{
    brains::cache::ScoreCache,
    rules::{
        Game, History,
        chengsan::{Action, Board, geometry::mill_points},
    },
    search::{
        Brain, Control, Handicap, Iteration, Meter, Pacing, Stopped, Value, Window, pvs::Pvs,
    },
};

#[cfg(feature = "tune")]
pub(super) const ALL_TUNABLES: &[&[&str]] = &[guide::TUNABLES, picker::TUNABLES, tree::TUNABLES];

#[derive(Default)]
pub(crate) struct ChengsanBrain {
    search: Pvs<ChengsanTree>,
}

impl Brain for ChengsanBrain {
    type Game = Board;
    type Common = ScoreCache;

    const ASPIRATION: i32 = 20;
    const NEAR_EQUAL: i32 = 16;
    const LADDER: [Handicap; 9] = Handicap::ladder([
        (1, 300, 6000),
        (1, 300, 1800),
        (1, 300, 600),
        (2, 500, 260),
        (3, 800, 170),
        (4, 1500, 100),
        (6, 3000, 50),
        (9, 8000, 25),
        (14, 40_000, 10),
    ]);

    fn evaluate(board: &Board) -> i32 {
        eval::evaluate(board)
    }

    fn block(history: &History<Board>) -> Option<Action> {
        let board = history.board();
        let third_points = mill_points(board.rule(), board.pieces(board.turn().other()));
        history
            .actions()
            .into_iter()
            .find(|action| third_points >> action.to() & 1 == 1)
    }

    /// Most games are decided while placing.
    fn clock_share(board: &Board) -> f64 {
        if board.is_placing() {
            1.0 / 14.0
        } else {
            1.0 / 20.0
        }
    }

    fn pacing() -> Pacing {
        Pacing {
            base: -90,
            rivals: 80,
            changes: 40,
            surprise: 0,
            fall: 50,
            lead: 0,
            solve: 0,
        }
    }

    fn prepare(scores: &mut ScoreCache, control: &Control) {
        scores.fit(control.threads);
    }

    fn begin(
        &mut self,
        scores: &ScoreCache,
        history: &History<Board>,
        moves: &mut [Action],
        control: &Control,
    ) {
        let tree = &mut self.search.tree;
        tree.set_root(history);
        tree.scores.join(scores, control.threads);
        let mut listed = tree.picker.generate(history.board(), 0, None);
        let order: Vec<Action> =
            std::iter::from_fn(|| tree.picker.next(&mut listed, history.board(), 0)).collect();
        moves.sort_by_cached_key(|action| order.iter().position(|it| it == action));
    }

    fn search_move(
        &mut self,
        _: &ScoreCache,
        action: Action,
        rank: usize,
        iteration: Iteration,
        window: Window,
        meter: &mut Meter,
    ) -> Result<Value, Stopped> {
        self.search
            .search_root_move(action, rank, iteration.depth, window, meter)
    }

    fn continuation(&self, _: Action, _: &Control) -> Vec<Action> {
        self.search.continuation()
    }
}
