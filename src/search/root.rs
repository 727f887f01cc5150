//! The root of the search: its moves, and the aspiration search for the best of them.

use super::{
    ActionOf, Brain, Certainty, INFINITY, Iteration, Known, Meter, Stopped, Value, Window, is_loss,
    is_win,
};

/// Shallower scores swing too much for a narrow window to pay.
const FIRST_ASPIRATION_DEPTH: u32 = 5;

#[derive(Clone)]
pub(super) struct RootMove<A> {
    pub action: A,
    /// Added to the score when moves are compared, to vary or to weaken the play.
    pub bias: i32,
    pub value: Value,
    /// The depth that gave `value`; 0 while it is only the static score.
    pub depth: u32,
    pub continuation: Vec<A>,
    pub is_lost: bool,
    pub known: Known,
}

impl<A> RootMove<A> {
    pub fn new(action: A, bias: i32, static_score: i32) -> Self {
        let value = Value::estimate(static_score);
        RootMove {
            action,
            bias,
            value,
            depth: 0,
            continuation: Vec::new(),
            is_lost: false,
            known: Known::NOTHING,
        }
    }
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
struct Leader<A> {
    index: usize,
    value: Value,
    continuation: Vec<A>,
}

pub(super) struct RootSearch<'a, 'b, B: Brain> {
    pub brain: &'a mut B,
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
            let mut leader = None;
            let passed = self.pass(window, &mut leader);
            // A loss stands only once every other move is known to be no better.
            if let Some(leader) = leader.filter(|it| passed.is_ok() || !is_loss(it.value.score)) {
                self.promote(leader);
            }
            let best = passed?;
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
        leader: &mut Option<Leader<ActionOf<B>>>,
    ) -> Result<i32, Stopped> {
        let Window { mut alpha, beta } = window;
        let (mut best, mut certainty) = (-INFINITY, Certainty::Proven);
        for index in 0..self.moves.len() {
            let RootMove { action, bias, .. } = self.moves[index];
            let own = Window {
                alpha: shifted(alpha, -bias),
                beta: shifted(beta, -bias),
            };
            let mut search = |window| {
                self.brain
                    .search_move(action, index, self.iteration, window, self.meter)
            };
            let mut value = search(if index == 0 {
                own
            } else {
                Window::above(own.alpha)
            })?;
            if index > 0 && value.score > own.alpha && !own.is_null() {
                value = search(own)?;
            }
            self.moves[index].is_lost |= is_loss(value.score);
            certainty = certainty.min(value.certainty);
            let score = shifted(value.score, bias);
            best = best.max(score);
            if score > alpha {
                alpha = score;
                let continuation = self.brain.continuation(action, self.meter.control);
                *leader = Some(Leader {
                    index,
                    value: Value::estimate(value.score),
                    continuation,
                });
                if score >= beta {
                    return Ok(best);
                }
            }
        }
        // A bias as large as this may have hidden a better move.
        let is_fair = self.moves.iter().all(|it| it.bias <= B::NEAR_EQUAL);
        if let Some(leader) = leader.as_mut().filter(|_| is_fair) {
            leader.value.certainty = certainty;
        }
        Ok(best)
    }

    fn promote(&mut self, leader: Leader<ActionOf<B>>) {
        let front = &mut self.moves[0];
        // A proof is kept even if a later pass fails to find it again.
        if is_win(front.value.score) && leader.value.score < front.value.score {
            front.depth = self.iteration.depth;
            return;
        }
        self.moves[..=leader.index].rotate_right(1);
        let front = &mut self.moves[0];
        front.value = leader.value;
        // A move that beat the window has no line yet, and its old one is better than none.
        if !leader.continuation.is_empty() || leader.value.is_decisive() {
            front.continuation = leader.continuation;
        }
        front.depth = self.iteration.depth;
    }
}
