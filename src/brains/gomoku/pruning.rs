//! Which of Gomoku's positions and moves are not worth a search.

use super::{picker::Standing, tree::GomokuTree};
use crate::{
    brains::tunable::tunables,
    rules::gomoku::Square,
    search::pvs::{Node, PLY, Prune},
};

// What ends in `linear` counts once for each ply of depth.
tunables! {
    /// The lead that ends a search: in points, and in 64ths of the position's fall.
    futility_linear = 14;
    fall_base = 24;
    fall_linear = 18;
    /// The shortfall that ends it: in points, and in 64ths of the rise.
    razor_linear = 42;
    rise_base = 13;
    rise_linear = 39;
    /// Sixteenths: how far the table's score replaces the static one.
    table_trust = 12;
    /// Sixteenths of a move: how many are tried.
    moves_base = 46;
    moves_linear = 20;
    moves_square = 3;
    /// How far a move's promise may lag the best before it is pruned.
    gap_base = 222;
    gap_linear = 82;
    /// What the main line and the root add to those.
    pv_moves = 32;
    pv_gap = 90;
    root_gap = 270;
    /// What is taken from that lag by a shortfall as large as the rise, and by a sixteenth of doubt.
    shortfall_gap = 210;
    doubt_gap = 4;
}

impl GomokuTree {
    /// The score, if it leads by more than a search would take from it.
    #[inline(always)]
    pub(super) fn safe_lead(&self, node: &Node) -> Option<i32> {
        let depth = (node.depth - PLY / 2 * i32::from(self.is_improving(node))).max(0);
        let share = fall_base() + fall_linear() * depth / PLY;
        let margin = futility_linear() * depth / PLY + self.outlooks[node.ply].fall() * share / 64;
        Some(likely_score(node)).filter(|score| score - margin >= node.window.beta)
    }

    /// Whether the score falls short by more than a search would add to it.
    #[inline(always)]
    pub(super) fn is_out_of_reach(&self, node: &Node) -> bool {
        let share = rise_base() + rise_linear() * node.depth / PLY;
        let margin =
            razor_linear() * node.depth / PLY + self.outlooks[node.ply].rise() * share / 64;
        node.eval.max(likely_score(node)) + margin <= node.window.alpha
    }

    #[inline(always)]
    pub(super) fn prune_move(&self, node: &Node, square: Square) -> Prune {
        let Standing { gap, doubt, is_far } = self.standing(node, square);
        if self.is_near_the_end(node) {
            return Prune::Keep;
        }
        if is_far {
            return Prune::Rest;
        }
        if node.is_desperate() {
            return Prune::Keep;
        }
        let depth = node.depth;
        let widest_gap = gap_base() + gap_linear() * depth / PLY - doubt_gap() * doubt;
        if node.ply == 0 {
            // The lowest levels must be free to choose a poor move.
            let is_unlikely =
                depth > 2 * PLY && gap > widest_gap + root_gap() && gap < Standing::UNRANKED;
            return if is_unlikely {
                Prune::This
            } else {
                Prune::Keep
            };
        }
        let mut sixteenths =
            moves_base() + (moves_linear() * depth + moves_square() * depth * depth / PLY) / PLY;
        if node.is_pv {
            sixteenths += pv_moves();
        } else if !self.is_improving(node) {
            sixteenths = sixteenths * 2 / 3;
        }
        let is_late = node.tried as i32 * 16 >= sixteenths;
        // The further the score falls short, the likelier a move must be to get a look.
        let rise = self.outlooks[node.ply].rise();
        let shortfall = (node.window.alpha - node.eval).clamp(0, 2 * rise) * shortfall_gap() / rise;
        let allowance = if node.is_pv { pv_gap() } else { -shortfall };
        if is_late || gap > widest_gap + allowance {
            Prune::Rest
        } else {
            Prune::Keep
        }
    }
}

#[inline(always)]
fn likely_score(node: &Node) -> i32 {
    node.eval + (node.expected - node.eval) * table_trust() / 16
}
