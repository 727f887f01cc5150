//! The state of one task of a search. Its methods are spread over the modules that search.

use std::sync::Arc;

use super::{
    entry::{Care, Knowledge},
    evaluation::Node,
    kernel::Kernel,
    near_end::Solved,
    probcut::Margins,
    split::{Crew, Split},
};
use crate::{
    brains::cache::ScoreCache,
    search::{Meter, Table},
};

/// What a thread remembers outside the table.
#[derive(Default)]
pub(super) struct Caches {
    pub scores: ScoreCache,
    pub solved: Solved,
}

pub(super) struct Worker<'a, 'b, K> {
    pub kernel: K,
    pub meter: &'a mut Meter<'b>,
    pub caches: &'a mut Caches,
    pub table: &'b Table,
    pub margins: &'static Margins,
    pub selective: bool,
    /// How selective a solve may be.
    pub care: Care,
    /// The nearest node above whose moves are shared among threads.
    pub split: Option<&'a Arc<Split>>,
    pub crew: &'a Crew,
}

impl<'a, 'b, K: Kernel> Worker<'a, 'b, K> {
    pub fn new(
        kernel: K,
        crew: &'a Crew,
        caches: &'a mut Caches,
        meter: &'a mut Meter<'b>,
        care: Care,
    ) -> Self {
        let control = meter.control;
        Worker {
            kernel,
            meter,
            caches,
            table: control.table,
            margins: Margins::trained(),
            selective: control.selective,
            care,
            split: None,
            crew,
        }
    }

    #[inline(always)]
    pub fn static_score(&mut self, node: &Node) -> i32 {
        let kernel = self.kernel;
        self.caches.scores.get(
            node.discs.key(),
            #[inline(always)]
            || node.evaluate(kernel),
        )
    }

    /// The same for the position after a move, whose patterns are found only if need be.
    #[inline(always)]
    pub fn score_after(&mut self, node: &Node, square: u8, flips: u64) -> i32 {
        let kernel = self.kernel;
        self.caches.scores.get(
            node.discs.after(square, flips).key(),
            #[inline(always)]
            || node.after(square, flips).evaluate(kernel),
        )
    }

    #[inline(always)]
    pub fn recall(&self, key: u64) -> Knowledge {
        self.table.probe(key).unwrap_or(Knowledge::NONE)
    }
}
