//! Finds long wins by fours, by dives that follow one line as far as it goes.
//!
//! A crowded board has dozens of fours that do not touch each other. Proof numbers favour short
//! lines, and so try every few of them together before any long line. A dive plays them in some
//! order and sees what comes of it. One bad early four can sink it, so it starts afresh often.

use std::cmp::max_by_key;

use super::{field::Field, pattern::Threat, proof::Proof, squares::SquareList};
use crate::{
    rules::{gomoku::Square, mix},
    search::{Meter, Stopped, Table, pvs::MAX_PLY, vector},
};

const LONGEST_DIVE: u64 = 20_000;

pub(super) struct Dive<'a, 'b> {
    pub field: &'a mut Field,
    /// Holds what is settled, as the solver's first stage would have stored it.
    pub table: &'a Table,
    pub stage_key: u64,
    pub meter: &'a mut Meter<'b>,
    pub root_moves: &'a [Square],
}

impl Dive<'_, '_> {
    /// Dives until the root is settled or the meter reads `last_node`.
    pub fn repeat(&mut self, last_node: u64) -> Result<(), Stopped> {
        while self.meter.total() < last_node {
            let surfaces_at = last_node.min(self.meter.total() + LONGEST_DIVE);
            if self.attack(surfaces_at)?.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// The attacker's verdict, unless the dive ends first.
    fn attack(&mut self, surfaces_at: u64) -> Result<Option<Proof>, Stopped> {
        vector::fastest(
            #[inline(always)]
            || {
                for square in self.fours(surfaces_at ^ (self.meter.thread as u64) << 36) {
                    if self.meter.total() > surfaces_at {
                        return Ok(None);
                    }
                    self.field.play(square);
                    let verdict = self.settled(|dive| dive.defend(surfaces_at));
                    self.field.undo();
                    match verdict? {
                        Some(proof) if proof.to_prove > 0 => {}
                        verdict => return Ok(verdict.map(|it| it.after(square))),
                    }
                }
                Ok(Some(Proof::REFUTED))
            },
        )
    }

    #[inline(always)]
    fn defend(&mut self, surfaces_at: u64) -> Result<Option<Proof>, Stopped> {
        let defender = self.field.turn();
        if !self.field.threats_bind(defender) || self.field.height() >= MAX_PLY {
            return Ok(Some(Proof::REFUTED));
        }
        let blocks = match (self.field.plain_result(), self.field.blocks()) {
            (Some(lost @ ..0), _) => return Ok(Some(Proof::won(lost.unsigned_abs() as usize))),
            (None, Some(blocks)) => blocks,
            _ => return Ok(Some(Proof::REFUTED)),
        };
        let mut longest = Proof::won(0);
        for block in blocks {
            self.field.play(block);
            let verdict = self.settled(|dive| match dive.field.plain_result() {
                Some(plies) => Ok(Some(
                    usize::try_from(plies).map_or(Proof::REFUTED, Proof::won),
                )),
                None => dive.attack(surfaces_at),
            });
            self.field.undo();
            match verdict?.map(|it| it.after(block)) {
                Some(won) if won.to_prove == 0 => longest = max_by_key(longest, won, |it| it.plies),
                verdict => return Ok(verdict),
            }
        }
        Ok(Some(longest))
    }

    /// The table's verdict, or else that of `search`.
    #[inline(always)]
    fn settled(
        &mut self,
        search: impl FnOnce(&mut Self) -> Result<Option<Proof>, Stopped>,
    ) -> Result<Option<Proof>, Stopped> {
        self.meter.tick()?;
        let (key, first_node) = (self.field.key() ^ self.stage_key, self.meter.total());
        let known = self.table.probe::<Proof>(key).filter(|it| it.is_settled());
        if known.is_some() {
            return Ok(known);
        }
        let verdict = search(self)?;
        if let Some(mut proof) = verdict {
            proof.add_work(self.meter.total() - first_node);
            self.table.store(key, proof);
        }
        Ok(verdict)
    }

    /// The legal fours, in an order that `salt` varies.
    #[inline(always)]
    fn fours(&mut self, salt: u64) -> SquareList {
        let (own, mut fours) = (self.field.turn(), SquareList::new());
        self.field.squares_reaching(own, Threat::Four, &mut fours);
        let blocks = self.field.blocks();
        fours.retain(|&mut it| {
            blocks.as_ref().is_none_or(|blocks| blocks.contains(&it))
                && (self.field.height() > 0 || self.root_moves.contains(&it))
                && self.field.allows(own, it)
        });
        fours.sort_unstable_by_key(|square| mix(salt << 16 | u64::from(square.0)));
        fours
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        rules::{
            Game,
            gomoku::{Board, Rule},
        },
        search::Control,
    };

    /// Whether `attack` starts a run of fours, by the rules alone, that ends in a plain win.
    fn wins_by_fours(board: &Board, attack: Square) -> bool {
        let after = |board: &Board, square: Square| {
            let mut next = board.clone();
            next.play(square);
            next
        };
        let has_won = |it: &Board| {
            it.outcome()
                .is_some_and(|it| it.winner == Some(board.turn()))
        };
        let attacked = after(board, attack);
        let loses = |defence: Square| {
            let defended = after(&attacked, defence);
            let mut attacks = defended.actions().into_iter();
            attacks.any(|it| has_won(&after(&defended, it)))
        };
        let mut defences = attacked.actions();
        defences.retain(|&it| !loses(it));
        match defences[..] {
            [] => attacked.outcome().is_none() || has_won(&attacked),
            [_] | [_, _] => defences.iter().all(|&block| {
                let blocked = after(&attacked, block);
                let mut attacks = blocked.actions().into_iter();
                match Field::new(&blocked).plain_result() {
                    Some(plies) => plies > 0 && blocked.outcome().is_none(),
                    None => attacks.any(|it| wins_by_fours(&blocked, it)),
                }
            }),
            _ => false,
        }
    }

    #[test]
    fn dives_agree_with_the_rules() {
        let (mut random, mut verdicts) = (fastrand::Rng::with_seed(3), [0; 2]);
        while verdicts.iter().any(|&count| count < 20) {
            let mut board = Board::new(
                [Rule::Freestyle, Rule::Standard, Rule::Caro, Rule::Caro6][random.usize(..4)],
                7,
            );
            for _ in 0..22 {
                random
                    .choice(board.actions())
                    .into_iter()
                    .for_each(|it| board.play(it));
            }
            let (field, root_moves) = (&mut *Field::new(&board), &board.actions()[..]);
            let is_open = field.can_make_four(board.mover()) && field.plain_result().is_none();
            if root_moves.is_empty() || !is_open {
                continue;
            }
            let table = &Table::new(1 << 16).unwrap();
            let control = Control::unlimited(table);
            let meter = &mut Meter::new(&control);
            let mut dive = Dive {
                field,
                table,
                stage_key: 0,
                meter,
                root_moves,
            };
            let proof = dive.attack(u64::MAX).ok().flatten().unwrap();
            let is_won = proof.to_prove == 0;
            let attacks = if is_won { &[proof.best] } else { root_moves };
            let wins = attacks.iter().any(|&it| wins_by_fours(&board, it));
            assert_eq!(is_won, wins, "{}", board.fen());
            verdicts[usize::from(is_won)] += 1;
        }
    }
}
