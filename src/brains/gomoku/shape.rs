//! What a stone on an empty point would make along one line.
//!
//! Only the five points on either side matter, and only up to the first that is blocked. That
//! leaves 63 cases a side, so one small table holds every line.

use std::sync::LazyLock;

use crate::rules::{
    Side,
    gomoku::{Rule, Stones},
    set_bits,
};

/// From weakest to strongest. A wide shape has more ways to grow than its plain one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shape {
    /// No five can ever pass through here.
    Dead,
    One,
    OpenOne,
    Two,
    WideTwo,
    NarrowOpenTwo,
    OpenTwo,
    WideOpenTwo,
    Three,
    WideThree,
    OpenThree,
    WideOpenThree,
    Four,
    /// Two ways to make five.
    OpenFour,
    /// An overline or two fours in the line, for Black under Renju.
    Foul,
    Five,
}

impl Shape {
    pub const ALL: [Shape; 16] = {
        use Shape::*;
        [
            Dead,
            One,
            OpenOne,
            Two,
            WideTwo,
            NarrowOpenTwo,
            OpenTwo,
            WideOpenTwo,
            Three,
            WideThree,
            OpenThree,
            WideOpenThree,
            Four,
            OpenFour,
            Foul,
            Five,
        ]
    };

    pub fn is_open_three(self) -> bool {
        matches!(self, Shape::OpenThree | Shape::WideOpenThree)
    }

    pub fn is_open_two(self) -> bool {
        (Shape::NarrowOpenTwo..=Shape::WideOpenTwo).contains(&self)
    }
}

const CENTRE: u32 = 1 << Stones::CENTRE;
pub(super) const CASES: usize = 64;

/// A half line's case: its own stones from the centre outwards, under a bit for the first block.
const fn half_case(own: usize, blocked: usize) -> u8 {
    let block = 1 << (blocked | 32).trailing_zeros();
    (block | (own & (block - 1))) as u8
}

/// Each side's case, by five bits of Black's line under five of White's.
const fn half_cases(is_behind: bool) -> [[u8; 2]; 1024] {
    let mut cases = [[0; 2]; 1024];
    let mut index = 0;
    while index < 1024 {
        let (mut black, mut white) = (index & 31, index >> 5);
        if is_behind {
            (black, white) = (mirrored(black), mirrored(white));
        }
        cases[index] = [half_case(black, white), half_case(white, black)];
        index += 1;
    }
    cases
}

const fn mirrored(five_bits: usize) -> usize {
    ((five_bits as u8).reverse_bits() >> 3) as usize
}

static BEHIND: [[u8; 2]; 1024] = half_cases(true);
static AHEAD: [[u8; 2]; 1024] = half_cases(false);

/// Each side's index into its [`ShapeTable`], for the point at `bit` of a line.
#[inline(always)]
pub(super) fn line_cases([black, white]: [u32; 2], bit: u32) -> [usize; 2] {
    let (black, white) = (
        black >> (bit - Stones::CENTRE),
        white >> (bit - Stones::CENTRE),
    );
    let behind = BEHIND[((black & 31) | (white & 31) << 5) as usize];
    let ahead = AHEAD[((black >> 6 & 31) | (white >> 1 & 31 << 5)) as usize];
    let case = |side: usize| {
        (usize::from(behind[side]) * CASES + usize::from(ahead[side])) % (CASES * CASES)
    };
    [case(0), case(1)]
}

pub(super) struct ShapeTable {
    pub shapes: [Shape; CASES * CASES],
    /// The points of the window that would then complete five.
    pub five_points: [u16; CASES * CASES],
}

#[derive(Clone, Copy, PartialEq)]
enum Overline {
    Wins,
    IsNothing,
    IsFoul,
}

