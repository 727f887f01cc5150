//! Hands out a node's moves, most promising first, and learns from those that refute.

use arrayvec::ArrayVec;

use super::{field::Field, policy::Policy, squares::MOST_SQUARES, threats::Danger};
use crate::{
    brains::{
        ordering::{bring_best_forward, nudge},
        tunable::tunables,
    },
    rules::gomoku::Square,
    search::pvs::{MAX_PLY, PLY},
};

tunables! {
    /// The promise that a full history score adds.
    history_weight = 172;
    history_gain = 40;
    killer_bonus = 90;
    reply_bonus = 110;
}

/// History scores are this much finer than promise.
const HISTORY_A_PROMISE: i32 = 32;
/// Sorts before all trained promise.
const HINT_PROMISE: i32 = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Hint,
    Generate,
    Near,
    /// Points away from every stone, which only a proof needs.
    Far,
}

pub(crate) struct Moves {
    stage: Stage,
    hint: Option<Square>,
    pub danger: Danger,
    /// How many of the ply's list have been handed out.
    used: usize,
}

/// What the search knows about the move that was handed out last.
#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    /// How much less promising it is than the best move of its node.
    pub gap: i32,
    pub is_far: bool,
}

#[derive(Clone, Default)]
struct Ply {
    /// Promise in the high half, and the square in the low half.
    list: ArrayVec<i32, MOST_SQUARES>,
    killer: Square,
    standing: Standing,
}

pub(super) struct Picker {
    plies: Vec<Ply>,
    history: Box<[[i16; Square::COUNT]; 2]>,
    /// By side, the move that last refuted each move of the other side.
    replies: Box<[[Square; Square::COUNT]; 2]>,
}

impl Default for Picker {
    fn default() -> Picker {
        Picker {
            plies: vec![Ply::default(); MAX_PLY + 1],
            history: Box::new([[0; Square::COUNT]; 2]),
            replies: Box::new([[Square::default(); Square::COUNT]; 2]),
        }
    }
}

#[inline(always)]
fn square_of(entry: i32) -> Square {
    Square(entry as u16)
}

impl Moves {
    #[inline(always)]
    pub fn new(danger: Danger, hint: Option<Square>) -> Moves {
        let stage = if danger == Danger::None {
            Stage::Hint
        } else {
            Stage::Generate
        };
        Moves {
            stage,
            hint,
            danger,
            used: 0,
        }
    }
}

impl Picker {
    /// Lets what was learned for the last move fade.
    pub fn age(&mut self) {
        self.history
            .as_flattened_mut()
            .iter_mut()
            .for_each(|score| *score /= 2);
    }

    #[inline(always)]
    pub fn standing(&self, ply: usize) -> Standing {
        self.plies[ply].standing
    }

    #[inline(always)]
    pub fn next(&mut self, moves: &mut Moves, field: &mut Field) -> Option<Square> {
        let turn = field.turn();
        if moves.stage == Stage::Hint {
            moves.stage = Stage::Generate;
            moves.hint = moves
                .hint
                .filter(|&it| field.empty.contains(it) && field.allows(turn, it));
            self.plies[field.height()].standing = Standing::default();
            if moves.hint.is_some() {
                return moves.hint;
            }
        }
        if moves.stage == Stage::Generate {
            self.generate(moves, field);
            moves.stage = Stage::Near;
        }
        let ply = &mut self.plies[field.height()];
        loop {
            if moves.used == ply.list.len() {
                if moves.stage == Stage::Far || moves.danger != Danger::None {
                    return None;
                }
                moves.stage = Stage::Far;
                let near = field.occupied.surroundings(&field.empty);
                field.empty.for_each(|it| {
                    ply.list
                        .extend((!near.contains(it)).then_some(i32::from(it.0)))
                });
                continue;
            }
            let best = bring_best_forward(&mut ply.list[moves.used..]);
            moves.used += 1;
            let square = square_of(best);
            let was_first = moves.hint == Some(square) && moves.danger == Danger::None;
            if !was_first && field.allows(turn, square) {
                let top =
                    ply.list[usize::from(ply.list[0] >> 16 == HINT_PROMISE && moves.used > 1)];
                ply.standing = Standing {
                    gap: (top >> 16) - (best >> 16),
                    is_far: moves.stage == Stage::Far,
                };
                return Some(square);
            }
        }
    }

    #[inline(always)]
    fn generate(&mut self, moves: &Moves, field: &Field) {
        let Ply { list, killer, .. } = &mut self.plies[field.height()];
        let turn = field.turn().index();
        let (policy, history) = (Policy::new(field, &moves.danger), &mut self.history[turn]);
        let reply = self.replies[turn][field.recent(0).index()];
        // Lending these to the history saves two comparisons for each move.
        let bonuses = [(*killer, killer_bonus()), (reply, reply_bonus())];
        for (square, bonus) in bonuses {
            history[square.index()] += (bonus * HISTORY_A_PROMISE) as i16;
        }
        list.clear();
        field.for_each_candidate(
            &moves.danger,
            #[inline(always)]
            |square| {
                let learned = i32::from(history[square.index()]) >> HISTORY_A_PROMISE.ilog2();
                list.push((policy.promise(square) + learned) << 16 | i32::from(square.0));
            },
        );
        for (square, bonus) in bonuses {
            history[square.index()] -= (bonus * HISTORY_A_PROMISE) as i16;
        }
        if moves.danger != Danger::None
            && let Some(entry) = list
                .iter_mut()
                .find(|entry| Some(square_of(**entry)) == moves.hint)
        {
            *entry = HINT_PROMISE << 16 | *entry & 0xffff;
        }
    }

    #[inline(always)]
    pub fn learn(&mut self, moves: &Moves, field: &Field, depth: i32, best: Square) {
        let turn = field.turn();
        self.replies[turn.index()][field.recent(0).index()] = best;
        if moves.danger != Danger::None {
            return;
        }
        let full = history_weight() * HISTORY_A_PROMISE;
        let gain = (history_gain() * (depth + PLY) * (depth + PLY) / (PLY * PLY)).min(full / 3);
        let history = &mut self.history[turn.index()];
        let ply = &mut self.plies[field.height()];
        for &entry in &ply.list[..moves.used] {
            if square_of(entry) != best {
                nudge(&mut history[square_of(entry).index()], -gain, full);
            }
        }
        nudge(&mut history[best.index()], gain, full);
        ply.killer = best;
    }
}
