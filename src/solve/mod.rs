//! Solves the mill games: tables of every sliding position, and proofs of the placing phase.

mod block;
mod build;
mod captures;
mod checked;
mod index;
mod retrograde;
mod slides;
mod state;
mod table;
mod verdict;

pub(crate) use build::Step;
pub(crate) use table::{Counts, Material, Table};
pub(crate) use verdict::Verdict;
