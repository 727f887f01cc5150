//! The registers of x86-64. Every such processor has SSE2.

use std::arch::x86_64::*;

use super::register;

register!(
    Sse2(__m128i), _mm_set1_epi32, _mm_srli_epi16::<8>, add: _mm_add_epi16, subtract: _mm_sub_epi16,
    saturating_add: _mm_adds_epi16, max: _mm_max_epi16, gated: rounded_product,
    pair_products: _mm_madd_epi16, add_wide: _mm_add_epi32
);
register!(
    Avx2(__m256i), _mm256_set1_epi32, _mm256_srli_epi16::<8>, add: _mm256_add_epi16, subtract: _mm256_sub_epi16,
    saturating_add: _mm256_adds_epi16, max: _mm256_max_epi16, gated: _mm256_mulhrs_epi16,
    pair_products: _mm256_madd_epi16, add_wide: _mm256_add_epi32
);
register!(
    Avx512(__m512i), _mm512_set1_epi32, _mm512_srli_epi16::<8>, add: _mm512_add_epi16, subtract: _mm512_sub_epi16,
    saturating_add: _mm512_adds_epi16, max: _mm512_max_epi16, gated: _mm512_mulhrs_epi16,
    pair_products: _mm512_madd_epi16, add_wide: _mm512_add_epi32
);

/// What `pmulhrsw` does, which came after SSE2.
#[inline]
#[target_feature(enable = "sse2")]
fn rounded_product(a: __m128i, b: __m128i) -> __m128i {
    let (high, low) = (_mm_mulhi_epi16(a, b), _mm_mullo_epi16(a, b));
    let rounded = _mm_avg_epu16(_mm_srli_epi16::<14>(low), _mm_setzero_si128());
    _mm_add_epi16(_mm_add_epi16(high, high), rounded)
}
