//! Black's forbidden points under Renju.

use std::fmt;

use super::{Square, Stones};
use crate::rules::{Colour, set_bits};

const BLACK: Colour = Colour::Black;
const CENTRE: u32 = 1 << Stones::CENTRE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Foul {
    Overline,
    DoubleFour,
    DoubleThree,
}

impl fmt::Display for Foul {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Foul::Overline => "overline",
            Foul::DoubleFour => "double-four",
            Foul::DoubleThree => "double-three",
        })
    }
}

/// Why Black may not play on an empty square. `stones` is scratch space, and ends unchanged.
pub(crate) fn foul(stones: &mut Stones, square: Square) -> Option<Foul> {
    let lengths = row_lengths(stones, square);
    if lengths.contains(&5) {
        return None;
    }
    if lengths.iter().any(|&length| length > 5) {
        return Some(Foul::Overline);
    }
    let mut fours = 0;
    let mut straighteners = [0; 4];
    for (direction, points) in straighteners.iter_mut().enumerate() {
        let (own, empty) = stones.window(square, direction, BLACK);
        let (own, empty) = (own | CENTRE, empty & !CENTRE);
        if own.count_ones() < 3 {
            continue;
        }
        match five_points(own, empty) {
            0 => *points = straight_four_points(own, empty),
            ends if is_straight_four(ends) => fours += 1,
            ends => fours += ends.count_ones(),
        }
    }
    if fours >= 2 {
        return Some(Foul::DoubleFour);
    }
    if straighteners.iter().filter(|&&points| points != 0).count() < 2 {
        return None;
    }
    stones.toggle(square, BLACK);
    let open_threes = (0..4).filter(|&direction| {
        set_bits(straighteners[direction]).any(|bit| {
            let next = square.step(direction, i16::from(bit) - Stones::CENTRE as i16);
            !row_lengths(stones, next).contains(&5) && foul(stones, next).is_none()
        })
    });
    let is_double = open_threes.count() >= 2;
    stones.toggle(square, BLACK);
    is_double.then_some(Foul::DoubleThree)
}

fn row_lengths(stones: &Stones, square: Square) -> [i16; 4] {
    std::array::from_fn(|direction| {
        let (behind, ahead) = stones.run(square, direction, BLACK);
        behind + 1 + ahead
    })
}

/// The empty points of a window that would make exactly five through its centre.
fn five_points(own: u32, empty: u32) -> u32 {
    (1..=Stones::CENTRE).fold(0, |points, first| {
        let (five, flanks) = (0b11111 << first, 0b100_0001 << (first - 1));
        let missing = five & !own;
        let fits = missing.is_power_of_two() && own & flanks == 0;
        if fits {
            points | (missing & empty)
        } else {
            points
        }
    })
}

/// Two five points with four stones between them belong to one four.
fn is_straight_four(five_points: u32) -> bool {
    five_points != 0 && five_points >> five_points.trailing_zeros() == 0b10_0001
}

fn straight_four_points(own: u32, empty: u32) -> u32 {
    set_bits(empty)
        .map(|bit| 1 << bit)
        .filter(|point| is_straight_four(five_points(own | point, empty & !point)))
        .sum()
}
