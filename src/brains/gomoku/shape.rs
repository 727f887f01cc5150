//! What a stone on an empty point would make along one line.
//!
//! Only the five points on either side matter, and only up to the first that is blocked. That
//! leaves 63 cases a side, or twice that where a wall differs from a stone, so one small table holds every line.

use std::sync::OnceLock;

use crate::rules::{
    Colour,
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
    /// No one stone can stop the five.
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
/// Marks a half line that ends at the board's edge, which under Caro shuts no five in.
const AT_WALL: usize = 64;
pub(super) const CASES: usize = 2 * AT_WALL;

/// A line's case as it would be with enemy stones in place of walls.
#[inline(always)]
pub(super) const fn without_walls(case: usize) -> usize {
    case & !(AT_WALL * CASES + AT_WALL)
}

/// A half line's case: its own stones from the centre outwards, under a bit for the first block.
const fn half_case(own: usize, blocked: usize) -> u16 {
    let block = 1 << (blocked | 32).trailing_zeros();
    let wall = if own & block == 0 { 0 } else { AT_WALL };
    (wall | block | (own & (block - 1))) as u16
}

/// Each side's part of a line's case, by five bits of Black's line under five of White's.
const fn half_cases(is_behind: bool) -> [[u16; 2]; 1024] {
    let mut cases = [[0; 2]; 1024];
    let mut index = 0;
    while index < 1024 {
        let (mut black, mut white) = (index & 31, index >> 5);
        if is_behind {
            (black, white) = (mirrored(black), mirrored(white));
        }
        let scale = if is_behind { CASES as u16 } else { 1 };
        cases[index] = [
            half_case(black, white) * scale,
            half_case(white, black) * scale,
        ];
        index += 1;
    }
    cases
}

const fn mirrored(five_bits: usize) -> usize {
    ((five_bits as u8).reverse_bits() >> 3) as usize
}

static BEHIND: [[u16; 2]; 1024] = half_cases(true);
static AHEAD: [[u16; 2]; 1024] = half_cases(false);

/// Each side's index into its [`ShapeTable`], for the point at `bit` of a line.
#[inline(always)]
pub(super) fn line_cases([black, white]: [u32; 2], bit: u32) -> [u16; 2] {
    let both = (u64::from(black) | u64::from(white) << 32) >> (bit - Stones::CENTRE);
    let half = |both: u64| ((both & 31) | (both >> 27 & 31 << 5)) as usize;
    let (behind, ahead): (u32, u32) = (
        bytemuck::must_cast(BEHIND[half(both)]),
        bytemuck::must_cast(AHEAD[half(both >> 6)]),
    );
    bytemuck::must_cast(behind | ahead)
}

pub(super) struct ShapeTable {
    pub shapes: [Shape; CASES * CASES],
    /// For a four or a five, the points of the window where an enemy stone would make it less.
    pub stops: [u16; CASES * CASES],
}

impl ShapeTable {
    pub fn of(rule: Rule, side: Colour) -> &'static ShapeTable {
        static TABLES: [OnceLock<Box<ShapeTable>>; Rule::ALL.len()] =
            [const { OnceLock::new() }; _];
        let rule = if rule == Rule::Renju && side == Colour::White {
            Rule::Freestyle
        } else {
            rule
        };
        TABLES[rule as usize].get_or_init(|| ShapeTable::new(rule))
    }

    /// For Black.
    fn new(rule: Rule) -> Box<ShapeTable> {
        let mut table = Box::new(ShapeTable {
            shapes: [Shape::Dead; CASES * CASES],
            stops: [0; CASES * CASES],
        });
        let is_case = |case: &usize| {
            !(case.is_multiple_of(AT_WALL) || (case / CASES).is_multiple_of(AT_WALL))
        };
        let is_own = |case: &usize| rule.is_caro() || without_walls(*case) == *case;
        // One more stone makes a higher case, so going down finds each line's successors ready.
        for case in (0..CASES * CASES).rev().filter(is_case).filter(is_own) {
            table.classify(case, rule);
        }
        for case in (0..CASES * CASES).filter(|it| !is_own(it)) {
            table.shapes[case] = table.shapes[without_walls(case)];
            table.stops[case] = table.stops[without_walls(case)];
        }
        table
    }

    fn classify(&mut self, case: usize, rule: Rule) {
        let window = Window::of(case, rule);
        let (fewest, useful) = window.nearest_fives();
        let ways_to = |wanted: fn(Shape) -> bool| {
            let grown = set_bits(window.empty).map(|bit| {
                match u32::from(bit).checked_sub(Stones::CENTRE + 1) {
                    Some(further) => case | 1 << further,
                    None => case | CASES << (4 - bit),
                }
            });
            grown.filter(|&case| wanted(self.shapes[case])).count()
        };
        let (is_wide, is_restricted) =
            (useful.count_ones() > fewest, rule.restricts(Colour::Black));
        let run = (window.own >> Stones::CENTRE).trailing_ones()
            + (window.own << (32 - Stones::CENTRE)).leading_ones();
        let is_straight = is_wide && useful >> useful.trailing_zeros() == 0b10_0001;
        let force = window.force();
        self.shapes[case] = match fewest {
            0 => Shape::Five,
            _ if is_restricted && run > 5 => Shape::Foul,
            1 if is_wide && is_restricted && !is_straight => Shape::Foul,
            1 => force,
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
        if fewest <= 1 {
            let stops = set_bits(window.empty).filter(|&bit| window.blocked(bit).force() < force);
            self.stops[case] = stops.map(|bit| 1 << bit).sum();
        }
    }
}

/// The eleven points around a black stone, as far as the first block on either side.
#[derive(Clone, Copy)]
struct Window {
    rule: Rule,
    own: u32,
    empty: u32,
    enemy: u32,
}

impl Window {
    fn of(case: usize, rule: Rule) -> Window {
        let [behind, ahead] = [case / CASES, case % CASES].map(|half| {
            let block = 1 << (half % AT_WALL).ilog2();
            let enemy = if half < AT_WALL { block % 32 } else { 0 };
            [half & (block - 1), !half & (block - 1), enemy]
        });
        let [own, empty, enemy] =
            [0, 1, 2].map(|it| (mirrored(behind[it]) | ahead[it] << 6) as u32);
        Window {
            rule,
            own: own | CENTRE,
            empty,
            enemy,
        }
    }

    fn blocked(self, bit: u8) -> Window {
        Window {
            empty: self.empty & !(1 << bit),
            enemy: self.enemy | 1 << bit,
            ..self
        }
    }

    /// How many stones the winning rows that are nearest to complete still lack, and where.
    fn nearest_fives(self) -> (u32, u32) {
        let (mut fewest, mut useful) = (u32::MAX, 0);
        for first in 1..=Stones::CENTRE {
            let (five, flanks) = (0b11111 << first, 0b100_0001 << (first - 1));
            let wins = match self.own & flanks {
                0 => !self.rule.is_caro() || self.enemy & flanks != flanks,
                _ => self.rule.overline_wins(Colour::Black),
            };
            let missing = five & !self.own;
            if wins && missing & !self.empty == 0 && missing.count_ones() <= fewest {
                useful = missing
                    | if missing.count_ones() == fewest {
                        useful
                    } else {
                        0
                    };
                fewest = missing.count_ones();
            }
        }
        (fewest, useful)
    }

    /// A five, an open four, a four, or else dead.
    fn force(self) -> Shape {
        let survives = |bit| self.blocked(bit).nearest_fives().0 == 1;
        match self.nearest_fives() {
            (0, _) => Shape::Five,
            (1, points) if points.count_ones() > 1 && set_bits(self.empty).all(survives) => {
                Shape::OpenFour
            }
            (1, _) => Shape::Four,
            _ => Shape::Dead,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `line` is eleven points with Black's move in the middle, and `#` for the wall.
    fn shape(rule: Rule, line: &str) -> Shape {
        let bits = |symbol| {
            line.chars()
                .enumerate()
                .map(|(at, it)| u32::from(it == symbol || it == '#') << at)
                .sum()
        };
        ShapeTable::of(rule, Colour::Black).shapes
            [usize::from(line_cases([bits('x'), bits('o')], 5)[0])]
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
            let rules = [Rule::Freestyle, Rule::Standard, Rule::Renju];
            assert_eq!(rules.map(|rule| shape(rule, line)), expected, "{line}");
        }
    }

    #[test]
    fn under_caro_a_five_needs_one_free_end() {
        use Shape::*;
        for (line, expected) in [
            ("oxxxx?o....", [Dead, Dead]),
            ("#xxxx?o....", [Five, Five]),
            ("oxxxx?xo...", [Dead, Five]),
            ("..xxx?.....", [OpenFour, OpenFour]),
            ("o.xxx?.....", [Four, Four]),
            ("#.xxx?.....", [OpenFour, OpenFour]),
            ("o..xx?.....", [OpenThree, OpenThree]),
            (".o.xx?.....", [WideThree, WideThree]),
        ] {
            assert_eq!(
                [Rule::Caro, Rule::Caro6].map(|rule| shape(rule, line)),
                expected,
                "{line}"
            );
        }
    }
}
