//! Starts a search on all threads: levels, the clock, and the shared-table helpers.

use std::time::{Duration, Instant};

use super::{
    ActionOf, Brain, Control, Event, Handicap, Limits, Line, MAX_DEPTH, Meter, Oracle, Score,
    StopToken, Table, clock::Budget, deepening::Deepening, root::RootMove,
};
use crate::rules::{Game, History, Move, Side};

pub(crate) const MAX_LEVEL: u8 = 10;

/// The options that shape a search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub threads: usize,
    pub multi_pv: usize,
    pub move_overhead: Duration,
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
        let is_timed = Budget::new(limits, mover, Duration::ZERO, 0.0)
            .deadline
            .is_some();
        style.uses_book && style.level == MAX_LEVEL && style.multi_pv == 1 && is_timed
    }
}

/// The brains of one game, one for each thread, with what they remember between moves.
#[derive(Default)]
pub(crate) struct Team<B> {
    brains: Vec<Option<Box<B>>>,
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
        let budget = Budget::new(
            limits,
            board.turn(),
            style.move_overhead,
            B::clock_share(board),
        );
        let wanted_bytes = B::TABLE_BYTES_A_SECOND
            .zip(budget.deadline)
            .map_or(usize::MAX, |(rate, time)| {
                (time.as_secs_f64() * rate * threads as f64) as usize
            });
        table.begin_search(wanted_bytes);
        let control = Control {
            table,
            threads,
            budget,
            exact: limits.exact,
            selective: style.selective,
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

        self.brains.resize_with(threads, || None);
        let (first, helpers) = self.brains.split_at_mut(1);
        let brain = first[0].get_or_insert_default();
        brain.begin(history, &mut actions, &control);
        let lines = style.multi_pv.min(actions.len());
        let noise = request.noise::<B>();
        let static_score = B::evaluate(board);
        let moves: Vec<_> = actions
            .iter()
            .map(|&it| RootMove::new(it, random.i32(0..=noise), static_score))
            .collect();
        let depths = limits.depth.into_iter().chain(handicap.map(|it| it.depth));
        let max_depth = depths.min().unwrap_or(MAX_DEPTH).max(1);

        let (control, actions) = (&control, &actions);
        let lead = |moves| {
            let best = Deepening {
                brain: &mut **brain,
                moves,
                meter: Meter::new(control),
                lines,
                max_depth,
            }
            .lead(oracle);
            control.dismiss_helpers();
            best
        };
        if helpers.is_empty() {
            return lead(moves);
        }
        rayon::in_place_scope(|scope| {
            for slot in helpers {
                let moves = moves.clone();
                scope.spawn(move |_| {
                    let mut meter = Meter::for_helper(control);
                    if meter.poll().is_ok() {
                        let brain = &mut **slot.get_or_insert_default();
                        brain.begin(history, &mut actions.clone(), control);
                        // A helper has no result to give, so being stopped loses nothing.
                        let _ = Deepening {
                            brain,
                            moves,
                            meter,
                            lines,
                            max_depth: MAX_DEPTH,
                        }
                        .help();
                    }
                });
            }
            lead(moves)
        })
    }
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
        moves: vec![choice],
        effort: control.effort(),
    };
    (control.report)(Event::Line(line.clone()));
    line
}
