//! Tristone.
mod error;
mod rules;
pub use error::Error;
pub use rules::{Move, Outcome, Position, Reason, Side};
