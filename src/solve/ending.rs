//! Results in a game that is being played, where the quiet count and repetitions matter too.

use std::collections::HashMap;

use super::{Tables, Verdict};
use crate::{
    rules::{
        Game, History,
        chengsan::{Action, Board, QUIET_PLY_LIMIT},
    },
    search::{Meter, Stopped},
};

pub(crate) struct Ending<'a> {
    tables: &'a Tables,
    /// The keys of the positions that would draw if they stood again. A winner who hurries meets no
    /// position twice, so those that have stood once cannot matter.
    stood_twice: Vec<u64>,
    /// The least distance of one of those. A win that is nearer cannot run into them.
    nearest: u8,
    /// For each position, the fewest plies in which it can be won, and the fewest in which it is.
    memo: HashMap<u64, [u8; 2]>,
}

impl<'a> Ending<'a> {
    pub fn new(tables: &'a Tables, history: &History<Board>) -> Ending<'a> {
        let (mut board, mut boards) = (*history.start(), vec![*history.start()]);
        for (_, action) in history.played() {
            board = board.after(action);
            boards.truncate(board.reversible_plies());
            boards.push(board);
        }
        let is_repeated =
            |board: &&Board| boards.iter().filter(|it| it.key() == board.key()).count() > 1;
        let repeated: Vec<_> = boards.iter().filter(is_repeated).collect();
        Ending {
            tables,
            stood_twice: repeated.iter().map(|it| it.key()).collect(),
            nearest: repeated
                .iter()
                .filter_map(|it| tables.distance(it))
                .min()
                .unwrap_or(u8::MAX),
            memo: HashMap::new(),
        }
    }

    /// The plies from `board`, which the tables call won or lost, to the next capture or block.
    /// `None` if the loser can reach a draw by rule first.
    pub fn distance(
        &mut self,
        board: &Board,
        last_node: u64,
        meter: &mut Meter,
    ) -> Result<Option<u8>, Stopped> {
        let least = self.tables.distance(board).ok_or(Stopped)?;
        let most = usize::from(QUIET_PLY_LIMIT).saturating_sub(board.reversible_plies()) as u8;
        for plies in least..=most {
            if self.ends_within(&board.with_fresh_count(), plies, last_node, meter)? {
                return Ok(Some(plies));
            }
        }
        Ok(None)
    }

    fn ends_within(
        &mut self,
        board: &Board,
        plies: u8,
        last_node: u64,
        meter: &mut Meter,
    ) -> Result<bool, Stopped> {
        if self.stood_twice.contains(&board.key()) {
            return Ok(false);
        }
        let [least, most] = match self.memo.get(&board.key()) {
            Some(&known) => known,
            None => match self.tables.distance(board).ok_or(Stopped)? {
                distance if distance <= self.nearest => [distance; 2],
                distance => [distance, u8::MAX],
            },
        };
        if plies < least || plies >= most {
            return Ok(plies >= most);
        }
        meter.tick()?;
        if meter.total() > last_node {
            return Err(Stopped);
        }
        let is_winner = self.tables.verdict(board) == Some(Verdict::Win);
        let keeps = |&action: &Action| {
            !is_winner || self.tables.verdict(&board.after(action)) == Some(Verdict::Loss)
        };
        let actions: Vec<_> = board.actions().into_iter().filter(keeps).collect();
        // The winner needs one move that ends in time, and the loser one that does not.
        let mut does_end = !is_winner;
        for action in actions {
            let next = board.after(action).with_fresh_count();
            if does_end != is_winner {
                does_end =
                    action.is_capture() || self.ends_within(&next, plies - 1, last_node, meter)?;
            }
        }
        self.tables.check().map_err(|_| Stopped)?;
        let known = if does_end {
            [least, plies]
        } else {
            [plies + 1, most]
        };
        self.memo.insert(board.key(), known);
        Ok(does_end)
    }
}
