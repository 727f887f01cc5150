//! Shares the moves of one node of a solve among threads, once the first has failed to settle it.
//!
//! Each thread lays its open nodes on its own desk, and an idle thread takes a move from the largest
//! that it finds. A thread that waits for its helpers takes only work beneath its own node, so a
//! cut-off there frees it at once.

use std::{
    hint, iter,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicI32, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use super::{
    endgame::Best,
    entry::Care,
    evaluation::Node,
    kernel::Kernel,
    moves::{Candidates, take_cheapest},
    worker::Worker,
};
use crate::search::Stopped;

/// A thread that has looked for work this often in vain, which takes about a millisecond, sleeps
/// between its looks. Most waits are shorter, and after a nap or a yield it would be back late.
const EAGER_LOOKS: u32 = 16_000;
const NAP: Duration = Duration::from_micros(100);

/// A desk for each thread.
#[derive(Default)]
pub(crate) struct Crew(Vec<Desk>);

#[derive(Default)]
#[repr(align(128))]
struct Desk {
    /// The nodes with moves to hand out, the largest first.
    splits: Mutex<Vec<Arc<Split>>>,
    /// The empty squares of the first, which idle threads read without taking the lock.
    largest: AtomicI32,
}

pub(super) struct Split {
    parent: Option<Arc<Split>>,
    /// The thread on whose desk it lies.
    owner: usize,
    node: Node,
    bar: i32,
    care: Care,
    /// A move has passed the bar, or the search has stopped, so the others no longer matter.
    is_closed: AtomicBool,
    progress: Mutex<Progress>,
}

struct Progress {
    waiting: Candidates,
    /// The moves that are waiting or being solved.
    unsolved: usize,
    best: Best,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Split {
    fn chain(&self) -> impl Iterator<Item = &Split> {
        iter::successors(Some(self), |split| split.parent.as_deref())
    }

    /// Whether this node, or one above it, has been closed by another thread.
    pub fn is_needless(&self) -> bool {
        self.chain().any(|split| split.is_closed.load(Relaxed))
    }
}

impl Desk {
    fn change(&self, change: impl FnOnce(&mut Vec<Arc<Split>>)) {
        let mut splits = lock(&self.splits);
        change(&mut splits);
        let largest = splits.first().map_or(0, |it| it.node.discs.empties());
        if self.largest.load(Relaxed) != largest {
            self.largest.store(largest, Relaxed);
        }
    }
}

impl Crew {
    pub fn resize(&mut self, threads: usize) {
        self.0.resize_with(threads, Desk::default);
    }

    /// The largest node that is on offer, anywhere or beneath a given one.
    fn find(&self, beneath: Option<&Split>) -> Option<Arc<Split>> {
        let is_wanted = |split: &&Arc<Split>| {
            beneath.is_none_or(|top| split.chain().any(|it| std::ptr::eq(it, top)))
        };
        let (mut found, mut size) = (None, 0);
        for desk in &self.0 {
            if desk.largest.load(Relaxed) > size
                && let Some(split) = lock(&desk.splits).iter().find(is_wanted)
                && split.node.discs.empties() > size
            {
                (found, size) = (Some(split.clone()), split.node.discs.empties());
            }
        }
        found
    }
}

impl<K: Kernel> Worker<'_, '_, K> {
    /// Solves the `waiting` moves, with any thread that is idle.
    #[inline(never)]
    pub fn solve_together(
        &mut self,
        node: &Node,
        waiting: Candidates,
        bar: i32,
        best: Best,
    ) -> Result<Best, Stopped> {
        let split = Arc::new(Split {
            parent: self.split.cloned(),
            owner: self.meter.thread,
            node: *node,
            bar,
            care: self.care,
            is_closed: AtomicBool::new(false),
            progress: Mutex::new(Progress {
                unsolved: waiting.len(),
                waiting,
                best,
            }),
        });
        self.crew.0[split.owner].change(|splits| splits.push(split.clone()));
        while self.solve_next(&split) {}
        let mut looks = 0;
        loop {
            let Progress { unsolved, best, .. } = *lock(&split.progress);
            if unsolved == 0 || best.value.score > bar {
                return Ok(best);
            } else if split.is_needless() {
                return Err(Stopped);
            }
            self.look_for_work(Some(&split), &mut looks)?;
        }
    }

    /// Solves what other threads offer, until the search stops.
    pub fn assist(&mut self) -> Result<(), Stopped> {
        let mut looks = 0;
        loop {
            self.look_for_work(None, &mut looks)?;
        }
    }

    fn look_for_work(&mut self, beneath: Option<&Split>, looks: &mut u32) -> Result<(), Stopped> {
        if let Some(split) = self.crew.find(beneath) {
            self.solve_next(&split);
            *looks = 0;
            return Ok(());
        }
        *looks = looks.saturating_add(1);
        match *looks < EAGER_LOOKS {
            true => hint::spin_loop(),
            false => thread::sleep(NAP),
        }
        self.meter.poll()
    }

    /// Solves the next move of a node, and tells whether there was one.
    fn solve_next(&mut self, split: &Arc<Split>) -> bool {
        let (candidate, is_last) = {
            let waiting = &mut lock(&split.progress).waiting;
            if split.is_needless() {
                waiting.clear();
            }
            (take_cheapest(waiting), waiting.is_empty())
        };
        if is_last {
            self.crew.0[split.owner].change(|splits| splits.retain(|it| !Arc::ptr_eq(it, split)));
        }
        let Some(candidate) = candidate else {
            return false;
        };
        let mut worker = Worker {
            split: Some(split),
            ..Worker::new(self.kernel, self.crew, self.caches, self.meter, split.care)
        };
        let solved = worker.solve_move(&split.node, candidate, split.bar);
        let progress = &mut *lock(&split.progress);
        if let Ok(value) = solved
            && progress.best.value.score < split.bar
        {
            progress.best.include(candidate.square, value, split.bar);
            progress.unsolved -= 1;
        }
        if solved.is_err() || progress.best.value.score > split.bar {
            split.is_closed.store(true, Relaxed);
        }
        true
    }
}
