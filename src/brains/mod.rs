//! What each game teaches the search: evaluation, move ordering, and solvers.

pub(crate) mod chengsan;
pub(crate) mod gomoku;
pub(crate) mod network;
mod ordering;
pub(crate) mod reversi;
#[cfg(test)]
mod tests;
mod tunable;

pub(crate) use crate::search::vector;

use crate::{
    rules::{AnyHistory, Position},
    search::{Brain, Line, Request, Table, Team},
};

/// A team for each game. A team costs nothing until it searches.
#[derive(Default)]
pub(crate) struct Teams {
    gomoku: Team<gomoku::GomokuBrain>,
    reversi: Team<reversi::ReversiBrain>,
    chengsan: Team<chengsan::ChengsanBrain>,
}

impl Teams {
    pub fn search(&mut self, position: &Position, table: &mut Table, request: &Request) -> Line {
        match &position.history {
            AnyHistory::Gomoku(history) => self.gomoku.search(history, table, request),
            AnyHistory::Reversi(history) => self.reversi.search(history, table, request),
            AnyHistory::Chengsan(history) => self.chengsan.search(history, table, request),
        }
    }
}

/// The static score for the side to move.
pub(crate) fn evaluate(position: &Position) -> i32 {
    match &position.history {
        AnyHistory::Gomoku(history) => gomoku::GomokuBrain::evaluate(history.board()),
        AnyHistory::Reversi(history) => reversi::ReversiBrain::evaluate(history.board()),
        AnyHistory::Chengsan(history) => chengsan::ChengsanBrain::evaluate(history.board()),
    }
}
