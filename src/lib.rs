//! An engine for Gomoku, Reversi and Cheng San Qi.
//!
//! A [`Position`] knows the rules, an [`Engine`] searches it, and a [`Record`] reads and writes
//! games. Most users run the `tristone` binary instead, and talk to it as `protocol.md` describes.
//!
//! The default feature `cli` is that program. With `default-features = false` the library builds
//! without the terminal, the board's server, the arena and their dependencies.

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]
// Much that the library holds is there for the program.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod arena;
mod brains;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod error;
#[cfg(feature = "cli")]
mod gui;
#[cfg(feature = "cli")]
mod page;
#[cfg(feature = "cli")]
mod protocol;
mod record;
mod rules;
mod saved_game;
mod search;
mod solve;
mod system;
#[cfg(feature = "cli")]
mod train;
mod wire;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
pub use engine::Engine;
pub use error::Error;
#[cfg(fuzzing)]
#[doc(hidden)]
pub use record::invariants::check_reader;
pub use rules::{Cell, Colour, Move, Outcome, Point, Position, Reason, Side};
pub use saved_game::Record;
pub use search::{Effort, Event, Limits, Line, Score, StopToken, Verdict};
