//! A node's moves, to be taken best first.

use arrayvec::ArrayVec;

use super::{
    discs::{CORNERS, Discs},
    kernel::Kernel,
};

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub flips: u64,
    /// The lower, the sooner it is tried.
    pub cost: i32,
    /// Of the position after it, if ordering has found that.
    pub static_score: Option<i16>,
    pub square: u8,
}

impl Candidate {
    #[inline(always)]
    pub fn new(kernel: impl Kernel, discs: Discs, square: u8) -> Candidate {
        Candidate {
            flips: kernel.flips(discs, square),
            cost: 0,
            static_score: None,
            square,
        }
    }
}

/// Room for every square, as a set-up position can have more moves than any in a game.
pub(super) type Candidates = ArrayVec<Candidate, 64>;

/// Most nodes need only their first move, so selection beats sorting.
#[inline(always)]
pub(super) fn take_cheapest(candidates: &mut Candidates) -> Option<Candidate> {
    let mut least = i32::MAX;
    for (index, candidate) in candidates.iter().enumerate() {
        least = least.min(candidate.cost << 6 | index as i32);
    }
    candidates.swap_pop((least & 63) as usize)
}

/// The mover's moves, with corners counted twice. Leaving few of them keeps a tree small.
#[inline(always)]
pub(super) fn freedom(kernel: impl Kernel, discs: Discs) -> i32 {
    let moves = kernel.moves(discs);
    (moves.count_ones() + (moves & CORNERS).count_ones()) as i32
}
