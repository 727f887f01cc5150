//! The trained evaluation: the sum of one weight for each pattern, from the table for the phase.

use super::{
    discs::{DISC, Discs, MAX_MARGIN},
    kernel::{Kernel, Portable},
    patterns::{Indices, PHASE_SIZE, TERMS, count_terms},
    probcut::MARGINS_BYTES,
};

pub(crate) const PHASES: usize = 13;
/// A weight is one signed byte, so that a phase fits in the processor's second-level cache.
pub(crate) const WEIGHT_STEPS_A_DISC: i32 = 8;

/// Each phase's weights, ready to use as they lie, and then the ProbCut margins.
pub(super) static TRAINED: &[u8; PHASES * PHASE_SIZE + MARGINS_BYTES] =
    include_bytes!("weights.bin");

/// Phases are four plies long. The last plies share one, as they are solved and not evaluated.
#[inline(always)]
pub(crate) fn phase_of(discs: Discs) -> usize {
    (discs.empties() as usize / 4)
        .saturating_sub(2)
        .min(PHASES - 1)
}

/// A position with the indices of its patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node {
    indices: Indices,
    pub discs: Discs,
}

impl Node {
    #[inline(always)]
    pub fn new(discs: Discs) -> Node {
        Node {
            indices: Indices::of(discs),
            discs,
        }
    }

    /// `flips` must be the discs that a legal move on `square` turns.
    #[inline(always)]
    pub fn after(&self, square: u8, flips: u64) -> Node {
        let next = Node {
            indices: self.indices.after(square, flips),
            discs: self.discs.after(square, flips),
        };
        debug_assert!(flips != 0 && flips & !self.discs.other == 0);
        next
    }

    #[inline(always)]
    pub fn passed(&self) -> Node {
        Node {
            indices: self.indices.passed(),
            discs: self.discs.passed(),
        }
    }

    /// The final margin that the mover can expect, where [`DISC`] is one disc.
    #[inline(always)]
    pub fn evaluate(&self, kernel: impl Kernel) -> i32 {
        let discs = self.discs;
        let (own_moves, other_moves) = (kernel.moves(discs), kernel.moves(discs.passed()));
        if own_moves | other_moves == 0 {
            return discs.final_margin() * DISC;
        }
        let weights = &TRAINED[phase_of(discs) * PHASE_SIZE..][..PHASE_SIZE];
        let mut sum = 0;
        self.indices.visit(
            #[inline(always)]
            |term| {
                debug_assert!(term < PHASE_SIZE);
                // SAFETY: the indices are those of a real position, since only legal moves change
                // them, and so each lies within its shape's table.
                // The read is volatile only to keep it from being vectorised, which is slower.
                sum += i32::from(unsafe { weights.as_ptr().add(term).read_volatile() } as i8);
            },
        );
        for term in count_terms(discs, own_moves, other_moves) {
            sum += i32::from(weights[term] as i8);
        }
        let most = (MAX_MARGIN - 1) * DISC;
        (sum * DISC / WEIGHT_STEPS_A_DISC).clamp(-most, most)
    }
}

/// The places in its phase of the weights that a position's evaluation adds up.
pub(crate) fn terms_of(discs: Discs) -> [u32; TERMS] {
    let (mut terms, mut found) = ([0; TERMS], 0);
    let mut push = |term| {
        terms[found] = term as u32;
        found += 1;
    };
    Indices::of(discs).visit(&mut push);
    count_terms(discs, Portable.moves(discs), Portable.moves(discs.passed()))
        .into_iter()
        .for_each(push);
    terms
}
