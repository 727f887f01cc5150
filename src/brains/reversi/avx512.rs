//! The kernel for processors with AVX-512, which can count bits and leading zeros in each lane.

use std::arch::{is_x86_feature_detected as has, x86_64::*};

use super::{
    avx2::{Avx2, RAYS, lanes},
    discs::Discs,
    kernel::Kernel,
};
use crate::brains::{lanes, vector::has_avx512};

#[derive(Clone, Copy)]
pub(super) struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Avx512> {
        let can_count = has!("avx512cd") && has!("avx512vpopcntdq");
        let is_there = has_avx512() && can_count && has!("avx512vl") && has!("avx512vnni");
        Avx2::detect().filter(|_| is_there).map(Avx512)
    }
}

impl Kernel for Avx512 {
    type Lanes = lanes::Avx512;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512bw,avx512vl,avx512cd,avx512vnni,avx512vpopcntdq")]
        #[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` shows that the processor has these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn call<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "avx512bw,avx512vl,avx512cd,avx512vnni,avx512vpopcntdq")]
        #[target_feature(enable = "bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: as in `enter`.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn moves(self, discs: Discs) -> u64 {
        self.0.moves(discs)
    }

    /// Along each ray, the nearest square that is not the opponent's must be the mover's.
    #[inline(always)]
    fn flips(self, discs: Discs, square: u8) -> u64 {
        let rays = &RAYS[usize::from(square & 63)];
        let (up, down) = (lanes(rays.up), lanes(rays.down));
        // SAFETY: `self` shows that the processor has AVX-512.
        let turned = unsafe {
            let (and, unless, minus) = (_mm256_and_si256, _mm256_andnot_si256, _mm256_sub_epi64);
            let (own, other) = (lanes([discs.own; 4]), lanes([discs.other; 4]));
            let (zero, one) = (lanes([0; 4]), lanes([1; 4]));

            let stops = unless(other, up);
            let anchor = and(and(stops, minus(zero, stops)), own);
            let upwards = and(_mm256_max_epi64(minus(anchor, one), zero), up);

            let distance = _mm256_lzcnt_epi64(unless(other, down));
            let anchor = and(_mm256_srlv_epi64(lanes([1 << 63; 4]), distance), own);
            _mm256_or_si256(upwards, and(minus(zero, anchor), and(down, other)))
        };
        self.0.union_of_lanes(turned)
    }

    #[inline(always)]
    fn last_flip_count(self, own: u64, square: u8) -> i32 {
        self.0.last_flip_count(own, square)
    }
}
