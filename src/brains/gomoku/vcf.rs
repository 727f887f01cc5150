//! The search at the leaves: a quick look for a win by continuous fours.

use super::{field::Field, pattern::Threat, shape::Shape, squares::SquareList};
use crate::{
    rules::gomoku::Square,
    search::{Meter, Stopped, vector},
};

/// The fours that one look may try. Longer wins are left to the main search and the solver.
const FOURS_A_LOOK: u32 = 48;

/// The plies in which the side to move wins by fours, if this finds a way.
/// [`Field::plain_result`] must have found nothing.
#[inline(always)]
pub(super) fn win_by_fours(field: &mut Field, meter: &mut Meter) -> Result<Option<usize>, Stopped> {
    look(field, &mut || meter.count(2))
}

/// As [`Field::plain_result`], with the wins by fours that the search finds at a leaf.
#[cfg(feature = "cli")]
pub(crate) fn leaf_result(field: &mut Field) -> Option<i32> {
    field.plain_result().or_else(|| {
        let Ok(plies) = look(field, &mut || Ok::<_, std::convert::Infallible>(()));
        plies.map(|it| it as i32)
    })
}

/// `count` is called for each four, and may end the look.
#[inline(always)]
fn look<E>(
    field: &mut Field,
    count: &mut impl FnMut() -> Result<(), E>,
) -> Result<Option<usize>, E> {
    if !has_promising_four(field) {
        return Ok(None);
    }
    attack(field, None, &mut { FOURS_A_LOOK }, count)
}

#[inline(always)]
fn has_promising_four(field: &Field) -> bool {
    let count = |threat| field.count(field.turn(), threat);
    // One closed three has two points that make a four, and alone it can only force a foul.
    let too_few = if field.rule().restricts(field.turn().other()) {
        0
    } else {
        2
    };
    count(Threat::FourPlus) + count(Threat::FourThree) > 0 || count(Threat::Four) > too_few
}

#[inline(always)]
fn is_in_line(a: Square, b: Square) -> bool {
    let (across, up) = ((a.0 % 32).abs_diff(b.0 % 32), (a.0 / 32).abs_diff(b.0 / 32));
    across.max(up) <= 4 && (across == 0 || up == 0 || across == up)
}

fn attack<E>(
    field: &mut Field,
    last: Option<Square>,
    budget: &mut u32,
    count: &mut impl FnMut() -> Result<(), E>,
) -> Result<Option<usize>, E> {
    vector::fastest(
        #[inline(always)]
        || {
            let own = field.turn();
            let mut fours = SquareList::new();
            if let Some(blocks) = field.blocks() {
                fours.extend(blocks);
                fours.retain(|&mut it| field.pattern(own, it).reaches(Threat::Four));
            } else if field.threats_bind(own.other()) {
                field.squares_reaching(own, Threat::Four, &mut fours);
                fours.retain(|&mut square| {
                    field.pattern(own, square).reaches(Threat::FourThree)
                        || last.is_none_or(|it| is_in_line(it, square))
                });
                fours.sort_unstable_by_key(|&it| {
                    (usize::MAX - field.pattern(own, it).threat_index(), it.0)
                });
            }
            for &square in &fours {
                if *budget > 0 && is_worth_playing(field, square) && field.allows(own, square) {
                    *budget -= 1;
                    if let Some(plies) = play_four(field, square, budget, count)? {
                        return Ok(Some(plies));
                    }
                }
            }
            Ok(None)
        },
    )
}

/// A four leads nowhere unless it is forced, prepares another threat, or may not be blocked.
#[inline(always)]
fn is_worth_playing(field: &Field, square: Square) -> bool {
    let (own, enemy) = (field.turn(), field.turn().other());
    let mut is_useful = field.pattern(own, square).reaches(Threat::FourPlus)
        || field.enemy_has(Threat::Five)
        || prepares_four_three(field, square);
    if !is_useful && field.rule().restricts(enemy) {
        field.for_each_stop(own, square, Shape::Four, |block| {
            is_useful |= field.pattern(enemy, block).is(Threat::Foul)
                || field.pattern(enemy, block).has_two_threes();
        });
    }
    is_useful
}

/// Whether the stone makes an open two that another four could turn into a three.
#[inline(always)]
fn prepares_four_three(field: &Field, square: Square) -> bool {
    let own = field.turn();
    let makes_four = |at: Square| field.pattern(own, at).reaches(Threat::Four);
    (0..4).any(|direction| {
        field.shape(own, square, direction).is_open_two()
            && [-3, -2, -1, 1, 2, 3]
                .into_iter()
                .any(|steps| makes_four(square.step(direction, steps)))
    })
}

#[inline(always)]
fn play_four<E>(
    field: &mut Field,
    square: Square,
    budget: &mut u32,
    count: &mut impl FnMut() -> Result<(), E>,
) -> Result<Option<usize>, E> {
    count()?;
    let own = field.turn();
    field.play(square);
    let plies = match (field.plain_result(), field.blocks()) {
        (Some(lost @ ..0), _) => Ok(Some(1 + lost.unsigned_abs() as usize)),
        (None, Some(blocks)) if field.threats_bind(own.other()) => {
            let mut longest = Ok(Some(0));
            for block in blocks {
                let Ok(Some(so_far)) = longest else { break };
                field.play(block);
                let rest = match field.plain_result() {
                    Some(plies) => Ok(usize::try_from(plies).ok()),
                    None => attack(field, Some(square), budget, count),
                };
                field.undo();
                longest = rest.map(|plies| plies.map(|plies| so_far.max(plies + 2)));
            }
            longest
        }
        _ => Ok(None),
    };
    field.undo();
    plies
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Move, Position, rules::Game};

    #[test]
    fn a_plain_four_is_tried_only_if_it_prepares_a_four_three() {
        // Black has closed threes on rows 2 and 5, and e4 lies between their ends e2 and e5.
        for (fourth_row, is_useful) in [("4x4", true), ("9", false)] {
            let fen = format!("9/9/9/9/oxxx5/{fourth_row}/9/oxxx5/9 x");
            let empty = Position::new("gomoku size 9").unwrap();
            let position = empty.with_fen(&fen).unwrap();
            let board = position.gomoku().unwrap();
            let e2 = board
                .actions()
                .into_iter()
                .find(|&it| Move::from(it).to_string() == "e2");
            let field = Field::new(board);
            assert!(has_promising_four(&field));
            assert_eq!(is_worth_playing(&field, e2.unwrap()), is_useful);
        }
    }
}
