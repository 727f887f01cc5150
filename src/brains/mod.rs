//! What each game teaches the search: evaluation, move ordering, and solvers.

mod cache;
pub(crate) mod chengsan;
pub(crate) mod gomoku;
mod lanes;
pub(crate) mod network;
mod ordering;
pub(crate) mod reversi;
mod shared;
#[cfg(test)]
mod tests;
mod tunable;

pub(crate) use crate::search::vector;

use crate::{
    rules::{AnyHistory, Game, Position},
    search::{Brain, Event, Line, Oracle, Request, Table, Team},
    solve::Folder,
};

/// A team for each game. A team costs nothing until it searches.
#[derive(Default)]
pub(crate) struct Teams {
    gomoku: Team<gomoku::GomokuBrain>,
    reversi: Team<reversi::ReversiBrain>,
    chengsan: Team<chengsan::ChengsanBrain>,
}

impl Teams {
    pub fn search(
        &mut self,
        position: &Position,
        table: &mut Table,
        folder: Option<&Folder>,
        book: &reversi::Book,
        request: &Request,
    ) -> Line {
        match &position.history {
            AnyHistory::Gomoku(history) => {
                gomoku::opening::search_stones(&mut self.gomoku, history, table, request)
            }
            AnyHistory::Contest(history) => {
                gomoku::opening::search(&mut self.gomoku, history, table, request)
            }
            AnyHistory::Reversi(history) => book
                .line(history.board(), request)
                .unwrap_or_else(|| self.reversi.search(history, table, request, None)),
            AnyHistory::Chengsan(history) if !request.is_at_full_strength() => {
                self.chengsan.search(history, table, request, None)
            }
            AnyHistory::Chengsan(history) => {
                let tables = || folder.map_or(Ok(None), |it| it.tables(history.board().rule()));
                let mut oracle =
                    chengsan::MillOracle::new(history, tables().unwrap_or(None), request);
                let oracle = oracle.as_mut().map(|it| it as &mut dyn Oracle<_>);
                let best = self.chengsan.search(history, table, request, oracle);
                if let Err(error) = tables() {
                    (request.report)(Event::Fault(error));
                }
                best
            }
        }
    }
}

/// The static score for the side to move.
pub(crate) fn evaluate(position: &Position) -> i32 {
    match &position.history {
        AnyHistory::Gomoku(history) => gomoku::GomokuBrain::evaluate(history.board()),
        AnyHistory::Contest(history) => {
            let (contest, board) = (history.board(), history.board().board());
            let has_the_move = contest.colour(contest.turn()) == board.mover();
            gomoku::GomokuBrain::evaluate(board) * if has_the_move { 1 } else { -1 }
        }
        AnyHistory::Reversi(history) => reversi::ReversiBrain::evaluate(history.board()),
        AnyHistory::Chengsan(history) => chengsan::ChengsanBrain::evaluate(history.board()),
    }
}
