//! How a book grows: which positions to search next, and how their results go in.

use std::collections::BTreeMap;

use super::{Book, Entry, NO_EXIT, after, folded, score_of};
use crate::{
    brains::reversi::{DISC, Discs},
    rules::{
        Game, Move,
        reversi::{Board, Square},
    },
    search::{Limits, Line, Score},
};

/// Nearer to the end, a search soon solves the game.
const FEWEST_EMPTIES: i32 = 30;
/// A move that is this much worse than the best is taken to be e times less likely: for the side
/// that plays from the book, and for its opponent.
const SPREADS: [f64; 2] = [0.25 * DISC as f64, 1.2 * DISC as f64];

impl Book {
    /// The nodes of each search for the built-in book.
    pub const NODES: u64 = 1 << 20;

    /// Whether a position is early enough for a book.
    pub fn may_hold(board: &Board) -> bool {
        Discs::of(board).empties() >= FEWEST_EMPTIES && board.outcome().is_none()
    }

    fn ways_out(&self, board: &Board) -> Vec<Square> {
        let mut squares = board.actions();
        squares.retain(|&square| self.find(&after(*board, square)).is_err());
        squares
    }

    /// Whether the position is missing, or its exit has since become a way further into the book.
    pub fn lacks_exit(&self, board: &Board) -> bool {
        match self.find(board) {
            Ok(at) if self.0[at].exit == NO_EXIT => false,
            _ => self.choices(board).iter().all(|it| it.next.is_some()),
        }
    }

    /// The search for a position's exit; `None` if all of its moves stay in the book.
    pub fn exit_search(&self, board: &Board, nodes: u64) -> Option<Limits> {
        let search_moves: Vec<Move> = self.ways_out(board).into_iter().map(Move::from).collect();
        (!search_moves.is_empty()).then(|| Limits {
            nodes: Some(nodes),
            search_moves,
            ..Limits::default()
        })
    }

    /// Adds a position or renews its exit. [`Book::back_up`] must follow, before any value is used.
    pub fn set_exit(&mut self, board: &Board, found: Option<&Line>) {
        let (key, symmetry) = folded(board);
        let exit = found.and_then(|it| board.check(it.moves[0]).ok());
        let score = match found.map(|it| it.score) {
            Some(Score::Estimate(score) | Score::Exact(score)) => score as i16,
            _ => 0,
        };
        let entry = Entry {
            key,
            value: score.to_le_bytes(),
            exit_score: score.to_le_bytes(),
            exit: exit.map_or(NO_EXIT, |it| board.image(it, symmetry).0),
            effort: found.map_or(0, |it| it.effort.nodes.max(1).ilog2() as u8),
        };
        match self.find(board) {
            Ok(at) => self.0.to_mut()[at] = entry,
            Err(at) => self.0.to_mut().insert(at, entry),
        }
    }

    /// The positions that play from the start can reach, each after all that lead to it.
    pub fn reachable(&self) -> Vec<Board> {
        let mut found = Vec::new();
        let mut is_seen = vec![false; self.0.len()];
        let mut waiting = vec![Board::START];
        while let Some(board) = waiting.pop() {
            if let Ok(at) = self.find(&board)
                && !std::mem::replace(&mut is_seen[at], true)
            {
                found.push(board);
                waiting.extend(board.actions().into_iter().map(|it| after(board, it)));
            }
        }
        found.sort_by_key(|it| (-Discs::of(it).empties(), it.forced_pass().is_none()));
        found
    }

    /// Brings the values up to date, from the exits back to the start.
    pub fn back_up(&mut self) {
        for board in self.reachable().iter().rev() {
            if let (Ok(at), Some(best)) = (self.find(board), self.choices(board).first()) {
                self.0.to_mut()[at].value = (best.score as i16).to_le_bytes();
            }
        }
    }

    /// The start position's value.
    pub fn value(&self) -> Option<i32> {
        Some(score_of(self.0[self.find(&Board::START).ok()?].value))
    }

    /// The `count` positions just outside the book that a game is likeliest to reach.
    pub fn frontier(&self, count: usize) -> Vec<Board> {
        let Ok(start) = self.find(&Board::START) else {
            return vec![Board::START];
        };
        // The chances of each position if its mover plays from the book, and if the opponent does.
        let mut chances = vec![[0.0; 2]; self.0.len()];
        chances[start] = [1.0; 2];
        let mut outside = BTreeMap::new();
        for board in self.reachable() {
            let (Ok(at), choices) = (self.find(&board), self.choices(&board)) else {
                continue;
            };
            let weights =
                |score: i32| SPREADS.map(|it| (f64::from(score - choices[0].score) / it).exp());
            let totals = [0, 1].map(|role| choices.iter().map(|it| weights(it.score)[role]).sum());
            for choice in &choices {
                let chance = |role: usize| -> f64 {
                    let total: f64 = totals[role];
                    chances[at][role] * weights(choice.score)[role] / total
                };
                let ([own, other], next) = ([0, 1].map(chance), after(board, choice.square));
                match choice.next {
                    Some(next) => {
                        chances[next] = [chances[next][0] + other, chances[next][1] + own]
                    }
                    None => outside.entry(folded(&next).0).or_insert((0.0, next)).0 += own + other,
                }
            }
        }
        let mut outside: Vec<_> = outside
            .into_values()
            .filter(|it| Book::may_hold(&it.1))
            .collect();
        outside.sort_by(|a, b| b.0.total_cmp(&a.0));
        outside.into_iter().take(count).map(|it| it.1).collect()
    }
}
