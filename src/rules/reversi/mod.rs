//! Reversi. Bit 0 of a bitboard is `a1`, at the top left, and bit 63 is `h8`.

pub(crate) mod bits;
mod board;

pub(crate) use board::{Board, Square};
