//! The search: a driver that owns the root, and a kit that brains build their node loops from.

mod bulletin;
mod claims;
mod clock;
mod control;
mod deepening;
mod driver;
mod event;
mod leader;
mod limits;
mod lines;
mod oracle;
mod pace;
mod playout;
mod promise;
pub(crate) mod pvs;
mod root;
mod stop;
mod table;
mod tiers;
mod value;
pub(crate) mod vector;
mod verdict;

pub(crate) use clock::{Budget, reserve};
pub(crate) use control::{Control, Meter, Stopped};
pub(crate) use driver::{MAX_LEVEL, Request, Style, Team};
pub use event::{Effort, Event, Line, Score};
pub(crate) use limits::Balance;
pub use limits::Limits;
pub(crate) use oracle::{Known, Oracle};
pub(crate) use pace::Pacing;
pub use stop::StopToken;
pub(crate) use table::{Entry, Table};
pub(crate) use value::{Certainty, INFINITY, Value, Window, is_loss, is_win, loss_at, win_at};
pub(crate) use verdict::Bounds;
pub use verdict::Verdict;

use crate::rules::{Game, History};

pub(crate) const MAX_DEPTH: u32 = 200;

pub(crate) type ActionOf<B> = <<B as Brain>::Game as Game>::Action;

/// One pass of iterative deepening.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Iteration {
    pub depth: u32,
    /// The brain's own measure of care, where it makes several passes at one depth.
    pub stage: u8,
    /// This pass is a solve whose tree the leader shares out, and the helpers [`Brain::assist`].
    pub splits: bool,
}

/// A win that a solver has proven.
pub(crate) struct Win<A> {
    pub plies: usize,
    /// At least its first move.
    pub line: Vec<A>,
}

/// How a level below the highest is held back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handicap {
    pub depth: u32,
    pub nodes: u64,
    /// Each root move's score is shifted by a random amount up to this.
    pub noise: i32,
}

impl Handicap {
    /// Levels 1 to 9 from their depth, nodes and noise.
    pub const fn ladder(steps: [(u32, u64, i32); 9]) -> [Handicap; 9] {
        let mut ladder = [Handicap {
            depth: 0,
            nodes: 0,
            noise: 0,
        }; 9];
        let mut level = 0;
        while level < 9 {
            let (depth, nodes, noise) = steps[level];
            ladder[level] = Handicap {
                depth,
                nodes,
                noise,
            };
            level += 1;
        }
        ladder
    }
}

/// What a game teaches the driver. Each thread has a brain of its own, kept between moves.
pub(crate) trait Brain: Default + Send + 'static {
    type Game: Game;
    /// What the threads' brains share, besides the hash table.
    type Common: Default + Send + Sync;

    /// Half the width of the first aspiration window.
    const ASPIRATION: i32;
    /// Moves whose scores differ by no more than this are as good as each other.
    const NEAR_EQUAL: i32;
    /// Levels 1 to 9.
    const LADDER: [Handicap; 9];
    /// The table that a thread has use for in a timed search, if not all of it.
    const TABLE_BYTES_A_SECOND: Option<f64> = None;
    /// Whether a pass is too narrow even for two threads.
    const FIRST_HELPER_RUNS_AHEAD: bool = false;

    /// The static score for the side to move.
    fn evaluate(board: &Self::Game) -> i32;

    /// The baseline's move, if it sees something to block. Otherwise it plays at random.
    fn block(_history: &History<Self::Game>) -> Option<ActionOf<Self>> {
        None
    }

    /// The part of the remaining clock that this move deserves.
    fn clock_share(board: &Self::Game) -> f64;

    fn pacing() -> Pacing;

    /// Readies what the brains share, before any of them begins.
    fn prepare(common: &mut Self::Common, control: &Control);

    /// Sets up the root, which is not over, and sorts its moves best first.
    fn begin(
        &mut self,
        common: &Self::Common,
        history: &History<Self::Game>,
        moves: &mut [ActionOf<Self>],
        control: &Control,
    );

    /// The pass after `last`. `None` when there is no more to learn.
    fn next_iteration(&mut self, last: Option<Iteration>, _control: &Control) -> Option<Iteration> {
        let depth = last.map_or(1, |iteration| iteration.depth + 1);
        (depth <= MAX_DEPTH).then_some(Iteration {
            depth,
            ..Iteration::default()
        })
    }

    /// The fail-soft value, for the root's mover, of the root move that is tried `rank`th from 0.
    fn search_move(
        &mut self,
        common: &Self::Common,
        action: ActionOf<Self>,
        rank: usize,
        iteration: Iteration,
        window: Window,
        meter: &mut Meter,
    ) -> Result<Value, Stopped>;

    /// A helper's work in the passes that split, until it is stopped.
    fn assist(&mut self, _common: &Self::Common, _meter: &mut Meter) -> Result<(), Stopped> {
        Ok(())
    }

    /// The legal moves expected after `action`, which has just been searched and is the best.
    fn continuation(&self, action: ActionOf<Self>, control: &Control) -> Vec<ActionOf<Self>>;

    /// For a forcing move, the plies that such moves could add to a lost game without defending.
    fn idle_delay(&self, _action: ActionOf<Self>) -> Option<i32> {
        None
    }

    /// A solver's chance to prove a win, with its share of the nodes `searched` since `begin`.
    /// Only a line that starts with one of `moves` is of use. `score` is the last pass's.
    fn prove(
        &mut self,
        _common: &Self::Common,
        _moves: &[ActionOf<Self>],
        _score: i32,
        _searched: u64,
        _meter: &mut Meter,
    ) -> Result<Option<Win<ActionOf<Self>>>, Stopped> {
        Ok(None)
    }
}
