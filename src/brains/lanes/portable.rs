//! Plain arithmetic, for processors that have no registers of their own here, and to check those.

use bytemuck::{Pod, Zeroable, must_cast};

use super::Lanes;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub(in crate::brains) struct Portable([i16; 8]);

impl Portable {
    #[inline(always)]
    fn zip(mut self, other: Self, join: impl Fn(i16, i16) -> i16) -> Self {
        for lane in 0..8 {
            self.0[lane] = join(self.0[lane], other.0[lane]);
        }
        self
    }
}

impl Lanes for Portable {
    #[inline(always)]
    fn splat(pair: i32) -> Self {
        must_cast([pair; 4])
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, i16::wrapping_add)
    }

    #[inline(always)]
    fn subtract(self, other: Self) -> Self {
        self.zip(other, i16::wrapping_sub)
    }

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        self.zip(other, i16::saturating_add)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.zip(other, Ord::max)
    }

    #[inline(always)]
    fn gated(self, gate: Self) -> Self {
        self.zip(gate, |a, b| {
            ((i32::from(a) * i32::from(b) + (1 << 14)) >> 15) as i16
        })
    }

    #[inline(always)]
    fn pair_products(self, other: Self) -> Self {
        let product = |lane: usize| i32::from(self.0[lane]) * i32::from(other.0[lane]);
        must_cast([0, 2, 4, 6].map(|lane| product(lane).wrapping_add(product(lane + 1))))
    }

    #[inline(always)]
    fn high_bytes(self) -> Self {
        Portable(self.0.map(|lane| (lane as u16 >> 8) as i16))
    }

    #[inline(always)]
    fn add_wide(self, other: Self) -> Self {
        let [a, b]: [[i32; 4]; 2] = must_cast([self, other]);
        must_cast([0, 1, 2, 3].map(|lane| a[lane].wrapping_add(b[lane])))
    }
}
