//! The search at the leaves: a quick look for a win by continuous fours.

use super::{field::Field, pattern::Threat, squares::SquareList};
use crate::{
    rules::gomoku::{Rule, Square},
    search::{Meter, Stopped, vector},
};

/// The fours that one look may try. Longer wins are left to the main search and the solver.
const FOURS_A_LOOK: u32 = 48;

/// The plies in which the side to move wins by fours, if this finds a way.
/// [`Field::plain_result`] must have found nothing.
#[inline(always)]
pub(super) fn win_by_fours(field: &mut Field, meter: &mut Meter) -> Result<Option<usize>, Stopped> {
    if !has_promising_four(field) {
        return Ok(None);
    }
    attack(field, None, &mut { FOURS_A_LOOK }, meter)
}

/// A four that prepares no other threat leads nowhere, unless Black may not block it.
#[inline(always)]
fn weakest_useful(field: &Field) -> Threat {
    if field.rule().restricts(field.turn().other()) {
        Threat::Four
    } else {
        Threat::FourPlus
    }
}

#[inline(always)]
fn has_promising_four(field: &Field) -> bool {
    let count = |threat| field.count(field.turn(), threat);
    count(weakest_useful(field)) + count(Threat::FourPlus) + count(Threat::FourThree) > 0
}

#[inline(always)]
fn is_in_line(a: Square, b: Square) -> bool {
    let (across, up) = ((a.0 % 32).abs_diff(b.0 % 32), (a.0 / 32).abs_diff(b.0 / 32));
    across.max(up) <= 4 && (across == 0 || up == 0 || across == up)
}

fn attack(
    field: &mut Field,
    last: Option<Square>,
    budget: &mut u32,
    meter: &mut Meter,
) -> Result<Option<usize>, Stopped> {
    vector::fastest(
        #[inline(always)]
        || {
            let own = field.turn();
            let mut fours = SquareList::new();
            if let Some(block) = field.five_point(own.other()) {
                fours.extend(
                    field
                        .pattern(own, block)
                        .reaches(Threat::Four)
                        .then_some(block),
                );
            } else if field.threats_bind(own.other()) {
                field.squares_reaching(own, weakest_useful(field), &mut fours);
                fours.retain(|&mut square| {
                    field.pattern(own, square).reaches(Threat::FourThree)
                        || last.is_none_or(|it| is_in_line(it, square))
                });
                fours.sort_unstable_by_key(|&it| {
                    (usize::MAX - field.pattern(own, it).threat_index(), it.0)
                });
            }
            for &square in &fours {
                if *budget > 0 && field.allows(own, square) && is_worth_playing(field, square) {
                    *budget -= 1;
                    if let Some(plies) = play_four(field, square, budget, meter)? {
                        return Ok(Some(plies));
                    }
                }
            }
            Ok(None)
        },
    )
}

#[inline(always)]
fn is_worth_playing(field: &Field, square: Square) -> bool {
    let (own, enemy) = (field.turn(), field.turn().other());
    let mut is_useful =
        field.rule() != Rule::Renju || field.pattern(own, square).reaches(Threat::FourPlus);
    if !is_useful {
        is_useful = field.count(enemy, Threat::Five) > 0;
        field.for_each_five_point(own, square, |block| {
            is_useful |= field.pattern(enemy, block).is(Threat::Foul)
                || field.pattern(enemy, block).has_two_threes();
        });
    }
    is_useful
}

#[inline(always)]
fn play_four(
    field: &mut Field,
    square: Square,
    budget: &mut u32,
    meter: &mut Meter,
) -> Result<Option<usize>, Stopped> {
    meter.count(2)?;
    let own = field.turn();
    field.play(square);
    let plies = match (field.plain_result(), field.five_point(own)) {
        (Some(lost @ ..0), _) => Ok(Some(1 + lost.unsigned_abs() as usize)),
        (None, Some(block)) if field.threats_bind(own.other()) => {
            field.play(block);
            let rest = match field.plain_result() {
                Some(plies) => Ok(usize::try_from(plies).ok()),
                None => attack(field, Some(square), budget, meter),
            };
            field.undo();
            rest.map(|plies| plies.map(|plies| plies + 2))
        }
        _ => Ok(None),
    };
    field.undo();
    plies
}
