//! What is known of a position while its table is being solved, in a byte: the count of its moves
//! that are not yet known to lose, or else [`LOST`] or [`WON`] plus the plies that it takes.

use std::array;

use super::{
    Counts, Verdict,
    block::{self, Entry},
};
use crate::rules::chengsan::QUIET_PLY_LIMIT;

/// Three flying pieces have 54 moves.
pub(super) const LOST: u8 = 55;
pub(super) const WON: u8 = LOST + QUIET_PLY_LIMIT as u8;

/// The new state for each old one, plus 256 if that decides the position.
pub(super) type Transition = [u16; 256];

/// What a move to a lost position does to a state, and what a move to a won one does.
pub(super) fn transitions(plies: u8) -> [Transition; 2] {
    let decide = |state: u8| 256 + u16::from(state + plies);
    [
        array::from_fn(|state| match state as u8 {
            ..LOST => decide(WON),
            _ => state as u16,
        }),
        array::from_fn(|state| match state as u8 {
            1 => decide(LOST),
            2..LOST => state as u16 - 1,
            _ => state as u16,
        }),
    ]
}

/// Counts and packs a finished block, each of whose positions stands for so many `images`.
#[inline(always)]
pub(super) fn pack(states: &[u8], images: u64) -> (Counts, Vec<u8>) {
    let (mut lost, mut won, mut longest_loss, mut longest_win) = (0_u16, 0_u16, 0, 0);
    let mut entries = vec![Entry::new(Verdict::Draw, 0); states.len()];
    for (entry, &state) in entries.iter_mut().zip(states) {
        let (is_lost, is_won) = ((LOST..=WON).contains(&state), state > WON);
        let loss = if is_lost { state - LOST } else { 0 };
        (lost, won) = (lost + u16::from(is_lost), won + u16::from(is_won));
        longest_loss = longest_loss.max(loss);
        longest_win = longest_win.max(state.saturating_sub(WON));
        *entry = match (is_lost, is_won) {
            (true, _) => Entry::new(Verdict::Loss, loss),
            (_, true) => Entry::new(Verdict::Win, 0),
            _ => Entry::new(Verdict::Draw, 0),
        };
    }
    let drawn = states.len() as u16 - lost - won;
    let counts = Counts {
        positions: [lost, drawn, won].map(|count| u64::from(count) * images),
        longest: [longest_loss, 0, longest_win],
    };
    (counts, block::pack(&entries))
}
