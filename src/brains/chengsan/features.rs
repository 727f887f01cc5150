//! What the evaluation sees: counts of mills, threats, freedom and good points for each side.

use crate::rules::{
    Game,
    chengsan::{
        Board, Rule,
        geometry::{
            ALL_POINTS, CORNERS, MIDDLE_SQUARE, MIDPOINTS, mill_points, neighbours, pairs_across,
            pairs_along, steps,
        },
    },
};

const COUNTS_A_SIDE: usize = 12;
/// Each count is one of this many features. Larger counts share the last.
pub(crate) const COUNT_VALUES: usize = 16;
/// Both sides' counts, then the lead in material, the mover's hand and the markers.
pub(crate) const COUNTS: usize = 2 * COUNTS_A_SIDE + 3;
/// Early placing, late placing, sliding, and flying.
pub(crate) const PHASES: usize = 4;

#[inline(always)]
pub(crate) fn phase(board: &Board) -> usize {
    const LATE_HAND: u8 = 4;
    match board.hand(board.turn()) {
        0 => 2 + usize::from(board.flies(board.turn()) | board.flies(board.turn().other())),
        hand => usize::from(hand <= LATE_HAND),
    }
}

/// The empty points where a slide would complete a mill of `own`.
#[inline(always)]
pub(super) fn closable(rule: Rule, own: u32, empty: u32) -> u32 {
    // A piece that slides in must not come from the line that it completes.
    let along = pairs_along(own);
    let [clockwise, anticlockwise, inward, outward] = steps(rule, own);
    let (round, across) = (clockwise | anticlockwise, inward | outward);
    let from_round_the_corner = clockwise & anticlockwise & CORNERS;
    empty & ((along & (across | from_round_the_corner)) | (pairs_across(rule, own) & round))
}

/// `free` is what will be empty once the markers have left.
#[inline(always)]
fn side_counts(board: &Board, own: u32, enemy: u32, free: u32) -> [u32; COUNTS_A_SIDE] {
    let rule = board.rule();
    let (pairs, enemy_reach) = (mill_points(rule, own), neighbours(rule, enemy));
    let [a, b, c, d] = steps(rule, own);
    let slides = ((u64::from(a & free) << 32 | u64::from(b & free)).count_ones())
        + ((u64::from(c & free) << 32 | u64::from(d & free)).count_ones());
    let (closing, mobile) = (closable(rule, own, free), own & neighbours(rule, free));
    // The points on lines that no enemy piece or marker has spoilt.
    let unspoilt = mill_points(rule, own | board.empty());
    [
        own.count_ones(),
        slides,
        (own & !mobile).count_ones(),
        (own & pairs).count_ones(),
        (pairs & board.empty()).count_ones(),
        closing.count_ones(),
        (if board.is_placing() {
            pairs & board.markers()
        } else {
            closing & !enemy_reach
        })
        .count_ones(),
        (mobile & pairs & !enemy_reach).count_ones(),
        (free & (a | b | c | d) & !enemy_reach).count_ones(),
        (own & MIDDLE_SQUARE & MIDPOINTS).count_ones() * 2
            + (own & MIDDLE_SQUARE & CORNERS).count_ones(),
        (if board.is_placing() {
            own & unspoilt & !pairs
        } else {
            pairs & enemy
        })
        .count_ones(),
        (own & MIDPOINTS).count_ones(),
    ]
}

/// Each count, below [`COUNT_VALUES`]. The mover's come first.
#[inline(always)]
pub(crate) fn counts(board: &Board) -> [u32; COUNTS] {
    let (mover, waiter) = (board.turn(), board.turn().other());
    let (own, enemy) = (board.pieces(mover), board.pieces(waiter));
    let free = ALL_POINTS & !(own | enemy);
    let mut counts = [0; COUNTS];
    counts[..COUNTS_A_SIDE].copy_from_slice(&side_counts(board, own, enemy, free));
    counts[COUNTS_A_SIDE..2 * COUNTS_A_SIDE].copy_from_slice(&side_counts(board, enemy, own, free));
    let lead =
        (board.material(mover) + COUNT_VALUES as u32 / 2).saturating_sub(board.material(waiter));
    // Who places last matters, so the hand's count also tells the sides apart late in placing.
    let hand = u32::from(if phase(board) == 1 {
        board.hand(mover) + board.hand(waiter)
    } else {
        board.hand(mover)
    });
    counts[2 * COUNTS_A_SIDE..].copy_from_slice(&[lead, hand, board.markers().count_ones()]);
    for count in &mut counts {
        *count = (*count).min(COUNT_VALUES as u32 - 1);
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::set_bits;

    #[test]
    fn closable_points_are_those_where_a_slide_makes_a_mill() {
        let mut random = fastrand::Rng::with_seed(1);
        for rule in Rule::ALL {
            for _ in 0..2000 {
                let own = random.u32(..) & random.u32(..) & ALL_POINTS;
                let closes = |&to: &u8| {
                    set_bits(own & neighbours(rule, 1 << to))
                        .any(|from| mill_points(rule, own ^ 1 << from) >> to & 1 == 1)
                };
                let expected: u32 = set_bits(ALL_POINTS & !own)
                    .filter(closes)
                    .map(|to| 1 << to)
                    .sum();
                assert_eq!(
                    closable(rule, own, ALL_POINTS & !own),
                    expected,
                    "{rule:?} {own:06x}"
                );
            }
        }
    }
}
