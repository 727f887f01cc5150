//! A rule's tables as one source of results. Any of them may be missing.

use std::{path::Path, sync::OnceLock};

use super::{
    Material, Table, Verdict,
    block::{Block, SHORT_LOSS},
    index::MOST_PIECES,
};
use crate::{
    error::Error,
    rules::{
        Game, Side,
        chengsan::{Action, Board, Rule},
    },
};

const SIZES: usize = MOST_PIECES + 1;

pub(crate) struct Tables {
    pub rule: Rule,
    /// By the mover's count of pieces, then the other side's.
    tables: Box<[[Option<Table>; SIZES]; SIZES]>,
    damage: OnceLock<Error>,
}

impl Tables {
    /// Opens the tables that `folder` has. A file that is there and cannot be used is an error.
    pub fn open(folder: &Path, rule: Rule) -> Result<Tables, Error> {
        let mut set = Tables {
            rule,
            tables: Box::default(),
            damage: OnceLock::new(),
        };
        for material in Material::up_to(rule, MOST_PIECES) {
            // A table serves only with all those that play can lead to.
            let pair = [material, material.turned()];
            let mut smaller = pair.into_iter().filter_map(Material::after_capture);
            if pair.iter().all(|it| it.path(folder).exists())
                && smaller.all(|it| set.tables[it.mover][it.other].is_some())
            {
                set.tables[material.mover][material.other] = Some(Table::open(folder, material)?);
            }
        }
        Ok(set)
    }

    pub fn is_empty(&self) -> bool {
        self.tables[3][3].is_none()
    }

    /// Whether every sliding position that can come of `board` has a table.
    pub fn cover(&self, board: &Board) -> bool {
        let [first, second] = Side::BOTH.map(|side| board.material(side) as usize);
        let has = |first: usize, second: usize| self.tables[first][second].is_some();
        match first + second {
            // A full board ends the game.
            24 => has(first - 1, second),
            _ => has(first, second),
        }
    }

    /// Fails if a probe has met damage. That probe gave no result.
    pub fn check(&self) -> Result<(), Error> {
        self.damage.get().cloned().map_or(Ok(()), Err)
    }

    /// The result of a game that is over, or of a sliding position with a fresh quiet count.
    #[inline(always)]
    pub fn verdict(&self, board: &Board) -> Option<Verdict> {
        if let Some(outcome) = board.outcome() {
            return Some(Verdict::of(outcome, board.turn()));
        }
        let (block, minor) = self.locate(board)?;
        Some(block.verdict(minor))
    }

    /// The plies from a won or lost position to the next capture or block, if the winner hurries
    /// and the loser delays. The quiet count is left out of account.
    pub fn distance(&self, board: &Board) -> Option<u8> {
        let board = board.with_fresh_count();
        if let Some(plies) = self.long_loss(&board) {
            return Some(plies);
        }
        let verdict = self.verdict(&board).filter(|&it| it != Verdict::Draw)?;
        if let Some(plies) = (0..=SHORT_LOSS + 1).find(|&it| self.is_within(&board, verdict, it)) {
            return self.check().is_ok().then_some(plies);
        }
        let slides = board.actions().into_iter().filter(|it| !it.is_capture());
        let nearest = slides
            .filter_map(|it| self.long_loss(&board.after(it)))
            .min();
        Some(nearest.filter(|_| self.check().is_ok())? + 1)
    }

    /// Whether the distance of a position with this verdict is at most `plies`, which are few.
    fn is_within(&self, board: &Board, verdict: Verdict, plies: u8) -> bool {
        if plies == 0 {
            return board.outcome().is_some();
        }
        let ends_in_time = |action: Action| {
            let next = board.after(action);
            action.is_capture() || self.is_within(&next, -verdict, plies - 1)
        };
        let wins = |&action: &Action| self.verdict(&board.after(action)) == Some(Verdict::Loss);
        let actions = || board.actions().into_iter();
        match verdict {
            Verdict::Loss if self.long_loss(board).is_some() => false,
            Verdict::Loss => plies >= SHORT_LOSS || actions().all(ends_in_time),
            _ if plies == 1 => actions().filter(|&it| ends_in_time(it)).any(|it| wins(&it)),
            // Nearer wins come first: with flying pieces, the search for a slower one is vast.
            _ => {
                self.is_within(board, verdict, (plies - 2).max(1))
                    || actions().filter(wins).any(ends_in_time)
            }
        }
    }

    fn long_loss(&self, board: &Board) -> Option<u8> {
        let (block, minor) = self.locate(board)?;
        block.entry(minor).long_loss()
    }

    #[inline(always)]
    fn locate(&self, board: &Board) -> Option<(Block<'_>, u32)> {
        let (mover, other) = (
            board.pieces(board.turn()),
            board.pieces(board.turn().other()),
        );
        let table = &self.tables[mover.count_ones() as usize][other.count_ones() as usize];
        let table = table.as_ref().filter(|_| !board.is_placing())?;
        let (major, minor) = table.roles(mover, other);
        let block = table.block(major).map_err(|error| self.damage.set(error));
        Some((block.ok()?, minor))
    }
}
