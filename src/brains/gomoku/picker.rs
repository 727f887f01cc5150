//! Hands out a node's moves, most promising first, and learns from those that refute.

use super::{
    field::Field,
    history::History,
    network::{Evaluator, FAVOURITES, PROMISE_SCALE, Ranked, RankedList},
    threats::Danger,
};
use crate::{
    brains::tunable::tunables,
    rules::gomoku::Square,
    search::pvs::{MAX_PLY, ln_in_16ths},
};

tunables! {
    killer_bonus = 49;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Hint,
    Generate,
    Favourites,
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
    /// That of its node's moves: see [`doubt`].
    pub doubt: i32,
    pub is_far: bool,
}

impl Standing {
    /// The gap of a root move that is no candidate.
    pub const UNRANKED: i32 = i32::MAX;
}

#[derive(Clone, Default)]
struct Ply {
    list: RankedList,
    killer: Square,
    standing: Standing,
}

pub(super) struct Picker {
    plies: Vec<Ply>,
    pub history: History,
}

impl Default for Picker {
    fn default() -> Picker {
        Picker {
            plies: vec![Ply::default(); MAX_PLY + 1],
            history: History::default(),
        }
    }
}

impl Moves {
    #[inline(always)]
    pub fn new(danger: Danger, hint: Option<Square>) -> Moves {
        Moves {
            stage: Stage::Hint,
            hint,
            danger,
            used: 0,
        }
    }
}

impl Picker {
    #[inline(always)]
    pub fn standing(&self, ply: usize) -> Standing {
        self.plies[ply].standing
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        moves: &mut Moves,
        field: &mut Field,
        evaluator: &mut Evaluator,
    ) -> Option<Square> {
        let turn = field.turn();
        if moves.stage == Stage::Hint {
            moves.stage = Stage::Generate;
            moves.hint = moves.hint.filter(|&it| {
                field.empty.contains(it)
                    && field.answers(&moves.danger, it)
                    && field.allows(turn, it)
            });
            let ply = &mut self.plies[field.height()];
            ply.standing = Standing::default();
            ply.list.clear();
            if moves.hint.is_some() {
                return moves.hint;
            }
        }
        loop {
            let ply = &mut self.plies[field.height()];
            if moves.used == ply.list.len() {
                moves.stage = match moves.stage {
                    Stage::Hint | Stage::Generate => {
                        evaluator.favourites(field, &moves.danger, &mut ply.list);
                        ply.standing.doubt = doubt(&ply.list);
                        self.add_history(field);
                        Stage::Favourites
                    }
                    Stage::Favourites if moves.used == FAVOURITES => {
                        add_near(&mut ply.list, field, &moves.danger, evaluator);
                        Stage::Near
                    }
                    Stage::Favourites | Stage::Near if moves.danger == Danger::None => {
                        add_far(&mut ply.list, field);
                        Stage::Far
                    }
                    _ => return None,
                };
                continue;
            }
            let best = Ranked::select(&mut ply.list[moves.used..]);
            moves.used += 1;
            if moves.hint != Some(best.square()) && field.allows(turn, best.square()) {
                ply.standing = Standing {
                    gap: ply.list[0].promise() - best.promise(),
                    is_far: moves.stage == Stage::Far,
                    ..ply.standing
                };
                return Some(best.square());
            }
        }
    }

    #[inline(always)]
    fn add_history(&mut self, field: &Field) {
        let Ply { list, killer, .. } = &mut self.plies[field.height()];
        for ranked in list {
            let square = ranked.square();
            let learned =
                self.history.promise(field, square) + killer_bonus() * i32::from(square == *killer);
            *ranked = Ranked::new(square, ranked.promise() + learned);
        }
    }

    #[inline(always)]
    pub fn learn(&mut self, moves: &Moves, field: &Field, depth: i32, best: Square) {
        if let Danger::Four(_) = moves.danger {
            return;
        }
        let ply = &mut self.plies[field.height()];
        self.history
            .reward(field, depth, best, &ply.list[..moves.used]);
        if moves.danger == Danger::None {
            ply.killer = best;
        }
    }
}

/// How unsure the policy is: minus the logarithm of the best move's probability, in sixteenths.
#[inline(always)]
pub(super) fn doubt(moves: &[Ranked]) -> i32 {
    const HALVING: i32 = (PROMISE_SCALE * std::f32::consts::LN_2) as i32;
    const BEST: i32 = 1 << 10;
    let top = moves.iter().max().map_or(0, |it| it.promise());
    let share = |it: &Ranked| BEST >> ((top - it.promise() + HALVING / 2) / HALVING).min(31);
    ln_in_16ths(moves.iter().map(share).sum::<i32>().max(BEST) as f32 / BEST as f32)
}

/// Adds the candidates that are not yet listed.
#[inline(never)]
fn add_near(list: &mut RankedList, field: &mut Field, danger: &Danger, evaluator: &mut Evaluator) {
    let mut all = RankedList::new();
    evaluator.candidates(field, danger, &mut all);
    all.retain(|new| list.iter().all(|it| it.square() != new.square()));
    list.extend(all);
}

#[inline(never)]
fn add_far(list: &mut RankedList, field: &Field) {
    let near = field.occupied.surroundings(&field.empty);
    let far = field
        .empty_squares()
        .into_iter()
        .filter(|&it| !near.contains(it));
    list.extend(far.map(|square| Ranked::new(square, i32::MIN)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubt_is_the_logarithm_of_the_number_of_equal_moves() {
        let of = |promises: &[i32]| {
            let ranked = promises.iter().map(|&it| Ranked::new(Square(0), it));
            doubt(&ranked.collect::<Vec<_>>())
        };
        assert_eq!([of(&[]), of(&[70]), of(&[i32::MIN, 900])], [0; 3]);
        // Sixteen times the logarithms of 2 and 4.
        assert_eq!([of(&[5, 5]), of(&[0, 89, 0]), of(&[-40; 4])], [11, 11, 22]);
    }
}
