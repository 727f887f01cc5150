//! The exact solve where the evaluation would cost more than it saves: fewest replies first.

use super::{
    discs::{CORNERS, DISC, Discs, quadrant_of, spread},
    entry::{Bound, EXACT, Knowledge, NO_MOVE},
    kernel::Kernel,
    last_squares::{LastSquares, NO_MARGIN},
    moves::{Candidate, Candidates, freedom, take_cheapest},
    stability::ceiling_under,
};
use crate::{rules::set_bits, search::Table};

/// With fewer empty squares than this, moves are ordered by parity alone.
const FIRST_ORDERED_EMPTIES: i32 = 7;
/// With fewer than this, a solve is quicker than a look in the table.
const FIRST_HASHED_EMPTIES: i32 = 9;

// What a move costs in the order.
const REPLY_COST: i32 = 16;
const FRONTIER_COST: i32 = 2;
const EVEN_QUADRANT_COST: i32 = 8;
const RISKY_COST: i32 = 8;
const CORNER_GAIN: i32 = 8;

impl<K: Kernel> LastSquares<K> {
    /// Like [`LastSquares::solve`], and quicker for more than a few empty squares.
    #[inline(always)]
    pub fn solve_ordered(&mut self, table: &Table, discs: Discs, odd: u64, bar: i32) -> i32 {
        let (Discs { own, other }, empties) = (discs, discs.empties());
        if empties < FIRST_ORDERED_EMPTIES {
            return self.solve(discs, empties, odd, bar);
        }
        self.kernel.enter(
            #[inline(always)]
            move || self.ordered(table, Discs { own, other }, odd, bar),
        )
    }

    #[inline(always)]
    fn ordered(&mut self, table: &Table, discs: Discs, odd: u64, bar: i32) -> i32 {
        self.nodes += 1;
        let (empties, key) = (discs.empties(), discs.key());
        let is_hashed = empties >= FIRST_HASHED_EMPTIES;
        if is_hashed {
            table.prefetch(key);
        }
        if let Some(ceiling) = ceiling_under(discs, empties, bar) {
            return ceiling;
        }
        let moves = self.kernel.moves(discs);
        if moves == 0 {
            return match self.kernel.moves(discs.passed()) {
                0 => discs.final_margin(),
                _ => -self.solve_ordered(table, discs.passed(), odd, -bar),
            };
        }
        let mut candidates = Candidates::new();
        let risky = discs.risky();
        for square in set_bits(moves) {
            let candidate = Candidate::new(self.kernel, discs, square);
            let child = discs.after(square, candidate.flips);
            let cost = REPLY_COST * freedom(self.kernel, child)
                + FRONTIER_COST * (spread(child.other) & child.empty()).count_ones() as i32
                + EVEN_QUADRANT_COST * (!odd >> square & 1) as i32
                + RISKY_COST * (risky >> square & 1) as i32
                - CORNER_GAIN * (CORNERS >> square & 1) as i32;
            candidates.push(Candidate { cost, ..candidate });
        }
        // Ordering first gives the prefetch time to arrive.
        if is_hashed && let Some(known) = table.probe::<Knowledge>(key) {
            if let Some(found) = known.answer(bar, EXACT) {
                return found.score;
            }
            if let Some(first) = candidates.iter_mut().find(|it| it.square == known.best) {
                first.cost = -CORNER_GAIN - 1;
            }
        }

        let (mut best, mut best_square) = (NO_MARGIN, NO_MOVE);
        while best < bar
            && let Some(candidate) = take_cheapest(&mut candidates)
        {
            best_square = candidate.square;
            let child = discs.after(best_square, candidate.flips);
            best =
                best.max(-self.solve_ordered(table, child, odd ^ quadrant_of(best_square), -bar));
        }
        if is_hashed {
            let found = Bound {
                score: best * DISC,
                care: EXACT,
            };
            table.store(
                key,
                Knowledge::new(found, (bar * DISC, bar * DISC), empties, best_square),
            );
        }
        best
    }
}
