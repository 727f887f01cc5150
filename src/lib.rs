//! An engine for Gomoku, Reversi and Cheng San Qi.
//!
//! A [`Position`] knows the rules, and an [`Engine`] searches it. Most users run the `tristone`
//! binary instead, and talk to it as `protocol.md` describes.

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod arena;
mod brains;
mod cli;
mod engine;
mod error;
mod page;
mod protocol;
mod record;
mod rules;
mod search;
mod solve;
mod system;
mod train;
mod wire;

#[doc(hidden)]
pub use cli::run_command_line;
pub use engine::Engine;
pub use error::Error;
#[cfg(fuzzing)]
#[doc(hidden)]
pub use record::invariants::check_reader;
pub use rules::{Move, Outcome, Position, Reason, Side};
pub use search::{Effort, Event, Limits, Line, Score, StopToken, Verdict};
