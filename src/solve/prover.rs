//! Proves the result of a position in the placing phase, by a search that ends in the tables.

use arrayvec::ArrayVec;

use super::{Claims, Tables, Verdict, finisher::Finisher};
use crate::{
    rules::{
        Game,
        chengsan::{Action, Board, geometry::ALL_POINTS},
        mix,
    },
    search::{Bounds, Entry, Meter, Stopped, Table, pvs::Record, vector},
};

/// Above what any position has: 22 points are at most eleven to place on and eleven to take.
const MOST_PLACEMENTS: usize = 128;
/// With this many placements left, a position goes to the [`Finisher`].
const LATE: u8 = 7;

/// Says which moves to try first. It changes how long a proof takes, never its result.
pub(crate) trait Guide {
    fn sort(
        &mut self,
        board: &Board,
        actions: &mut [Action],
        meter: &mut Meter,
    ) -> Result<(), Stopped>;

    /// A draw and a win, in the order to ask for them. The right question may be the only one.
    fn goals(&mut self, board: &Board) -> [Verdict; 2];
}

/// Bounds in a search's record, so that the two can share a hash table and be weighed alike.
#[derive(Clone, Copy)]
struct Memo(Record);

impl Memo {
    #[inline(always)]
    fn new(bounds: Bounds, plies: i32) -> Memo {
        Memo(Record::note(bounds.pack() as u16, plies))
    }

    #[inline(always)]
    fn of(board: &Board, bounds: Bounds) -> Memo {
        Memo::new(bounds, 2 * i32::from(board.placements_left()))
    }

    #[inline(always)]
    fn bounds(self) -> Bounds {
        Bounds::unpack(self.0.action.unwrap_or(0).into())
    }
}

impl Entry for Memo {
    #[inline(always)]
    fn pack(self) -> u64 {
        self.0.pack()
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Memo {
        Memo(Record::unpack(bits))
    }

    #[inline(always)]
    fn worth(self) -> i32 {
        self.0.worth()
    }

    #[inline(always)]
    fn merged_with(self, old: Memo) -> Memo {
        Memo::new(self.bounds().and(old.bounds()), self.worth())
    }
}

/// `mix` loses nothing, so no two positions share a key.
#[inline(always)]
fn memo_key(code: u64) -> u64 {
    mix(!code)
}

impl Claims {
    /// Lets a prover go on from these.
    pub fn remember_in(&self, table: &Table) {
        for claim in self.all() {
            if let Some(board) = claim.board() {
                table.store(memo_key(board.code()), Memo::of(&board, claim.bounds()));
            }
        }
    }
}

/// Remembers in its meter's hash table, so that a stopped proof goes on from where it was.
pub(crate) struct Prover<'a, 'b, G> {
    pub guide: &'a mut G,
    pub meter: &'a mut Meter<'b>,
    /// It stops soon after the meter's total comes to this.
    pub last_node: u64,
    finisher: Finisher<'a>,
}

impl<'a, 'b, G: Guide> Prover<'a, 'b, G> {
    pub fn new(tables: &'a Tables, guide: &'a mut G, meter: &'a mut Meter<'b>) -> Self {
        Prover {
            guide,
            meter,
            last_node: u64::MAX,
            finisher: Finisher::new(tables),
        }
    }

    /// A table that is missing or damaged stops it.
    pub fn solve(&mut self, board: &Board) -> Result<Verdict, Stopped> {
        let mut bounds = Bounds::NONE;
        for goal in self.guide.goals(board) {
            if bounds.reaches(goal).is_none() {
                bounds = bounds.and(Bounds::of(goal, self.reaches(board, goal)?));
            }
        }
        Ok(bounds.least)
    }

    /// Whether `action` gets its player `goal` or more.
    #[inline(always)]
    pub fn reaches_by(
        &mut self,
        board: &Board,
        action: Action,
        goal: Verdict,
    ) -> Result<bool, Stopped> {
        let next = board.after(action);
        let has_turned = next.turn() != board.turn();
        Ok(self.reaches(&next, goal.after(has_turned))? != has_turned)
    }

    /// Whether the mover gets `goal`, a draw or a win, or more.
    #[inline(always)]
    pub(super) fn reaches(&mut self, board: &Board, goal: Verdict) -> Result<bool, Stopped> {
        if board.placements_left() <= LATE || board.outcome().is_some() {
            return self.finisher.reaches(board, goal, self.meter);
        }
        vector::fastest(
            #[inline(always)]
            || self.search(board, goal),
        )
    }

    #[inline(always)]
    fn search(&mut self, board: &Board, goal: Verdict) -> Result<bool, Stopped> {
        self.meter.tick()?;
        let key = memo_key(board.code());
        if let Some(answer) = self.recall(key).reaches(goal) {
            return Ok(answer);
        }
        if self.meter.total() >= self.last_node {
            return Err(Stopped);
        }
        let is_reached = self.move_that_reaches(board, goal)?.is_some();
        let memo = Memo::of(board, Bounds::of(goal, is_reached));
        self.meter.control.table.store(key, memo);
        Ok(is_reached)
    }

    #[inline(always)]
    fn recall(&self, key: u64) -> Bounds {
        let memo = self.meter.control.table.probe::<Memo>(key);
        memo.map_or(Bounds::NONE, Memo::bounds)
    }

    #[inline(always)]
    pub(super) fn move_that_reaches(
        &mut self,
        board: &Board,
        goal: Verdict,
    ) -> Result<Option<Action>, Stopped> {
        let mut actions = ArrayVec::<Action, MOST_PLACEMENTS>::new();
        board.for_each_action(
            ALL_POINTS,
            #[inline(always)]
            |action| actions.push(action),
        );
        if board.placements_left() > LATE + 1 {
            // All the entries are fetched at once, and one of them often spares the search.
            let mut keys = ArrayVec::<u64, MOST_PLACEMENTS>::new();
            for &action in &actions {
                let key = memo_key(board.after(action).code());
                self.meter.control.table.prefetch(key);
                keys.push(key);
            }
            let has_turned = board.after(actions[0]).turn() != board.turn();
            for index in (0..actions.len()).rev() {
                match self.recall(keys[index]).reaches(goal.after(has_turned)) {
                    Some(answer) if answer != has_turned => return Ok(Some(actions[index])),
                    Some(_) => drop(actions.swap_remove(index)),
                    None => {}
                }
            }
        }
        if actions.len() > 1 {
            self.guide.sort(board, &mut actions, self.meter)?;
        }
        for &action in &actions {
            if self.reaches_by(board, action, goal)? {
                return Ok(Some(action));
            }
        }
        Ok(None)
    }
}
