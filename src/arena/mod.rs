//! Matches between engines: child processes, the referee, the journal and its statistics.
//!
//! The [`runner`] takes games from the [`schedule`] and engines from the [`stable`]. The
//! [`referee`] asks the [`players`] for moves, each over a [`link`] to its process. Finished games
//! go to the [`journal`], and every [`report`] is made from journals alone.

mod adjudication;
mod child;
mod config;
mod entrant;
mod fault;
mod game;
mod journal;
mod link;
pub(crate) mod openings;
mod players;
mod progress;
mod referee;
mod report;
mod runner;
mod schedule;
mod settings;
mod stable;
mod standings;
mod stats;
mod watch;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use adjudication::{Adjudication, Agreement};
pub(crate) use entrant::{Entrant, hash_text};
pub(crate) use progress::Progress;
pub(crate) use report::Report;
pub(crate) use runner::{Ending, Match};
pub(crate) use schedule::Shard;
pub(crate) use settings::Settings;
pub(crate) use stats::{Model, Sprt};
pub(crate) use watch::Watch;

/// A worker's panic ends the run anyway, and the others must still be able to clean up.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
