//! The patterns that the evaluation looks up, and their indices, kept up to date move by move.
//!
//! An index is in balanced ternary: 1 for the mover's disc, -1 for the opponent's and 0 for an empty
//! square. So handing the turn over is a negation, and one table serves both colours.

use super::discs::{CORNERS, Discs};
use crate::rules::set_bits;

/// Each shape is looked up wherever a symmetry of the board puts it.
pub(crate) const SHAPES: [&[u8]; 12] = [
    &[9, 0, 1, 2, 3, 4, 5, 6, 7, 14],    // an edge and its X-squares
    &[0, 2, 3, 10, 11, 12, 13, 4, 5, 7], // the middle of an edge, two deep, and its corners
    &[12, 11, 10, 9, 8, 4, 3, 2, 1, 0],  // two by five in a corner
    &[3, 10, 17, 24, 2, 16, 9, 1, 8, 0], // a corner's triangle
    &[18, 17, 10, 16, 2, 9, 8, 1, 0],    // three by three in a corner
    &[8, 9, 10, 11, 12, 13, 14, 15],     // the inner rows
    &[16, 17, 18, 19, 20, 21, 22, 23],
    &[24, 25, 26, 27, 28, 29, 30, 31],
    &[27, 36, 18, 45, 9, 54, 0, 63], // the diagonals
    &[1, 10, 19, 28, 37, 46, 55],
    &[2, 11, 20, 29, 38, 47],
    &[3, 12, 21, 30, 39],
];
pub(crate) const SYMMETRIES: usize = 8;
const PATTERNS: usize = 50;
/// [`PATTERNS`], rounded up to whole vectors.
const LANES: usize = PATTERNS.next_multiple_of(16);

/// Each table of move counts has a part for each of four plies, and in it a cell for each two counts.
const COUNT_TABLES: usize = 3;
const COUNT_TABLES_START: usize = table_start(SHAPES.len());
const COUNT_CAP: u32 = 15;
const COUNT_TABLE_SIZE: usize = 4 * 16 * 16;

/// How many weights one evaluation adds up.
pub(crate) const TERMS: usize = PATTERNS + COUNT_TABLES;
/// The weights of one phase of the game: each shape's table, then the tables of move counts.
pub(crate) const PHASE_SIZE: usize = COUNT_TABLES_START + COUNT_TABLES * COUNT_TABLE_SIZE;

pub(crate) const fn table_start(shape: usize) -> usize {
    match shape {
        0 => 0,
        _ => table_start(shape - 1) + 3usize.pow(SHAPES[shape - 1].len() as u32),
    }
}

/// The cell for the same counts as `place`, in the first ply's part of its table.
pub(crate) fn on_first_ply(place: usize) -> usize {
    let within = (place - COUNT_TABLES_START) % COUNT_TABLE_SIZE;
    place - within + within % (COUNT_TABLE_SIZE / 4)
}

pub(crate) const fn transformed(square: u8, symmetry: usize) -> u8 {
    let square = if symmetry & 4 == 0 {
        square
    } else {
        square % 8 * 8 + square / 8
    };
    square ^ [0, 7, 56, 63][symmetry & 3]
}

#[repr(align(64))]
struct Layout {
    /// What the mover's disc on each square adds to each index.
    digits: [Indices; 64],
    /// Where each pattern's weight for all squares empty lies.
    centres: [usize; PATTERNS],
}

const LAYOUT: Layout = {
    let mut layout = Layout {
        digits: [Indices([0; LANES]); 64],
        centres: [0; PATTERNS],
    };
    let (mut covered, mut found, mut candidate) = ([0u64; PATTERNS], 0, 0);
    while candidate < SHAPES.len() * SYMMETRIES {
        let (shape, symmetry) = (candidate / SYMMETRIES, candidate % SYMMETRIES);
        candidate += 1;
        let (squares, mut mask, mut place) = (SHAPES[shape], 0, 0);
        while place < squares.len() {
            mask |= 1 << transformed(squares[place], symmetry);
            place += 1;
        }
        let mut earlier = 0;
        while earlier < found && covered[earlier] != mask {
            earlier += 1;
        }
        if earlier < found {
            continue;
        }
        while place > 0 {
            place -= 1;
            let square = transformed(squares[place], symmetry) as usize;
            layout.digits[square].0[found] = 3i16.pow(place as u32);
        }
        covered[found] = mask;
        layout.centres[found] = (table_start(shape) + table_start(shape + 1)) / 2;
        found += 1;
    }
    assert!(found == PATTERNS);
    layout
};
static DIGITS: [Indices; 64] = LAYOUT.digits;
const CENTRES: [usize; PATTERNS] = LAYOUT.centres;

/// The index of each pattern in one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub(super) struct Indices([i16; LANES]);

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
    pub fn after(&self, square: u8, mut flips: u64) -> Indices {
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
    pub fn passed(&self) -> Indices {
        let mut next = *self;
        for index in &mut next.0 {
            *index = index.wrapping_neg();
        }
        next
    }

    /// Gives `visit` the place in a phase of each pattern's weight.
    #[inline(always)]
    pub fn visit(&self, mut visit: impl FnMut(usize)) {
        // Reading each index back from memory is faster than taking it out of a vector register.
        let indices = std::hint::black_box(&self.0);
        for pattern in 0..PATTERNS {
            visit(CENTRES[pattern].wrapping_add_signed(indices[pattern].into()));
        }
    }
}

/// The places in a phase of the weights for the two sides' moves: all of them, those that are safe,
/// and those that the opponent cannot take away by playing there first.
#[inline(always)]
pub(super) fn count_terms(discs: Discs, own_moves: u64, other_moves: u64) -> [usize; COUNT_TABLES] {
    let safe = !discs.risky();
    let private = (own_moves ^ other_moves) & safe & !CORNERS;
    let start = COUNT_TABLES_START + discs.empties() as usize % 4 * (COUNT_TABLE_SIZE / 4);
    let cell = |counted: u64| {
        let own = (own_moves & counted).count_ones().min(COUNT_CAP);
        let other = (other_moves & counted).count_ones().min(COUNT_CAP);
        start + (own * (COUNT_CAP + 1) + other) as usize
    };
    [
        cell(!0),
        cell(safe) + COUNT_TABLE_SIZE,
        cell(private) + 2 * COUNT_TABLE_SIZE,
    ]
}
