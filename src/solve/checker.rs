//! Checks a proof with the rules and the tables alone. It shares no search with the prover.
//!
//! A claim is checked by trying every move, down to the tables or to other claims. Those lie later
//! in the game, so nothing rests on itself, and if every claim passes then all are true.

use arrayvec::ArrayVec;

use super::{Claim, Claims, Tables, Verdict};
use crate::{
    rules::{
        Game,
        chengsan::{Action, Board, geometry::mill_points},
        mix,
    },
    search::vector::fastest,
};

const ANSWERS: usize = 1 << 16;

#[derive(Clone)]
pub(crate) struct Checker<'a> {
    tables: &'a Tables,
    claims: &'a Claims,
    /// No claim has fewer placements left.
    latest_claim: u8,
    /// Recent answers, each in the lowest bit under its whole question.
    answers: Vec<u64>,
}

impl<'a> Checker<'a> {
    pub fn new(tables: &'a Tables, claims: &'a Claims) -> Checker<'a> {
        let boards = claims.all().iter().filter_map(|it| it.board());
        Checker {
            tables,
            claims,
            latest_claim: boards
                .map(|it| it.placements_left())
                .min()
                .unwrap_or(u8::MAX),
            answers: vec![0; ANSWERS],
        }
    }

    pub fn holds(&mut self, claim: Claim) -> bool {
        let Some(board) = claim.board().filter(|it| it.rule() == self.tables.rule) else {
            return false;
        };
        [Verdict::Draw, Verdict::Win].into_iter().all(|goal| {
            let claimed = claim.bounds().reaches(goal);
            // A win shows a draw to be in reach, and a loss shows that a win is not.
            let is_implied = claimed == claim.bounds().reaches(goal.counter())
                && claimed == Some(goal == Verdict::Draw);
            claimed.is_none() || is_implied || self.try_moves(&board, goal) == claimed
        })
    }

    /// Whether the mover gets `goal` or more. `None` if a table is missing or damaged.
    #[inline(always)]
    fn reaches(&mut self, board: &Board, goal: Verdict) -> Option<bool> {
        if !board.is_placing() || board.outcome().is_some() {
            return Some(self.tables.verdict(board)? >= goal);
        }
        if let Some(claimed) = self.claimed(board, goal) {
            return Some(claimed);
        }
        let question = board.spelling() << 2 | goal as u64;
        let (slot, is_kept) = (
            mix(question) as usize % ANSWERS,
            board.placements_left() > 1,
        );
        if is_kept && self.answers[slot] >> 1 == question {
            return Some(self.answers[slot] & 1 == 1);
        }
        let answer = fastest(
            #[inline(always)]
            || self.try_moves(board, goal),
        )?;
        if is_kept {
            self.answers[slot] = question << 1 | u64::from(answer);
        }
        Some(answer)
    }

    #[inline(always)]
    fn claimed(&self, board: &Board, goal: Verdict) -> Option<bool> {
        let may_be_claimed = board.placements_left() >= self.latest_claim;
        may_be_claimed.then(|| self.claims.of(board).reaches(goal))?
    }

    #[inline(always)]
    fn try_moves(&mut self, board: &Board, goal: Verdict) -> Option<bool> {
        // Blocks first, then mills.
        let pairs = |side| mill_points(board.rule(), board.pieces(side));
        let (own, enemy) = (pairs(board.turn()), pairs(board.turn().other()));
        let mut actions = ArrayVec::<Action, 128>::new();
        for points in [own & enemy, enemy & !own, own & !enemy, !(own | enemy)] {
            if points & board.empty() != 0 {
                board.for_each_action(
                    points,
                    #[inline(always)]
                    |it| actions.push(it),
                );
            }
        }
        let has_turned = board.after(actions[0]).turn() != board.turn();
        let goal = goal.after(has_turned);
        let is_claimed_good =
            |&it: &Action| self.claimed(&board.after(it), goal) == Some(!has_turned);
        if board.placements_left() > self.latest_claim && actions.iter().any(is_claimed_good) {
            return Some(true);
        }
        for &action in &actions {
            if self.reaches(&board.after(action), goal)? != has_turned {
                return Some(true);
            }
        }
        Some(false)
    }
}
