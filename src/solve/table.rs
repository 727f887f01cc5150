//! One table's file: the results of all sliding positions with the same counts of pieces.
//!
//! It holds a header, then where each block starts and the last one ends, and then the blocks.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use super::{
    Verdict,
    block::Block,
    checked::{CheckedFile, Format},
    index::{INDEX, binomial},
};
use crate::{error::Result, rules::chengsan::Rule};

const FORMAT: Format = Format {
    name: "table",
    version: 1,
};
/// The rule, the two counts of pieces, two lengths, and three counts of eight bytes.
const HEADER: usize = 29;

/// Which positions a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Material {
    pub rule: Rule,
    pub mover: usize,
    pub other: usize,
}

impl Material {
    /// Every table with at most `pieces` a side, each after those that its captures lead to.
    pub fn up_to(rule: Rule, pieces: usize) -> Vec<Material> {
        let counts = 3..=pieces.min(rule.pieces_each().into());
        let pairs = counts.clone().flat_map(|mover| {
            let others = counts.clone().filter(move |other| mover + other < 24);
            others.map(move |other| Material { rule, mover, other })
        });
        let mut all: Vec<Material> = pairs.collect();
        all.sort_by_key(|it| (it.mover + it.other, it.minor(), it.other));
        all
    }

    pub fn major(self) -> usize {
        self.mover.max(self.other)
    }

    pub fn minor(self) -> usize {
        self.mover.min(self.other)
    }

    /// After a slide.
    pub fn turned(self) -> Material {
        let (mover, other) = (self.other, self.mover);
        Material {
            mover,
            other,
            ..self
        }
    }

    /// After a capture, unless that ends the game.
    pub fn after_capture(self) -> Option<Material> {
        let mover = self.other - 1;
        (mover >= 3).then_some(Material {
            mover,
            ..self.turned()
        })
    }

    pub fn block_size(self) -> usize {
        binomial(24 - self.major(), self.minor())
    }

    pub fn entries(self) -> usize {
        INDEX.majors(self.major()).len() * self.block_size()
    }

    pub fn path(self, folder: &Path) -> PathBuf {
        folder.join(format!("{}-{self}.table", self.rule.name()))
    }

    fn label(self) -> [u8; 3] {
        [self.rule as u8, self.mover as u8, self.other as u8]
    }
}

impl fmt::Display for Material {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}-{}", self.mover, self.other)
    }
}

/// Of all placements, not up to symmetry. Both arrays are indexed by [`Verdict`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub positions: [u64; 3],
    /// In plies to a capture or a block.
    pub longest: [u8; 3],
}

impl Counts {
    pub fn join(self, other: Counts) -> Counts {
        Counts {
            positions: [0, 1, 2].map(|at| self.positions[at] + other.positions[at]),
            longest: [0, 1, 2].map(|at| self.longest[at].max(other.longest[at])),
        }
    }
}

pub(crate) struct Table {
    pub material: Material,
    pub counts: Counts,
    file: CheckedFile,
    code_bytes: usize,
}

impl Table {
    pub(super) fn write(
        folder: &Path,
        material: Material,
        counts: Counts,
        mut blocks: Vec<Vec<u8>>,
    ) -> Result<()> {
        let mut head = material.label().to_vec();
        head.extend([Verdict::Loss, Verdict::Win].map(|it| counts.longest[it as usize]));
        head.extend(counts.positions.into_iter().flat_map(u64::to_le_bytes));
        let mut offset = (HEADER + 4 * (blocks.len() + 1)) as u32;
        for length in blocks.iter().map(Vec::len).chain([0]) {
            head.extend(offset.to_le_bytes());
            offset += length as u32;
        }
        blocks.insert(0, head);
        CheckedFile::write(&material.path(folder), &FORMAT, &blocks)
    }

    pub fn open(folder: &Path, material: Material) -> Result<Table> {
        let file = CheckedFile::open(&material.path(folder), &FORMAT)?;
        let header = file.read(0..HEADER)?;
        if header[..3] != material.label() {
            return Err(file.damaged("it holds another table than its name says"));
        }
        let (positions, _) = header[5..].as_chunks();
        Ok(Table {
            material,
            counts: Counts {
                positions: [0, 1, 2].map(|at| u64::from_le_bytes(positions[at])),
                longest: [header[3], 0, header[4]],
            },
            code_bytes: material.block_size().div_ceil(4),
            file,
        })
    }

    /// Reads the whole file, and gives its checksum.
    pub fn verify(&self) -> Result<u32> {
        self.file.read_all().map(|_| self.file.checksum())
    }

    pub fn size(&self) -> usize {
        self.file.size()
    }

    /// The mover's and the other side's pieces as the major and the minor side's.
    #[inline(always)]
    pub(super) fn roles(&self, mover: u32, other: u32) -> (u32, u32) {
        if self.material.mover >= self.material.other {
            (mover, other)
        } else {
            (other, mover)
        }
    }

    #[inline(always)]
    pub(super) fn block(&self, major: u32) -> Result<Block<'_>> {
        let (class, stored, to_stored) = INDEX.class(major);
        let at = HEADER + 4 * class;
        let (offsets, _) = self.file.read(at..at + 8)?.as_chunks();
        let offset = |nth: usize| u32::from_le_bytes(offsets[nth]) as usize;
        Ok(Block {
            bytes: self.file.read(offset(0)..offset(1))?,
            code_bytes: self.code_bytes,
            to_stored,
            ranker: INDEX.ranker(stored, self.material.minor()),
        })
    }
}
