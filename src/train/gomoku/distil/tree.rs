//! The teacher's Monte Carlo tree. Values lie between -1 and 1, for the side to move.

use super::teacher::{Opinion, Picture};
use crate::{
    brains::gomoku::{Field, leaf_result},
    rules::gomoku::Square,
};

/// What a result keeps of its worth for each ply that it is away, so a near win is the better.
pub(super) const DISCOUNT: f32 = 0.998;
const EXPLORATION: f32 = 1.1;
/// An untried move is taken to be this much worse than its position, once the likely ones are tried.
const DOUBT: f32 = 0.25;
/// The log of a prior lags the best by no more than this.
const WIDEST_GAP: f32 = 20.0;

pub(super) struct Edge {
    pub square: Square,
    /// The teacher's chance that this is the best move.
    pub prior: f32,
    pub child: Option<Box<Node>>,
}

impl Edge {
    pub fn value(&self) -> Option<f32> {
        self.child.as_ref().map(|it| -DISCOUNT * it.value)
    }
}

pub(super) struct Node {
    /// The likeliest first. A position whose result is plain has none.
    pub edges: Vec<Edge>,
    /// The teacher's own, unless the position is forced or plain.
    opinion: Option<f32>,
    pub value: f32,
    visits: u32,
    is_proven: bool,
}

/// The legal moves that are worth a look.
fn candidates(field: &mut Field) -> Vec<Square> {
    let mut squares = Vec::with_capacity(128);
    field.for_each_candidate(&field.danger(), |it| squares.push(it));
    squares.retain(|&it| field.allows(field.turn(), it));
    squares
}

impl Node {
    pub fn new(field: &mut Field) -> Box<Node> {
        let plies = match field.last_move_won() {
            true => Some(-1),
            false => leaf_result(field),
        };
        let squares = plies.map_or_else(|| candidates(field), |_| Vec::new());
        let is_helpless = squares.is_empty() && field.has_legal_move() && field.head() > 0;
        let plies = plies.unwrap_or(if is_helpless { -4 } else { 0 });
        let edge = |&square: &Square| Edge {
            square,
            prior: 1.0,
            child: None,
        };
        Box::new(Node {
            edges: squares.iter().map(edge).collect(),
            opinion: None,
            value: plies.signum() as f32 * DISCOUNT.powi(plies.abs()),
            visits: 0,
            is_proven: squares.is_empty(),
        })
    }

    pub fn needs_opinion(&self) -> bool {
        self.edges.len() > 1 && self.opinion.is_none()
    }

    /// Plays on from this node to one that is proven or needs an opinion, and gives that one.
    /// The edges taken are added to `path`. `first` overrides the choice at this node.
    pub fn descend(
        &mut self,
        field: &mut Field,
        first: Option<usize>,
        path: &mut Vec<usize>,
    ) -> &Node {
        if first.is_none() && (self.is_proven || self.needs_opinion()) {
            return self;
        }
        let choice = first.unwrap_or_else(|| self.choose());
        path.push(choice);
        let edge = &mut self.edges[choice];
        field.play(edge.square);
        let child = edge.child.get_or_insert_with(|| Node::new(field));
        child.descend(field, None, path)
    }

    /// By the predictor's upper confidence bound.
    fn choose(&self) -> usize {
        let urge = EXPLORATION * (self.visits as f32).sqrt();
        let (mut best, mut tried) = ((f32::MIN, 0), 0.0_f32);
        for (index, edge) in self.edges.iter().enumerate() {
            let bound = match &edge.child {
                Some(child) if child.is_won() => f32::MIN,
                Some(child) => {
                    -DISCOUNT * child.value + urge * edge.prior / (1 + child.visits) as f32
                }
                None => self.value - DOUBT * tried.sqrt() + urge * edge.prior,
            };
            if bound > best.0 {
                best = (bound, index);
            }
            if edge.child.is_none() {
                break;
            }
            tried += edge.prior;
        }
        best.1
    }

    /// Takes back the moves of `path`, after `at_leaf` has seen the node at its end.
    pub fn ascend(&mut self, field: &mut Field, path: &[usize], at_leaf: impl FnOnce(&mut Node)) {
        self.visits += 1;
        let Some((&next, rest)) = path.split_first() else {
            return at_leaf(self);
        };
        if let Some(child) = &mut self.edges[next].child {
            child.ascend(field, rest, at_leaf);
        }
        field.undo();
        self.sum_up();
    }

    pub fn picture(&self, field: &Field) -> Picture {
        Picture::new(field, self.edges.iter().map(|it| it.square))
    }

    pub fn hear(&mut self, opinion: Opinion) {
        self.value = (opinion.log_odds() / 2.0).tanh();
        self.opinion = Some(self.value);
        let promises = self.edges.iter().map(|it| opinion.promise(it.square));
        let (top, mut total) = (promises.fold(f32::MIN, f32::max), 0.0);
        for edge in &mut self.edges {
            edge.prior = (opinion.promise(edge.square) - top).max(-WIDEST_GAP).exp();
            total += edge.prior;
        }
        self.edges.iter_mut().for_each(|it| it.prior /= total);
        self.edges
            .sort_unstable_by(|a, b| b.prior.total_cmp(&a.prior));
    }

    fn is_won(&self) -> bool {
        self.is_proven && self.value > 0.0
    }

    /// A move that is proven to lose says nothing of the position, until all of them are.
    fn sum_up(&mut self) {
        let (mut sum, mut weight) = self.opinion.map_or((0.0, 0), |it| (it, 1));
        let (mut proven, mut best_proven) = (0, f32::MIN);
        for child in self.edges.iter().filter_map(|it| it.child.as_ref()) {
            let value = -DISCOUNT * child.value;
            if child.is_proven {
                (proven, best_proven) = (proven + 1, best_proven.max(value));
            }
            if !child.is_won() {
                (sum, weight) = (sum + value * child.visits as f32, weight + child.visits);
            }
        }
        self.is_proven = best_proven > 0.0 || proven == self.edges.len();
        self.value = match self.is_proven {
            true => best_proven,
            false => sum / weight as f32,
        };
    }
}
