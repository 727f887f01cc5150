//! What the principal-variation search keeps in the table.

use super::{HOPELESS, Node, PLY};
use crate::search::{Certainty, Control, Entry, Value, is_loss, is_win, value::plies_to_end};

const DEPTH_BITS: u32 = 12;
/// A proof is as dear as a search of this many more plies.
const PROOF_WORTH: i32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    None,
    Lower,
    Upper,
    Exact,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    pub action: Option<u16>,
    pub score: i32,
    pub depth: i32,
    pub bound: Bound,
    pub certainty: Certainty,
}

impl Record {
    /// Holds a solver's `bits` in place of a move, and is as dear as a search of `plies`.
    #[inline(always)]
    pub fn note(bits: u16, plies: i32) -> Record {
        Record {
            action: Some(bits),
            score: 0,
            depth: plies * PLY,
            bound: Bound::None,
            certainty: Certainty::Estimate,
        }
    }

    #[inline(always)]
    pub fn value(self) -> Value {
        let certainty = if self.is_proof() {
            Certainty::Proven
        } else {
            self.certainty
        };
        Value {
            score: self.score,
            certainty,
        }
    }

    /// The value for a node that may have been reached by another path.
    #[inline(always)]
    pub fn recalled_value(self) -> Value {
        match self.value() {
            Value {
                score,
                certainty: Certainty::OnThisPath,
            } => Value::estimate(score),
            value => value,
        }
    }

    #[inline(always)]
    fn is_at_least(self) -> bool {
        matches!(self.bound, Bound::Lower | Bound::Exact)
    }

    #[inline(always)]
    fn is_at_most(self) -> bool {
        matches!(self.bound, Bound::Upper | Bound::Exact)
    }

    /// The static score `eval`, moved to this record's bound if it lies beyond it.
    #[inline(always)]
    pub fn corrected(self, eval: i32) -> i32 {
        let is_beyond = match self.score > eval {
            true => self.is_at_least(),
            false => self.is_at_most(),
        };
        if is_beyond && self.is_undecided() {
            self.score
        } else {
            eval
        }
    }

    #[inline(always)]
    fn is_undecided(self) -> bool {
        self.score.abs() < -HOPELESS
    }

    /// Whether its move reached its score in a search nearly as deep as `depth`.
    #[inline(always)]
    pub fn vouches_at(self, depth: i32) -> bool {
        self.is_at_least() && self.is_undecided() && self.depth + 3 * PLY >= depth
    }

    /// Whether it proves a win or a loss, which holds at any depth.
    #[inline(always)]
    pub fn is_proof(self) -> bool {
        (is_win(self.score) && self.is_at_least()) || (is_loss(self.score) && self.is_at_most())
    }

    #[inline(always)]
    pub fn plies_to_end(self) -> Option<i32> {
        plies_to_end(self.score)
    }

    /// The table counts a result's distance from its own position, the search from the root.
    #[inline(always)]
    pub fn seen_from(self, ply: usize) -> Record {
        self.nearer_by(ply as i32)
    }

    #[inline(always)]
    pub fn seen_from_root(self, ply: usize) -> Record {
        self.nearer_by(-(ply as i32))
    }

    #[inline(always)]
    fn nearer_by(mut self, plies: i32) -> Record {
        if self.plies_to_end().is_some() {
            self.score += plies * self.score.signum();
        }
        self
    }

    /// Whether this answers the node's question, so that it needs no search.
    #[inline(always)]
    pub fn settles(self, node: &Node, control: &Control) -> bool {
        let is_high = self.is_at_least() && self.score >= node.window.beta;
        let is_low = self.is_at_most() && self.score <= node.window.alpha;
        if !control.selective {
            return (is_high || is_low) && self.depth == node.depth;
        }
        if (is_high && is_win(self.score)) || (is_low && is_loss(self.score)) {
            return true;
        }
        let is_deep_enough = match self.certainty {
            Certainty::Proven if self.plies_to_end().is_none() => true,
            // Another path may have no such draw, so a proof must search it again.
            Certainty::OnThisPath if control.exact => false,
            _ => self.depth >= node.depth,
        };
        (is_high || is_low) && is_deep_enough && !node.is_pv
    }

    /// This record if it improves on an earlier proof, and otherwise that proof.
    pub fn or_proof(self, proof: Record) -> Record {
        let is_sooner = self.is_proof() && self.score.abs() > proof.score.abs();
        if is_sooner {
            self
        } else {
            Record {
                depth: self.depth,
                bound: Bound::Exact,
                ..proof
            }
        }
    }
}

impl Entry for Record {
    #[inline(always)]
    fn pack(self) -> u64 {
        u64::from(self.action.unwrap_or(0))
            | u64::from(self.score as u16) << 16
            | (self.bound as u64) << 32
            | (self.certainty as u64) << 34
            | (self.depth.clamp(0, (1 << DEPTH_BITS) - 1) as u64) << 36
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Record {
        use Certainty::{Estimate, OnThisPath, Proven};
        Record {
            action: Some(bits as u16).filter(|&code| code != 0),
            score: i32::from((bits >> 16) as i16),
            bound: [Bound::None, Bound::Lower, Bound::Upper, Bound::Exact]
                [(bits >> 32) as usize & 3],
            certainty: [Estimate, OnThisPath, Proven, Proven][(bits >> 34) as usize & 3],
            depth: (bits >> 36) as i32,
        }
    }

    #[inline(always)]
    fn worth(self) -> i32 {
        self.depth / PLY + if self.is_proof() { PROOF_WORTH } else { 0 }
    }

    #[inline(always)]
    fn merged_with(self, old: Record) -> Record {
        let is_much_shallower = self.depth + 3 * PLY < old.depth && self.bound != Bound::Exact;
        if !self.is_proof() && (old.is_proof() || is_much_shallower) {
            return old;
        }
        Record {
            action: self.action.or(old.action),
            ..self
        }
    }
}
