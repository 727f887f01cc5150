//! A proof in the making: its top is shared among the threads, and it is saved as it grows.

use std::{
    path::Path,
    sync::{Mutex, PoisonError, RwLock},
    time::{Duration, Instant},
};

use rayon::prelude::*;

use super::{Claim, Claims, Guide, Prover, Tables, Verdict, checked::file_error, trace::trace};
use crate::{
    error::{Error, Result},
    rules::{
        Game,
        chengsan::{Action, Board},
    },
    search::{Bounds, Control, Meter, Stopped},
};

/// From this many plies after the start, a position is one thread's task.
const SHARED_PLIES: u8 = 5;
const SAVE_EVERY: Duration = Duration::from_secs(60);

/// The moves that lead to different positions, up to symmetry.
pub(crate) fn distinct_actions(board: &Board) -> Vec<Action> {
    let (mut actions, mut seen) = (board.actions(), std::collections::HashSet::new());
    actions.retain(|&it| seen.insert(board.after(it).code()));
    actions
}

pub(crate) struct Proof<'a> {
    tables: &'a Tables,
    control: &'a Control<'a>,
    path: &'a Path,
    start: Board,
    claims: RwLock<Claims>,
    saved_at: Mutex<Instant>,
    /// Told of each save, with the count of claims and a position that has just been proven.
    on_save: &'a (dyn Fn(usize, &Board) + Sync),
}

impl<'a> Proof<'a> {
    /// Goes on from the file at `path`, if there is one.
    pub fn open(
        tables: &'a Tables,
        control: &'a Control<'a>,
        path: &'a Path,
        start: Board,
        on_save: &'a (dyn Fn(usize, &Board) + Sync),
    ) -> Result<Proof<'a>> {
        let claims = if path.exists() {
            Claims::read(path)?.0
        } else {
            Claims::default()
        };
        let first = claims.all().first().and_then(|it| it.board());
        if first.is_some_and(|it| it.rule() != start.rule()) {
            return Err(file_error(path, "is a proof for another rule"));
        }
        claims.remember_in(control.table);
        let (claims, saved_at) = (RwLock::new(claims), Mutex::new(Instant::now()));
        Ok(Proof {
            tables,
            control,
            path,
            start,
            claims,
            saved_at,
            on_save,
        })
    }

    pub fn into_claims(self) -> Claims {
        self.claims
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Proves the result of a position near the start, and saves the proof.
    pub fn solve<G: Guide + Default>(&self, board: &Board) -> Result<Verdict> {
        if let Some(verdict) = self.claimed(board).exact() {
            return Ok(verdict);
        }
        let mut bounds = Bounds::NONE;
        for goal in G::default().goals(board) {
            if bounds.reaches(goal).is_none() {
                bounds = bounds.and(Bounds::of(goal, self.reaches::<G>(board, goal)?));
            }
        }
        self.claims
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .write(self.path)?;
        Ok(bounds.least)
    }

    fn claimed(&self, board: &Board) -> Bounds {
        self.claims
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .of(board)
    }

    fn reaches<G: Guide + Default>(&self, board: &Board, goal: Verdict) -> Result<bool> {
        if let Some(answer) = self.claimed(board).reaches(goal) {
            return Ok(answer);
        }
        let (guide, meter) = (&mut G::default(), &mut Meter::new(self.control));
        let (left, at_start) = (board.placements_left(), self.start.placements_left());
        if at_start - left >= SHARED_PLIES || left <= 2 || board.outcome().is_some() {
            let prover = &mut Prover::new(self.tables, guide, meter);
            let answer = prover.reaches(board, goal).map_err(|it| self.why(it))?;
            let known = self.claims.read().unwrap_or_else(PoisonError::into_inner);
            let found = trace(prover, board, goal, answer, &known, at_start / 2);
            drop(known);
            return self.claim(board, goal, answer, found.map_err(|it| self.why(it))?);
        }
        let question = |&action: &Action| {
            let next = board.after(action);
            let has_turned = next.turn() != board.turn();
            (next, goal.after(has_turned), has_turned)
        };
        let is_claimed = |(next, goal, has_turned): (Board, _, bool)| {
            self.claimed(&next).reaches(goal) == Some(!has_turned)
        };
        let succeeds = |action: &Action| {
            let (next, goal, has_turned) = question(action);
            Ok(self.reaches::<G>(&next, goal)? != has_turned)
        };
        let mut actions = distinct_actions(board);
        let mut answer = actions.iter().map(question).any(is_claimed);
        if !answer {
            guide
                .sort(board, &mut actions, meter)
                .map_err(|it| self.why(it))?;
            // Once the best move has failed, all the others are likely to be needed.
            answer = succeeds(&actions[0])? || {
                let others = actions[1..].iter().par_bridge().map(succeeds);
                others
                    .find_any(|it: &Result<bool>| *it != Ok(false))
                    .unwrap_or(Ok(false))?
            };
        }
        self.claim(board, goal, answer, Vec::new())
    }

    fn claim(
        &self,
        board: &Board,
        goal: Verdict,
        answer: bool,
        mut under: Vec<Claim>,
    ) -> Result<bool> {
        if board.outcome().is_none() {
            under.push(Claim::new(board, Bounds::of(goal, answer)));
        }
        under.sort_unstable();
        let mut claims = self.claims.write().unwrap_or_else(PoisonError::into_inner);
        claims.add(under);
        let mut saved_at = self.saved_at.lock().unwrap_or_else(PoisonError::into_inner);
        if saved_at.elapsed() > SAVE_EVERY {
            claims.write(self.path)?;
            *saved_at = Instant::now();
            (self.on_save)(claims.all().len(), board);
        }
        Ok(answer)
    }

    fn why(&self, _: Stopped) -> Error {
        let missing = || Error::File("a table is missing".into());
        self.tables.check().err().unwrap_or_else(missing)
    }
}
