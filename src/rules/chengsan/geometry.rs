//! The 24 points as bits, and the lines between them.
//!
//! Each byte is one square, the outer first, and runs clockwise from its top left corner. Turning
//! a byte slides along a square, and shifting by a byte crosses to the next.

use super::Rule;
use crate::rules::Point;

pub(crate) const ALL_POINTS: u32 = 0xff_ffff;
pub(crate) const CORNERS: u32 = 0x55_5555;
pub(crate) const MIDPOINTS: u32 = 0xaa_aaaa;
pub(crate) const MIDDLE_SQUARE: u32 = 0x00_ff00;

pub(crate) const fn point(bit: u8) -> Point {
    const CLOCKWISE: [(i8, i8); 8] = [
        (-1, 1),
        (0, 1),
        (1, 1),
        (1, 0),
        (1, -1),
        (0, -1),
        (-1, -1),
        (-1, 0),
    ];
    let (right, up) = CLOCKWISE[bit as usize % 8];
    let radius = 3 - (bit / 8) as i8;
    Point::new((3 + right * radius) as u8, (3 + up * radius) as u8)
}

pub(crate) fn bit_at(wanted: Point) -> Option<u8> {
    (0..24).find(|&bit| point(bit) == wanted)
}

#[inline(always)]
const fn clockwise(points: u32) -> u32 {
    (points << 1 & 0xfe_fefe) | (points >> 7 & 0x01_0101)
}

#[inline(always)]
const fn anticlockwise(points: u32) -> u32 {
    (points >> 1 & 0x7f_7f7f) | (points << 7 & 0x80_8080)
}

/// The points with a line across the squares.
#[inline(always)]
fn spokes(rule: Rule) -> u32 {
    if rule.has_diagonals() {
        ALL_POINTS
    } else {
        MIDPOINTS
    }
}

/// Where `points` lead by one step, in each of the four ways to slide.
#[inline(always)]
pub(crate) fn steps(rule: Rule, points: u32) -> [u32; 4] {
    let crossing = points & spokes(rule);
    [
        clockwise(points),
        anticlockwise(points),
        crossing << 8 & ALL_POINTS,
        crossing >> 8,
    ]
}

#[inline(always)]
pub(crate) fn neighbours(rule: Rule, points: u32) -> u32 {
    let [a, b, c, d] = steps(rule, points);
    a | b | c | d
}

/// The points, empty or not, whose two partners along a square are both in `pieces`.
#[inline(always)]
pub(crate) fn pairs_along(pieces: u32) -> u32 {
    let (before, after) = (clockwise(pieces), anticlockwise(pieces));
    let ends = clockwise(pieces & before) | anticlockwise(pieces & after);
    (before & after & MIDPOINTS) | (ends & CORNERS)
}

/// The points, empty or not, whose two partners across the squares are both in `pieces`.
#[inline(always)]
pub(crate) fn pairs_across(rule: Rule, pieces: u32) -> u32 {
    (pieces << 8 | pieces >> 16) & (pieces << 16 | pieces >> 8) & spokes(rule)
}

/// The points that complete a line of `pieces`, or already stand in one.
#[inline(always)]
pub(crate) fn mill_points(rule: Rule, pieces: u32) -> u32 {
    pairs_along(pieces) | pairs_across(rule, pieces)
}
