//! A vector register of 16-bit lanes, for each kind of processor. All of them agree to the bit.

use bytemuck::{Pod, Zeroable, must_cast};

#[cfg(target_arch = "x86_64")]
use crate::search::vector;

pub(super) trait Lanes: Pod {
    /// The same 32 bits in each pair of lanes.
    fn splat(pair: i32) -> Self;
    fn add(self, other: Self) -> Self;
    fn subtract(self, other: Self) -> Self;
    fn saturating_add(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// The product over 32,768, rounded.
    fn gated(self, gate: Self) -> Self;
    /// The products of each pair of lanes, summed into 32 bits.
    fn pair_products(self, other: Self) -> Self;
    fn add_wide(self, other: Self) -> Self;

    #[inline(always)]
    fn rectified(self) -> Self {
        self.max(Self::zeroed())
    }

    /// The registers that hold `numbers`, which must be aligned for them.
    #[inline(always)]
    fn of<T: Pod>(numbers: &T) -> &[Self] {
        bytemuck::cast_slice(std::slice::from_ref(numbers))
    }

    #[inline(always)]
    fn of_mut<T: Pod>(numbers: &mut T) -> &mut [Self] {
        bytemuck::cast_slice_mut(std::slice::from_mut(numbers))
    }
}

/// Work that is compiled once for each kind of register. Mark all of it `#[inline(always)]`.
pub(super) trait Kernel {
    fn run<L: Lanes>(self) -> i32;
}

/// Runs a kernel on the widest registers that the processor has.
#[inline(never)]
pub(super) fn run(kernel: impl Kernel) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if vector::has_avx512() {
        // SAFETY: the features have just been found.
        return unsafe {
            vector::with_avx512(
                #[inline(always)]
                || kernel.run::<x86::Avx512>(),
            )
        };
    } else if vector::has_avx2() {
        // SAFETY: as above.
        return unsafe {
            vector::with_avx2(
                #[inline(always)]
                || kernel.run::<x86::Avx2>(),
            )
        };
    }
    run_portably(kernel)
}

#[inline(never)]
pub(super) fn run_portably(kernel: impl Kernel) -> i32 {
    kernel.run::<Portable>()
}

/// Runs a kernel on the registers below the widest, if there are such.
#[cfg(test)]
pub(super) fn run_narrowly(kernel: impl Kernel) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if vector::has_avx2() {
        return kernel.run::<x86::Avx2>();
    }
    run_portably(kernel)
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Portable([i16; 8]);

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
    fn add_wide(self, other: Self) -> Self {
        let [a, b]: [[i32; 4]; 2] = must_cast([self, other]);
        must_cast([0, 1, 2, 3].map(|lane| a[lane].wrapping_add(b[lane])))
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Lanes, Pod, Zeroable};

    macro_rules! register {
        ($name:ident($type:ty), $splat:ident, $($method:ident: $intrinsic:ident),*) => {
            #[derive(Clone, Copy, Pod, Zeroable)]
            #[repr(transparent)]
            pub struct $name($type);

            impl Lanes for $name {
                #[inline(always)]
                fn splat(pair: i32) -> Self {
                    // SAFETY: this file names the type only once it has found its features.
                    Self(unsafe { $splat(pair) })
                }
                $(
                    #[inline(always)]
                    fn $method(self, other: Self) -> Self {
                        // SAFETY: as above.
                        Self(unsafe { $intrinsic(self.0, other.0) })
                    }
                )*
            }
        };
    }

    register!(
        Avx2(__m256i), _mm256_set1_epi32, add: _mm256_add_epi16, subtract: _mm256_sub_epi16,
        saturating_add: _mm256_adds_epi16, max: _mm256_max_epi16, gated: _mm256_mulhrs_epi16,
        pair_products: _mm256_madd_epi16, add_wide: _mm256_add_epi32
    );
    register!(
        Avx512(__m512i), _mm512_set1_epi32, add: _mm512_add_epi16, subtract: _mm512_sub_epi16,
        saturating_add: _mm512_adds_epi16, max: _mm512_max_epi16, gated: _mm512_mulhrs_epi16,
        pair_products: _mm512_madd_epi16, add_wide: _mm512_add_epi32
    );
}
