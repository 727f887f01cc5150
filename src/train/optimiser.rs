//! Adam, and weights that are sums of shared factors so that rare features learn from common ones.

pub(super) struct Adam {
    momentum: Vec<f32>,
    variance: Vec<f32>,
    steps: i32,
}

impl Adam {
    pub fn new(parameters: usize) -> Adam {
        Adam {
            momentum: vec![0.0; parameters],
            variance: vec![0.0; parameters],
            steps: 0,
        }
    }

    /// Moves `values` against `gradient`, shrinks them by `decay`, and zeroes the gradient.
    #[inline(always)]
    pub fn step(&mut self, values: &mut [f32], gradient: &mut [f32], rate: f32, decay: f32) {
        /// Against a batch's summed gradient. It keeps a feature seen once from leaping.
        const DAMPING: f32 = 0.02;
        /// Keeps idle averages out of the subnormal range, where arithmetic is slow.
        const TINY: f32 = 1e-15;
        self.steps += 1;
        let (first, second) = (
            1.0 / (1.0 - 0.9_f32.powi(self.steps)),
            1.0 / (1.0 - 0.999_f32.powi(self.steps)),
        );
        let averages = self.momentum.iter_mut().zip(&mut self.variance);
        for ((value, slope), (momentum, variance)) in values.iter_mut().zip(gradient).zip(averages)
        {
            let slope = std::mem::take(slope) + TINY;
            *momentum += 0.1 * (slope - *momentum);
            *variance += 0.001 * (slope * slope - *variance);
            *value -= rate
                * (*momentum * first / ((*variance * second).sqrt() + DAMPING) + decay * *value);
        }
    }
}

/// The learning rate's share at a point of the run from 0 to 1: a short rise, then a long fall.
pub(super) fn schedule(progress: f32) -> f32 {
    (progress * 50.0 + 0.1).min(1.0) * (1.01 - progress)
}

/// A table of `N` weights a feature, each the sum of a fixed base and that feature's factors.
pub(super) struct Factored<const N: usize> {
    base: Vec<[f32; N]>,
    factors_of: Vec<Vec<usize>>,
    pub factors: Vec<[f32; N]>,
    factor_gradient: Vec<[f32; N]>,
    pub rows: Vec<[f32; N]>,
    pub gradient: Vec<[f32; N]>,
    /// No weight of a row is larger than this.
    pub limit: f32,
    adam: Adam,
}

impl<const N: usize> Factored<N> {
    /// `names` gives each feature's factors. Equal names are one factor.
    pub fn new<K: Ord>(names: Vec<Vec<K>>, mut initial: impl FnMut(&K) -> [f32; N]) -> Self {
        let mut known = std::collections::BTreeMap::new();
        let mut factors = Vec::new();
        let mut index_of = |name: K| {
            *known.entry(name).or_insert_with_key(|name| {
                factors.push(initial(name));
                factors.len() - 1
            })
        };
        let factors_of: Vec<Vec<usize>> = names
            .into_iter()
            .map(|it| it.into_iter().map(&mut index_of).collect())
            .collect();
        let mut table = Factored {
            base: vec![[0.0; N]; factors_of.len()],
            factor_gradient: vec![[0.0; N]; factors.len()],
            adam: Adam::new(factors.len() * N),
            factors,
            limit: f32::MAX,
            rows: vec![[0.0; N]; factors_of.len()],
            gradient: vec![[0.0; N]; factors_of.len()],
            factors_of,
        };
        table.compose();
        table
    }

    /// Starts from these rows. The factors learn corrections to them, and decay towards none.
    pub fn start_from(&mut self, rows: impl Iterator<Item = [f32; N]>) {
        self.base = rows.take(self.rows.len()).collect();
        self.factors.fill([0.0; N]);
        self.compose();
    }

    #[inline(always)]
    fn compose(&mut self) {
        for ((row, base), factors) in self.rows.iter_mut().zip(&self.base).zip(&self.factors_of) {
            let mut sum = *base;
            for &factor in factors {
                add_scaled(&mut sum, &self.factors[factor], 1.0);
            }
            for (weight, sum) in row.iter_mut().zip(sum) {
                *weight = sum.clamp(-self.limit, self.limit);
            }
        }
    }

    #[inline(always)]
    pub fn step(&mut self, rate: f32, decay: f32) {
        for (slope, factors) in self.gradient.iter_mut().zip(&self.factors_of) {
            let slope = std::mem::replace(slope, [0.0; N]);
            if slope.iter().fold(false, |any, &it| any | (it != 0.0)) {
                for &factor in factors {
                    add_scaled(&mut self.factor_gradient[factor], &slope, 1.0);
                }
            }
        }
        self.adam.step(
            self.factors.as_flattened_mut(),
            self.factor_gradient.as_flattened_mut(),
            rate,
            decay,
        );
        self.compose();
    }
}

#[inline(always)]
pub(super) fn add_scaled<const N: usize>(sum: &mut [f32; N], term: &[f32; N], scale: f32) {
    for lane in 0..N {
        sum[lane] += term[lane] * scale;
    }
}

/// All the floats of a struct that holds nothing else.
#[inline(always)]
pub(super) fn flat<T: bytemuck::Pod>(floats: &mut T) -> &mut [f32] {
    bytemuck::cast_slice_mut(std::slice::from_mut(floats))
}
