//! The signals that reach a running search from outside.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

const NEVER: u64 = u64::MAX;

/// Ends one search, or its pondering, from any thread. Clones share the signals.
#[derive(Clone, Debug, Default)]
pub struct StopToken(Arc<Signals>);

#[derive(Debug)]
struct Signals {
    made: Instant,
    /// In microseconds after `made`.
    stops_at: AtomicU64,
    hit: OnceLock<Instant>,
}

impl Default for Signals {
    fn default() -> Signals {
        Signals {
            made: Instant::now(),
            stops_at: AtomicU64::new(NEVER),
            hit: OnceLock::new(),
        }
    }
}

impl StopToken {
    /// A token that has not been stopped.
    pub fn new() -> StopToken {
        StopToken::default()
    }

    /// Ends the search at once. It still gives a legal move.
    pub fn stop(&self) {
        self.stop_after(Duration::ZERO);
    }

    /// Tells a search with [`Limits::ponder`](super::Limits::ponder) that the expected move was
    /// played, so that it goes on under its limits.
    pub fn ponder_hit(&self) {
        self.0.hit.get_or_init(Instant::now);
    }

    /// Ends the search once the token is this old, unless it is to end sooner.
    pub(crate) fn stop_after(&self, age: Duration) {
        let micros = u64::try_from(age.as_micros()).unwrap_or(NEVER);
        self.0.stops_at.fetch_min(micros, Relaxed);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        let stops_at = self.0.stops_at.load(Relaxed);
        stops_at != NEVER && self.0.made.elapsed() >= Duration::from_micros(stops_at)
    }

    pub(crate) fn hit_at(&self) -> Option<Instant> {
        self.0.hit.get().copied()
    }
}
