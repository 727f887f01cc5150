//! The kernel for processors with AVX2 and BMI2. Each vector lane follows one axis of the board.

use std::arch::x86_64::*;

use super::{
    discs::{Discs, NOT_COLUMN_A, NOT_COLUMN_H, for_each_square},
    kernel::{Kernel, rays},
};
use crate::brains::{lanes, vector::has_avx2};

/// The squares seen from one square along each axis.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Rays {
    pub up: [u64; 4],
    pub down: [u64; 4],
}

pub(super) static RAYS: [Rays; 64] =
    for_each_square!(at => Rays { up: rays(at, 1), down: rays(at, -1) });

/// The four whole lines through one square, and where that square's part of [`LINE_FLIPS`] starts.
#[derive(Clone, Copy)]
struct Lines {
    masks: [u64; 4],
    starts: [u16; 4],
}

static LINES: [Lines; 64] = for_each_square!(at => {
    let (Rays { up, down }, mut axis) = (RAYS[at], 0);
    let mut lines = Lines { masks: [0; 4], starts: [0; 4] };
    while axis < 4 {
        lines.masks[axis] = up[axis] | down[axis] | 1 << at;
        lines.starts[axis] = down[axis].count_ones() as u16 * 256;
        axis += 1;
    }
    lines
});

/// The discs turned in an otherwise full line, by the place of the move and the mover's discs.
static LINE_FLIPS: [u8; 8 * 256] = {
    let (mut counts, mut index) = ([0; 8 * 256], 0);
    while index < counts.len() {
        let (place, own) = (index as u32 / 256, index as u32 % 256);
        let (above, below) = (own >> (place + 1), own & ((1 << place) - 1));
        if above != 0 {
            counts[index] += above.trailing_zeros() as u8;
        }
        if below != 0 {
            counts[index] += (place - 1 - below.ilog2()) as u8;
        }
        index += 1;
    }
    counts
};

#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        has_avx2().then_some(Avx2(()))
    }

    #[inline(always)]
    pub fn union_of_lanes(self, lanes: __m256i) -> u64 {
        // SAFETY: `self` shows that the processor has AVX2.
        unsafe {
            let half = _mm_or_si128(
                _mm256_castsi256_si128(lanes),
                _mm256_extracti128_si256::<1>(lanes),
            );
            _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64
        }
    }
}

#[inline(always)]
pub(super) fn lanes(values: [u64; 4]) -> __m256i {
    bytemuck::cast(values)
}

/// The bit shifts that take `steps` steps along each axis.
#[inline(always)]
fn shifts(steps: u64) -> __m256i {
    lanes([steps, 8 * steps, 7 * steps, 9 * steps])
}

impl Kernel for Avx2 {
    type Lanes = lanes::Avx2;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` shows that the processor has these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn call<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: as in `enter`.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn moves(self, discs: Discs) -> u64 {
        const INNER: u64 = NOT_COLUMN_A & NOT_COLUMN_H;
        let (one, two) = (shifts(1), shifts(2));
        // SAFETY: `self` shows that the processor has AVX2.
        let ends = unsafe {
            let (and, or) = (_mm256_and_si256, _mm256_or_si256);
            let (left, right) = (_mm256_sllv_epi64, _mm256_srlv_epi64);
            let own = _mm256_set1_epi64x(discs.own as i64);
            let other = and(
                _mm256_set1_epi64x(discs.other as i64),
                lanes([INNER, !0, INNER, INNER]),
            );
            let (mut up, mut down) = (and(other, left(own, one)), and(other, right(own, one)));
            up = or(up, and(other, left(up, one)));
            down = or(down, and(other, right(down, one)));
            let pairs_up = and(other, left(other, one));
            let pairs_down = right(pairs_up, one);
            for _ in 0..2 {
                up = or(up, and(pairs_up, left(up, two)));
                down = or(down, and(pairs_down, right(down, two)));
            }
            or(left(up, one), right(down, one))
        };
        self.union_of_lanes(ends) & discs.empty()
    }

    #[inline(always)]
    fn flips(self, discs: Discs, square: u8) -> u64 {
        let rays = &RAYS[usize::from(square & 63)];
        let (up, down) = (lanes(rays.up), lanes(rays.down));
        // SAFETY: `self` shows that the processor has AVX2.
        let turned = unsafe {
            let (and, or, xor) = (_mm256_and_si256, _mm256_or_si256, _mm256_xor_si256);
            let (unless, right) = (_mm256_andnot_si256, _mm256_srlv_epi64);
            let own = _mm256_set1_epi64x(discs.own as i64);
            let other = _mm256_set1_epi64x(discs.other as i64);

            // Upwards, a borrow runs to the first square that is not the opponent's.
            let stops = unless(other, up);
            let reach = and(xor(stops, _mm256_add_epi64(stops, lanes([!0; 4]))), up);
            let run = unless(own, reach);
            let upwards = unless(_mm256_cmpeq_epi64(run, reach), run);

            // Downwards, the mover's nearest disc must be a higher bit than any empty square.
            let anchors = and(own, down);
            let gaps = xor(unless(other, down), anchors);
            let mut beyond = or(anchors, right(anchors, shifts(1)));
            beyond = or(beyond, right(beyond, shifts(2)));
            beyond = or(beyond, right(beyond, shifts(4)));
            or(
                upwards,
                unless(beyond, and(down, _mm256_cmpgt_epi64(anchors, gaps))),
            )
        };
        self.union_of_lanes(turned)
    }

    #[inline(always)]
    fn last_flip_count(self, own: u64, square: u8) -> i32 {
        let lines = &LINES[usize::from(square & 63)];
        let mut count = 0;
        for axis in 0..4 {
            // SAFETY: `self` shows that the processor has BMI2. A line has at most eight squares,
            // so the place is under 8, the extracted bits under 256, and the index in the table.
            count += i32::from(unsafe {
                let line = _pext_u64(own, lines.masks[axis]) as usize;
                *LINE_FLIPS.get_unchecked(usize::from(lines.starts[axis]) + line)
            });
        }
        count
    }
}
