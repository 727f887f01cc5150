//! Which pass comes next, from the midgame through the selective solves to the exact one, and how
//! the clock is spread over a game.

use super::entry::{Care, EXACT, MIDGAME};
use crate::{
    brains::tunable::tunables,
    search::{Control, Iteration, Pacing},
};

tunables! {
    /// The first solve costs about as much as a midgame pass that stops this far short of the end.
    plies_short = 9;
    /// When only the proof counts, earlier passes serve just to order its moves, so there are fewer.
    plies_short_for_proof = 12;
    care_step_for_proof = 2;
    /// With this many empty squares left, moves take next to no time.
    solved_empties = 20;
    /// In thousandths: how much more time a move deserves for each square that has been filled.
    clock_slope = 42;
    /// In hundredths: see [`Pacing`]. The fall is for each disc.
    reversi_pace_base = -50;
    reversi_pace_rivals = 50;
    reversi_pace_changes = 45;
    reversi_pace_surprise = 75;
    reversi_pace_fall = 5;
    reversi_pace_lead = 19;
    reversi_pace_solve = 90;
}

/// With fewer empty squares, the exact solve is too quick to gain from a selective one.
const FIRST_SELECTIVE_EMPTIES: i32 = 16;
/// From here, a pass of several threads is two plies deeper than the last. One ply adds too little
/// new work to share, and they would spend most of the pass on the same nodes.
const FIRST_STRIDE_DEPTH: u32 = 6;

pub(super) fn next_pass(
    last: Option<Iteration>,
    empties: i32,
    control: &Control,
) -> Option<Iteration> {
    let Iteration {
        depth, stage: care, ..
    } = last.unwrap_or_default();
    let deeper = |plies: u32| Iteration {
        depth: depth + plies,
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
            deeper(1)
        });
    }
    let (short, step) = match control.exact && control.budget.deadline().is_none() {
        true => (plies_short_for_proof(), care_step_for_proof() as Care),
        false => (plies_short(), 1),
    };
    let plies_left = empties - short - depth as i32;
    let strides = control.threads > 1 && depth >= FIRST_STRIDE_DEPTH;
    Some(match care {
        MIDGAME if strides && plies_left > 1 => deeper(2),
        MIDGAME if depth == 0 || plies_left > 0 => deeper(1),
        _ if empties < FIRST_SELECTIVE_EMPTIES => solve(EXACT),
        _ => solve(EXACT.min(care + step)),
    })
}

pub(super) fn pacing() -> Pacing {
    Pacing {
        base: reversi_pace_base(),
        rivals: reversi_pace_rivals(),
        changes: reversi_pace_changes(),
        surprise: reversi_pace_surprise(),
        fall: reversi_pace_fall(),
        lead: reversi_pace_lead(),
        solve: reversi_pace_solve(),
    }
}

/// The part of the remaining clock for a move with this many empty squares. The best move changes
/// more often, and by more, as the end comes in sight.
pub(super) fn clock_share(empties: i32) -> f64 {
    const MIDDLE: i32 = 36;
    /// What is kept for the solved moves, in moves of the middle game.
    const SOLVING: f64 = 1.5;
    let weight = |empties: i32| (f64::from(clock_slope() * (MIDDLE - empties)) / 1000.0).exp();
    let later = (solved_empties()..=empties).rev().step_by(2).skip(1);
    let own = weight(empties.max(solved_empties()));
    own / (own + later.map(weight).sum::<f64>() + SOLVING)
}
