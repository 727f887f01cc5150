//! What one move settles in a block: blocked positions, and captures into a smaller table.

use super::{
    Table, Verdict,
    block::Block,
    slides::Mover,
    state::{LOST, WON},
};
use crate::{
    error::Result,
    rules::{chengsan::geometry::ALL_POINTS, set_bits},
};

/// Positions are examined this many at a time, in vector registers.
const LANES: usize = 32;

pub(super) struct Captures<'a> {
    mover: Mover,
    /// Where captures lead, unless they end the game.
    table: Option<&'a Table>,
    /// One block's captures lead to few others, which are kept here by their major side's pieces.
    blocks: Box<[Option<(u32, Block<'a>)>; 256]>,
}

impl<'a> Captures<'a> {
    pub fn new(mover: Mover, table: Option<&'a Table>) -> Captures<'a> {
        let blocks = Box::new([None; 256]);
        Captures {
            mover,
            table,
            blocks,
        }
    }

    /// The first state of each position in a block.
    #[inline(always)]
    pub fn states(&mut self, major: u32, minors: &[u32], major_moves: bool) -> Result<Vec<u8>> {
        let (mover, mut all) = (self.mover, Vec::with_capacity(minors.len() + LANES));
        for chunk in minors.chunks(LANES) {
            let (mut own, mut enemy) = ([major; LANES], [major; LANES]);
            let minors = if major_moves { &mut enemy } else { &mut own };
            minors[..chunk.len()].copy_from_slice(chunk);
            let (mut states, mut victims) = ([0; LANES], [0; LANES]);
            let (mut closing, mut capturing) = ([0; LANES], 0_u32);
            for at in 0..LANES {
                let empty = ALL_POINTS & !(own[at] | enemy[at]);
                let moves = mover.count(own[at], empty) as u8;
                states[at] = if moves == 0 { LOST } else { moves };
                victims[at] = mover.rule.takeable(enemy[at]);
                closing[at] = mover.closing(own[at], empty);
                capturing |= u32::from((victims[at] != 0) & (closing[at] != 0)) << at;
            }
            for at in set_bits(capturing & u32::MAX >> (LANES - chunk.len())) {
                let at = usize::from(at) % LANES;
                states[at] =
                    self.look_up(own[at], enemy[at], closing[at], victims[at], states[at])?;
            }
            all.extend_from_slice(&states[..chunk.len()]);
        }
        Ok(all)
    }

    #[inline(always)]
    fn look_up(&mut self, own: u32, enemy: u32, mills: u64, victims: u32, moves: u8) -> Result<u8> {
        let Some(table) = self.table else {
            return Ok(WON + 1);
        };
        let mut can_draw = false;
        for mill in set_bits(mills) {
            let after = own ^ self.mover.closing_move(own, mill);
            for victim in set_bits(victims) {
                let (major, minor) = table.roles(enemy ^ 1 << victim, after);
                let block = match &mut self.blocks[(major.wrapping_mul(0x9e37_79b1) >> 24) as usize]
                {
                    Some((kept, block)) if *kept == major => block,
                    slot => &mut slot.insert((major, table.block(major)?)).1,
                };
                match block.verdict(minor) {
                    Verdict::Loss => return Ok(WON + 1),
                    verdict => can_draw |= verdict == Verdict::Draw,
                }
            }
        }
        // A capture that draws is a move that stays open for ever.
        Ok(
            match moves - mills.count_ones() as u8 + u8::from(can_draw) {
                0 => LOST + 1,
                open => open,
            },
        )
    }
}
