//! What the network sees at an empty point, and which neighbourhoods and lines the point is in.
//!
//! None of it changes when the board is turned or mirrored, so neither does the network's answer.

use crate::{
    brains::gomoku::{
        Field,
        pattern::{PATTERNS, Threat},
        shape::{CASES, Shape, ShapeTable, without_walls},
        spot::Spot,
    },
    rules::{
        Colour, Point,
        gomoku::{Rule, SIZES, Square},
    },
};

/// The side to move has no forbidden points on the board, or is Renju's Black, or its White, or
/// plays Caro.
pub(crate) const ROLES: usize = 4;
/// The side to move is free to choose, or must answer a three. Different things count in each.
pub(crate) const HEADS: usize = 2;
/// One side's stones and room within four points of a point along a line, in either order.
/// Kind 0 has no room for five.
pub(crate) const LINE_KINDS: usize = 471;
/// The inputs are the line kinds by side and by straight or diagonal, then the patterns by side.
pub(crate) const FIRST_PATTERN: usize = 4 * LINE_KINDS;
pub(crate) const INPUTS: usize = FIRST_PATTERN + 2 * PATTERNS;
pub(crate) const SHAPE_PAIRS: usize = 256;
pub(crate) const THREATS: usize = 16;

pub(super) const LARGEST: usize = *SIZES.end() as usize;
/// Cells number the points row by row, with one spare cell between the rows and all around.
pub(crate) const STRIDE: usize = LARGEST + 1;
pub(crate) const CELLS: usize = (LARGEST + 2) * STRIDE + 1;
/// Each direction has room for this many lines.
pub(super) const PARALLELS: usize = 2 * LARGEST;
pub(crate) const LINES: usize = 4 * PARALLELS;

/// By the case of a line: see [`Field::cases`].
static KINDS: [u16; CASES * CASES] = {
    /// A half line's case without its fifth point.
    const fn shortened(half: usize) -> usize {
        if half < 32 { half } else { 16 + half % 16 }
    }
    let (mut kinds, mut count, mut case) = ([0; CASES * CASES], 1, CASES);
    while case < CASES * CASES {
        let (behind, ahead) = (shortened(case / CASES), shortened(case % CASES));
        if without_walls(case) == case && ahead > 0 && behind.ilog2() + ahead.ilog2() >= 4 {
            let (forth, back) = (behind * CASES + ahead, ahead * CASES + behind);
            let first = if forth < back { forth } else { back };
            if first == case {
                (kinds[first], count) = (count, count + 1);
            }
            kinds[case] = kinds[first];
        }
        case += 1;
    }
    assert!(count as usize == LINE_KINDS);
    kinds
};

/// The shape that each kind of line makes where overlines win.
pub(crate) fn kind_shapes() -> [Shape; LINE_KINDS] {
    let mut shapes = [Shape::Dead; LINE_KINDS];
    let table = ShapeTable::of(Rule::Freestyle, Colour::Black);
    for (&kind, &shape) in KINDS.iter().zip(&table.shapes).filter(|it| *it.0 > 0) {
        shapes[usize::from(kind)] = shape;
    }
    shapes
}

#[inline(always)]
pub(crate) fn role(rule: Rule, mover: Colour) -> usize {
    match rule {
        Rule::Freestyle | Rule::Standard => 0,
        Rule::Renju => 1 + mover.index(),
        Rule::Caro | Rule::Caro6 => 3,
    }
}

/// A point's cell, and its line in each direction.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub(crate) struct Site {
    pub cell: u16,
    /// On a board of `n` lines, the straight ones are the first `n` of their direction, and the
    /// diagonals the first `2 * n - 1`.
    pub lines: [u8; 4],
}

