//! Drawing for web pages and diagrams: boards and graphs as SVG, and the page of a review.

pub(crate) mod board;
mod graph;
pub(crate) mod review;

/// The colours, type and cards that every page shares.
pub(crate) const STYLE: &str = include_str!("page.css");
/// The module that places pieces on a [`board::Board::empty`].
pub(crate) const BOARD_SCRIPT: &str = include_str!("board.js");
