//! The Reversi brain: a network over patterns, a midgame search with Multi-ProbCut, and a solver.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod book;
mod discs;
mod endgame;
mod entry;
mod evaluation;
mod kernel;
mod last_squares;
mod midgame;
mod moves;
mod near_end;
#[cfg(target_arch = "aarch64")]
mod neon;
pub(crate) mod network;
pub(crate) mod patterns;
pub(crate) mod probcut;
mod schedule;
mod split;
mod stability;
#[cfg(test)]
mod tests;
mod worker;

pub(crate) use book::Book;
pub(crate) use discs::{DISC, Discs};

use self::{
    entry::{Knowledge, MIDGAME},
    evaluation::Node,
    kernel::{Kernel, Portable, with_fastest},
    split::Crew,
    worker::{Caches, Worker},
};
use crate::{
    brains::cache::ScoreCache,
    rules::{
        Game, History,
        reversi::{Board, Square},
    },
    search::{Brain, Control, Handicap, Iteration, Meter, Pacing, Stopped, Value, Window},
};

#[cfg(feature = "tune")]
pub(super) const ALL_TUNABLES: &[&[&str]] = &[
    endgame::TUNABLES,
    midgame::TUNABLES,
    probcut::TUNABLES,
    schedule::TUNABLES,
];

#[derive(Default)]
pub(crate) struct Common {
    crew: Crew,
    scores: ScoreCache,
}

pub(crate) struct ReversiBrain {
    root: Board,
    latest_pass: Iteration,
    caches: Caches,
}

impl Default for ReversiBrain {
    fn default() -> ReversiBrain {
        ReversiBrain {
            root: Board::START,
            latest_pass: Iteration::default(),
            caches: Caches::default(),
        }
    }
}

const fn level(depth: u32, noise: i32) -> Handicap {
    Handicap {
        depth,
        nodes: 1_000_000,
        noise,
    }
}

fn after(mut board: Board, square: Square) -> Board {
    board.play(square);
    board
}

/// The static score for the mover.
pub(crate) fn evaluate(discs: Discs) -> i32 {
    with_fastest!(kernel => kernel.enter(
        #[inline(always)]
        || Node::new(discs).evaluate(kernel),
    ))
}

/// The value of `discs` for their mover, one ply into `iteration`.
fn search_child(
    mut worker: Worker<impl Kernel>,
    discs: Discs,
    iteration: Iteration,
    window: Window,
) -> Result<Value, Stopped> {
    let node = worker.kernel.enter(
        #[inline(always)]
        || Node::new(discs),
    );
    match iteration.stage {
        MIDGAME => worker
            .search(&node, iteration.depth as i32 - 1, window)
            .map(Value::estimate),
        _ => worker.solve_within(&node, window),
    }
}

impl Brain for ReversiBrain {
    type Game = Board;
    type Common = Common;

    const ASPIRATION: i32 = 3 * DISC / 2;
    const NEAR_EQUAL: i32 = DISC / 3;
    const LADDER: [Handicap; 9] = [
        level(1, 13_000),
        level(1, 6000),
        level(1, 3300),
        level(1, 1900),
        level(2, 2000),
        level(2, 1150),
        level(3, 1000),
        level(4, 730),
        level(5, 420),
    ];

    fn evaluate(board: &Board) -> i32 {
        evaluate(Discs::of(board))
    }

    fn clock_share(board: &Board) -> f64 {
        schedule::clock_share(Discs::of(board).empties())
    }

    fn pacing() -> Pacing {
        schedule::pacing()
    }

    fn prepare(common: &mut Common, control: &Control) {
        common.crew.resize(control.threads);
        common.scores.fit(control.threads);
    }

    fn begin(
        &mut self,
        common: &Common,
        history: &History<Board>,
        moves: &mut [Square],
        control: &Control,
    ) {
        self.root = *history.board();
        self.caches.scores.join(&common.scores, control.threads);
        let known = control
            .table
            .probe::<Knowledge>(Discs::of(&self.root).key());
        moves.sort_by_cached_key(|&square| {
            (
                known.is_none_or(|it| it.best != square.0),
                Self::evaluate(&after(self.root, square)),
            )
        });
    }

    fn next_iteration(&mut self, last: Option<Iteration>, control: &Control) -> Option<Iteration> {
        schedule::next_pass(last, Discs::of(&self.root).empties(), control)
    }

    fn search_move(
        &mut self,
        Common { crew, .. }: &Common,
        action: Square,
        _rank: usize,
        iteration: Iteration,
        window: Window,
        meter: &mut Meter,
    ) -> Result<Value, Stopped> {
        self.latest_pass = iteration;
        let child = Discs::of(&after(self.root, action));
        let (caches, care) = (&mut self.caches, iteration.stage);
        Ok(-with_fastest!(kernel => search_child(
            Worker::new(kernel, crew, caches, meter, care),
            child,
            iteration,
            -window,
        ))?)
    }

    fn assist(&mut self, Common { crew, .. }: &Common, meter: &mut Meter) -> Result<(), Stopped> {
        with_fastest!(kernel => Worker::new(kernel, crew, &mut self.caches, meter, MIDGAME).assist())
    }

    fn continuation(&self, action: Square, control: &Control) -> Vec<Square> {
        let (mut board, mut line) = (after(self.root, action), Vec::new());
        while line.len() + 1 < self.latest_pass.depth as usize {
            let discs = Discs::of(&board);
            let known = control.table.probe::<Knowledge>(discs.key());
            // The line of a solve must not go on with a guess from the midgame.
            let known = known.filter(|it| it.is_solved() || self.latest_pass.stage == MIDGAME);
            let best = known.filter(|it| it.best_bit() & Portable.moves(discs) != 0);
            let Some(square) = best
                .map(|it| Square(it.best))
                .or_else(|| board.forced_pass())
            else {
                break;
            };
            board.play(square);
            line.push(square);
        }
        line
    }
}
