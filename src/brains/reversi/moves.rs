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
    pub square: u8,
}

/// Room for every square, as a set-up position can have more moves than any in a game.
pub(super) struct Candidates(pub ArrayVec<Candidate, 64>);

impl Candidates {
    #[inline(always)]
    pub fn new() -> Candidates {
        Candidates(ArrayVec::new())
    }

    #[inline(always)]
    pub fn push(&mut self, square: u8, flips: u64, cost: i32) {
        self.0.push(Candidate {
            flips,
            cost,
            square,
        });
    }

    /// Most nodes need only their first move, so selection beats sorting.
    #[inline(always)]
    pub fn take_cheapest(&mut self) -> Option<Candidate> {
        let mut least = i32::MAX;
        for (index, candidate) in self.0.iter().enumerate() {
            least = least.min(candidate.cost << 6 | index as i32);
        }
        self.0.swap_pop((least & 63) as usize)
    }
}

/// The mover's moves, with corners counted twice. Leaving few of them keeps a tree small.
#[inline(always)]
pub(super) fn freedom(kernel: impl Kernel, discs: Discs) -> i32 {
    let moves = kernel.moves(discs);
    (moves.count_ones() + (moves & CORNERS).count_ones()) as i32
}
