//! The state of one task of a search. Its methods are spread over the modules that search.

use std::sync::Arc;

use super::{
    entry::{Care, Knowledge},
    kernel::Kernel,
    probcut::Margins,
    split::{Crew, Split},
};
use crate::search::{Meter, Table};

pub(super) struct Worker<'a, 'b, K> {
    pub kernel: K,
    pub meter: &'a mut Meter<'b>,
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
    pub fn new(kernel: K, crew: &'a Crew, meter: &'a mut Meter<'b>, care: Care) -> Self {
        let control = meter.control;
        Worker {
            kernel,
            meter,
            table: control.table,
            margins: Margins::trained(),
            selective: control.selective,
            care,
            split: None,
            crew,
        }
    }

    #[inline(always)]
    pub fn recall(&self, key: u64) -> Knowledge {
        self.table.probe(key).unwrap_or(Knowledge::NONE)
    }
}
