//! Arithmetic on short arrays, written so that it becomes vector code.

use crate::brains::network::rectified;

#[inline(always)]
pub(super) fn zip<const N: usize>(
    a: &[f32; N],
    b: &[f32; N],
    join: impl Fn(f32, f32) -> f32,
) -> [f32; N] {
    let mut joined = [0.0; N];
    for lane in 0..N {
        joined[lane] = join(a[lane], b[lane]);
    }
    joined
}

#[inline(always)]
pub(super) fn add<const N: usize>(sum: &mut [f32; N], term: &[f32; N]) {
    *sum = zip(sum, term, |a, b| a + b);
}

#[inline(always)]
pub(super) fn add_product<const N: usize>(sum: &mut [f32; N], a: &[f32; N], b: &[f32; N]) {
    add(sum, &zip(a, b, |a, b| a * b));
}

#[inline(always)]
pub(super) fn relu<const N: usize>(sum: &[f32; N]) -> [f32; N] {
    zip(sum, sum, |it, _| rectified(it))
}

#[inline(always)]
pub(super) fn raise<const N: usize>(peak: &mut [f32; N], term: &[f32; N]) {
    *peak = zip(peak, term, |a, b| if a > b { a } else { b });
}

/// The slope before a rectifier, from the slope after it.
#[inline(always)]
pub(super) fn through_relu<const N: usize>(slope: &[f32; N], active: &[f32; N]) -> [f32; N] {
    zip(
        slope,
        active,
        |slope, active| if active > 0.0 { slope } else { 0.0 },
    )
}

/// Summed by halves, which becomes vector code.
#[inline(always)]
pub(super) fn total(terms: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for chunk in terms.as_chunks().0 {
        add(&mut sums, chunk);
    }
    let quarter = |lane: usize| sums[lane] + sums[lane + 4];
    (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
}

#[inline(always)]
pub(super) fn layer<const N: usize>(
    weights: &[[f32; N]],
    bias: &[f32; N],
    inputs: &[f32],
) -> [f32; N] {
    let mut sum = *bias;
    for (weights, &input) in weights.iter().zip(inputs) {
        add_product(&mut sum, weights, &[input; N]);
    }
    sum
}

/// Adds to a layer's gradient, and to the slopes of its inputs.
#[inline(always)]
pub(super) fn back_through_layer<const N: usize>(
    weights: &[[f32; N]],
    (gradient, bias_gradient): (&mut [[f32; N]], &mut [f32; N]),
    (inputs, input_slopes): (&[f32], &mut [f32]),
    slope: &[f32; N],
) {
    add(bias_gradient, slope);
    for index in (0..inputs.len()).filter(|&it| inputs[it] != 0.0) {
        add_product(&mut gradient[index], slope, &[inputs[index]; N]);
        input_slopes[index] += total(&zip(&weights[index], slope, |a, b| a * b));
    }
}
