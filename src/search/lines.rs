//! The lines that a search reports: one for each mirror image, and a proven one to the game's end.

use std::iter;

use super::{
    Brain, Event, Iteration, Line, Score, Stopped, Value, leader::Leader, playout::Playout,
    root::RootMove,
};
use crate::rules::{Game, set_bits};

/// A root move's line, for as long as the move has this score.
pub(super) struct PlayedOut<A> {
    score: i32,
    moves: Vec<A>,
}

impl<A: Copy + Eq> PlayedOut<A> {
    fn is_of(&self, root: &RootMove<A>) -> bool {
        (self.moves[0], self.score) == (root.action, root.value.score)
    }
}

impl<B: Brain> Leader<'_, B> {
    /// Follows each newly proven line to the end of the game.
    pub(super) fn play_out(&mut self, iteration: Iteration) -> Result<(), Stopped> {
        let (search, played_out) = (&mut self.search, &mut self.played_out);
        let (task, control) = (search.task, search.meter.control);
        let is_due = |root: &&RootMove<_>| {
            let is_solved = root.value.is_exact() && iteration.splits;
            (root.value.is_decisive() || is_solved) && !played_out.iter().any(|it| it.is_of(root))
        };
        let due: Vec<_> = search.shown().iter().filter(is_due).cloned().collect();
        if due.is_empty() || !control.plays_out {
            return Ok(());
        }
        for root in due {
            let playout = Playout {
                brain: &mut *search.brain,
                common: task.common,
                history: task.history.clone(),
                meter: &mut search.meter,
            };
            let moves = playout.line(&root, iteration)?;
            let score = root.value.score;
            played_out.retain(|it| it.moves[0] != root.action);
            played_out.push(PlayedOut { score, moves });
        }
        (search.brain).begin(
            task.common,
            task.history,
            &mut task.actions.to_vec(),
            control,
        );
        Ok(())
    }

    /// A search that is cut short may have found a quicker mate, but had no time for its line.
    pub(super) fn prefer_whole_line(&mut self) {
        let moves = &mut self.search.root.moves;
        if self.search.task.lines == 1
            && moves[0].value.is_decisive()
            && let Some(whole) = self.played_out.last()
            && whole.score.signum() == moves[0].value.score.signum()
            && let Some(index) = moves.iter().position(|it| it.action == whole.moves[0])
        {
            moves[..=index].rotate_right(1);
            moves[0].value = Value::proven(whole.score);
        }
    }

    pub(super) fn report(&mut self) {
        let report = self.search.meter.control.report;
        self.lines().into_iter().map(Event::Line).for_each(report);
    }

    /// The lines that have a score, best first, and at least one.
    pub(super) fn lines(&mut self) -> Vec<Line> {
        self.search.meter.hand_in();
        let search = &self.search;
        let (board, effort) = (search.task.history.board(), search.meter.control.effort());
        let mut lines = Vec::new();
        for (index, root) in search.shown().iter().enumerate() {
            if index > 0 && root.depth == 0 {
                continue;
            }
            let moves = match self.played_out.iter().find(|it| it.is_of(root)) {
                Some(whole) => whole.moves.clone(),
                None => (iter::once(root.action).chain(root.continuation.clone())).collect(),
            };
            let score = match (Score::of(root.value), search.judged_score(index)) {
                // A mate is a bound, so it stays true if its line had to take a longer way.
                (Score::Mate(plies), _) => {
                    let is_whole = self.played_out.iter().any(|it| it.is_of(root));
                    let length = if is_whole { moves.len() as i32 } else { 0 };
                    Score::Mate(plies.abs().max(length) * plies.signum())
                }
                (score, None) => score,
                (_, Some(0)) => Score::Exact(0),
                (_, Some(score)) => Score::Estimate(score),
            };
            for symmetry in set_bits(root.images) {
                let image = |&action| board.image(action, symmetry).into();
                lines.push(Line {
                    rank: lines.len() + 1,
                    depth: root.depth.max(1),
                    selective_depth: (search.meter.deepest_ply as u32).max(root.depth).max(1),
                    score,
                    proven: score.verdict(),
                    is_from_book: root.known.is_from_book,
                    moves: moves.iter().map(image).collect(),
                    effort,
                });
            }
        }
        lines.truncate(search.task.lines);
        lines
    }
}
