//! The kernel for 64-bit Arm. One lane holds the board, and the other the board turned by half a
//! circle, which is its bits reversed. So one pass towards the higher bits serves both ways.

use std::arch::aarch64::*;

use super::{
    discs::{Discs, NOT_COLUMN_A, NOT_COLUMN_H, for_each_square},
    kernel::{Kernel, rays},
};
use crate::brains::{lanes::Baseline, vector::has_neon};

/// For each axis, the squares above one square, and above its image on the turned board.
#[repr(C, align(64))]
#[derive(Clone, Copy)]
struct Rays([[u64; 2]; 4]);

static RAYS: [Rays; 64] = for_each_square!(at => {
    let (up, down) = (rays(at, 1), rays(63 - at, 1));
    Rays([[up[0], down[0]], [up[1], down[1]], [up[2], down[2]], [up[3], down[3]]])
});

#[derive(Clone, Copy)]
pub(super) struct Neon(());

impl Neon {
    pub fn detect() -> Option<Neon> {
        has_neon().then_some(Neon(()))
    }

    /// The squares just past each run of `other` that starts at `own`, in steps of `ONE` bits.
    #[inline(always)]
    fn ends<const ONE: i32, const TWO: i32>(
        self,
        own: uint64x2_t,
        other: uint64x2_t,
    ) -> uint64x2_t {
        // SAFETY: `self` shows that the processor has NEON.
        unsafe {
            let (and, or) = (vandq_u64, vorrq_u64);
            let (one, two) = (vshlq_n_u64::<ONE>, vshlq_n_u64::<TWO>);
            let mut run = and(other, one(own));
            run = or(run, and(other, one(run)));
            let pairs = and(other, one(other));
            for _ in 0..2 {
                run = or(run, and(pairs, two(run)));
            }
            one(run)
        }
    }
}

#[inline(always)]
fn both_ways(squares: u64) -> uint64x2_t {
    bytemuck::cast([squares, squares.reverse_bits()])
}

#[inline(always)]
fn union_of_ways(lanes: uint64x2_t) -> u64 {
    let [upright, turned]: [u64; 2] = bytemuck::cast(lanes);
    upright | turned.reverse_bits()
}

impl Kernel for Neon {
    type Lanes = Baseline;

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn moves(self, discs: Discs) -> u64 {
        let (own, other) = (both_ways(discs.own), both_ways(discs.other));
        // SAFETY: `self` shows that the processor has NEON.
        let ends = unsafe {
            let inner = vandq_u64(other, vdupq_n_u64(NOT_COLUMN_A & NOT_COLUMN_H));
            vorrq_u64(
                vorrq_u64(
                    self.ends::<1, 2>(own, inner),
                    self.ends::<8, 16>(own, other),
                ),
                vorrq_u64(
                    self.ends::<7, 14>(own, inner),
                    self.ends::<9, 18>(own, inner),
                ),
            )
        };
        union_of_ways(ends) & discs.empty()
    }

    #[inline(always)]
    fn flips(self, discs: Discs, square: u8) -> u64 {
        let (own, other) = (both_ways(discs.own), both_ways(discs.other));
        let mut turned = both_ways(0);
        for ray in RAYS[usize::from(square & 63)].0 {
            let ray: uint64x2_t = bytemuck::cast(ray);
            // SAFETY: `self` shows that the processor has NEON.
            unsafe {
                // The first square that is not the opponent's must be the mover's. If it is not,
                // there is no anchor, and the subtraction stays at zero.
                let (stops, one) = (vbicq_u64(ray, other), vdupq_n_u64(1));
                let anchor = vbicq_u64(vandq_u64(own, ray), vsubq_u64(stops, one));
                turned = vorrq_u64(turned, vandq_u64(ray, vqsubq_u64(anchor, one)));
            }
        }
        union_of_ways(turned)
    }
}
