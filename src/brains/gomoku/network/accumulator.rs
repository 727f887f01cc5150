//! Keeps the network's sums for one side to move in step with the field, when asked to.

use bytemuck::Zeroable;

use super::{
    inputs::{CELLS, INPUTS, Kinds, kinds_along, role, site},
    sums::{Sums, add},
    weights::{Row, Weights, weights},
};
use crate::{
    brains::{
        gomoku::{
            Field,
            field::{Change, MOST_CHANGES},
            spot::Spot,
        },
        lanes::Lanes,
    },
    rules::{Colour, gomoku::Square},
};

/// A point as it was before a move changed its line in one direction.
#[derive(Clone, Copy, Default)]
struct Former {
    square: Square,
    direction: u16,
    kinds: [u16; 2],
    shape_pairs: [u8; 4],
}

/// A move, with what takes it back.
#[derive(Clone)]
struct Step {
    stone: Square,
    count: usize,
    formers: [Former; MOST_CHANGES],
    /// Apart from the rest, so that each fills one cache line.
    vectors: [Row; MOST_CHANGES],
}

impl Default for Step {
    fn default() -> Step {
        Step {
            stone: Square::default(),
            count: 0,
            formers: [Former::default(); MOST_CHANGES],
            vectors: [Row::zeroed(); MOST_CHANGES],
        }
    }
}

pub(super) struct Accumulator {
    pub sums: Box<Sums>,
    kinds: Box<[Kinds; CELLS]>,
    /// From the root. Those beyond the height are spare.
    steps: Vec<Step>,
    /// How many moves the sums reflect, once they have a root.
    height: Option<usize>,
}

impl Default for Accumulator {
    fn default() -> Accumulator {
        Accumulator {
            sums: bytemuck::zeroed_box(),
            kinds: bytemuck::zeroed_box(),
            steps: Vec::new(),
            height: None,
        }
    }
}

impl Accumulator {
    /// Must precede the first look at a field with another root.
    pub fn forget_root(&mut self) {
        self.height = None;
    }

    /// Brings the sums to the field's position, and tells whether they were elsewhere. Each move
    /// on the way is applied singly, so that the next position can share those before it.
    #[inline(always)]
    pub fn follow<L: Lanes>(&mut self, field: &mut Field) -> bool {
        let (weights, height) = (weights(), field.height());
        let had = self.height.replace(height);
        if had.is_none() {
            self.survey_root::<L>(weights, field);
        }
        let applied = had.unwrap_or(0);
        let is_shared = |&index: &usize| self.steps[index].stone == field.move_to(index + 1);
        let shared = (0..height.min(applied)).take_while(is_shared).count();
        for index in (shared..applied).rev() {
            self.take_back::<L>(weights, index);
        }
        if self.steps.len() < height {
            self.steps.resize_with(height, Step::default);
        }
        for index in shared..height {
            self.apply::<L>(weights, field, index);
        }
        had.is_none() || shared < height.max(applied)
    }

    #[inline(always)]
    fn survey_root<L: Lanes>(&mut self, weights: &Weights, field: &mut Field) {
        let (mover, height) = (field.turn(), field.height());
        let embeddings = &weights.embeddings[role(field.rule(), mover)];
        (0..height).for_each(|_| field.undo());
        self.sums.clear(weights);
        for &square in &field.empty_squares() {
            let (spot, kinds) = (field.spot(square), field.kinds(mover, square));
            self.kinds[usize::from(site(square).cell)] = kinds;
            let vector = vector::<L>(embeddings, &spot, &kinds, mover);
            self.sums
                .replace::<L>(weights, square, vector, spot.shape_pairs(mover));
        }
        (1..=height).for_each(|next| field.play(field.move_to(next)));
    }

    #[inline(always)]
    fn take_back<L: Lanes>(&mut self, weights: &Weights, index: usize) {
        let (step, sums, kinds) = (&self.steps[index], &mut *self.sums, &mut *self.kinds);
        for (old, &vector) in step.formers[..step.count].iter().zip(&step.vectors) {
            kinds[usize::from(site(old.square).cell)][usize::from(old.direction) % 4] = old.kinds;
            sums.replace::<L>(weights, old.square, vector, old.shape_pairs);
        }
    }

    #[inline(always)]
    fn apply<L: Lanes>(&mut self, weights: &Weights, field: &Field, index: usize) {
        let (step, sums, mover) = (&mut self.steps[index], &mut *self.sums, field.turn());
        let (embeddings, mut count) = (&weights.embeddings[role(field.rule(), mover)], 0);
        for change in field.changes_to(index + 1) {
            let Change {
                square, direction, ..
            } = *change;
            let (at, line) = (usize::from(site(square).cell), usize::from(direction) % 4);
            let (kinds, pairs) = (&mut self.kinds[at], change.new.shape_pairs(mover));
            let along = kinds_along(change.cases, line, mover);
            let old = Former {
                square,
                direction,
                kinds: std::mem::replace(&mut kinds[line], along),
                shape_pairs: sums.shape_pairs[at],
            };
            if (old.kinds, old.shape_pairs) != (along, pairs) {
                (step.formers[count], step.vectors[count]) = (old, sums.points[at]);
                count += 1;
                let vector = vector::<L>(embeddings, &change.new, kinds, mover);
                sums.replace::<L>(weights, square, vector, pairs);
            }
        }
        (step.stone, step.count) = (field.move_to(index + 1), count);
    }
}

#[inline(always)]
fn vector<L: Lanes>(embeddings: &[Row; INPUTS], spot: &Spot, kinds: &Kinds, mover: Colour) -> Row {
    let mut vector = Row::zeroed();
    if let Some(patterns) = spot.pattern_inputs(mover) {
        for inputs in [&patterns, kinds.as_flattened()] {
            for &input in inputs {
                add::<L>(&mut vector, &embeddings[usize::from(input)]);
            }
        }
        for lanes in L::of_mut(&mut vector) {
            *lanes = lanes.rectified();
        }
    }
    vector
}
