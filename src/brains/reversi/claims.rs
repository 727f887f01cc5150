//! Keeps the threads of a midgame search apart: each puts off a move that another is searching.
//!
//! Claims only change the order of moves, so one that is lost or mistaken does no harm.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SLOTS: usize = 4096;
const FREE: u64 = 0;

static CLAIMED: [AtomicU64; SLOTS] = [const { AtomicU64::new(FREE) }; SLOTS];

/// Marks a position as being searched, until it is dropped.
pub(super) struct Claim(&'static AtomicU64);

impl Claim {
    /// `None` if another thread has the position.
    #[inline]
    pub fn take(key: u64) -> Option<Claim> {
        let slot = &CLAIMED[key as usize % SLOTS];
        (slot.swap(key, Relaxed) != key).then(|| Claim(slot))
    }
}

impl Drop for Claim {
    #[inline]
    fn drop(&mut self) {
        self.0.store(FREE, Relaxed);
    }
}
