//! Builds a rule's tables in order. Those that are already there and whole are kept.

use std::path::Path;

use super::{Material, Table, index::INDEX, retrograde};
use crate::{error::Result, rules::chengsan::Rule};

/// A pair of tables with the same pieces, which are solved together.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    /// With the major side to move.
    pub material: Material,
}

impl Step {
    /// The steps that `folder` lacks for at most `pieces` a side, in the order to take them.
    pub fn missing(folder: &Path, rule: Rule, pieces: usize) -> Vec<Step> {
        let is_whole = |material| Table::open(folder, material).is_ok_and(|it| it.verify().is_ok());
        let materials = Material::up_to(rule, pieces).into_iter();
        materials
            .filter(|it| it.mover >= it.other)
            .map(|material| Step { material })
            .filter(|step| !step.tables().all(is_whole))
            .collect()
    }

    fn tables(self) -> impl Iterator<Item = Material> {
        let turned = Some(self.material.turned()).filter(|&it| it != self.material);
        [self.material].into_iter().chain(turned)
    }

    /// The positions to solve, which the time follows.
    pub fn work(self) -> u64 {
        2 * self.material.entries() as u64
    }

    /// A byte for each position, four for each in the two largest frontiers, and each block's lists.
    pub fn most_memory(self) -> u64 {
        let blocks = INDEX.majors(self.material.major()).len() as u64;
        self.work() * 5 + blocks * 1024
    }

    /// Two bits for each position, and a byte for each long loss.
    pub fn most_disk(self) -> u64 {
        let blocks = INDEX.majors(self.material.major()).len() as u64;
        self.tables().count() as u64 * (self.material.entries() as u64 * 3 / 10 + blocks * 5)
    }

    pub fn build(self, folder: &Path) -> Result<()> {
        let smaller = |material: Material| {
            let after = material.after_capture();
            after.map(|it| Table::open(folder, it)).transpose()
        };
        let smaller = [smaller(self.material)?, smaller(self.material.turned())?];
        let solved = retrograde::solve(self.material, smaller.each_ref().map(Option::as_ref))?;
        for (material, solved) in self.tables().zip(solved) {
            let (counts, blocks) = solved.pack();
            Table::write(folder, material, counts, blocks)?;
        }
        Ok(())
    }
}
