//! The network as floats: its pass forward and back, and its way to the integers of the engine.

use std::array;

use bytemuck::{Pod, Zeroable};

use crate::{
    brains::reversi::{
        Discs,
        network::{self, CHANNELS, HIDDEN, PHASES, Weights, corner_image},
        patterns::{
            COUNTS, FIRST_COUNT_ROW, Indices, PATTERNS, ROWS, SHAPES, count_rows, table_start,
        },
    },
    rules::reversi::bits::{SYMMETRIES, image, placements, square_image},
    train::optimiser::add_scaled,
};

const CORNERS: usize = 4;
const TURNS: usize = SYMMETRIES as usize;
/// A sum is clipped to this.
const TOP: f32 = network::LARGEST_SUM as f32 / network::ROW_UNIT;
pub(super) const LARGEST_ROW_WEIGHT: f32 = i8::MAX as f32 / network::ROW_UNIT;
pub(super) const LARGEST_HEAD_WEIGHT: f32 = i16::MAX as f32 / network::HEAD_UNIT;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row(pub [[f32; CHANNELS]; CORNERS]);

/// The layers are by input, then by output.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Head {
    pub own: [[f32; HIDDEN]; CHANNELS],
    pub all: [[f32; HIDDEN]; CHANNELS],
    pub biases: [f32; HIDDEN],
    pub output: [f32; HIDDEN],
}

/// A row, and the symmetry that takes its corners to the board's.
#[derive(Clone, Copy, Default)]
pub(super) struct Term {
    pub row: u32,
    symmetry: u8,
}

pub(super) type Terms = [Term; PATTERNS + COUNTS];

pub(super) struct Model {
    /// Of a pattern and its mirror image, only the first has a row that is used.
    pub rows: Vec<Row>,
    pub heads: [Head; PHASES],
    /// For each row, the one that stands for it.
    folded: Vec<Term>,
    /// The symmetry that does the second's work and then the first's.
    composed: [[u8; TURNS]; TURNS],
}

/// What a pass forward leaves for the pass back.
pub(super) struct Pass {
    clipped: Row,
    active: Row,
    total: [f32; CHANNELS],
    hidden: [[f32; HIDDEN]; CORNERS],
    pub output: f32,
}

/// The rows that hold a row's pattern as seen from elsewhere, itself among them.
fn mirror_images(row: usize) -> Vec<Term> {
    let term = |(symmetry, row): (u8, usize)| Term {
        row: row as u32,
        symmetry,
    };
    let Some(shape) = (0..SHAPES.len()).find(|&it| row < table_start(it + 1)) else {
        return (0..SYMMETRIES).map(|it| term((it, row))).collect();
    };
    let (squares, start) = (SHAPES[shape], table_start(shape));
    let digit = |place: usize| (row - start) / 3usize.pow(place as u32) % 3;
    let seen = |symmetry: u8| {
        let index = (0..).zip(squares).map(|(to, &square)| {
            let image = square_image(square, symmetry);
            Some(digit(squares.iter().position(|&it| it == image)?) * 3usize.pow(to))
        });
        Some((symmetry, start + index.sum::<Option<usize>>()?))
    };
    (0..SYMMETRIES).filter_map(seen).map(term).collect()
}

impl Model {
    /// A pattern starts as the sum of its discs, so that even a rare one has a meaning.
    pub fn new(mut noise: impl FnMut(f32) -> f32) -> Model {
        const FIRST_SUM: f32 = 0.3;
        let mut rows = vec![Row::zeroed(); ROWS];
        for (shape, squares) in SHAPES.into_iter().enumerate() {
            for place in 0..squares.len() as u32 {
                let mut disc = || array::from_fn(|_| noise(0.05));
                let digits: [[f32; CORNERS * CHANNELS]; 3] = [disc(), [0.0; _], disc()];
                let table = &mut rows[table_start(shape)..table_start(shape + 1)];
                for (index, row) in table.iter_mut().enumerate() {
                    let digit = &digits[index / 3usize.pow(place) % 3];
                    add_scaled(bytemuck::must_cast_mut(&mut row.0), digit, 1.0);
                }
            }
        }
        rows[FIRST_COUNT_ROW..].fill(Row([[FIRST_SUM / COUNTS as f32; CHANNELS]; CORNERS]));
        let first_image = |row| mirror_images(row).into_iter().min_by_key(|it| it.row);
        let corners = |symmetry: u8| [0, 2].map(|it| corner_image(it, symmetry));
        let compose = |outer: usize, inner: usize| {
            let wanted = corners(inner as u8).map(|it| corner_image(it, outer as u8));
            (0..SYMMETRIES)
                .find(|&it| corners(it) == wanted)
                .unwrap_or(0)
        };
        Model {
            rows,
            heads: Zeroable::zeroed(),
            folded: (0..ROWS).filter_map(first_image).collect(),
            composed: array::from_fn(|outer| array::from_fn(|inner| compose(outer, inner))),
        }
    }

