//! The trained guess at how good a move is, which orders, reduces and prunes moves.

use super::{
    field::Field,
    pattern::{PATTERNS, THREATS, Threat},
    squares::SquareList,
    threats::Danger,
    weights::{ROLES, Weights, role, weights},
};
use crate::rules::gomoku::Square;

/// A move this much more promising than another is e times as likely to be the best.
pub(crate) const PROMISE_SCALE: f32 = 128.0;

/// Offsets from a recent move, told apart up to five points each way.
const OFFSETS: usize = 36;
/// The features start with each role's patterns, first for making them and then for blocking them.
pub(crate) const PATTERN_FEATURES: usize = ROLES * 2 * PATTERNS;
/// The rest come twice: for quiet positions, and for answering a three.
const SITUATION_FEATURES: usize = THREATS * THREATS + 2 * OFFSETS;
pub(crate) const POLICY_FEATURES: usize = PATTERN_FEATURES + 2 * SITUATION_FEATURES;

/// By the difference of two squares plus [`Square::COUNT`]. A difference of 27 columns would look
/// like 5 in the next row, and no board is that wide.
static OFFSET_FEATURES: [u8; 2 * Square::COUNT] = {
    let mut features = [OFFSETS as u8 - 1; 2 * Square::COUNT];
    let mut index = 0;
    while index < 11 * 11 {
        let (right, up) = (index % 11 - 5_i32, index / 11 - 5_i32);
        let (a, b) = (right.abs(), up.abs());
        let feature = if a > b { a * 6 + b } else { b * 6 + a };
        features[(Square::COUNT as i32 + up * 32 + right) as usize] = feature as u8;
        index += 1;
    }
    features
};

/// The parts of a move's features that all moves of a position share.
pub(crate) struct Policy<'a> {
    field: &'a Field,
    weights: &'a Weights,
    making: usize,
    blocking: usize,
    situation: usize,
    recent: [usize; 2],
}

impl<'a> Policy<'a> {
    #[inline(always)]
    pub fn new(field: &'a Field, danger: &Danger) -> Policy<'a> {
        let first = role(field.rule(), field.turn()) * 2 * PATTERNS;
        Policy {
            field,
            weights: weights(),
            making: first,
            blocking: first + PATTERNS,
            situation: PATTERN_FEATURES + SITUATION_FEATURES * usize::from(*danger != Danger::None),
            recent: [field.recent(0).index(), field.recent(1).index()],
        }
    }

    #[inline(always)]
    pub fn features(&self, square: Square) -> [usize; 5] {
        let turn = self.field.turn();
        let (own, enemy) = (
            self.field.pattern(turn, square),
            self.field.pattern(turn.other(), square),
        );
        let offset = |back: usize| {
            let difference =
                (Square::COUNT + square.index() - self.recent[back]) % (2 * Square::COUNT);
            self.situation
                + THREATS * THREATS
                + back * OFFSETS
                + usize::from(OFFSET_FEATURES[difference])
        };
        let threats = self.situation + own.threat_index() * THREATS + enemy.threat_index();
        [
            self.making + own.index(),
            self.blocking + enemy.index(),
            threats,
            offset(0),
            offset(1),
        ]
    }

    #[inline(always)]
    pub fn promise(&self, square: Square) -> i32 {
        let mut promise = 0;
        for feature in self.features(square) {
            promise += i32::from(self.weights.policy[feature]);
        }
        promise
    }
}

impl Field {
    /// Visits the moves worth a look, legal or not: the answers to `danger`, or else the points
    /// near a stone.
    #[inline(always)]
    pub fn for_each_candidate(&self, danger: &Danger, mut visit: impl FnMut(Square)) {
        match danger {
            Danger::None => self.occupied.surroundings(&self.empty).for_each(visit),
            Danger::Four(block) => visit(*block),
            Danger::Three(defences) => {
                let mut answers = SquareList::new();
                self.squares_reaching(self.turn(), Threat::Four, &mut answers);
                let is_quiet =
                    |square: &&Square| !self.pattern(self.turn(), **square).reaches(Threat::Four);
                answers
                    .iter()
                    .chain(defences.iter().filter(is_quiet))
                    .for_each(|&square| visit(square));
            }
        }
    }
}
