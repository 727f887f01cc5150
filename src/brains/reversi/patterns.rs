//! The patterns that the network looks up, and their indices, kept up to date move by move.
//!
//! An index is in balanced ternary: 1 for the mover's disc, -1 for the opponent's and 0 for an empty
//! square. So handing the turn over is a negation, and one table serves both colours.

use super::discs::{CORNERS, Discs};
use crate::rules::{
    reversi::bits::{SYMMETRIES, square_image},
    set_bits,
};

/// Each shape is looked up wherever a symmetry of the board puts it.
pub(crate) const SHAPES: [&[u8]; 11] = [
    &[18, 17, 10, 16, 2, 9, 8, 1, 0], // three by three in a corner
    &[11, 10, 9, 8, 3, 2, 1, 0],      // two by four in a corner
    &[10, 13, 11, 12, 2, 5, 3, 4],    // and in the middle of an edge
    &[3, 4, 2, 5, 1, 6, 0, 7],        // the rows
    &[11, 12, 10, 13, 9, 14, 8, 15],
    &[19, 20, 18, 21, 17, 22, 16, 23],
    &[27, 28, 26, 29, 25, 30, 24, 31],
    &[27, 36, 18, 45, 9, 54, 0, 63], // the diagonals
    &[28, 19, 37, 10, 46, 1, 55],
    &[20, 29, 11, 38, 2, 47],
    &[21, 12, 30, 3, 39],
];
pub(crate) const PATTERNS: usize = 46;
/// [`PATTERNS`], rounded up to whole vectors.
const LANES: usize = PATTERNS.next_multiple_of(16);

/// Three tables with a row for each two counts of moves, and one by the empty squares.
pub(crate) const COUNTS: usize = 4;
pub(crate) const FIRST_COUNT_ROW: usize = table_start(SHAPES.len());
const COUNT_CAP: u32 = 15;
const COUNT_TABLE_ROWS: usize = 16 * 16;
/// Positions are evaluated in training only between these numbers of empty squares.
pub(crate) const TRAINED_EMPTIES: [i32; 2] = [7, 57];

/// The rows of each shape's table, then those of the counts.
pub(crate) const ROWS: usize = FIRST_COUNT_ROW + (COUNTS - 1) * COUNT_TABLE_ROWS + 64;

pub(crate) const fn table_start(shape: usize) -> usize {
    match shape {
        0 => 0,
        _ => table_start(shape - 1) + 3usize.pow(SHAPES[shape - 1].len() as u32),
    }
}

#[repr(align(64))]
struct Layout {
    /// What the mover's disc on each square adds to each index.
    digits: [Indices; 64],
    /// Each pattern's row for all squares empty.
    centres: [usize; PATTERNS],
    /// The patterns are in order of the symmetry that puts them in place. This is where each
    /// symmetry's begin, and where the last one's end.
    firsts: [usize; SYMMETRIES as usize + 1],
}

const LAYOUT: Layout = {
    let mut layout = Layout {
        digits: [Indices([0; LANES]); 64],
        centres: [0; PATTERNS],
        firsts: [0; SYMMETRIES as usize + 1],
    };
    let (mut covered, mut found, mut candidate) = ([0u64; PATTERNS], 0, 0);
    while candidate < SHAPES.len() * SYMMETRIES as usize {
        let (shape, symmetry) = (candidate % SHAPES.len(), (candidate / SHAPES.len()) as u8);
        candidate += 1;
        let (squares, mut mask, mut place) = (SHAPES[shape], 0, 0);
        while place < squares.len() {
            mask |= 1 << square_image(squares[place], symmetry);
            place += 1;
        }
        let mut earlier = 0;
        while earlier < found && covered[earlier] != mask {
            earlier += 1;
        }
        if earlier == found {
            while place > 0 {
                place -= 1;
                let square = square_image(squares[place], symmetry) as usize;
                layout.digits[square].0[found] = 3i16.pow(place as u32);
            }
            covered[found] = mask;
            layout.centres[found] = (table_start(shape) + table_start(shape + 1)) / 2;
            found += 1;
        }
        layout.firsts[symmetry as usize + 1] = found;
    }
    assert!(found == PATTERNS);
    layout
};
static DIGITS: [Indices; 64] = LAYOUT.digits;
const CENTRES: [usize; PATTERNS] = LAYOUT.centres;
const FIRSTS: [usize; SYMMETRIES as usize + 1] = LAYOUT.firsts;

/// The index of each pattern in one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Indices([i16; LANES]);

impl Indices {
    #[inline(always)]
    pub fn of(discs: Discs) -> Indices {
        let mut indices = Indices([0; LANES]);
        for (squares, times) in [(discs.own, 1), (discs.other, -1)] {
            for square in set_bits(squares) {
                indices.add(square, times);
            }
        }
        indices
    }

    #[inline(always)]
    fn add(&mut self, square: u8, times: i16) {
        self.add_all(&DIGITS[usize::from(square & 63)], times);
    }

    #[inline(always)]
    fn add_all(&mut self, Indices(digits): &Indices, times: i16) {
        for (lane, index) in self.0.iter_mut().enumerate() {
            *index = index.wrapping_add(digits[lane].wrapping_mul(times));
        }
    }

    /// The indices for the opponent after a legal move.
    #[inline(always)]
    pub(super) fn after(&self, square: u8, mut flips: u64) -> Indices {
        let mut turned = Indices([0; LANES]);
        while flips != 0 {
            turned.add(flips.trailing_zeros() as u8, 1);
            flips &= flips - 1;
        }
        let mut next = self.passed();
        next.add(square, -1);
        next.add_all(&turned, -2);
        next
    }

    #[inline(always)]
    pub(super) fn passed(&self) -> Indices {
        let mut next = *self;
        for index in &mut next.0 {
            *index = index.wrapping_neg();
        }
        next
    }

    /// Gives `visit` the row of each pattern that `symmetry` has put in place.
    #[inline(always)]
    pub fn visit(&self, symmetry: u8, mut visit: impl FnMut(usize)) {
        let symmetry = usize::from(symmetry);
        let patterns = FIRSTS[symmetry]..FIRSTS[symmetry + 1];
        for (centre, &index) in CENTRES[patterns.clone()].iter().zip(&self.0[patterns]) {
            visit(centre.wrapping_add_signed(index.into()));
        }
    }
}

/// The rows for the two sides' moves (all of them, those that are safe, and those that the opponent
/// cannot take away by playing there first) and for the empty squares.
#[inline(always)]
pub(crate) fn count_rows(discs: Discs, own_moves: u64, other_moves: u64) -> [usize; COUNTS] {
    let safe = !discs.risky();
    let private = (own_moves ^ other_moves) & safe & !CORNERS;
    let row = |table: usize, counted: u64| {
        let own = (own_moves & counted).count_ones().min(COUNT_CAP);
        let other = (other_moves & counted).count_ones().min(COUNT_CAP);
        FIRST_COUNT_ROW + table * COUNT_TABLE_ROWS + (own * (COUNT_CAP + 1) + other) as usize
    };
    let ([fewest, most], is_even) = (TRAINED_EMPTIES, 1 - discs.empties() % 2);
    let empties = discs.empties().clamp(fewest + is_even, most - is_even);
    [
        row(0, !0),
        row(1, safe),
        row(2, private),
        row(3, 0) + empties as usize,
    ]
}
