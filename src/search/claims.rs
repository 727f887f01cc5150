//! Keeps the threads apart: each puts off a move that another is searching.
//!
//! Claims only change the order of moves, so one that is lost or mistaken does no harm. They are
//! made only well above the leaves, where nodes are few.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SLOTS_A_THREAD: usize = 512;
const FREE: u64 = 0;

pub(crate) struct Claims(Box<[AtomicU64]>);

/// Marks a move as being searched, until it is dropped.
pub(crate) struct Claim<'a>(&'a AtomicU64);

impl Claims {
    /// `None` for one thread, which meets no other.
    pub(super) fn new(threads: usize) -> Option<Claims> {
        let slots = (0..SLOTS_A_THREAD * threads.next_power_of_two()).map(|_| AtomicU64::new(FREE));
        (threads > 1).then(|| Claims(slots.collect()))
    }

    /// `None` if another thread has the move. `key` must be well mixed.
    #[inline]
    pub fn take(&self, key: u64) -> Option<Claim<'_>> {
        let slot = &self.0[key as usize & (self.0.len() - 1)];
        (slot.load(Relaxed) != key && slot.swap(key, Relaxed) != key).then(|| Claim(slot))
    }
}

impl Drop for Claim<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.store(FREE, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_claim_leaves_the_first_standing() {
        let claims = Claims::new(2).unwrap();
        let first = claims.take(77);
        assert!(first.is_some() && claims.take(77).is_none() && claims.take(77).is_none());
        drop(first);
        assert!(claims.take(77).is_some());
    }
}
