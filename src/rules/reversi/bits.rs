//! Portable move generation on bitboards.

const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// Each axis's shift, with the squares where a disc can be flanked along it without wrapping.
const AXES: [(u32, u64); 4] = [
    (1, INNER_COLUMNS),
    (8, u64::MAX),
    (7, INNER_COLUMNS),
    (9, INNER_COLUMNS),
];

/// The unbroken runs of `flankable` discs that start next to `seeds`: upwards, and downwards.
#[inline(always)]
fn runs(seeds: u64, flankable: u64, shift: u32) -> (u64, u64) {
    let (mut up, mut down) = (flankable & (seeds << shift), flankable & (seeds >> shift));
    up |= flankable & (up << shift);
    down |= flankable & (down >> shift);
    let pairs = flankable & (flankable << shift);
    for _ in 0..2 {
        up |= pairs & (up << (2 * shift));
        down |= (pairs >> shift) & (down >> (2 * shift));
    }
    (up, down)
}

/// The squares where `own` can place.
#[inline(always)]
pub(crate) fn placements(own: u64, other: u64) -> u64 {
    let mut ends = 0;
    for (shift, inner) in AXES {
        let (up, down) = runs(own, other & inner, shift);
        ends |= up << shift | down >> shift;
    }
    ends & !(own | other)
}

/// The discs that `own` turns by placing on an empty square.
#[inline(always)]
pub(crate) fn flips(own: u64, other: u64, square: u8) -> u64 {
    flips_from(own, other, 1 << square)
}

/// The same for a square given as its bit. No bit turns nothing.
#[inline(always)]
pub(crate) fn flips_from(own: u64, other: u64, placed: u64) -> u64 {
    let mut turned = 0;
    for (shift, inner) in AXES {
        let (up, down) = runs(placed, other & inner, shift);
        turned |= if (up << shift) & own != 0 { up } else { 0 };
        turned |= if (down >> shift) & own != 0 { down } else { 0 };
    }
    turned
}

/// The margin of a finished game for `own`. Empty squares go to the winner.
#[inline(always)]
pub(crate) fn final_margin(own: u64, other: u64) -> i32 {
    let lead = own.count_ones() as i32 - other.count_ones() as i32;
    lead + lead.signum() * (own | other).count_zeros() as i32
}

pub(crate) const SYMMETRIES: u8 = 8;

/// Where one of the board's symmetries takes a square.
pub(crate) const fn square_image(square: u8, symmetry: u8) -> u8 {
    let square = if symmetry & 4 == 0 {
        square
    } else {
        square % 8 * 8 + square / 8
    };
    square ^ [0, 7, 56, 63][symmetry as usize & 3]
}

/// The same for a set of squares.
#[inline(always)]
pub(crate) fn image(mut squares: u64, symmetry: u8) -> u64 {
    if symmetry & 4 != 0 {
        // Swaps blocks of four, two and one across the diagonal.
        for (shift, upper) in [
            (28, 0x0f0f_0f0f_0000_0000),
            (14, 0x3333_0000_3333_0000),
            (7, 0x5500_5500_5500_5500),
        ] {
            let differing = upper & (squares ^ squares << shift);
            squares ^= differing ^ differing >> shift;
        }
    }
    match symmetry & 3 {
        0 => squares,
        1 => squares.reverse_bits().swap_bytes(),
        2 => squares.swap_bytes(),
        _ => squares.reverse_bits(),
    }
}
