//! Shares the moves of one node of a solve among threads, once the first has failed to settle it.

use std::{
    iter,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use super::{
    endgame::Best,
    evaluation::Node,
    kernel::Kernel,
    moves::{Candidates, take_cheapest},
    worker::Worker,
};
use crate::search::{Meter, Stopped};

pub(super) struct Split<'a> {
    parent: Option<&'a Split<'a>>,
    /// A move has passed the bar, so the others no longer matter.
    is_settled: AtomicBool,
}

impl Split<'_> {
    /// Whether this node, or one above it, has been settled by another thread.
    pub fn is_needless(&self) -> bool {
        iter::successors(Some(self), |split| split.parent)
            .any(|split| split.is_settled.load(Relaxed))
    }
}

struct Progress {
    waiting: Candidates,
    best: Best,
    /// A move was given up unfinished.
    has_gap: bool,
}

impl<K: Kernel> Worker<'_, '_, K> {
    /// Solves the `waiting` moves, with any thread that is idle.
    ///
    /// An idle rayon thread steals the oldest offer, which is the one nearest the root and so the
    /// largest. An offer that nobody takes comes back to this thread, and finds nothing left to do.
    #[inline(never)]
    pub fn solve_together(
        &mut self,
        node: &Node,
        waiting: Candidates,
        bar: i32,
        best: Best,
    ) -> Result<Best, Stopped> {
        let (kernel, care, control) = (self.kernel, self.care, self.meter.control);
        let offers = control.threads.min(waiting.len()) - 1;
        let split = Split {
            parent: self.split,
            is_settled: AtomicBool::new(false),
        };
        let progress = Mutex::new(Progress {
            waiting,
            best,
            has_gap: false,
        });
        let lock = || progress.lock().unwrap_or_else(PoisonError::into_inner);
        let take = || take_cheapest(&mut lock().waiting);
        let work = |meter: &mut Meter| {
            let mut worker = Worker {
                split: Some(&split),
                ..Worker::new(kernel, meter, care)
            };
            while let Some(candidate) = take() {
                let solved = worker.solve_move(node, candidate, bar);
                let mut progress = lock();
                match solved {
                    _ if split.is_settled.load(Relaxed) => {}
                    Ok(value) => progress.best.include(candidate.square, value, bar),
                    Err(Stopped) => progress.has_gap = true,
                }
                split
                    .is_settled
                    .store(progress.best.value.score > bar, Relaxed);
                if progress.has_gap || progress.best.value.score > bar {
                    progress.waiting.clear();
                }
            }
        };
        rayon::in_place_scope(|scope| {
            for _ in 0..offers {
                scope.spawn(|_| {
                    if !lock().waiting.is_empty() {
                        work(&mut Meter::new(control));
                    }
                });
            }
            work(self.meter);
        });
        let Progress { best, has_gap, .. } = *lock();
        if has_gap && best.value.score < bar {
            Err(Stopped)
        } else {
            Ok(best)
        }
    }
}
