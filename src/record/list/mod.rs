//! Plain lists of moves, as people and programs write them down. OBF positions may stand among them.

mod game;
mod obf;
mod read;
mod row;
mod write;

pub(super) use read::{is_game, read};
pub(super) use write::{fits, write};

/// Starts a comment that names the game of the lines under it.
const GAME_COMMENT: &str = "# game ";
/// Lines this short are the rows of one game, written down the page.
const MOVES_IN_A_ROW: usize = 2;
