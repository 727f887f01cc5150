//! What a few threads share without locks, and more threads keep each for themselves.

use std::sync::Arc;

/// Most leaves write to it, so more threads than this would crowd the links between the cores.
const MOST_SHARERS: usize = 8;

pub(crate) struct Shared<T: ?Sized>(pub(super) Arc<T>);

/// How many of a search's threads use the same one.
pub(super) fn sharers(threads: usize) -> usize {
    if threads > MOST_SHARERS { 1 } else { threads }
}

impl<T: ?Sized> Shared<T>
where
    Self: Default,
{
    /// Takes up the `team`'s, unless it has too many threads.
    pub fn join(&mut self, team: &Self, threads: usize) {
        if threads <= MOST_SHARERS {
            self.0 = team.0.clone();
        } else if Arc::strong_count(&self.0) > 1 {
            *self = Self::default();
        }
    }
}
