//! The root of the search: its moves, and the aspiration search for the best of them.

use super::{
    ActionOf, Brain, Certainty, INFINITY, Iteration, Known, Meter, Stopped, Value, Window, is_loss,
    is_win,
};
use crate::rules::{Game, mix};

/// Shallower scores swing too much for a narrow window to pay.
const FIRST_ASPIRATION_DEPTH: u32 = 5;
/// In a search of fewer nodes, a pass that has found a win goes on to look for a quicker one.
const NODES_FOR_THE_QUICKEST: u64 = 20_000;
/// Shallower moves are done before it would pay to put them off.
const FIRST_CLAIMED_DEPTH: u32 = 4;

#[derive(Clone)]
pub(super) struct RootMove<A> {
    pub action: A,
    /// The same on all threads, whatever the order of their moves.
    pub id: u16,
    /// Added to the score when moves are compared, to vary or to weaken the play.
    pub bias: i32,
    pub value: Value,
    /// The depth that gave `value`; 0 while it is only the static score.
    pub depth: u32,
    pub continuation: Vec<A>,
    pub is_lost: bool,
    pub known: Known,
    /// The nodes that the passes so far have spent on it.
    pub nodes: u64,
    /// A bit for each symmetry that gives one of the moves which this one stands for.
    pub images: u16,
}

impl<A> RootMove<A> {
    pub fn new(action: A) -> Self {
        RootMove {
            action,
            id: 0,
            bias: 0,
            value: Value::estimate(0),
            depth: 0,
            continuation: Vec::new(),
            is_lost: false,
            known: Known::NOTHING,
            nodes: 0,
            images: 1,
        }
    }
}

/// One of each set of `actions` that are alike, in their order: the first's image under `turned`.
pub(super) fn without_mirror_images<G: Game>(
    board: &G,
    actions: &[G::Action],
    turned: u8,
) -> Vec<RootMove<G::Action>> {
    let symmetries = board.symmetries();
    if symmetries.len() == 1 {
        return actions.iter().copied().map(RootMove::new).collect();
    }
    let (mut left, mut moves) = (actions.to_vec(), Vec::new());
    while let Some(&first) = left.first() {
        let action = Some(board.image(first, turned)).filter(|it| left.contains(it));
        let (action, mut images) = (action.unwrap_or(first), 0);
        for &symmetry in &symmetries {
            let image = board.image(action, symmetry);
            if let Some(index) = left.iter().position(|&it| it == image) {
                left.remove(index);
                images |= 1 << symmetry;
            }
        }
        moves.push(RootMove {
            images,
            ..RootMove::new(action)
        });
    }
    moves
}

/// Wins and losses keep their order whatever the bias.
fn shifted(score: i32, by: i32) -> i32 {
    if is_win(score) || is_loss(score) {
        score
    } else {
        score + by
    }
}

/// The move that leads a pass over the root, not yet written into its [`RootMove`].
struct Favourite<A> {
    index: usize,
    value: Value,
    continuation: Vec<A>,
}

pub(super) struct RootSearch<'a, 'b, B: Brain> {
    pub brain: &'a mut B,
    pub common: &'a B::Common,
    pub moves: &'a mut [RootMove<ActionOf<B>>],
    pub iteration: Iteration,
    pub meter: &'a mut Meter<'b>,
}

impl<B: Brain> RootSearch<'_, '_, B> {
    /// Brings the best move to the front, with its value. If stopped, brings the best so far.
    pub fn find_best(&mut self) -> Result<(), Stopped> {
        let front = &self.moves[0];
        let mut margin = B::ASPIRATION;
        let mut window = Window::FULL;
        if front.depth > 0
            && self.iteration.depth >= FIRST_ASPIRATION_DEPTH
            && !front.value.is_decisive()
        {
            let expected = front.value.score + front.bias;
            window = Window {
                alpha: expected - margin,
                beta: expected + margin,
            };
        }
        loop {
            let mut favourite = None;
            let passed = self.pass(window, &mut favourite);
            // A loss stands only once every other move is known to be no better.
            if let Some(favourite) =
                favourite.filter(|it| passed.is_ok() || !is_loss(it.value.score))
            {
                self.promote(favourite);
            }
            let best = passed?;
            if self.is_proof_enough(best) {
                return Ok(());
            }
            margin *= 2;
            let widened = |to: i32| {
                if is_win(to.abs()) {
                    INFINITY * to.signum()
                } else {
                    to
                }
            };
            if best <= window.alpha {
                window.alpha = widened(best - margin);
            } else if best >= window.beta {
                window.beta = widened(best + margin);
            } else {
                return Ok(());
            }
        }
    }

