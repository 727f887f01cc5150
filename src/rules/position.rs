//! A game in progress, whichever game it is. Everything above the search works with this.

use std::cell::RefCell;

use super::{
    Cell, Colour, Game, GameSpec, History, Move, Outcome, Painter, Passes, Point, Side, chengsan,
    gomoku, reversi,
};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) enum AnyHistory {
    Gomoku(Box<History<gomoku::Board>>),
    Contest(Box<History<gomoku::Contest>>),
    Reversi(Box<History<reversi::Board>>),
    Chengsan(Box<History<chengsan::Board>>),
}

/// Evaluates `$body` with the typed history inside an [`AnyHistory`].
macro_rules! with_history {
    ($any:expr, $history:ident => $body:expr) => {
        match $any {
            AnyHistory::Gomoku($history) => $body,
            AnyHistory::Contest($history) => $body,
            AnyHistory::Reversi($history) => $body,
            AnyHistory::Chengsan($history) => $body,
        }
    };
}

/// A position of one of the games, with the moves that led to it.
///
/// ```
/// use tristone::{Position, Side};
///
/// let mut position = Position::new("reversi")?;
/// position.play("f5".parse()?)?;
/// assert_eq!(position.turn(), Side::P2);
/// assert_eq!(position.legal_moves().len(), 3);
/// # Ok::<(), tristone::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Position {
    pub(crate) history: AnyHistory,
}

impl Position {
    /// The start of a game, given by the words that follow `newgame`: `"gomoku rule renju"`.
    pub fn new(game: &str) -> Result<Position> {
        game.parse().map(Position::start)
    }

    pub(crate) fn start(spec: GameSpec) -> Position {
        let history = match spec {
            GameSpec::Gomoku {
                rule,
                size,
                opening,
            } => {
                let board = gomoku::Board::new(rule, size);
                match opening {
                    Some(opening) => AnyHistory::Contest(
                        History::new(gomoku::Contest::new(board, opening)).into(),
                    ),
                    None => AnyHistory::Gomoku(History::new(board).into()),
                }
            }
            GameSpec::Reversi => AnyHistory::Reversi(History::new(reversi::Board::START).into()),
            GameSpec::Chengsan { rule } => {
                AnyHistory::Chengsan(History::new(chengsan::Board::new(rule)).into())
            }
        };
        Position { history }
    }

    /// A set-up position of the same game and rule, at ply 0.
    pub fn with_fen(&self, fen: &str) -> Result<Position> {
        let mut position = Position::start(self.spec());
        with_history!(&mut position.history, it => **it = History::new(it.board().with_fen(fen)?));
        Ok(position)
    }

    /// The position as text.
    pub fn fen(&self) -> String {
        with_history!(&self.history, it => it.board().fen())
    }

    /// The player to move.
    pub fn turn(&self) -> Side {
        with_history!(&self.history, it => it.board().turn())
    }

