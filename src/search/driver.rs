//! Starts a search on all threads: levels, the clock, and the helpers.

use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use super::{
    ActionOf, Brain, Control, Event, Handicap, Limits, Line, MAX_DEPTH, Meter, Oracle, Score,
    StopToken, Table, Value,
    bulletin::{Bulletin, Edition, Root},
    claims::Claims,
    clock::Budget,
    deepening::{Deepening, Task},
    leader::Leader,
    promise::Promise,
    root::{RootMove, without_mirror_images},
};
use crate::rules::{Game, History, Move, Side};

pub(crate) const MAX_LEVEL: u8 = 10;

/// The options that shape a search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub threads: usize,
    pub multi_pv: usize,
    pub move_overhead: Duration,
    /// What a clock keeps back for the rest of the game.
    pub reserve: Duration,
    /// Whether the host lets the engine think on the opponent's time.
    pub ponders: bool,
    /// Whether proven lines are followed to the end of the game.
    pub plays_out: bool,
    pub level: u8,
    /// Whether to choose at random among near-equal moves.
    pub varies: bool,
    /// Whether timed searches may move from a book.
    pub uses_book: bool,
    /// Off only to check the search against plain negamax.
    pub selective: bool,
}

impl Default for Style {
    fn default() -> Style {
        Style {
            threads: 1,
            multi_pv: 1,
            move_overhead: Duration::from_millis(10),
            reserve: Duration::ZERO,
            ponders: false,
            plays_out: false,
            level: MAX_LEVEL,
            varies: false,
            uses_book: true,
            selective: true,
        }
    }
}

pub(crate) struct Request<'a> {
    pub limits: &'a Limits,
    pub style: Style,
    /// Drives the blocker, the noise of the levels and the variation.
    pub seed: u64,
    pub started: Instant,
    pub stop: &'a StopToken,
    pub report: &'a (dyn Fn(Event) + Sync),
}

impl Request<'_> {
    pub fn level(&self) -> u8 {
        if self.limits.infinite || self.limits.exact {
            MAX_LEVEL
        } else {
            self.style.level
        }
    }

    pub fn handicap<B: Brain>(&self) -> Option<Handicap> {
        B::LADDER
            .get(usize::from(self.level()).wrapping_sub(1))
            .copied()
    }

    /// The most by which a root move's score is shifted, where one line is wanted.
    pub fn noise<B: Brain>(&self) -> i32 {
        match self.handicap::<B>() {
            _ if self.style.multi_pv > 1 || self.limits.infinite || self.limits.exact => 0,
            Some(handicap) => handicap.noise,
            None => B::NEAR_EQUAL * i32::from(self.style.varies),
        }
    }

    /// Lower levels are to be beatable, so they know nothing of tables and books.
    pub fn is_at_full_strength(&self) -> bool {
        self.level() == MAX_LEVEL && self.style.selective
    }

    pub fn may_use_book(&self, mover: Side) -> bool {
        let Request { limits, style, .. } = *self;
        let is_timed = Budget::new(limits, mover, &style, 0.0).deadline().is_some();
        style.uses_book && style.level == MAX_LEVEL && style.multi_pv == 1 && is_timed
    }
}

/// The brains of one game, one for each thread, with what they remember between moves.
#[derive(Default)]
pub(crate) struct Team<B: Brain> {
    common: B::Common,
    brains: Vec<Option<Box<B>>>,
    /// The game as the last search saw it: the moves played, and then its best line.
    expected: Vec<Move>,
    promise: Option<Promise>,
}