impl ShapeTable {
    pub fn of(rule: Rule, side: Side) -> &'static ShapeTable {
        static WINS: LazyLock<ShapeTable> = LazyLock::new(|| ShapeTable::new(Overline::Wins));
        static NOTHING: LazyLock<ShapeTable> =
            LazyLock::new(|| ShapeTable::new(Overline::IsNothing));
        static FOUL: LazyLock<ShapeTable> = LazyLock::new(|| ShapeTable::new(Overline::IsFoul));
        match (rule.overline_wins(side), rule.restricts(side)) {
            (true, _) => &WINS,
            (_, true) => &FOUL,
            _ => &NOTHING,
        }
    }

    fn new(overline: Overline) -> ShapeTable {
        let mut table = ShapeTable {
            shapes: [Shape::Dead; CASES * CASES],
            five_points: [0; CASES * CASES],
        };
        // One more stone makes a higher case, so going down finds each line's successors ready.
        for behind in (1..CASES).rev() {
            for ahead in (1..CASES).rev() {
                table.classify(behind, ahead, overline);
            }
        }
        table
    }

    fn classify(&mut self, behind: usize, ahead: usize, overline: Overline) {
        let reach = |case: usize| (1 << case.ilog2()) - 1;
        let window = |behind: usize, ahead: usize| (mirrored(behind) | ahead << 6) as u32 | CENTRE;
        let own = window(behind & reach(behind), ahead & reach(ahead));
        let room = window(reach(behind), reach(ahead));

        // The stones still missing from the fives that are nearest to complete.
        let (mut fewest, mut useful) = (u32::MAX, 0);
        for first in 1..=Stones::CENTRE {
            let (five, flanks) = (0b11111 << first, 0b100_0001 << (first - 1));
            if five & !room == 0 && (overline == Overline::Wins || own & flanks == 0) {
                let missing = five & !own;
                if missing.count_ones() < fewest {
                    (fewest, useful) = (missing.count_ones(), 0);
                }
                useful |= if missing.count_ones() == fewest {
                    missing
                } else {
                    0
                };
            }
        }
        let ways_to = |wanted: fn(Shape) -> bool| {
            let grown = set_bits(room & !own).map(|bit| {
                match u32::from(bit).checked_sub(Stones::CENTRE + 1) {
                    Some(further) => behind * CASES + (ahead | 1 << further),
                    None => (behind | 1 << (4 - bit)) * CASES + ahead,
                }
            });
            grown.filter(|&case| wanted(self.shapes[case])).count()
        };
        let is_wide = useful.count_ones() > fewest;
        let run =
            (behind & reach(behind)).trailing_ones() + 1 + (ahead & reach(ahead)).trailing_ones();
        let is_straight = is_wide && useful >> useful.trailing_zeros() == 0b10_0001;
        self.shapes[behind * CASES + ahead] = match fewest {
            0 => Shape::Five,
            _ if overline == Overline::IsFoul && run > 5 => Shape::Foul,
            1 if is_wide && overline == Overline::IsFoul && !is_straight => Shape::Foul,
            1 if is_wide => Shape::OpenFour,
            1 => Shape::Four,
            2 => match ways_to(|shape| shape == Shape::OpenFour) {
                0 if is_wide => Shape::WideThree,
                0 => Shape::Three,
                1 => Shape::OpenThree,
                _ => Shape::WideOpenThree,
            },
            3 => match ways_to(Shape::is_open_three) {
                0 if is_wide => Shape::WideTwo,
                0 => Shape::Two,
                1 | 2 => Shape::NarrowOpenTwo,
                3 => Shape::OpenTwo,
                _ => Shape::WideOpenTwo,
            },
            4 if ways_to(Shape::is_open_two) > 0 => Shape::OpenOne,
            4 => Shape::One,
            _ => Shape::Dead,
        };
        self.five_points[behind * CASES + ahead] = if fewest == 1 { useful as u16 } else { 0 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `line` is eleven points with Black's move in the middle.
    fn shape(rule: Rule, line: &str) -> Shape {
        let bits = |symbol| {
            line.chars()
                .enumerate()
                .map(|(at, it)| u32::from(it == symbol) << at)
                .sum()
        };
        ShapeTable::of(rule, Side::P1).shapes[line_cases([bits('x'), bits('o')], 5)[0]]
    }

    #[test]
    fn shapes_follow_the_rule() {
        use Shape::*;
        for (line, expected) in [
            (".xxxx?.....", [Five, Five, Five]),
            ("xxxxx?.....", [Five, Dead, Foul]),
            ("..xxx?.....", [OpenFour, OpenFour, OpenFour]),
            ("..xxx?.x...", [OpenFour, Four, Four]),
            ("..x.x?x.x..", [OpenFour, OpenFour, Foul]),
            (".oxxx?.....", [Four, Four, Four]),
            ("...xx?.....", [WideOpenThree, WideOpenThree, WideOpenThree]),
            ("..xx.?.....", [OpenThree, OpenThree, OpenThree]),
            (".o.xx?.o...", [Three, Three, Three]),
            ("..oxx?.o...", [Dead, Dead, Dead]),
        ] {
            assert_eq!(Rule::ALL.map(|rule| shape(rule, line)), expected, "{line}");
        }
    }
}
