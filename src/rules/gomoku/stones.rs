//! The stones of a Gomoku board, as one bitboard for each line in each direction.

use crate::rules::{Colour, Move, Point, mix};

/// The wall around the board is as wide as the furthest that a pattern looks.
const MARGIN: u8 = 5;
const STRIDE: u16 = 32;

/// Columns, rows, falling diagonals and rising diagonals, by the step between their squares.
/// Each step leads up the page, or else to the left.
const DIRECTIONS: [i16; 4] = [32, -1, 31, 33];

/// A point on a 32 by 32 grid that holds the board and its wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Square(pub u16);

impl Square {
    pub const COUNT: usize = 1024;

    /// The point must be on the largest board.
    pub const fn at(point: Point) -> Square {
        Square((point.row + MARGIN) as u16 * STRIDE + (point.column + MARGIN) as u16)
    }

    pub const fn point(self) -> Point {
        Point::new(
            (self.0 % STRIDE) as u8 - MARGIN,
            (self.0 / STRIDE) as u8 - MARGIN,
        )
    }

    /// Always below [`Square::COUNT`], which spares the bounds check.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % Square::COUNT
    }

    #[inline(always)]
    pub const fn step(self, direction: usize, steps: i16) -> Square {
        Square(self.0.wrapping_add_signed(DIRECTIONS[direction] * steps))
    }

    /// The line through this square, and its bit in that line. Bits rise with each step.
    #[inline(always)]
    const fn line_and_bit(self, direction: usize) -> (usize, u32) {
        let (x, y) = (self.index() % 32, self.index() / 32);
        match direction {
            0 => (x, y as u32),
            1 => (y, 31 - x as u32),
            2 => (x + y, y as u32),
            _ => (x + 31 - y, y as u32),
        }
    }

    #[inline(always)]
    pub const fn key(self, side: Colour) -> u64 {
        mix((self.0 as u64) << 1 | side as u64)
    }
}

impl From<Square> for Move {
    fn from(square: Square) -> Move {
        Move::place(square.point())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Stones {
    size: u8,
    /// By direction, line and side: set where that side has a stone. A wall is set for both.
    lines: [[[u32; 2]; 64]; 4],
}

impl Stones {
    /// The bit of the middle square in a [`Stones::window`].
    pub const CENTRE: u32 = MARGIN as u32;

    pub fn new(size: u8) -> Stones {
        let mut stones = Stones {
            size,
            lines: [[[u32::MAX; 2]; 64]; 4],
        };
        for square in stones.squares() {
            Colour::BOTH
                .into_iter()
                .for_each(|side| stones.toggle(square, side));
        }
        stones
    }

    pub fn size(&self) -> u8 {
        self.size
    }

    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let size = self.size;
        (0..size).flat_map(move |row| (0..size).map(move |it| Square::at(Point::new(it, row))))
    }

    pub fn empty_squares(&self) -> impl Iterator<Item = Square> {
        self.squares().filter(|&square| self.is_empty(square))
    }

    /// Places a stone on an empty square, or lifts it again.
    #[inline(always)]
    pub fn toggle(&mut self, square: Square, side: Colour) {
        for direction in 0..4 {
            let (line, bit) = square.line_and_bit(direction);
            self.lines[direction][line][side.index()] ^= 1 << bit;
        }
    }

    #[inline(always)]
    fn marks(&self, square: Square) -> [bool; 2] {
        let (line, bit) = square.line_and_bit(0);
        self.lines[0][line].map(|bits| bits >> bit & 1 == 1)
    }

    #[inline(always)]
    pub fn is_empty(&self, square: Square) -> bool {
        self.marks(square) == [false, false]
    }

    pub fn owner(&self, square: Square) -> Option<Colour> {
        match self.marks(square) {
            [true, false] => Some(Colour::Black),
            [false, true] => Some(Colour::White),
            _ => None,
        }
    }

    /// Both sides' bitboards of the line through a square, walls set in both, and its bit there.
    #[inline(always)]
    pub fn line(&self, square: Square, direction: usize) -> ([u32; 2], u32) {
        let (line, bit) = square.line_and_bit(direction);
        (self.lines[direction][line], bit)
    }

    /// The stones of `side` and the empty points among the eleven around a square on the board.
    #[inline(always)]
    pub fn window(&self, square: Square, direction: usize, side: Colour) -> (u32, u32) {
        const ELEVEN: u32 = (1 << 11) - 1;
        let (line, bit) = self.line(square, direction);
        let [own, other] = [side, side.other()].map(|it| line[it.index()] >> (bit - Self::CENTRE));
        (own & !other & ELEVEN, !(own | other) & ELEVEN)
    }

    /// How many stones of `side` adjoin a square without a gap, behind it and ahead of it.
    pub fn run(&self, square: Square, direction: usize, side: Colour) -> (i16, i16) {
        let (line, bit) = self.line(square, direction);
        let own = line[side.index()] & !line[side.other().index()];
        (
            (own << (32 - bit)).leading_ones() as i16,
            (own >> (bit + 1)).trailing_ones() as i16,
        )
    }
}
