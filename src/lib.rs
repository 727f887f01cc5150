//! An engine for Gomoku, Reversi and Cheng San Qi.

mod arena;
mod cli;
mod error;
mod record;
mod rules;
mod wire;

#[doc(hidden)]
pub use cli::run_command_line;
pub use error::Error;
pub use rules::{Move, Outcome, Position, Reason, Side};
