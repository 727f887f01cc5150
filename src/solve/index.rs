//! Numbers the sliding positions.
//!
//! The side with more pieces is the *major* side. Each symmetry class of its pieces has a *block*,
//! in which the *minor* side's pieces are ranked among the free points. So a minor slide stays in
//! its block, a major slide leads to one other, and a block fits the first-level cache.

use std::{array, sync::LazyLock};

use crate::{
    rules::{
        chengsan::{Symmetry, geometry::ALL_POINTS},
        set_bits,
    },
    search::vector::{fastest, has_avx2},
};

pub(super) const MOST_PIECES: usize = 12;
/// A rank is looked up in two parts, split at this bit.
const LOW_BITS: usize = 10;
const HIGH_BITS: usize = 11;

pub(super) static INDEX: LazyLock<Index> = LazyLock::new(Index::new);

pub(super) struct Index {
    /// The least set of each class in rising order, by its count of points.
    majors: [Vec<u32>; MOST_PIECES + 1],
    /// Each least set's place in `majors`. Most pages are never touched.
    classes: Vec<u32>,
    /// `[mask][points]`: the points of one square, with the gaps in `mask` closed up.
    squeezed: Vec<[u8; 256]>,
    low_ranks: [u16; 1 << LOW_BITS],
    /// By the count of points in both parts.
    high_ranks: Vec<[u16; 1 << HIGH_BITS]>,
    has_pext: bool,
}

impl Index {
    fn new() -> Index {
        let mut majors: [Vec<u32>; MOST_PIECES + 1] = Default::default();
        let mut classes = vec![0; 1 << 24];
        // In a least set, the inner square alone is already as small as it can be.
        let inners = (0..256).filter(|&inner| Symmetry::least(inner).0 == inner);
        fastest(
            #[inline(always)]
            || {
                for inner in inners {
                    for set in inner << 16..(inner + 1) << 16 {
                        if let Some(list) = majors.get_mut(set.count_ones() as usize)
                            && Symmetry::least(set).0 == set
                        {
                            classes[set as usize] = list.len() as u32;
                            list.push(set);
                        }
                    }
                }
            },
        );
        let squeeze = |mask: u8, points: usize| {
            let kept = set_bits(mask).map(|bit| (points >> bit & 1) as u8);
            kept.enumerate().map(|(place, bit)| bit << place).sum()
        };
        let high_ranks = |count: usize| {
            array::from_fn(|high: usize| {
                let below = count.checked_sub(high.count_ones() as usize);
                below.map_or(0, |below| colex_rank(high << LOW_BITS, below))
            })
        };
        Index {
            majors,
            classes,
            squeezed: (0..=255)
                .map(|mask| array::from_fn(|points| squeeze(mask, points)))
                .collect(),
            low_ranks: array::from_fn(|low| colex_rank(low, 0)),
            high_ranks: (0..=MOST_PIECES).map(high_ranks).collect(),
            has_pext: has_avx2(),
        }
    }

    /// The major side's pieces in each block.
    pub fn majors(&self, count: usize) -> &[u32] {
        &self.majors[count]
    }

    /// The number of the block for `major`, the pieces as they stand there, and the way to them.
    #[inline(always)]
    pub fn class(&self, major: u32) -> (usize, u32, Symmetry) {
        let (least, symmetry) = Symmetry::least(major);
        (self.classes[least as usize] as usize, least, symmetry)
    }

    #[inline(always)]
    pub fn ranker(&self, major: u32, minor_count: usize) -> Ranker<'_> {
        Ranker {
            index: self,
            high_ranks: &self.high_ranks[minor_count],
            free: ALL_POINTS & !major,
            has_pext: self.has_pext,
        }
    }
}

/// Ranks the minor side's pieces within one block.
#[derive(Clone, Copy)]
pub(super) struct Ranker<'a> {
    index: &'a Index,
    high_ranks: &'a [u16; 1 << HIGH_BITS],
    free: u32,
    has_pext: bool,
}

impl Ranker<'_> {
    #[inline(always)]
    pub fn rank(&self, minor: u32) -> usize {
        let set = self.squeeze(minor) as usize;
        usize::from(self.index.low_ranks[set % (1 << LOW_BITS)])
            + usize::from(self.high_ranks[(set >> LOW_BITS) % (1 << HIGH_BITS)])
    }

    /// Closes up the gaps that the major side's pieces leave.
    #[inline(always)]
    fn squeeze(&self, minor: u32) -> u32 {
        if self.has_pext {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `has_avx2` has found BMI2.
            return unsafe { std::arch::x86_64::_pext_u32(minor, self.free) };
        }
        let square = |shift: u32| {
            let [free, minor] = [self.free, minor].map(|it| (it >> shift & 255) as usize);
            let below = self.free & ((1 << shift) - 1);
            u32::from(self.index.squeezed[free][minor]) << below.count_ones()
        };
        square(0) | square(8) | square(16)
    }
}

pub(super) fn binomial(points: usize, chosen: usize) -> usize {
    (0..chosen).fold(1, |ways, taken| {
        ways * points.saturating_sub(taken) / (taken + 1)
    })
}

/// What `set` adds to the colexicographic rank of a set with `below` more points under it.
fn colex_rank(set: usize, below: usize) -> u16 {
    let terms = (below + 1..).zip(set_bits(set as u64));
    let ranks = terms.map(|(nth, bit)| binomial(bit.into(), nth));
    ranks.sum::<usize>() as u16
}

/// Every way to put `count` pieces beside `major`, in the order of their ranks.
pub(super) fn minors(major: u32, count: usize) -> Vec<u32> {
    let free: Vec<u8> = set_bits(ALL_POINTS & !major).collect();
    let mut sets = vec![0];
    for placed in 0..count {
        let tops = placed..=free.len() - count + placed;
        let mut longer = Vec::with_capacity(binomial(tops.end() + 1, placed + 1));
        for top in tops {
            let under = &sets[..binomial(top, placed)];
            longer.extend(under.iter().map(|set| set | 1 << free[top]));
        }
        sets = longer;
    }
    sets
}
