//! Sorts the root's moves into tiers by what an oracle knows, and searches within the best tier.

use std::{cmp::Reverse, ops::Range};

use super::{
    ActionOf, Brain, Iteration, Known, Oracle, Stopped, Value, Verdict,
    deepening::Deepening,
    is_loss, is_win,
    root::{RootMove, RootSearch},
};

/// A move with a mate stands above all that an oracle ranks.
const MATES: Known = Known::exactly(Verdict::Win, 1);

pub(super) type Counsel<'a, 'b, B> = Option<&'a mut (dyn Oracle<ActionOf<B>> + 'b)>;

impl<B: Brain> Deepening<'_, B> {
    /// How many moves from `index` on stand as high as that one.
    pub(super) fn peers(&self, index: usize) -> usize {
        let tier = self.root.moves[index].known.tier();
        let is_peer = |it: &&RootMove<_>| it.known.tier() == tier;
        self.root.moves[index..].iter().take_while(is_peer).count()
    }

    pub(super) fn find_line(&mut self, index: usize, iteration: Iteration) -> Result<(), Stopped> {
        let peers = self.peers(index);
        self.find_best(index..index + peers, iteration)?;
        let (value, rest) = (self.root.moves[index].value, &mut self.root.moves[index..]);
        if peers == rest.len() || !value.is_decisive() {
            return Ok(());
        }
        // Now that the end of the game is in sight, its distance counts for more than any rank.
        if is_loss(value.score) {
            rest.iter_mut()
                .for_each(|it| it.known = Known::exactly(Verdict::Loss, 0));
            rest[0].value = Value::estimate(0);
        }
        let found = self.find_best(index..self.root.moves.len(), iteration);
        if is_win(value.score) {
            self.root.moves[index].known = MATES;
        }
        found
    }

    fn find_best(&mut self, among: Range<usize>, iteration: Iteration) -> Result<(), Stopped> {
        RootSearch {
            brain: self.brain,
            common: self.task.common,
            moves: &mut self.root.moves[among],
            iteration,
            meter: &mut self.meter,
        }
        .find_best()
    }

    /// Gives the oracle about `nodes`, and brings the moves that it favours to the front.
    pub(super) fn consult(&mut self, oracle: &mut Counsel<B>, nodes: u64) -> Result<(), Stopped> {
        let Some(oracle) = oracle else { return Ok(()) };
        let mut moves: Vec<_> = self
            .root
            .moves
            .iter()
            .map(|it| (it.action, it.known))
            .collect();
        let last_node = self.meter.total().saturating_add(nodes);
        let judged = oracle.judge(&mut moves, self.task.lines, last_node, &mut self.meter);
        self.revise(|roots| {
            let mut has_changed = false;
            for root in &mut *roots {
                let judged = moves.iter().find(|it| it.0 == root.action);
                let known = match judged {
                    // A mate that the search has seen is the better knowledge.
                    _ if is_win(root.value.score) => Known {
                        is_from_book: root.known.is_from_book,
                        ..MATES
                    },
                    Some(&(_, known)) => known,
                    None => root.known,
                };
                has_changed |= std::mem::replace(&mut root.known, known) != known;
            }
            roots.sort_by_key(|it| Reverse(it.known.tier()));
            has_changed
        });
        judged
    }

    /// Whether an oracle has proven every line shown.
    pub(super) fn is_judged(&self) -> bool {
        (0..self.shown().len()).all(|index| self.judged_score(index).is_some())
    }

    /// A move's score by the oracle, once no move behind it could be better.
    pub(super) fn judged_score(&self, index: usize) -> Option<i32> {
        let known = self.root.moves[index].known;
        let is_no_better = |it: &RootMove<_>| it.known.bounds.most <= known.bounds.least;
        known
            .score()
            .filter(|_| self.root.moves[index..].iter().all(is_no_better))
    }
}
