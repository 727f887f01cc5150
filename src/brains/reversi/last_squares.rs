//! The exact solve of the last few squares, with no table and no evaluation.
//!
//! Final margins are even, and each solve asks only whether the margin is above an odd `bar`. It
//! returns a lower bound if so, and an upper bound if not.

use super::{
    discs::{Discs, MAX_MARGIN, neighbours_of, take_square},
    kernel::Kernel,
    stability::ceiling_under,
};

/// Below every margin: no move has been found.
pub(super) const NO_MARGIN: i32 = -MAX_MARGIN - 2;

pub(super) struct LastSquares<K> {
    pub kernel: K,
    pub nodes: u64,
}

impl<K: Kernel> LastSquares<K> {
    /// Solves a position with these `moves` and four or more empty squares.
    #[inline(always)]
    pub fn solve(&mut self, discs: Discs, moves: u64, empties: i32, bar: i32) -> i32 {
        let Discs { own, other } = discs;
        if empties == 4 {
            self.kernel.enter(
                #[inline(always)]
                move || self.several::<true>(Discs { own, other }, moves, 4, bar),
            )
        } else {
            self.kernel.enter(
                #[inline(always)]
                move || self.several::<false>(Discs { own, other }, moves, empties, bar),
            )
        }
    }

    #[inline(always)]
    fn several<const IS_FOUR: bool>(
        &mut self,
        discs: Discs,
        mut moves: u64,
        empties: i32,
        bar: i32,
    ) -> i32 {
        self.nodes += 1;
        if let Some(ceiling) = ceiling_under(discs, empties, bar) {
            return ceiling;
        }
        if moves == 0 {
            return match self.kernel.moves(discs.passed()) {
                0 => discs.final_margin(),
                replies => -self.solve(discs.passed(), replies, empties, -bar),
            };
        }
        let preferred = [discs.lone(), if IS_FOUR { !0 } else { !discs.risky() }];
        let mut best = NO_MARGIN;
        while moves != 0 && best < bar {
            let square = take_square(&mut moves, &preferred);
            let child = discs.after(square, self.kernel.flips(discs, square));
            best = best.max(-match IS_FOUR {
                true => self.three(child, -bar),
                false => self.solve(child, self.kernel.moves(child), empties - 1, -bar),
            });
        }
        best
    }

    #[inline(always)]
    fn three(&mut self, mut discs: Discs, mut bar: i32) -> i32 {
        let mut empty = discs.empty();
        let a = take_square(&mut empty, &[discs.lone()]);
        let (b, c) = (
            empty.trailing_zeros() as u8,
            63 ^ empty.leading_zeros() as u8,
        );
        let mut sign = 1;
        loop {
            self.nodes += 1;
            let mut best = NO_MARGIN;
            if let Some(child) = self.play(discs, a) {
                best = -self.two(child, b, c, -bar);
            }
            if best < bar
                && let Some(child) = self.play(discs, b)
            {
                best = best.max(-self.two(child, a, c, -bar));
            }
            if best < bar
                && let Some(child) = self.play(discs, c)
            {
                best = best.max(-self.two(child, a, b, -bar));
            }
            if best != NO_MARGIN {
                return sign * best;
            }
            if sign < 0 {
                return -discs.final_margin();
            }
            (discs, bar, sign) = (discs.passed(), -bar, -1);
        }
    }

    #[inline(always)]
    fn two(&mut self, mut discs: Discs, a: u8, b: u8, mut bar: i32) -> i32 {
        let mut sign = 1;
        loop {
            self.nodes += 1;
            let mut best = NO_MARGIN;
            if let Some(child) = self.play(discs, a) {
                best = -self.one(child, b, -bar);
            }
            if best < bar
                && let Some(child) = self.play(discs, b)
            {
                best = best.max(-self.one(child, a, -bar));
            }
            if best != NO_MARGIN {
                return sign * best;
            }
            if sign < 0 {
                return -discs.final_margin();
            }
            (discs, bar, sign) = (discs.passed(), -bar, -1);
        }
    }

    #[inline(always)]
    fn one(&mut self, discs: Discs, square: u8, bar: i32) -> i32 {
        self.nodes += 1;
        // The margin if the square went to the mover and nothing was turned.
        let margin = 2 * discs.own.count_ones() as i32 + 2 - MAX_MARGIN;
        let gained = self.kernel.last_flip_count(discs.own, square);
        if gained != 0 {
            return margin + 2 * gained;
        }
        let unplayed = if margin > 0 { margin } else { margin - 2 };
        if unplayed < bar {
            return unplayed;
        }
        match self.kernel.last_flip_count(discs.other, square) {
            0 => unplayed,
            lost => margin - 2 - 2 * lost,
        }
    }

    #[inline(always)]
    fn play(&self, discs: Discs, square: u8) -> Option<Discs> {
        if neighbours_of(square) & discs.other == 0 {
            return None;
        }
        let flips = self.kernel.flips(discs, square);
        (flips != 0).then_some(discs.after(square, flips))
    }
}
