//! The registers of 64-bit Arm. Every such processor has them.

use std::arch::aarch64::*;

use super::register;

// `vqrdmulhq_s16` saturates only if both factors are -32,768, which no gate is.
register!(
    Neon(int16x8_t), vdupq_n_s32, vshrq_n_u16::<8>, add: vaddq_s16, subtract: vsubq_s16,
    saturating_add: vqaddq_s16, max: vmaxq_s16, gated: vqrdmulhq_s16,
    pair_products: pair_products, add_wide: vaddq_s32
);

#[inline]
#[target_feature(enable = "neon")]
fn pair_products(a: int16x8_t, b: int16x8_t) -> int32x4_t {
    vpaddq_s32(
        vmull_s16(vget_low_s16(a), vget_low_s16(b)),
        vmull_high_s16(a, b),
    )
}
