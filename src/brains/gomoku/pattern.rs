//! What a stone on an empty point would make along all four lines together.

use std::sync::LazyLock;

use super::shape::Shape;

/// From weakest to strongest. `Plus` adds a shape that the next move can make into a threat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Threat {
    None,
    /// Certainly forbidden. A double three may or may not be, so the rules decide that one.
    Foul,
    Two,
    DoubleTwo,
    ClosedThree,
    ClosedThreePlus,
    Three,
    ThreePlus,
    DoubleThree,
    Four,
    FourPlus,
    FourThree,
    /// An open four, or two fours.
    OpenFour,
    Five,
}

/// The four shapes as an unordered set, under their [`Threat`]. Patterns compare by threat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Pattern(u16);

/// Sets of four shapes up to a plain four, then an open four, a foul and a five.
pub(crate) const PATTERNS: usize = 1820 + 3;

impl Pattern {
    /// Which weights it has. 0 stands for a point that no stone of the side supports.
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0 & 0x7ff)
    }

    #[inline(always)]
    pub fn threat_index(self) -> usize {
        usize::from(self.0 >> 12)
    }

    #[inline(always)]
    pub fn is(self, threat: Threat) -> bool {
        self.threat_index() == threat as usize
    }

    #[inline(always)]
    pub fn reaches(self, threat: Threat) -> bool {
        self.0 >= (threat as u16) << 12
    }

    /// Whether it has two open threes, which only the rules can judge under Renju.
    #[inline(always)]
    pub fn has_two_threes(self) -> bool {
        self.0 & 0x800 != 0
    }
}

/// Indexed by the four shapes, one in each nibble.
pub(super) type PatternTable = [Pattern; 1 << 16];

pub(super) fn pattern_table(is_restricted: bool) -> &'static PatternTable {
    static FREE: LazyLock<Box<PatternTable>> = LazyLock::new(|| build_table(false));
    static RESTRICTED: LazyLock<Box<PatternTable>> = LazyLock::new(|| build_table(true));
    if is_restricted { &RESTRICTED } else { &FREE }
}

/// Every set of four shapes, each from strongest to weakest, with its [`Pattern::index`].
pub(crate) fn shape_sets() -> impl Iterator<Item = ([Shape; 4], usize)> {
    let sets = (0..16).flat_map(|a| {
        (0..=a).flat_map(move |b| (0..=b).flat_map(move |c| (0..=c).map(move |d| [a, b, c, d])))
    });
    sets.enumerate().map(|(rank, set)| {
        let shapes = set.map(|shape| Shape::ALL[shape]);
        let index = match shapes[0] {
            Shape::Dead | Shape::One | Shape::OpenOne => 0,
            Shape::OpenFour => PATTERNS - 3,
            Shape::Foul => PATTERNS - 2,
            Shape::Five => PATTERNS - 1,
            _ => rank,
        };
        (shapes, index)
    })
}

fn build_table(is_restricted: bool) -> Box<PatternTable> {
    let mut table = Box::new([Pattern::default(); 1 << 16]);
    for (shapes, index) in shape_sets() {
        let threat = threat_of(shapes, is_restricted);
        let has_two_threes =
            shapes.iter().filter(|it| it.is_open_three()).count() >= 2 && threat != Threat::Five;
        let index = if threat == Threat::Foul {
            PATTERNS - 2
        } else {
            index
        };
        let pattern =
            Pattern((threat as u16) << 12 | u16::from(has_two_threes) << 11 | index as u16);
        let [a, b, c, d] = shapes.map(|shape| shape as usize);
        for [b, c, d] in [
            [b, c, d],
            [b, d, c],
            [c, b, d],
            [c, d, b],
            [d, b, c],
            [d, c, b],
        ] {
            let order = (a << 12 | b << 8 | c << 4 | d) as u16;
            (0..4).for_each(|turn| table[usize::from(order.rotate_left(4 * turn))] = pattern);
        }
    }
    table
}

pub(crate) fn threat_of([first, second, ..]: [Shape; 4], is_restricted: bool) -> Threat {
    let is_closed_three = |shape| matches!(shape, Shape::Three | Shape::WideThree);
    match first {
        Shape::Five => Threat::Five,
        Shape::Foul => Threat::Foul,
        _ if second >= Shape::Four && is_restricted => Threat::Foul,
        Shape::OpenFour => Threat::OpenFour,
        Shape::Four if second == Shape::Four => Threat::OpenFour,
        Shape::Four if second.is_open_three() => Threat::FourThree,
        Shape::Four if is_closed_three(second) => Threat::FourPlus,
        Shape::Four => Threat::Four,
        _ if second.is_open_three() => Threat::DoubleThree,
        _ if first.is_open_three() && second >= Shape::NarrowOpenTwo => Threat::ThreePlus,
        _ if first.is_open_three() => Threat::Three,
        _ if is_closed_three(first) && second >= Shape::NarrowOpenTwo => Threat::ClosedThreePlus,
        _ if is_closed_three(first) => Threat::ClosedThree,
        _ if second.is_open_two() => Threat::DoubleTwo,
        _ if first.is_open_two() => Threat::Two,
        _ => Threat::None,
    }
}
