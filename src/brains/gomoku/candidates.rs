//! The moves that are worth a look.

use super::{field::Field, pattern::Threat, squares::SquareList, threats::Danger};
use crate::rules::gomoku::Square;

impl Field {
    /// Whether a move on an empty square is among the answers to `danger`.
    #[inline(always)]
    pub fn answers(&self, danger: &Danger, square: Square) -> bool {
        match danger {
            Danger::None => true,
            Danger::Four(blocks) => blocks.contains(&square),
            Danger::Three(defences) => {
                defences.contains(&square)
                    || self.pattern(self.turn(), square).reaches(Threat::Four)
            }
        }
    }

    /// Visits the moves worth a look, legal or not: the answers to `danger`, or else the points
    /// near a stone.
    #[inline(always)]
    pub fn for_each_candidate(&self, danger: &Danger, mut visit: impl FnMut(Square)) {
        match danger {
            Danger::None => self.occupied.surroundings(&self.empty).for_each(visit),
            Danger::Four(blocks) => blocks.iter().copied().for_each(visit),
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
