//! Writes down what the prover has found, as claims that lead a plain search the same way.

use std::collections::HashSet;

use super::{Claim, Claims, Guide, Prover, Verdict};
use crate::{
    rules::{
        Game,
        chengsan::{Action, Board},
    },
    search::{Bounds, Stopped},
};

/// The claims behind a proven `answer` that `known` lacks, down to `fewest_left` placements.
pub(super) fn trace(
    prover: &mut Prover<impl Guide>,
    board: &Board,
    goal: Verdict,
    answer: bool,
    known: &Claims,
    fewest_left: u8,
) -> Result<Vec<Claim>, Stopped> {
    let mut trace = Trace {
        known,
        claims: HashSet::new(),
        fewest_left: fewest_left.max(1),
    };
    trace.visit(prover, board, goal, answer)?;
    Ok(trace.claims.into_iter().collect())
}

struct Trace<'a> {
    known: &'a Claims,
    claims: HashSet<Claim>,
    fewest_left: u8,
}

impl Trace<'_> {
    /// Claims the position after each move that is chosen: one move where the mover reaches `goal`,
    /// and the answers to all moves where it does not.
    fn visit(
        &mut self,
        prover: &mut Prover<impl Guide>,
        board: &Board,
        goal: Verdict,
        answer: bool,
    ) -> Result<(), Stopped> {
        if board.placements_left() <= self.fewest_left || board.outcome().is_some() {
            return Ok(());
        }
        let actions = board.actions();
        let has_turned = board.after(actions[0]).turn() != board.turn();
        let (next_goal, next_answer) = (goal.after(has_turned), answer != has_turned);
        if !answer {
            let mut nexts = actions.into_iter().map(|it| board.after(it));
            return nexts.try_for_each(|next| self.visit(prover, &next, next_goal, next_answer));
        }
        let claim = |action| Claim::new(&board.after(action), Bounds::of(next_goal, next_answer));
        let is_claimed = |&action: &Action| {
            self.claims.contains(&claim(action))
                || self.known.of(&board.after(action)).reaches(next_goal) == Some(next_answer)
        };
        if !actions.iter().any(is_claimed) {
            let action = prover.move_that_reaches(board, goal)?.ok_or(Stopped)?;
            let next = board.after(action);
            if next.outcome().is_none() {
                self.claims.insert(claim(action));
                self.visit(prover, &next, next_goal, next_answer)?;
            }
        }
        Ok(())
    }
}
