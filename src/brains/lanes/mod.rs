//! A vector register of 16-bit lanes, for each kind of processor. All of them agree to the bit.

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(test, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::Pod;
#[cfg(target_arch = "aarch64")]
pub(super) use neon::Neon as Baseline;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(super) use portable::Portable as Baseline;
#[cfg(target_arch = "x86_64")]
pub(super) use x86::{Avx2, Avx512, Sse2 as Baseline};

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

    /// Each lane's high byte, as a number from 0 to 255.
    fn high_bytes(self) -> Self;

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
                || kernel.run::<Avx512>(),
            )
        };
    } else if vector::has_avx2() {
        // SAFETY: as above.
        return unsafe {
            vector::with_avx2(
                #[inline(always)]
                || kernel.run::<Avx2>(),
            )
        };
    }
    run_on::<Baseline>(kernel)
}

#[inline(never)]
fn run_on<L: Lanes>(kernel: impl Kernel) -> i32 {
    kernel.run::<L>()
}

/// Runs a kernel in plain arithmetic, or on one of the two narrowest kinds of register.
#[cfg(test)]
pub(super) fn run_narrowly(kernel: impl Kernel, width: usize) -> i32 {
    match width {
        0 => run_on::<portable::Portable>(kernel),
        #[cfg(target_arch = "x86_64")]
        2 if vector::has_avx2() => run_on::<Avx2>(kernel),
        _ => run_on::<Baseline>(kernel),
    }
}

/// Declares a register, with the intrinsic or function that does each method's work.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! register {
    ($name:ident($type:ty), $splat:ident, $high_bytes:expr, $($method:ident: $intrinsic:ident),*) => {
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub(in crate::brains) struct $name($type);

        impl super::Lanes for $name {
            #[inline(always)]
            fn splat(pair: i32) -> Self {
                // SAFETY: a register is named only where the processor is known to have it.
                Self(bytemuck::must_cast(unsafe { $splat(pair) }))
            }
            #[inline(always)]
            fn high_bytes(self) -> Self {
                // SAFETY: as above.
                Self(bytemuck::must_cast(unsafe { $high_bytes(bytemuck::must_cast(self.0)) }))
            }
            $(
                #[inline(always)]
                fn $method(self, other: Self) -> Self {
                    let [a, b] = [self.0, other.0];
                    // SAFETY: as above.
                    Self(bytemuck::must_cast(unsafe { $intrinsic(bytemuck::must_cast(a), bytemuck::must_cast(b)) }))
                }
            )*
        }
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use register;
