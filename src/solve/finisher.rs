//! Proves the last few placements, where nearly all of a proof's positions lie.
//!
//! They are too cheap to be worth a symmetry, an evaluation or a trip to the hash table.

use super::{Tables, Verdict};
use crate::{
    rules::{
        Game,
        chengsan::{
            Action, Board,
            geometry::{MIDDLE_SQUARE, mill_points},
        },
    },
    search::{Meter, Stopped, vector},
};

/// Small enough for the second-level cache.
const RECENT_BITS: u32 = 15;

pub(super) struct Finisher<'a> {
    tables: &'a Tables,
    /// Each entry is a position's spelling, a goal, and whether that is reached.
    recent: Vec<u64>,
}

impl<'a> Finisher<'a> {
    pub fn new(tables: &'a Tables) -> Finisher<'a> {
        let recent = vec![0; 1 << RECENT_BITS];
        Finisher { tables, recent }
    }

    /// Whether the mover gets `goal` or more. A table that is missing or damaged stops it.
    #[inline(always)]
    pub fn reaches(
        &mut self,
        board: &Board,
        goal: Verdict,
        meter: &mut Meter,
    ) -> Result<bool, Stopped> {
        meter.tick()?;
        if !board.is_placing() || board.outcome().is_some() {
            return Ok(self.tables.verdict(board).ok_or(Stopped)? >= goal);
        }
        let question = board.spelling() << 2 | goal as u64;
        let slot = (question.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT_BITS)) as usize;
        let is_kept = board.placements_left() > 1;
        if is_kept && self.recent[slot] >> 1 == question {
            return Ok(self.recent[slot] & 1 == 1);
        }
        let is_reached = vector::fastest(
            #[inline(always)]
            || self.try_moves(board, goal, meter),
        )?;
        if is_kept {
            self.recent[slot] = question << 1 | u64::from(is_reached);
        }
        Ok(is_reached)
    }

    /// Tries blocks, then mills, then the rest. The same order everywhere makes lines transpose.
    #[inline(always)]
    fn try_moves(
        &mut self,
        board: &Board,
        goal: Verdict,
        meter: &mut Meter,
    ) -> Result<bool, Stopped> {
        let (rule, mut untried) = (board.rule(), board.empty());
        let (own, enemy) = (
            board.pieces(board.turn()),
            board.pieces(board.turn().other()),
        );
        let (closing, to_block) = (mill_points(rule, own), mill_points(rule, enemy) & untried);
        while untried != 0 {
            let to = take_first(&mut untried, [to_block, closing]);
            let (mut victims, mut threatening) = (1 << Action::NOWHERE, 0);
            if closing >> to & 1 == 1 && board.takeable() != 0 {
                victims = board.takeable();
                threatening = mill_points(rule, enemy | to_block & !(1 << to));
            }
            while victims != 0 {
                let takes = take_first(&mut victims, [threatening, MIDDLE_SQUARE]);
                let next = board.after(Action::new(Action::NOWHERE, to, takes));
                let has_turned = next.turn() != board.turn();
                if self.reaches(&next, goal.after(has_turned), meter)? != has_turned {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// Takes a point out of `points`: if it can, one of the first liking, and then one of the second.
#[inline(always)]
fn take_first(points: &mut u32, likings: [u32; 2]) -> u8 {
    let narrowed = |among: u32, liking: u32| {
        if among & liking == 0 {
            among
        } else {
            among & liking
        }
    };
    let point = narrowed(narrowed(*points, likings[0]), likings[1]).trailing_zeros();
    *points ^= 1 << point;
    point as u8
}
