//! Orders a node's moves: the table's move, captures, blocks, and then by the trained policy and
//! by what has refuted before.

use arrayvec::ArrayVec;

use super::{features::closable, policy::Policy};
use crate::{
    brains::{
        ordering::{bring_best_forward, nudge},
        tunable::tunables,
    },
    rules::{
        Game,
        chengsan::{
            Action, Board,
            geometry::{ALL_POINTS, mill_points, neighbours, steps},
        },
    },
    search::pvs::{MAX_PLY, PLY},
};

/// Above what any position has: twelve pieces, each with three slides that could each take twelve.
pub(super) const MOST_MOVES: usize = 432;
const HINT: i32 = 30_000;
const CAPTURE: i32 = 20_000;
const BLOCK: i32 = 12_000;
const KILLER: i32 = 9_000;
const FULL_HISTORY: i32 = 4096;

tunables! {
    mill_policy_weight = 32;
    mill_victim_weight = 16;
}

/// What the policy adds to a move's history.
#[inline(always)]
fn prior(policy: &Policy, action: Action) -> i32 {
    (mill_policy_weight() * policy.logit(action)).clamp(-FULL_HISTORY, FULL_HISTORY)
}

pub(crate) struct Moves {
    /// How many of the ply's list have been handed out.
    used: usize,
    /// The points whose moves are not listed yet. Most nodes end before they are needed.
    unlisted: u32,
}

#[derive(Clone, Default)]
struct Ply {
    /// The rank in the high half, and the move in the low half.
    list: ArrayVec<i32, MOST_MOVES>,
    killer: Action,
    /// Where the other side threatens to complete a mill.
    to_block: u32,
    choice: u32,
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

/// How many moves there are, whatever they take.
#[inline(always)]
fn choice(board: &Board) -> u32 {
    if board.is_placing() || board.flies(board.turn()) {
        return board.empty().count_ones();
    }
    let [a, b, c, d] = steps(board.rule(), board.pieces(board.turn()));
    let open = |targets: u32| (targets & board.empty()).count_ones();
    open(a) + open(b) + open(c) + open(d)
}

impl Picker {
    /// Lists the moves to the points that matter most.
    #[inline(always)]
    pub fn generate(&mut self, board: &Board, ply: usize, hint: Option<Action>) -> Moves {
        let ply = &mut self.plies[ply];
        let history = &self.history[board.turn().index()];
        ply.to_block = threats(board, board.pieces(board.turn().other()));
        ply.choice = choice(board);
        ply.list.clear();
        let policy = Policy::of(board);
        let remembered = 1 << ply.killer.to() | 1 << hint.unwrap_or(ply.killer).to();
        let urgent = threats(board, board.pieces(board.turn())) | ply.to_block | remembered;
        board.for_each_action(
            urgent,
            #[inline(always)]
            |action| {
                let learned = i32::from(history[history_index(action)]);
                let prior = prior(&policy, action);
                let rank = match () {
                    () if hint == Some(action) => HINT,
                    () if action.is_capture() => {
                        CAPTURE
                            + mill_victim_weight() * victim_rank(board, action)
                            + prior / 2
                            + learned / 64
                    }
                    () if ply.to_block >> action.to() & 1 == 1 => BLOCK + (learned + prior) / 4,
                    () if action == ply.killer => KILLER,
                    () => learned + prior,
                };
                ply.list.push(rank << 16 | i32::from(action.0));
            },
        );
        Moves {
            used: 0,
            unlisted: ALL_POINTS & !urgent,
        }
    }

    #[inline(always)]
    pub fn choice(&self, ply: usize) -> usize {
        self.plies[ply].choice as usize
    }

    #[inline(always)]
    pub fn is_quiet(&self, ply: usize, action: Action) -> bool {
        !action.is_capture() && self.plies[ply].to_block >> action.to() & 1 == 0
    }

    #[inline(always)]
    pub fn next(&mut self, moves: &mut Moves, board: &Board, ply: usize) -> Option<Action> {
        let list = &mut self.plies[ply].list;
        if moves.used == list.len() {
            let (history, policy) = (&self.history[board.turn().index()], Policy::of(board));
            board.for_each_action(
                std::mem::take(&mut moves.unlisted),
                #[inline(always)]
                |action| {
                    let rank = i32::from(history[history_index(action)]) + prior(&policy, action);
                    list.push(rank << 16 | i32::from(action.0))
                },
            );
            if moves.used == list.len() {
                return None;
            }
        }
        moves.used += 1;
        Some(Action(
            bring_best_forward(&mut list[moves.used - 1..]) as u16
        ))
    }

    #[inline(always)]
    pub fn learn(&mut self, moves: &Moves, board: &Board, ply: usize, depth: i32, best: Action) {
        if best.is_capture() {
            return;
        }
        let gain = (16 * (depth + PLY) * (depth + PLY) / (PLY * PLY)).min(FULL_HISTORY / 3);
        let history = &mut self.history[board.turn().index()];
        for &entry in &self.plies[ply].list[..moves.used] {
            let action = Action(entry as u16);
            let by = if action == best { gain } else { -gain };
            nudge(&mut history[history_index(action)], by, FULL_HISTORY);
        }
        self.plies[ply].killer = best;
    }
}
