//! The network over the patterns.
//!
//! A pattern's row holds 16 channels for each corner of the board, as the pattern sees them. The
//! rows are summed corner by corner, clipped and squared. Each corner then passes a hidden layer
//! that also sees the sum of all four. So a turned or mirrored board gets the same score.

use bytemuck::{Pod, Zeroable};

use super::{
    discs::DISC,
    patterns::{COUNTS, Indices, PATTERNS, ROWS},
    probcut::COEFFICIENTS,
};
use crate::{
    brains::{lanes::Lanes, tunable::trained_weights},
    rules::reversi::bits::square_image,
};

/// The two ends of one diagonal, then those of the other.
pub(crate) const CORNER_SQUARES: [u8; 4] = [0, 63, 7, 56];
pub(crate) const CHANNELS: usize = 16;
pub(crate) const HIDDEN: usize = 16;
pub(crate) const PHASES: usize = 13;

/// A row's weights are stored multiplied by this.
pub(crate) const ROW_UNIT: f32 = 128.0;
/// What a stored byte has on top of its weight.
pub(crate) const ROW_OFFSET: u16 = 128;
/// A sum is clipped to this, in the rows' unit.
pub(crate) const LARGEST_SUM: i16 = 255;
/// Half a clipped sum's square is multiplied by this.
pub(crate) const ACTIVE_UNIT: f32 = 2048.0;
/// A head's weights are stored multiplied by this, and its biases by this and [`ACTIVE_UNIT`].
pub(crate) const HEAD_UNIT: f32 = 4096.0;
/// The output that stands for 1.
pub(crate) const OUTPUT_DISCS: f32 = 16.0;

/// For each corner, its channels two to a word: one of the first eight low, and one of the rest high.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Row(pub [[u16; CHANNELS / 2]; 4]);

/// For each two inputs and each output, the two weights: the order of `pmaddwd`.
pub(crate) type Layer = [[[i16; 2]; HIDDEN]; CHANNELS / 2];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Head {
    pub own: Layer,
    pub all: Layer,
    pub biases: [i32; HIDDEN],
    pub output: [i32; HIDDEN],
}

/// What `tristone train reversi` writes, in exactly this layout.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Weights {
    pub rows: [Row; ROWS],
    pub heads: [Head; PHASES],
    /// The coefficients of ProbCut's errors, in the midgame and in a solve.
    pub margins: [[f32; COEFFICIENTS]; 2],
    padding: [u8; 64 - 2 * COEFFICIENTS * size_of::<f32>()],
}

trained_weights!(weights: Weights = "weights.bin" or "TRISTONE_REVERSI_WEIGHTS");

/// Phases are four plies long. The last plies share one, as they are solved and not evaluated.
#[inline(always)]
pub(crate) fn phase_of(empties: i32) -> usize {
    (empties as usize / 4).saturating_sub(2).min(PHASES - 1)
}

/// Where a symmetry takes a corner, by their places in [`CORNER_SQUARES`].
#[inline(always)]
pub(crate) const fn corner_image(corner: usize, symmetry: u8) -> usize {
    match square_image(CORNER_SQUARES[corner], symmetry) {
        0 => 0,
        63 => 1,
        7 => 2,
        _ => 3,
    }
}

/// Rows summed whole and by their high bytes. The low bytes' sum is the difference, which spares
/// widening each row.
#[derive(Clone, Copy, Zeroable)]
struct Sums {
    whole: Row,
    high: Row,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Hidden([i32; HIDDEN]);

impl Row {
    #[inline(always)]
    fn add<L: Lanes>(&mut self, row: &Row, part_of: impl Fn(L) -> L) {
        for (sum, &lanes) in L::of_mut(self).iter_mut().zip(L::of(row)) {
            *sum = sum.add(part_of(lanes));
        }
    }

    /// With each corner's channels where the symmetry takes that corner.
    #[inline(always)]
    fn image<const SYMMETRY: u8>(self) -> Row {
        let mut image = self;
        for (corner, &words) in self.0.iter().enumerate() {
            image.0[corner_image(corner, SYMMETRY)] = words;
        }
        image
    }
}

impl Sums {
    #[inline(always)]
    fn add<L: Lanes>(&mut self, row: &Row) {
        self.whole.add(row, |it: L| it);
        self.high.add(row, L::high_bytes);
    }

