//! Which pass comes next, from the midgame through the selective solves to the exact one, and how
//! the clock is spread over a game.

use super::entry::{Care, EXACT, MIDGAME};
use crate::search::{Control, Iteration, Pacing};

/// The first solve costs about as much as a midgame pass that stops this far short of the end.
const PLIES_SHORT: i32 = 10;
/// With fewer empty squares, the exact solve is too quick to gain from a selective one.
const FIRST_SELECTIVE_EMPTIES: i32 = 16;
/// When only the proof counts, earlier passes serve just to order its moves, so there are fewer.
const PLIES_SHORT_FOR_PROOF: i32 = 12;
const CARE_STEP_FOR_PROOF: Care = 2;
/// With this many empty squares left, moves take next to no time.
const SOLVED_EMPTIES: i32 = 18;

pub(super) fn next_pass(
    last: Option<Iteration>,
    empties: i32,
    control: &Control,
) -> Option<Iteration> {
    let Iteration {
        depth, stage: care, ..
    } = last.unwrap_or_default();
    let deeper = Iteration {
        depth: depth + 1,
        stage: MIDGAME,
        splits: false,
    };
    let solve = |care: Care| Iteration {
        depth: empties as u32,
        stage: care,
        splits: true,
    };
    if care == EXACT {
        return None;
    }
    if !control.selective {
        // A pass costs a ply here, and there can be one before each move.
        return Some(if control.exact || depth as i32 >= 2 * empties {
            solve(EXACT)
        } else {
            deeper
        });
    }
    let (short, step) = match control.exact && control.budget.deadline().is_none() {
        true => (PLIES_SHORT_FOR_PROOF, CARE_STEP_FOR_PROOF),
        false => (PLIES_SHORT, 1),
    };
    Some(match care {
        MIDGAME if depth == 0 || (depth as i32) < empties - short => deeper,
        _ if empties < FIRST_SELECTIVE_EMPTIES => solve(EXACT),
        _ => solve(EXACT.min(care + step)),
    })
}

pub(super) fn pacing() -> Pacing {
    Pacing {
        base: -1.0,
        rivals: 1.0,
        changes: 0.4,
        fall: 0.001,
        lead: 0.0,
    }
}

/// The part of the remaining clock for a move with this many empty squares.
pub(super) fn clock_share(empties: i32) -> f64 {
    let moves_left = f64::from((empties - SOLVED_EMPTIES).max(0)) / 2.0;
    1.0 / (moves_left + 1.5)
}
