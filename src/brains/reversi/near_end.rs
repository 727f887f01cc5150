//! The exact solve where the evaluation would cost more than it saves: fewest replies first.

use super::{
    discs::{BORDER, CORNERS, Discs},
    kernel::Kernel,
    last_squares::{LastSquares, NO_MARGIN},
    stability::ceiling_under,
};
use crate::rules::reversi::bits;

/// With fewer empty squares than this, moves are ordered by their squares alone.
const FIRST_ORDERED_EMPTIES: i32 = 7;
/// No position here has more empty squares.
const MOST_MOVES: usize = 16;
const SOLVED_SLOTS: usize = 1 << 12;

// What a move costs in the order.
const REPLY_COST: u64 = 63;
const CORNER_REPLY_COST: u64 = 58;
const LONE_REPLY_COST: u64 = 36;
const INNER_FLIP_COST: u64 = 3;
const BORDER_FLIP_GAIN: u64 = 2;
const CORNER_GAIN: u64 = 21;
/// So that no cost is negative.
const BASE_COST: u64 = 64;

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

/// A position's moves, laid out so that the compiler gives each one a vector lane.
#[derive(Default)]
struct Children {
    /// The disc placed and those turned.
    gained: [u64; MOST_MOVES],
    replies: [u64; MOST_MOVES],
    /// A move's cost above its index, or [`Children::TAKEN`].
    ranks: [u64; MOST_MOVES],
}

impl Children {
    const TAKEN: u64 = u64::MAX;

    /// Fills `lanes` places from `start` with as many of `moves`, and returns their lowest rank.
    #[inline(always)]
    fn fill(&mut self, start: usize, lanes: usize, discs: Discs, moves: &mut u64) -> u64 {
        let mut squares = [0; MOST_MOVES];
        for placed in &mut squares[..lanes] {
            *placed = *moves & moves.wrapping_neg();
            *moves ^= *placed;
        }
        let mut lowest = Children::TAKEN;
        for (lane, &placed) in squares[..lanes].iter().enumerate() {
            let index = start + lane;
            let gained = placed | bits::flips_from(discs.own, discs.other, placed);
            let child = discs.after_gaining(gained);
            let replies = bits::placements(child.own, child.other);
            let count = |squares: u64| u64::from(squares.count_ones());
            let cost = BASE_COST
                + REPLY_COST * count(replies)
                + CORNER_REPLY_COST * count(replies & CORNERS)
                + LONE_REPLY_COST * count(replies & child.lone())
                + INNER_FLIP_COST * count((gained ^ placed) & !BORDER)
                - BORDER_FLIP_GAIN * count((gained ^ placed) & BORDER)
                - CORNER_GAIN * u64::from(placed & CORNERS != 0);
            let rank = match placed {
                0 => Children::TAKEN,
                _ => cost * MOST_MOVES as u64 + index as u64,
            };
            (self.gained[index], self.replies[index]) = (gained, replies);
            self.ranks[index] = rank;
            lowest = lowest.min(rank);
        }
        lowest
    }
}

impl<K: Kernel> LastSquares<K> {
    /// Like [`LastSquares::solve`], and quicker for more than a few empty squares.
    #[inline(always)]
    pub fn solve_ordered(
        &mut self,
        solved: &mut Solved,
        discs: Discs,
        moves: u64,
        bar: i32,
    ) -> i32 {
        let (Discs { own, other }, empties) = (discs, discs.empties());
        if empties < FIRST_ORDERED_EMPTIES {
            return self.solve(discs, moves, empties, bar);
        }
        self.kernel.enter(
            #[inline(always)]
            move || self.ordered(solved, Discs { own, other }, moves, bar),
        )
    }

    #[inline(always)]
    fn ordered(&mut self, solved: &mut Solved, discs: Discs, mut moves: u64, bar: i32) -> i32 {
        debug_assert!(discs.empties() <= MOST_MOVES as i32);
        self.nodes += 1;
        let key = discs.key();
        if let Some(margin) = solved.answer(key, bar) {
            return margin;
        }
        if let Some(ceiling) = ceiling_under(discs, discs.empties(), bar) {
            return ceiling;
        }
        if moves == 0 {
            return match self.kernel.moves(discs.passed()) {
                0 => discs.final_margin(),
                replies => -self.solve_ordered(solved, discs.passed(), replies, -bar),
            };
        }
        let lanes = size_of::<K::Lanes>() / size_of::<u64>();
        let (mut children, mut filled) = (Children::default(), lanes);
        let mut rank = children.fill(0, lanes, discs, &mut moves);
        while moves != 0 && filled < MOST_MOVES {
            rank = rank.min(children.fill(filled, lanes, discs, &mut moves));
            filled += lanes;
        }
        let mut best = NO_MARGIN;
        while rank != Children::TAKEN {
            let index = rank as usize % MOST_MOVES;
            let child = discs.after_gaining(children.gained[index]);
            best = best.max(-self.solve_ordered(solved, child, children.replies[index], -bar));
            if best > bar {
                break;
            }
            children.ranks[index] = Children::TAKEN;
            rank = children.ranks[..filled]
                .iter()
                .fold(Children::TAKEN, |lowest, &it| lowest.min(it));
        }
        solved.note(key, bar, best);
        best
    }
}
