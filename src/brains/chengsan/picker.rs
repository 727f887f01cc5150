//! Orders a node's moves: the table's move, captures, blocks, and then by what has refuted before.

use super::features::closable;
use crate::{
    brains::ordering::{bring_best_forward, nudge},
    rules::{
        Game,
        chengsan::{
            Action, Board,
            geometry::{ALL_POINTS, mill_points, neighbours},
        },
    },
    search::pvs::{MAX_PLY, PLY},
};

const HINT: i32 = 30_000;
const CAPTURE: i32 = 20_000;
const BLOCK: i32 = 10_000;
const KILLER: i32 = 8_000;
const FULL_HISTORY: i32 = 4096;

/// How many of the ply's list have been handed out.
pub(crate) struct Moves(usize);

#[derive(Clone, Default)]
struct Ply {
    /// The rank in the high half, and the move in the low half.
    list: Vec<i32>,
    killer: Action,
}

pub(super) struct Picker {
    plies: Vec<Ply>,
    /// By side, then by where a move starts and ends.
    history: Box<[[i16; 1024]; 2]>,
}

impl Default for Picker {
    fn default() -> Picker {
        Picker {
            plies: vec![Ply::default(); MAX_PLY + 1],
            history: Box::new([[0; 1024]; 2]),
        }
    }
}

/// The empty points where the side that owns `pieces` could complete a mill with its next move.
#[inline(always)]
pub(super) fn threats(board: &Board, pieces: u32) -> u32 {
    let goes_anywhere =
        board.is_placing() || (board.rule().three_pieces_fly() && pieces.count_ones() == 3);
    match goes_anywhere {
        true => mill_points(board.rule(), pieces) & board.empty(),
        false => closable(board.rule(), pieces, board.empty()),
    }
}

/// How good it looks to take a piece: best if that ends a threat, or opens the way to a mill.
#[inline(always)]
pub(super) fn victim_rank(board: &Board, action: Action) -> i32 {
    let (rule, victim) = (board.rule(), 1 << action.takes());
    let own = board.pieces(board.turn()) & !(1 << action.origin()) | 1 << action.to();
    let threats_left = threats(board, board.pieces(board.turn().other()) ^ victim) & !own;
    let opens_line = mill_points(rule, own) & victim != 0;
    let freedom = (neighbours(rule, victim) & board.empty()).count_ones() as i32;
    4 * i32::from(opens_line) + freedom - 16 * threats_left.count_ones() as i32
}

#[inline(always)]
fn history_index(action: Action) -> usize {
    usize::from(action.0 % 1024)
}

impl Picker {
    #[inline(always)]
    pub fn generate(&mut self, board: &Board, ply: usize, hint: Option<Action>) -> Moves {
        let Ply { list, killer } = &mut self.plies[ply];
        let history = &self.history[board.turn().index()];
        let to_block = threats(board, board.pieces(board.turn().other()));
        list.clear();
        board.for_each_action(
            ALL_POINTS,
            #[inline(always)]
            |action| {
                let learned = i32::from(history[history_index(action)]);
                let rank = match () {
                    () if hint == Some(action) => HINT,
                    () if action.is_capture() => {
                        CAPTURE + 64 * victim_rank(board, action) + learned / 64
                    }
                    () if to_block >> action.to() & 1 == 1 => BLOCK + learned / 4,
                    () if action == *killer => KILLER,
                    () => learned,
                };
                list.push(rank << 16 | i32::from(action.0));
            },
        );
        Moves(0)
    }

    #[inline(always)]
    pub fn count(&self, ply: usize) -> usize {
        self.plies[ply].list.len()
    }

    #[inline(always)]
    pub fn next(&mut self, moves: &mut Moves, ply: usize) -> Option<Action> {
        let rest = &mut self.plies[ply].list[moves.0..];
        if rest.is_empty() {
            return None;
        }
        moves.0 += 1;
        Some(Action(bring_best_forward(rest) as u16))
    }

    #[inline(always)]
    pub fn learn(&mut self, moves: &Moves, board: &Board, ply: usize, depth: i32, best: Action) {
        if best.is_capture() {
            return;
        }
        let gain = (16 * (depth + PLY) * (depth + PLY) / (PLY * PLY)).min(FULL_HISTORY / 3);
        let history = &mut self.history[board.turn().index()];
        for &entry in &self.plies[ply].list[..moves.0] {
            let action = Action(entry as u16);
            let by = if action == best { gain } else { -gain };
            nudge(&mut history[history_index(action)], by, FULL_HISTORY);
        }
        self.plies[ply].killer = best;
    }
}
