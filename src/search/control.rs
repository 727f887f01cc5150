//! What the threads of one search share, and how each counts nodes and learns that it must stop.

use std::{
    sync::{
        LazyLock,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use super::{Effort, Event, StopToken, Table, claims::Claims, clock::Budget};

/// Half the promised second, so that a slow poll cannot break the promise.
const PROGRESS_EVERY_MS: u64 = 500;
/// Several times what it takes to move a piece of the table into a huge page.
const ENLARGE_EVERY_MS: u64 = 20;
/// On a busy machine it can stall for tens of milliseconds, so short moves never do it.
const ENLARGING_AT_WORST: Duration = Duration::from_millis(200);

/// The search reached a limit or was told to stop. What it was computing is void.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopped;

pub(crate) struct Control<'a> {
    pub table: &'a Table,
    /// The threads of the rayon pool that the search runs on.
    pub threads: usize,
    pub budget: Budget,
    /// The search is to go on until its result is proven.
    pub exact: bool,
    /// When off, the search must equal plain negamax: no pruning, extension or quiescence.
    pub selective: bool,
    /// Only where there are several threads.
    pub claims: Option<Claims>,
    /// Whether proven lines are followed to the end of the game.
    pub(super) plays_out: bool,
    /// No time limit holds until the token has had its hit.
    pub(super) ponders: bool,
    /// The win that the last search announced, as a score from this root.
    pub(super) promised: Option<i32>,
    pub(super) node_limit: u64,
    pub(super) started: Instant,
    pub(super) stop: &'a StopToken,
    pub(super) report: &'a (dyn Fn(Event) + Sync),
    pub(super) tally: Tally,
}

/// On a cache line of its own, since the fields beside it are read at every node.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Tally {
    nodes: AtomicU64,
    reported_ms: AtomicU64,
    enlarged_ms: AtomicU64,
    /// The number of the shared root's edition.
    edition: AtomicU64,
    /// The leader's own deadline in microseconds, or 0 for none.
    ends_at: AtomicU64,
    is_over: AtomicBool,
}

