//! Keeps the network's sums for one side to move in step with the field, when asked to.

use bytemuck::Zeroable;

use super::{
    inputs::{CELLS, Kinds, kinds_along, role, site},
    sums::{Sums, add},
    weights::{CHANNELS, Row, Weights, weights},
};
use crate::{
    brains::{gomoku::Field, lanes::Lanes},
    rules::{Colour, gomoku::Square},
};

/// A point as it was before a move changed its line in one direction.
#[derive(Clone, Copy)]
struct Change {
    vector: [i16; CHANNELS],
    square: Square,
    direction: u8,
    kinds: [u16; 2],
    shape_pairs: [u8; 4],
}

pub(super) struct Accumulator {
    pub sums: Box<Sums>,
    kinds: Box<[Kinds; CELLS]>,
    /// The moves from the root that the sums reflect, each with where its changes begin.
    path: Vec<(Square, usize)>,
    changes: Vec<Change>,
    has_root: bool,
}

impl Default for Accumulator {
    fn default() -> Accumulator {
        Accumulator {
            sums: bytemuck::zeroed_box(),
            kinds: bytemuck::zeroed_box(),
            path: Vec::new(),
            changes: Vec::new(),
            has_root: false,
        }
    }
}

impl Accumulator {
    /// Must precede the first look at a field with another root.
    pub fn forget_root(&mut self) {
        self.has_root = false;
        self.path.clear();
        self.changes.clear();
    }

    /// Brings the sums to the field's position, and tells whether they were elsewhere. Each move
    /// on the way is applied singly, so that the next position can share those before it.
    #[inline(always)]
    pub fn follow<L: Lanes>(&mut self, field: &mut Field) -> bool {
        let (weights, mover, height) = (weights(), field.turn(), field.height());
        let had_root = std::mem::replace(&mut self.has_root, true);
        let is_shared = |&index: &usize| self.path[index].0 == field.move_to(index + 1);
        let shared = (0..height.min(self.path.len()))
            .take_while(is_shared)
            .count();
        let is_elsewhere = !had_root || shared < height.max(self.path.len());
        self.take_back::<L>(weights, shared);
        while field.height() > shared + usize::from(had_root) {
            field.undo();
        }
        if !had_root {
            self.survey::<L>(weights, field, mover);
        }
        for next in shared + 1..=height {
            if field.height() < next {
                field.play(field.move_to(next));
            }
            self.apply_last_move::<L>(weights, field, mover);
        }
        is_elsewhere
    }

    #[inline(always)]
    fn take_back<L: Lanes>(&mut self, weights: &Weights, height: usize) {
        let Some(&(_, first)) = self.path.get(height) else {
            return;
        };
        for old in self.changes[first..].iter().rev() {
            let at = usize::from(site(old.square).cell);
            self.kinds[at][usize::from(old.direction) % 4] = old.kinds;
            self.sums
                .replace::<L>(weights, old.square, Row(old.vector), old.shape_pairs);
        }
        self.changes.truncate(first);
        self.path.truncate(height);
    }

    #[inline(always)]
    fn survey<L: Lanes>(&mut self, weights: &Weights, field: &Field, mover: Colour) {
        self.sums.clear(weights);
        for &square in &field.empty_squares() {
            let kinds = field.kinds(mover, square);
            self.kinds[usize::from(site(square).cell)] = kinds;
            self.update::<L>(weights, field, mover, square, (0, kinds[0]));
        }
    }

    #[inline(always)]
    fn apply_last_move<L: Lanes>(&mut self, weights: &Weights, field: &Field, mover: Colour) {
        let stone = field.recent(0);
        self.path.push((stone, self.changes.len()));
        self.update::<L>(weights, field, mover, stone, (0, [0; 2]));
        for direction in 0..4 {
            let (line, bit) = field.stones.line(stone, direction);
            for near in Field::within_reach(field.rule(), line, bit) {
                let square = stone.step(direction, i16::from(near) - bit as i16);
                let kinds = kinds_along(line, near.into(), direction, mover);
                self.update::<L>(weights, field, mover, square, (direction, kinds));
            }
        }
    }

    /// Looks again at a square, given its kinds of line in the one direction that may have changed.
    #[inline(always)]
    fn update<L: Lanes>(
        &mut self,
        weights: &Weights,
        field: &Field,
        mover: Colour,
        square: Square,
        (direction, kinds): (usize, [u16; 2]),
    ) {
        let (at, pairs) = (
            usize::from(site(square).cell),
            field.shape_pairs(mover, square),
        );
        let old_kinds = std::mem::replace(&mut self.kinds[at][direction], kinds);
        if (old_kinds, self.sums.shape_pairs[at]) == (kinds, pairs) {
            return;
        }
        self.changes.push(Change {
            vector: self.sums.points[at].0,
            square,
            direction: direction as u8,
            kinds: old_kinds,
            shape_pairs: self.sums.shape_pairs[at],
        });
        let mut vector = Row::zeroed();
        if let Some(patterns) = field.pattern_inputs(mover, square) {
            let embeddings = &weights.embeddings[role(field.rule(), mover)];
            for inputs in [&patterns, self.kinds[at].as_flattened()] {
                for &input in inputs {
                    add::<L>(&mut vector, &embeddings[usize::from(input)]);
                }
            }
            for lanes in L::of_mut(&mut vector) {
                *lanes = lanes.rectified();
            }
        }
        self.sums.replace::<L>(weights, square, vector, pairs);
    }
}
