//! What a game tells the principal-variation search.

use super::HOPELESS;
use crate::{
    rules::Side,
    search::{INFINITY, Meter, Stopped, Value, Window},
};

/// The state of the search at one position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub ply: usize,
    /// What is left to search, in sixteenths of a ply.
    pub depth: i32,
    pub window: Window,
    pub is_pv: bool,
    pub expects_cutoff: bool,
    /// Whether the table knows a good move here.
    pub has_hint: bool,
    /// The static score.
    pub eval: i32,
    /// The static score, or the table's where that shows it to be too high or too low.
    pub expected: i32,
    /// Extra depth for the first move.
    pub extension: i32,
    /// How many moves have been searched here.
    pub tried: usize,
    /// The best score of those moves.
    pub best: i32,
}

impl Node {
    #[inline(always)]
    pub fn new(ply: usize, depth: i32, window: Window, expects_cutoff: bool) -> Node {
        let is_pv = !window.is_null();
        Node {
            ply,
            depth,
            window,
            is_pv,
            expects_cutoff,
            has_hint: false,
            eval: 0,
            expected: 0,
            extension: 0,
            tried: 0,
            best: -INFINITY,
        }
    }

    /// Whether every move so far loses, so that a late move may be the only defence.
    #[inline(always)]
    pub fn is_desperate(&self) -> bool {
        self.best <= HOPELESS
    }

    #[inline(always)]
    pub(super) fn may_prune(&self) -> bool {
        self.tried > 0 && self.best.max(self.window.alpha) > HOPELESS
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prune {
    Keep,
    This,
    /// This move and all that follow it.
    Rest,
}

/// How deep to search after a move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub depth: i32,
    /// Taken off for a first look, which is repeated in full if the move turns out well.
    pub reduction: i32,
}

/// How to find out whether the table's move is the only good one, and so deserves more depth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Singularity {
    /// By how much all other moves must fall short of the table's score.
    pub margin: i32,
    pub extension: i32,
}

/// A position that the search walks by playing and undoing moves, and the game's search policy.
/// Scores are for the side to move. Any win or loss that a method returns must be proven.
pub(crate) trait Tree {
    type Action: Copy + Eq;
    /// The moves of one node, and how far through them the search is.
    type Moves;

    /// A node off the main line with less depth than this is cheaper to search than to look up.
    const SHALLOWEST_STORED: i32 = 1;

    fn turn(&self) -> Side;

    fn play(&mut self, action: Self::Action);

    fn undo(&mut self, action: Self::Action);

    /// The table's key, which symmetrical positions may share.
    fn key(&self) -> u64;

    /// A move as the table keeps it; never 0.
    fn encode(&self, action: Self::Action) -> u16;

    fn decode(&self, code: u16) -> Self::Action;

    /// Whether a result that the table puts `plies` away comes before any draw by rule.
    fn has_time_for(&self, _plies: i32) -> bool {
        true
    }

    /// The value, if the game is over.
    fn result(&mut self, ply: usize) -> Option<Value>;

    /// The value, if it can be read from the position without searching.
    fn foresee(&mut self, _ply: usize) -> Option<Value> {
        None
    }

    fn evaluate(&mut self) -> i32;

    /// The depth that a node deserves, now that its position can be seen.
    #[inline(always)]
    fn depth_for(&mut self, node: &Node) -> i32 {
        node.depth
    }

    /// The static score that the search prunes by, which may be cheaper or better informed.
    #[inline(always)]
    fn estimate(&mut self, _ply: usize) -> i32 {
        self.evaluate()
    }

    /// Notes that a search has shown the node's static score to be off, towards `score`.
    fn correct(&mut self, _node: &Node, _score: i32) {}

    /// The value at the horizon, once the forcing moves have been played out.
    fn quiesce(&mut self, node: &Node, meter: &mut Meter) -> Result<Value, Stopped>;

    /// May lower the node's depth, and gives a value if it is not worth searching.
    fn assess(&mut self, node: &mut Node, meter: &mut Meter) -> Result<Option<Value>, Stopped>;

    /// The test for the table's move, if the node is worth one.
    fn singularity(&self, _node: &Node) -> Option<Singularity> {
        None
    }

    /// The legal moves, `hint` first if it is one. If `selective`, less those proven to lose.
    fn moves(&mut self, node: &Node, hint: Option<Self::Action>, selective: bool) -> Self::Moves;

    fn next_move(&mut self, moves: &mut Self::Moves) -> Option<Self::Action>;

    /// The score when [`Tree::moves`] gave none.
    fn without_moves(&self, ply: usize, moves: &Self::Moves) -> i32;

    fn prune(&mut self, node: &Node, action: Self::Action) -> Prune;

    fn plan(&mut self, node: &Node, action: Self::Action) -> Plan;

    /// The depth for a move whose reduced search has reached `score`, and so is repeated.
    fn second_depth(_node: &Node, plan: Plan, _score: i32) -> i32 {
        plan.depth
    }

    /// How much of an estimate's `lead` over beta a cut-off passes on. The replies were pruned
    /// against beta, so little is known of the rest.
    fn trusted_lead(_node: &Node, lead: i32) -> i32 {
        lead
    }

    /// Whether threads may take different later moves here, which a cut-off would waste.
    fn lets_threads_part(&self, _node: &Node) -> bool {
        true
    }

    /// Notes that `action` refuted the node, where the moves before it did not.
    fn learn(&mut self, node: &Node, moves: &Self::Moves, action: Self::Action);
}