impl<B: Brain> Team<B> {
    /// Searches a game that is not over. With several threads it must run on their rayon pool.
    pub fn search(
        &mut self,
        history: &History<B::Game>,
        table: &mut Table,
        request: &Request,
        oracle: Option<&mut dyn Oracle<ActionOf<B>>>,
    ) -> Line {
        let Request { limits, style, .. } = *request;
        let board = history.board();
        let level = request.level();
        let handicap = request.handicap::<B>();
        let threads = if level == MAX_LEVEL { style.threads } else { 1 };
        let node_limit = limits
            .nodes
            .into_iter()
            .chain(handicap.map(|it| it.nodes))
            .min();
        let budget = Budget::new(limits, board.turn(), &style, B::clock_share(board));
        let wanted_bytes = B::TABLE_BYTES_A_SECOND
            .zip(budget.deadline())
            .map_or(usize::MAX, |(rate, time)| {
                (time.as_secs_f64() * rate * threads as f64) as usize
            });
        table.begin_search(wanted_bytes);
        let played: Vec<Move> = history.played().map(|(_, it)| it.into()).collect();
        let promise = self.promise.take();
        let promise = promise.filter(|_| !limits.exact && limits.search_moves.is_empty());
        let control = Control {
            table,
            threads,
            budget,
            exact: limits.exact,
            selective: style.selective,
            claims: Claims::new(threads),
            // A lower level has few nodes, and is not to spend them on that.
            plays_out: style.plays_out && request.is_at_full_strength(),
            ponders: limits.ponder,
            promised: promise.and_then(|it| it.score(board.turn(), &played)),
            node_limit: node_limit.unwrap_or(u64::MAX),
            started: request.started,
            stop: request.stop,
            report: request.report,
            tally: Default::default(),
        };

        let mut random = fastrand::Rng::with_seed(request.seed);
        let mut actions = history.actions();
        if !limits.search_moves.is_empty() {
            actions.retain(|&action| limits.search_moves.contains(&action.into()));
        }
        if level == 0 {
            return blocker_line::<B>(history, &actions, &mut random, &control);
        }

        B::prepare(&mut self.common, &control);
        self.brains.resize_with(threads, || None);
        let (first, helpers) = self.brains.split_at_mut(1);
        let brain = &mut **first[0].get_or_insert_default();
        brain.begin(&self.common, history, &mut actions, &control);
        let root = Root {
            edition: Edition::default(),
            moves: root_moves::<B>(board, &actions, request.noise::<B>(), &mut random),
        };
        let depths = limits.depth.into_iter().chain(handicap.map(|it| it.depth));
        let to_come = self.expected.strip_prefix(&played[..]);
        let task = Task {
            history,
            actions: &actions,
            common: &self.common,
            bulletin: (threads > 1).then(|| Bulletin::new(root.clone())),
            lines: style.multi_pv,
            max_depth: depths.min().unwrap_or(MAX_DEPTH).max(1),
            foreseen: to_come.and_then(|it| it.first().copied()),
        };
        let best = run(brain, helpers, &task, root, &control, oracle);
        self.expected = [&played[..], &best.moves].concat();
        self.promise = Promise::of(&best, board.turn(), &played);
        best
    }
}

/// With `noise`, the scores are blurred and any of a move's mirror images may stand for it.
fn root_moves<B: Brain>(
    board: &B::Game,
    actions: &[ActionOf<B>],
    noise: i32,
    random: &mut fastrand::Rng,
) -> Vec<RootMove<ActionOf<B>>> {
    let value = Value::estimate(B::evaluate(board));
    let symmetry = random.choice(board.symmetries()).filter(|_| noise > 0);
    let mut moves = without_mirror_images(board, actions, symmetry.unwrap_or(0));
    for (id, root) in (0..).zip(&mut moves) {
        (root.id, root.value, root.bias) = (id, value, random.i32(0..=noise));
    }
    moves
}

/// Leads on this thread with `brain`, which has begun, while the pool's other threads help.
fn run<B: Brain>(
    brain: &mut B,
    helpers: &mut [Option<Box<B>>],
    task: &Task<B>,
    root: Root<ActionOf<B>>,
    control: &Control,
    oracle: Option<&mut dyn Oracle<ActionOf<B>>>,
) -> Line {
    let left_over = Mutex::new(Vec::new());
    let help = |thread: usize, slot: &mut Option<Box<B>>| {
        let mut meter = Meter::new(control);
        meter.thread = thread;
        if meter.poll().is_ok() {
            let brain = &mut **slot.get_or_insert_default();
            brain.begin(
                task.common,
                task.history,
                &mut task.actions.to_vec(),
                control,
            );
            let found = Deepening::new(brain, task, root.clone(), meter).help();
            let mut left_over = left_over.lock().unwrap_or_else(PoisonError::into_inner);
            left_over.push(found);
        }
    };
    let search = Deepening::new(brain, task, root.clone(), Meter::new(control));
    let mut leader = Leader::new(search);
    let ending = match helpers {
        // Alone, it needs no pool.
        [] => leader.deepen(oracle),
        _ => rayon::in_place_scope(|scope| {
            for (thread, slot) in (1..).zip(helpers) {
                scope.spawn(move |_| help(thread, slot));
            }
            let ending = leader.deepen(oracle);
            control.end();
            ending
        }),
    };
    let left_over = left_over.into_inner();
    leader.conclude(ending, left_over.unwrap_or_else(PoisonError::into_inner))
}

fn blocker_line<B: Brain>(
    history: &History<B::Game>,
    actions: &[ActionOf<B>],
    random: &mut fastrand::Rng,
    control: &Control,
) -> Line {
    let block = B::block(history).filter(|action| actions.contains(action));
    let choice: Move = block
        .unwrap_or_else(|| actions[random.usize(..actions.len())])
        .into();
    let line = Line {
        rank: 1,
        depth: 1,
        selective_depth: 1,
        score: Score::Estimate(B::evaluate(history.board())),
        proven: None,
        is_from_book: false,
        moves: vec![choice],
        effort: control.effort(),
    };
    (control.report)(Event::Line(line.clone()));
    line
}
