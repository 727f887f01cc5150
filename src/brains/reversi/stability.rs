//! Discs that can never be turned, which cap the margin that their opponent can reach.

use super::discs::{BORDER, Discs, MAX_MARGIN, NOT_COLUMN_A, NOT_COLUMN_H};

const SIDE_COLUMNS: u64 = !(NOT_COLUMN_A & NOT_COLUMN_H);
const END_ROWS: u64 = 0xff00_0000_0000_00ff;
/// Stable discs seldom settle a question whose bar is under twice the empty squares less this.
const STABILITY_SLACK: i32 = 4;
/// Nor do they unless the opponent has discs to spare: this much margin, were all of them stable.
const STABILITY_SPARE: i32 = 10;

/// The squares on a line with an empty square, along the axis whose step is `shift`. A step up
/// can land on `up`, and a step down on `down`.
#[inline(always)]
fn open_lines(empty: u64, shift: u32, mut up: u64, mut down: u64) -> u64 {
    let (mut above, mut below) = (empty, empty);
    for shift in [shift, 2 * shift, 4 * shift] {
        above |= above << shift & up;
        below |= below >> shift & down;
        up &= up << shift;
        down &= down >> shift;
    }
    above | below
}

/// Those of `discs` that on each axis lie on a full line, at the border, or by a stable friend.
#[inline(always)]
pub(super) fn stable_discs(discs: u64, empty: u64) -> u64 {
    let across = !open_lines(empty, 1, NOT_COLUMN_A, NOT_COLUMN_H) | SIDE_COLUMNS;
    let down = !open_lines(empty, 8, !0, !0) | END_ROWS;
    let rising = !open_lines(empty, 7, NOT_COLUMN_H, NOT_COLUMN_A) | BORDER;
    let falling = !open_lines(empty, 9, NOT_COLUMN_A, NOT_COLUMN_H) | BORDER;
    let mut stable = discs & across & down & rising & falling;
    loop {
        // A shift that wraps around lands on the border, which is safe on that axis anyway.
        let grown = discs
            & (across | stable << 1 | stable >> 1)
            & (down | stable << 8 | stable >> 8)
            & (rising | stable << 7 | stable >> 7)
            & (falling | stable << 9 | stable >> 9);
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}

/// The most that the mover can win by, if the opponent's stable discs hold that under `bar`.
#[inline(always)]
pub(super) fn ceiling_under(discs: Discs, empties: i32, bar: i32) -> Option<i32> {
    let ceiling = |lost: u64| MAX_MARGIN - 2 * lost.count_ones() as i32;
    if bar < 2 * empties - STABILITY_SLACK || ceiling(discs.other) + STABILITY_SPARE > bar {
        return None;
    }
    Some(ceiling(stable_discs(discs.other, discs.empty()))).filter(|&most| most < bar)
}