    #[inline(always)]
    fn add_patterns<L: Lanes, const SYMMETRY: u8>(
        &mut self,
        rows: &[Row; ROWS],
        indices: &Indices,
    ) {
        let mut sums = Sums::zeroed();
        indices.visit(
            SYMMETRY,
            #[inline(always)]
            |row| {
                debug_assert!(row < ROWS);
                // SAFETY: the indices are those of a real position, since only legal moves change
                // them, and so each lies within its shape's table.
                sums.add::<L>(unsafe { rows.get_unchecked(row) });
            },
        );
        self.whole.add(&sums.whole.image::<SYMMETRY>(), |it: L| it);
        self.high.add(&sums.high.image::<SYMMETRY>(), |it: L| it);
    }

    /// The first eight channels of each corner, and the last eight.
    #[inline(always)]
    fn activations(&self) -> [Row; 2] {
        const OFFSET: u16 = (PATTERNS + COUNTS) as u16 * ROW_OFFSET;
        let (whole, high) = (self.whole.0.as_flattened(), self.high.0.as_flattened());
        let mut active = [Row::zeroed(); 2];
        for lane in 0..whole.len() {
            let low = whole[lane].wrapping_sub(high[lane] << 8);
            for (active, sum) in active.iter_mut().zip([low, high[lane]]) {
                let clipped = (sum.wrapping_sub(OFFSET) as i16).clamp(0, LARGEST_SUM) as u16;
                active.0.as_flattened_mut()[lane] = clipped.wrapping_mul(clipped) >> 4;
            }
        }
        active
    }
}

/// Adds the products of a layer and the channels that `pair` gives two at a time.
#[inline(always)]
fn through<L: Lanes>(mut sums: Hidden, layer: &Layer, pair: impl Fn(usize) -> i32) -> Hidden {
    for (index, weights) in layer.iter().enumerate() {
        let pair = L::splat(pair(index));
        for (sum, weights) in L::of_mut(&mut sums).iter_mut().zip(L::of(weights)) {
            *sum = sum.add_wide(weights.pair_products(pair));
        }
    }
    sums
}

/// The final margin that the mover can expect, where [`DISC`] is one disc.
#[inline(always)]
pub(super) fn score<L: Lanes>(indices: &Indices, counts: [usize; COUNTS], empties: i32) -> i32 {
    const HIDDEN_SHIFT: u32 = 15;
    const OUTPUT_UNIT: i64 = ((ACTIVE_UNIT * HEAD_UNIT * HEAD_UNIT) as i64) >> HIDDEN_SHIFT;
    let Weights { rows, heads, .. } = weights();
    // Reading each number back from memory is faster than taking it out of a vector register.
    let indices = std::hint::black_box(indices);
    let mut sums = Sums::zeroed();
    sums.add_patterns::<L, 0>(rows, indices);
    sums.add_patterns::<L, 1>(rows, indices);
    sums.add_patterns::<L, 2>(rows, indices);
    sums.add_patterns::<L, 3>(rows, indices);
    sums.add_patterns::<L, 4>(rows, indices);
    sums.add_patterns::<L, 5>(rows, indices);
    sums.add_patterns::<L, 6>(rows, indices);
    sums.add_patterns::<L, 7>(rows, indices);
    for row in counts {
        sums.add::<L>(&rows[row]);
    }
    let active = sums.activations();
    let mut total = [[0_u16; CHANNELS / 2]; 2];
    for (total, Row([a, b, c, d])) in total.iter_mut().zip(&active) {
        for (lane, total) in total.iter_mut().enumerate() {
            *total = a[lane] + c[lane] + (b[lane] + d[lane]);
        }
    }
    // By half of the channels, corner and pair.
    let pairs: [[[i32; 4]; 4]; 2] = bytemuck::must_cast(active);
    let total: [i32; CHANNELS / 2] = bytemuck::must_cast(total);
    let (pairs, total) = std::hint::black_box((&pairs, &total));

    let head = &heads[phase_of(empties)];
    let common = through::<L>(Hidden(head.biases), &head.all, |pair| total[pair]);
    let mut hidden = [0_i32; HIDDEN];
    let pair_at = |corner: usize, pair: usize| pairs[pair / 4][corner][pair % 4];
    for corner in 0..CORNER_SQUARES.len() {
        let own = through::<L>(common, &head.own, |pair| pair_at(corner, pair));
        for (sum, own) in hidden.iter_mut().zip(own.0) {
            *sum = sum.wrapping_add(own.max(0));
        }
    }
    let mut output = 0_i32;
    for (sum, weight) in hidden.into_iter().zip(head.output) {
        output = output.wrapping_add((sum >> HIDDEN_SHIFT).wrapping_mul(weight));
    }
    (i64::from(output) * i64::from(DISC) * OUTPUT_DISCS as i64 / OUTPUT_UNIT) as i32
}
