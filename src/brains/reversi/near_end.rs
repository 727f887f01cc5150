//! The exact solve where the evaluation would cost more than it saves: fewest replies first.

use super::{
    discs::{CORNERS, Discs, quadrant_of, spread},
    kernel::Kernel,
    last_squares::{LastSquares, NO_MARGIN},
    moves::{Candidate, Candidates, freedom, take_cheapest},
    stability::ceiling_under,
};
use crate::rules::set_bits;

/// With fewer empty squares than this, moves are ordered by parity alone.
const FIRST_ORDERED_EMPTIES: i32 = 7;
const SOLVED_SLOTS: usize = 1 << 14;

// What a move costs in the order.
const REPLY_COST: i32 = 16;
const FRONTIER_COST: i32 = 2;
const FLIP_COST: i32 = 1;
const EVEN_QUADRANT_COST: i32 = 6;
const RISKY_COST: i32 = 6;
const CORNER_GAIN: i32 = 6;

/// One thread's recent solves. These are too small to be worth a trip to the shared table, but a
/// table that stays in the processor's cache pays. A slot has a key's high 48 bits, a bit for
/// whether the margin is a lower bound or an upper one, and the margin in the low byte.
pub(super) struct Solved(Box<[u64; SOLVED_SLOTS]>);

impl Default for Solved {
    fn default() -> Solved {
        Solved(bytemuck::zeroed_box())
    }
}

impl Solved {
    #[inline(always)]
    fn answer(&self, key: u64, bar: i32) -> Option<i32> {
        let slot = self.0[key as usize % SOLVED_SLOTS];
        let margin = i32::from(slot as i8);
        (slot >> 8 == (key >> 16) << 8 | u64::from(margin > bar)).then_some(margin)
    }

    #[inline(always)]
    fn note(&mut self, key: u64, bar: i32, margin: i32) {
        let bound = u64::from(margin > bar) << 8 | u64::from(margin as u8);
        self.0[key as usize % SOLVED_SLOTS] = key & !0xffff | bound;
    }
}

impl<K: Kernel> LastSquares<K> {
    /// Like [`LastSquares::solve`], and quicker for more than a few empty squares.
    #[inline(always)]
    pub fn solve_ordered(&mut self, solved: &mut Solved, discs: Discs, odd: u64, bar: i32) -> i32 {
        let (Discs { own, other }, empties) = (discs, discs.empties());
        if empties < FIRST_ORDERED_EMPTIES {
            return self.solve(discs, empties, odd, bar);
        }
        self.kernel.enter(
            #[inline(always)]
            move || self.ordered(solved, Discs { own, other }, odd, bar),
        )
    }

    #[inline(always)]
    fn ordered(&mut self, solved: &mut Solved, discs: Discs, odd: u64, bar: i32) -> i32 {
        self.nodes += 1;
        let key = discs.key();
        if let Some(margin) = solved.answer(key, bar) {
            return margin;
        }
        if let Some(ceiling) = ceiling_under(discs, discs.empties(), bar) {
            return ceiling;
        }
        let moves = self.kernel.moves(discs);
        if moves == 0 {
            return match self.kernel.moves(discs.passed()) {
                0 => discs.final_margin(),
                _ => -self.solve_ordered(solved, discs.passed(), odd, -bar),
            };
        }
        let mut candidates = Candidates::new();
        let risky = discs.risky();
        for square in set_bits(moves) {
            let candidate = Candidate::new(self.kernel, discs, square);
            let child = discs.after(square, candidate.flips);
            let cost = REPLY_COST * freedom(self.kernel, child)
                + FRONTIER_COST * (spread(child.other) & child.empty()).count_ones() as i32
                + FLIP_COST * candidate.flips.count_ones() as i32
                + EVEN_QUADRANT_COST * (!odd >> square & 1) as i32
                + RISKY_COST * (risky >> square & 1) as i32
                - CORNER_GAIN * (CORNERS >> square & 1) as i32;
            candidates.push(Candidate { cost, ..candidate });
        }
        let mut best = NO_MARGIN;
        while best < bar
            && let Some(Candidate { square, flips, .. }) = take_cheapest(&mut candidates)
        {
            let (child, odd) = (discs.after(square, flips), odd ^ quadrant_of(square));
            best = best.max(-self.solve_ordered(solved, child, odd, -bar));
        }
        solved.note(key, bar, best);
        best
    }
}