static SITES: [Site; Square::COUNT] = {
    let mut sites = [Site {
        cell: 0,
        lines: [0; 4],
    }; Square::COUNT];
    let mut index = 0;
    while index < LARGEST * LARGEST {
        let (x, y) = ((index % LARGEST) as u8, (index / LARGEST) as u8);
        let (rising, step) = (2 * x.abs_diff(y) - (x < y) as u8, PARALLELS as u8);
        sites[Square::at(Point::new(x, y)).index()] = Site {
            cell: (y as u16 + 1) * STRIDE as u16 + x as u16 + 1,
            lines: [x, step + y, 2 * step + x + y, 3 * step + rising],
        };
        index += 1;
    }
    sites
};

#[inline(always)]
pub(crate) fn site(square: Square) -> &'static Site {
    &SITES[square.index()]
}

/// For each direction, the inputs of the mover's kind of line and of the other side's.
pub(super) type Kinds = [[u16; 2]; 4];

/// The two inputs of a line that has these `cases`.
#[inline(always)]
pub(super) fn kinds_along(cases: [u16; 2], direction: usize, mover: Colour) -> [u16; 2] {
    let kind =
        |side: Colour| KINDS[without_walls(usize::from(cases[side.index()]) % (CASES * CASES))];
    let first = (direction / 2 * LINE_KINDS) as u16;
    [
        first + kind(mover),
        first + 2 * LINE_KINDS as u16 + kind(mover.other()),
    ]
}

impl Spot {
    /// The inputs of both sides' patterns. A stone has none, nor has a point that none supports.
    #[inline(always)]
    pub(super) fn pattern_inputs(&self, mover: Colour) -> Option<[u16; 2]> {
        let own = self.patterns[mover.index()].index();
        let enemy = self.patterns[mover.other().index()].index();
        let inputs = [
            (FIRST_PATTERN + own) as u16,
            (FIRST_PATTERN + PATTERNS + enemy) as u16,
        ];
        (own | enemy != 0).then_some(inputs)
    }

    /// The mover's, then the other side's.
    #[inline(always)]
    pub(super) fn threats(&self, mover: Colour) -> [usize; 2] {
        let of = |side: Colour| self.patterns[side.index()].threat_index();
        [of(mover), of(mover.other())]
    }

    /// For each direction, the mover's shape in the high nibble and the other side's in the low.
    #[inline(always)]
    pub(super) fn shape_pairs(&self, mover: Colour) -> [u8; 4] {
        let shapes = |side: Colour| u64::from(self.shapes[side.index()]);
        let both = shapes(mover) << 32 | shapes(mover.other());
        let halves = (both | both << 8) & 0x00ff_00ff_00ff_00ff;
        let spread = (halves | halves << 4) & 0x0f0f_0f0f_0f0f_0f0f;
        ((spread >> 28 | spread) as u32).to_le_bytes()
    }
}

impl Field {
    #[inline(always)]
    pub fn head(&self) -> usize {
        usize::from(self.enemy_has(Threat::OpenFour))
    }

    pub(super) fn kinds(&self, mover: Colour, square: Square) -> Kinds {
        std::array::from_fn(|direction| {
            kinds_along(self.cases(square, direction), direction, mover)
        })
    }

    /// The embeddings to sum at a square, if it has patterns.
    pub fn inputs(&self, mover: Colour, square: Square) -> Option<[u16; 10]> {
        let patterns = self.spot(square).pattern_inputs(mover)?;
        let [a, b, c, d] = self.kinds(mover, square);
        Some(bytemuck::must_cast([a, b, c, d, patterns]))
    }

    /// The mover's threat at a square and the other side's, if either is strong enough to be listed.
    pub fn listed_threats(&self, square: Square) -> Option<[u8; 2]> {
        let threats = self.spot(square).threats(self.turn());
        let is_listed = self.listing.squares.iter().any(|it| it.contains(square));
        is_listed.then(|| threats.map(|it| it as u8))
    }

    #[inline(always)]
    pub fn shape_pairs(&self, mover: Colour, square: Square) -> [u8; 4] {
        self.spot(square).shape_pairs(mover)
    }
}