    /// Which way the board is `turned` matters only to rows that are their own mirror image. Taking
    /// it at random keeps those symmetrical.
    #[inline(always)]
    pub fn terms(&self, discs: Discs, turned: u8) -> Terms {
        let [own, other] = [discs.own, discs.other].map(|it| image(it, turned));
        let discs = Discs { own, other };
        let (indices, mut terms, mut found) = (Indices::of(discs), [Term::default(); _], 0);
        let mut push = |row: usize, placing: u8| {
            let Term { row, symmetry } = self.folded[row];
            let symmetry = self.composed[usize::from(placing)][usize::from(symmetry)];
            terms[found] = Term { row, symmetry };
            found += 1;
        };
        for placing in 0..SYMMETRIES {
            indices.visit(placing, |row| push(row, placing));
        }
        for row in count_rows(discs, placements(own, other), placements(other, own)) {
            push(row, 0);
        }
        terms
    }

    #[inline(always)]
    pub fn forward(&self, terms: &Terms, phase: usize) -> Pass {
        let mut sums = Row::zeroed();
        for term in terms {
            for (corner, channels) in self.rows[term.row as usize].0.iter().enumerate() {
                let image = CORNER_IMAGES[usize::from(term.symmetry) % TURNS][corner];
                add_scaled(&mut sums.0[image % CORNERS], channels, 1.0);
            }
        }
        let head = &self.heads[phase];
        let mut pass = Pass {
            clipped: sums,
            active: sums,
            total: [0.0; CHANNELS],
            hidden: [head.biases; CORNERS],
            output: 0.0,
        };
        for (clipped, active) in pass.clipped.0.iter_mut().zip(&mut pass.active.0) {
            for lane in 0..CHANNELS {
                clipped[lane] = clipped[lane].clamp(0.0, TOP);
                active[lane] = clipped[lane] * clipped[lane] / 2.0;
                pass.total[lane] += active[lane];
            }
        }
        let mut common = [0.0; HIDDEN];
        for channel in 0..CHANNELS {
            add_scaled(&mut common, &head.all[channel], pass.total[channel]);
            for (hidden, active) in pass.hidden.iter_mut().zip(&pass.active.0) {
                add_scaled(hidden, &head.own[channel], active[channel]);
            }
        }
        let mut outputs = [0.0; HIDDEN];
        for hidden in &mut pass.hidden {
            for lane in 0..HIDDEN {
                hidden[lane] = (hidden[lane] + common[lane]).max(0.0);
                outputs[lane] += hidden[lane] * head.output[lane];
            }
        }
        pass.output = outputs.iter().sum();
        pass
    }

    /// Adds `error` times the output's slopes by the head to `slopes`, and gives the same for the
    /// sums of the rows. `turned` is the head with its layers by output.
    #[inline(always)]
    pub fn backward(pass: &Pass, turned: &Head, error: f32, slopes: &mut Head) -> Row {
        let (mut by_hidden, mut by_common) = ([[0.0; HIDDEN]; CORNERS], [0.0; HIDDEN]);
        for (by_hidden, hidden) in by_hidden.iter_mut().zip(&pass.hidden) {
            for lane in 0..HIDDEN {
                let slope = error * turned.output[lane];
                by_hidden[lane] = if hidden[lane] > 0.0 { slope } else { 0.0 };
                by_common[lane] += by_hidden[lane];
                slopes.output[lane] += error * hidden[lane];
            }
        }
        add_scaled(&mut slopes.biases, &by_common, 1.0);
        for channel in 0..CHANNELS {
            add_scaled(&mut slopes.all[channel], &by_common, pass.total[channel]);
            for (by_hidden, active) in by_hidden.iter().zip(&pass.active.0) {
                add_scaled(&mut slopes.own[channel], by_hidden, active[channel]);
            }
        }
        let (mut by_sums, mut by_total) = (Row::zeroed(), [0.0; CHANNELS]);
        for unit in 0..HIDDEN {
            add_scaled(&mut by_total, &turned.all[unit], by_common[unit]);
            for (by_sum, by_hidden) in by_sums.0.iter_mut().zip(&by_hidden) {
                add_scaled(by_sum, &turned.own[unit], by_hidden[unit]);
            }
        }
        for (by_sum, clipped) in by_sums.0.iter_mut().zip(&pass.clipped.0) {
            for lane in 0..CHANNELS {
                let slope = (by_sum[lane] + by_total[lane]) * clipped[lane];
                by_sum[lane] = if clipped[lane] < TOP { slope } else { 0.0 };
            }
        }
        by_sums
    }

    /// Moves a term's row by `rate` times the slopes of the sums, and shrinks it by `decay`.
    #[inline(always)]
    pub fn step_row(&mut self, term: Term, by_sums: &Row, rate: f32, decay: f32) {
        for (corner, channels) in self.rows[term.row as usize].0.iter_mut().enumerate() {
            let image = CORNER_IMAGES[usize::from(term.symmetry) % TURNS][corner];
            for (weight, slope) in channels.iter_mut().zip(by_sums.0[image % CORNERS]) {
                *weight = *weight * (1.0 - decay) - rate * slope;
            }
        }
    }

