//! The baseline: block a row of three or more through the opponent's last stone.

use crate::rules::{
    Game, History,
    gomoku::{Board, Square},
};

pub(super) fn block(history: &History<Board>) -> Option<Square> {
    let (_, last) = history.played().next_back()?;
    let (board, enemy) = (history.board(), history.board().mover().other());
    // The directions run column, row, diagonals, and each leads up or to the left.
    (0..4).find_map(|direction| {
        let (behind, ahead) = board.stones().run(last, direction, enemy);
        let ends = [
            last.step(direction, ahead + 1),
            last.step(direction, -behind - 1),
        ];
        let is_playable =
            |&end: &Square| board.stones().is_empty(end) && board.check(end.into()).is_ok();
        ends.into_iter()
            .filter(|_| behind + 1 + ahead >= 3)
            .find(is_playable)
    })
}