impl<'a> Control<'a> {
    /// For work that has no limit, and nobody to report to.
    pub fn unlimited(table: &'a Table) -> Control<'a> {
        static NEVER: LazyLock<StopToken> = LazyLock::new(StopToken::new);
        Control {
            table,
            threads: 1,
            budget: Budget::default(),
            exact: true,
            selective: true,
            claims: None,
            plays_out: false,
            ponders: false,
            promised: None,
            node_limit: u64::MAX,
            started: Instant::now(),
            stop: &NEVER,
            report: &|_| (),
            tally: Tally::default(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The nodes that the meters have handed in.
    pub fn nodes(&self) -> u64 {
        self.tally.nodes.load(Relaxed)
    }

    pub(super) fn effort(&self) -> Effort {
        Effort {
            nodes: self.nodes(),
            time: self.elapsed(),
            hash_full: self.table.fullness(),
        }
    }

    /// Whether a proof, or a move in time, is all that was asked for.
    pub(super) fn ends_at_a_proof(&self) -> bool {
        self.selective && (self.exact || self.budget.deadline().is_some())
    }

    /// Whether a win quicker than `score` is known to exist.
    pub(super) fn owes_more_than(&self, score: i32) -> bool {
        self.promised.is_some_and(|it| score < it)
    }

    pub(super) fn edition(&self) -> u64 {
        self.tally.edition.load(Relaxed)
    }

    pub(super) fn announce(&self, edition: u64) {
        self.tally.edition.store(edition, Relaxed);
    }

    /// Stops all threads.
    pub(super) fn end(&self) {
        self.tally.is_over.store(true, Relaxed);
    }

    /// Sets or lifts a deadline besides the budget's.
    pub(super) fn end_at(&self, elapsed: Option<Duration>) {
        let micros = elapsed.map_or(0, |it| it.as_micros() as u64 + 1);
        self.tally.ends_at.store(micros, Relaxed);
    }

    /// How long the search ran on the opponent's time; `None` while it still does.
    pub(super) fn pondered(&self) -> Option<Duration> {
        match self.ponders {
            true => Some(self.stop.hit_at()?.saturating_duration_since(self.started)),
            false => Some(Duration::ZERO),
        }
    }

    fn must_stop(&self, elapsed: Duration) -> bool {
        let is_late = |pondered| {
            let ends_at = self.tally.ends_at.load(Relaxed);
            let deadline = self.budget.deadline_after(pondered);
            deadline.is_some_and(|it| elapsed >= it)
                || (ends_at > 0 && elapsed >= Duration::from_micros(ends_at))
        };
        self.stop.is_stopped()
            || self.tally.is_over.load(Relaxed)
            || self.nodes() >= self.node_limit
            || self.pondered().is_some_and(is_late)
    }

    fn do_chores(&self, elapsed: Duration) {
        let now = elapsed.as_millis() as u64;
        // Of the threads that find a chore due, one does it.
        let is_due = |done: &AtomicU64, period: u64| {
            done.fetch_update(Relaxed, Relaxed, |last| {
                (now >= last + period).then_some(now)
            })
            .is_ok()
        };
        if is_due(&self.tally.reported_ms, PROGRESS_EVERY_MS) {
            (self.report)(Event::Progress(self.effort()));
        }
        let after_enlarging = elapsed + ENLARGING_AT_WORST;
        // A pondering search may have to answer at any moment.
        let pondered = self.pondered().unwrap_or(elapsed);
        let deadline = self.budget.deadline_after(pondered);
        if deadline.is_none_or(|deadline| after_enlarging < deadline)
            && is_due(&self.tally.enlarged_ms, ENLARGE_EVERY_MS)
        {
            self.table.enlarge_a_page();
        }
    }
}

/// One task's node counter. It looks at the clock a few thousand times a second, however slow the
/// nodes are: the first touches of a large hash table make them very slow.
pub(crate) struct Meter<'a> {
    pub control: &'a Control<'a>,
    /// The furthest ply that the task has looked at.
    pub deepest_ply: usize,
    /// 0 for the leader, and from 1 for the helpers.
    pub thread: usize,
    /// The task is stopped once the shared root has reached this edition.
    pub(super) needless_from: u64,
    uncounted: u64,
    handed_in: u64,
    poll_after: u64,
    pace: u64,
    polled_at: Duration,
}

impl<'a> Meter<'a> {
    const FEWEST_NODES_A_POLL: u64 = 16;
    const MOST_NODES_A_POLL: u64 = 2048;
    const POLL_PERIOD: Duration = Duration::from_micros(200);

    pub fn new(control: &'a Control<'a>) -> Meter<'a> {
        Meter {
            control,
            deepest_ply: 0,
            thread: 0,
            needless_from: u64::MAX,
            uncounted: 0,
            handed_in: 0,
            poll_after: Meter::FEWEST_NODES_A_POLL,
            pace: Meter::FEWEST_NODES_A_POLL,
            polled_at: control.elapsed(),
        }
    }

    /// Counts one node.
    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), Stopped> {
        self.count(1)
    }

    #[inline(always)]
    pub fn count(&mut self, nodes: u64) -> Result<(), Stopped> {
        self.uncounted += nodes;
        if self.uncounted >= self.poll_after {
            self.poll()
        } else {
            Ok(())
        }
    }

    /// All the nodes that this meter has counted.
    #[inline(always)]
    pub fn total(&self) -> u64 {
        self.handed_in + self.uncounted
    }

    pub fn hand_in(&mut self) {
        let nodes = std::mem::take(&mut self.uncounted);
        self.handed_in += nodes;
        self.poll_after = self.poll_after.saturating_sub(nodes);
        if nodes > 0 {
            self.control.tally.nodes.fetch_add(nodes, Relaxed);
        }
    }

    #[cold]
    pub fn poll(&mut self) -> Result<(), Stopped> {
        self.hand_in();
        let control = self.control;
        let now = control.elapsed();
        if control.must_stop(now) || control.edition() >= self.needless_from {
            self.poll_after = 0;
            return Err(Stopped);
        }
        control.do_chores(now);
        let was_quick = now.saturating_sub(self.polled_at) < Meter::POLL_PERIOD;
        let pace = if was_quick {
            self.pace * 2
        } else {
            self.pace / 4
        };
        self.pace = pace.clamp(Meter::FEWEST_NODES_A_POLL, Meter::MOST_NODES_A_POLL);
        // Ending on the very node keeps a search with a node limit repeatable.
        self.poll_after = self
            .pace
            .min(control.node_limit.saturating_sub(control.nodes()));
        self.polled_at = now;
        Ok(())
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.hand_in();
    }
}
