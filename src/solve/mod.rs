//! Solves the mill games: tables of every sliding position, and proofs of the placing phase.

mod block;
mod build;
mod captures;
mod checked;
mod checker;
mod claims;
mod ending;
mod finisher;
mod folder;
mod index;
mod proof;
mod prover;
mod retrograde;
mod slides;
mod state;
mod table;
mod tables;
#[cfg(test)]
mod tests;
mod trace;

pub(crate) use build::Step;
pub(crate) use checked::{CheckedFile, Format};
pub(crate) use checker::Checker;
pub(crate) use claims::{Claim, Claims};
pub(crate) use ending::Ending;
pub(crate) use folder::Folder;
pub(crate) use proof::{Proof, distinct_actions};
pub(crate) use prover::{Guide, Prover};
pub(crate) use table::{Counts, Material, Table};
pub(crate) use tables::Tables;

use crate::search::Verdict;