    /// The result, once the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        with_history!(&self.history, it => it.outcome())
    }

    /// Every legal move; none once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        with_history!(&self.history, it => it.actions().into_iter().map(Into::into).collect())
    }

    /// The moves played so far, passes included.
    pub fn moves(&self) -> Vec<Move> {
        self.plies()
            .into_iter()
            .map(|(_, written)| written)
            .collect()
    }

    /// Plays one of [`Position::legal_moves`], or says why the move is illegal.
    pub fn play(&mut self, written: Move) -> Result<()> {
        self.play_all(&[written], Passes::Written)
    }

    /// Takes back `plies` moves.
    pub fn undo(&mut self, plies: usize) -> Result<()> {
        with_history!(&mut self.history, it => it.undo(plies))
    }

    /// Plays again `plies` of the moves that were taken back.
    pub fn redo(&mut self, plies: usize) -> Result<()> {
        with_history!(&mut self.history, it => it.redo(plies))
    }

    /// Plays all of the moves, or none.
    pub(crate) fn play_all(&mut self, moves: &[Move], passes: Passes) -> Result<()> {
        with_history!(&mut self.history, it => it.play_all(moves, passes))
    }

    /// Says why a move is illegal, if it is.
    pub(crate) fn check(&self, written: Move) -> Result<()> {
        with_history!(&self.history, it => it.check(written).map(drop))
    }

    /// Fails with `game-over`, and the result in words, once the game has ended.
    pub(crate) fn check_running(&self) -> Result<()> {
        with_history!(&self.history, it => it.check_running())
    }

    /// The game and all its settings, as [`Position::new`] takes them.
    pub fn game(&self) -> String {
        self.spec().to_string()
    }

    pub(crate) fn spec(&self) -> GameSpec {
        with_history!(&self.history, it => it.board().spec())
    }

    /// The colour that a player has now.
    pub fn colour(&self, player: Side) -> Colour {
        with_history!(&self.history, it => it.board().colour(player))
    }

    /// The player that has a colour now.
    pub(crate) fn player(&self, colour: Colour) -> Side {
        if self.colour(Side::P1) == colour {
            Side::P1
        } else {
            Side::P2
        }
    }

    /// Whether it began from anything but the game's start. Under an opening rule an empty board
    /// that is set up differs from the start, though their `fen` is the same.
    pub(crate) fn is_set_up(&self) -> bool {
        let start = Position::start(self.spec());
        with_history!(&self.history, it => it.start().key()) != start.key()
    }

    pub(crate) fn start_fen(&self) -> String {
        with_history!(&self.history, it => it.start().fen())
    }

    pub(crate) fn key(&self) -> u64 {
        with_history!(&self.history, it => it.board().key())
    }

    pub(crate) fn ply(&self) -> usize {
        with_history!(&self.history, it => it.played().len())
    }

    /// Each move played so far, with its mover.
    pub(crate) fn plies(&self) -> Vec<(Side, Move)> {
        with_history!(&self.history, it => it.played().map(|(side, m)| (side, m.into())).collect())
    }

    pub(crate) fn last_move(&self) -> Option<Move> {
        with_history!(&self.history, it => it.played().next_back().map(|(_, m)| m.into()))
    }

    /// The moves that `redo` would play, in order.
    pub(crate) fn undone_moves(&self) -> Vec<Move> {
        with_history!(&self.history, it => it.undone().map(Into::into).collect())
    }

    /// How many plies to undo to reach the last move of `side` that was not a pass.
    pub(crate) fn plies_back_to(&self, side: Side) -> Result<usize> {
        let is_own = |&(mover, written): &(Side, Move)| mover == side && written != Move::PASS;
        self.plies()
            .iter()
            .rev()
            .position(is_own)
            .map(|later| later + 1)
            .ok_or_else(|| {
                Error::NoHistory(format!(
                    "{} has no move to undo",
                    self.spec().side_name(side)
                ))
            })
    }

    pub(crate) fn must_pass(&self) -> bool {
        with_history!(&self.history, it => it.board().forced_pass().is_some())
    }

    /// The points of the board as it is drawn, row by row from the top.
    ///
    /// ```
    /// use tristone::{Cell, Position, Side};
    ///
    /// let mut position = Position::new("chengsan")?;
    /// let played: tristone::Move = "d7".parse()?;
    /// position.play(played)?;
    /// let points = position.points();
    /// assert_eq!((points.len(), Some(points[1])), (24, played.target()));
    /// assert_eq!(position.cell(points[1]), Some(Cell::Piece(position.colour(Side::P1))));
    /// # Ok::<(), tristone::Error>(())
    /// ```
    pub fn points(&self) -> Vec<Point> {
        let points = RefCell::new(Vec::new());
        self.draw(&|point, _| {
            points.borrow_mut().push(point);
            String::new()
        });
        points.into_inner()
    }

    /// What stands on a point; `None` off the board.
    pub fn cell(&self, point: Point) -> Option<Cell> {
        with_history!(&self.history, it => it.board().cell(point))
    }

    pub(crate) fn draw(&self, paint: Painter) -> String {
        with_history!(&self.history, it => it.board().draw(paint))
    }

    pub(crate) fn details(&self) -> Vec<(&'static str, String)> {
        with_history!(&self.history, it => it.board().details())
    }

    pub(crate) fn perft(&self, depth: u32, stopped: &dyn Fn() -> bool) -> Option<u64> {
        with_history!(&self.history, it => it.perft(depth, stopped))
    }

    pub(crate) fn gomoku(&self) -> Option<&gomoku::Board> {
        match &self.history {
            AnyHistory::Gomoku(history) => Some(history.board()),
            AnyHistory::Contest(history) => Some(history.board().board()),
            _ => None,
        }
    }

    /// What the opening rule asks for next, until the opening is over.
    pub(crate) fn step(&self) -> Option<gomoku::Step> {
        match &self.history {
            AnyHistory::Contest(history) => history.board().step(),
            _ => None,
        }
    }

    /// The fifth stones on offer.
    pub(crate) fn offers(&self) -> Vec<Point> {
        match &self.history {
            AnyHistory::Contest(history) => history
                .board()
                .offers()
                .iter()
                .map(|it| it.point())
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The moves that were played on the board: all but an opening's decisions and offers.
    pub(crate) fn stones(&self) -> Vec<Move> {
        match &self.history {
            AnyHistory::Contest(history) => {
                history.stones().played().map(|it| it.1.into()).collect()
            }
            _ => self.moves(),
        }
    }

    pub(crate) fn reversi(&self) -> Option<&reversi::Board> {
        match &self.history {
            AnyHistory::Reversi(history) => Some(history.board()),
            _ => None,
        }
    }

    /// Black's forbidden Renju points, whoever is to move. Other games have none.
    pub(crate) fn forbidden_points(&self) -> Vec<(Point, gomoku::Foul)> {
        self.gomoku()
            .map(gomoku::Board::forbidden_points)
            .unwrap_or_default()
    }
}