    /// Writes all but the margins.
    pub fn quantise(&self, weights: &mut Weights) {
        for (row, stored) in weights.rows.iter_mut().enumerate() {
            let mut images = mirror_images(row);
            images.retain(|it| it.row == self.folded[row].row);
            // Whole numbers sum alike in any order, so mirror images get the very same weights.
            let mut sums = [[0; CHANNELS]; CORNERS];
            for Term { row, symmetry } in images.iter().copied() {
                for (corner, channels) in self.rows[row as usize].0.iter().enumerate() {
                    let sums = &mut sums[corner_image(corner, symmetry)];
                    for (sum, weight) in sums.iter_mut().zip(channels) {
                        let weight = weight.clamp(-LARGEST_ROW_WEIGHT, LARGEST_ROW_WEIGHT);
                        *sum += (weight * network::ROW_UNIT * 256.0) as i32;
                    }
                }
            }
            let byte = |sum: i32| {
                let mean = sum as f32 / (256 * images.len()) as f32;
                (mean.round() + f32::from(network::ROW_OFFSET)) as u16
            };
            for (lane, word) in stored.0.as_flattened_mut().iter_mut().enumerate() {
                let (channels, low) = (&sums[lane / (CHANNELS / 2)], lane % (CHANNELS / 2));
                *word = byte(channels[low]) | byte(channels[low + CHANNELS / 2]) << 8;
            }
        }
        for (head, stored) in self.heads.iter().zip(&mut weights.heads) {
            let whole = |weight: f32| (weight * network::HEAD_UNIT).round();
            let layer = |floats: &[[f32; HIDDEN]; CHANNELS]| {
                let two = |pair: usize, unit: usize| [0, 1].map(|it| floats[2 * pair + it][unit]);
                array::from_fn(|pair| array::from_fn(|it| two(pair, it).map(|it| whole(it) as i16)))
            };
            *stored = network::Head {
                own: layer(&head.own),
                all: layer(&head.all),
                biases: head
                    .biases
                    .map(|it| whole(it * network::ACTIVE_UNIT) as i32),
                output: head.output.map(|it| whole(it) as i32),
            };
        }
    }
}

static CORNER_IMAGES: [[usize; CORNERS]; TURNS] = {
    let (mut images, mut at) = ([[0; CORNERS]; TURNS], 0);
    while at < CORNERS * TURNS {
        images[at / CORNERS][at % CORNERS] = corner_image(at % CORNERS, (at / CORNERS) as u8);
        at += 1;
    }
    images
};

impl Head {
    /// The same head with its layers by output, then by input.
    pub fn turned(&self) -> Head {
        let turned = |layer: &[[f32; HIDDEN]; CHANNELS]| {
            array::from_fn(|unit| array::from_fn(|channel| layer[channel][unit]))
        };
        Head {
            own: turned(&self.own),
            all: turned(&self.all),
            ..*self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::train::optimiser::flat;

    const DISCS: Discs = Discs {
        own: 0x0100_183c_2412_0680,
        other: 0x0e7c_6442_5a2c_3800,
    };

    fn random_model() -> Model {
        let mut random = fastrand::Rng::with_seed(1);
        let mut noise = |size: f32| size * (2.0 * random.f32() - 1.0);
        let mut model = Model::new(&mut noise);
        flat(&mut model.heads[0]).fill_with(|| noise(0.4));
        model
    }

    #[test]
    fn the_slopes_are_those_of_the_output() {
        const STEP: f32 = 0.002;
        let mut model = random_model();
        let terms = model.terms(DISCS, 5);
        let output = |model: &Model| model.forward(&terms, 0).output;
        let (before, mut slopes) = (output(&model), Head::zeroed());
        let pass = model.forward(&terms, 0);
        let by_sums = Model::backward(&pass, &model.heads[0].turned(), 1.0, &mut slopes);
        for (index, &slope) in flat(&mut slopes).iter().enumerate() {
            flat(&mut model.heads[0])[index] += STEP;
            let found = (output(&model) - before) / STEP;
            flat(&mut model.heads[0])[index] -= STEP;
            assert!((found - slope).abs() < 0.02, "{index}: {found}, {slope}");
        }
        let length: f32 = by_sums.0.as_flattened().iter().map(|it| it * it).sum();
        assert!(length > 0.01);
        let is_alone = |term: &&Term| terms.iter().filter(|it| it.row == term.row).count() == 1;
        for &term in terms.iter().filter(is_alone) {
            model.step_row(term, &by_sums, STEP, 0.0);
            let found = (before - output(&model)) / STEP;
            model.step_row(term, &by_sums, -STEP, 0.0);
            assert!((found / length - 1.0).abs() < 0.05, "{found}, {length}");
        }
    }
}