    /// Tries each move once, and returns the best biased score.
    fn pass(
        &mut self,
        window: Window,
        favourite: &mut Option<Favourite<ActionOf<B>>>,
    ) -> Result<i32, Stopped> {
        let Window { mut alpha, beta } = window;
        let (mut best, mut certainty) = (-INFINITY, Certainty::Proven);
        let Iteration { depth, splits, .. } = self.iteration;
        let claims = self.meter.control.claims.as_ref();
        let claims = claims.filter(|_| depth >= FIRST_CLAIMED_DEPTH && !splits);
        // The moves that other threads are searching come round again at the end.
        let (count, mut put_off) = (self.moves.len(), Vec::new());
        for turn in 0_usize.. {
            let index = match turn.checked_sub(count).map(|nth| put_off.get(nth)) {
                None => turn,
                Some(Some(&index)) => index,
                Some(None) => break,
            };
            let RootMove {
                action, bias, id, ..
            } = self.moves[index];
            let claims = claims.filter(|_| (1..count).contains(&turn));
            let claim = claims.map(|it| it.take(mix(u64::from(depth) << 16 | u64::from(id))));
            if let Some(None) = claim {
                put_off.push(index);
                continue;
            }
            let first_node = self.meter.total();
            let own = Window {
                alpha: shifted(alpha, -bias),
                beta: shifted(beta, -bias),
            };
            let first = if index == 0 {
                own
            } else {
                Window::above(own.alpha)
            };
            let mut value = self.search(index, first)?;
            let is_new_best = index > 0 && value.score > own.alpha && !own.is_null();
            if is_new_best && !self.is_proof_enough(value.score) {
                value = self.search(index, own)?;
            }
            self.moves[index].nodes += self.meter.total() - first_node;
            self.moves[index].is_lost |= is_loss(value.score);
            certainty = certainty.min(value.certainty);
            let score = shifted(value.score, bias);
            best = best.max(score);
            if score > alpha {
                alpha = score;
                let continuation = self.brain.continuation(action, self.meter.control);
                *favourite = Some(Favourite {
                    index,
                    value: Value::estimate(value.score),
                    continuation,
                });
                if score >= beta || self.is_proof_enough(score) {
                    return Ok(best);
                }
            }
        }
        // A bias as large as this may have hidden a better move.
        let is_fair = self.moves.iter().all(|it| it.bias <= B::NEAR_EQUAL);
        if let Some(favourite) = favourite.as_mut().filter(|_| is_fair) {
            favourite.value.certainty = certainty;
        }
        Ok(best)
    }

    fn search(&mut self, index: usize, window: Window) -> Result<Value, Stopped> {
        let action = self.moves[index].action;
        (self.brain).search_move(
            self.common,
            action,
            index,
            self.iteration,
            window,
            self.meter,
        )
    }

    /// Whether a win ends the pass. Making sure that none is quicker can take far longer than
    /// finding it did.
    fn is_proof_enough(&self, score: i32) -> bool {
        is_win(score)
            && self.meter.control.ends_at_a_proof()
            && !self.meter.control.owes_more_than(score)
            && self.meter.total() > NODES_FOR_THE_QUICKEST
    }

    fn promote(&mut self, favourite: Favourite<ActionOf<B>>) {
        let front = &mut self.moves[0];
        // A proof is kept even if a later pass fails to find it again.
        if is_win(front.value.score) && favourite.value.score < front.value.score {
            front.depth = self.iteration.depth;
            return;
        }
        self.moves[..=favourite.index].rotate_right(1);
        let front = &mut self.moves[0];
        front.value = favourite.value;
        // A move that beat the window has no line yet, and its old one is better than none.
        if !favourite.continuation.is_empty() || favourite.value.is_decisive() {
            front.continuation = favourite.continuation;
        }
        front.depth = self.iteration.depth;
    }
}
