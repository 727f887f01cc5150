//! A game in progress: its moves, undo and redo, repetition, and perft.

use super::{Game, Move, Outcome, Reason, Side};
use crate::error::{Error, Result};

/// Whether a forced pass that a list of moves leaves out is played for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passes {
    Written,
    Implied,
}

#[derive(Clone, Debug)]
struct Ply<G: Game> {
    action: G::Action,
    mover: Side,
    key_before: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct History<G: Game> {
    start: G,
    board: G,
    played: Vec<Ply<G>>,
    /// Moves that can be redone, the next one last.
    undone: Vec<G::Action>,
}

impl<G: Game> History<G> {
    pub fn new(start: G) -> Self {
        History {
            board: start.clone(),
            start,
            played: Vec::new(),
            undone: Vec::new(),
        }
    }

    pub fn start(&self) -> &G {
        &self.start
    }

    pub fn board(&self) -> &G {
        &self.board
    }

    /// Each move played so far, with its mover.
    pub fn played(&self) -> impl DoubleEndedIterator<Item = (Side, G::Action)> + ExactSizeIterator {
        self.played.iter().map(|ply| (ply.mover, ply.action))
    }

    pub fn undone(&self) -> impl ExactSizeIterator<Item = G::Action> {
        self.undone.iter().rev().copied()
    }

    /// The keys of the earlier positions that could stand again, oldest first.
    pub fn repeatable_keys(&self) -> impl Iterator<Item = u64> {
        keys_within(&self.played, &self.board)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self.board.outcome() {
            None
            | Some(Outcome {
                reason: Reason::NoCapture,
                ..
            }) if stands_third_time(&self.played, &self.board) => {
                Some(Outcome::draw(Reason::Repetition))
            }
            shown => shown,
        }
    }

    pub fn actions(&self) -> Vec<G::Action> {
        actions_after(&self.played, &self.board)
    }

    pub fn check_running(&self) -> Result<()> {
        let Some(outcome) = self.outcome() else {
            return Ok(());
        };
        let result = outcome.winner.map_or("it is a draw".into(), |side| {
            let colour = self.board.colour(side);
            format!("{} won", self.board.spec().colour_name(colour))
        });
        Err(Error::GameOver(format!(
            "the game is over: {result} ({})",
            outcome.reason
        )))
    }

    pub fn check(&self, written: Move) -> Result<G::Action> {
        self.check_running()?;
        self.board.check(written)
    }

    /// Plays an action that is known to be legal.
    pub fn advance(&mut self, action: G::Action) {
        self.played.push(Ply {
            action,
            mover: self.board.turn(),
            key_before: self.board.key(),
        });
        self.board.play(action);
    }

    /// Plays all of the moves, or none.
    pub fn play_all(&mut self, moves: &[Move], passes: Passes) -> Result<()> {
        let before = self.played.len();
        for (index, &written) in moves.iter().enumerate() {
            if passes == Passes::Implied
                && written != Move::PASS
                && let Some(pass) = self.board.forced_pass()
            {
                self.advance(pass);
            }
            match self.check(written) {
                Ok(action) => self.advance(action),
                Err(error) => {
                    self.rewind_to(before);
                    return Err(match moves.len() {
                        1 => error,
                        _ => error.at(format_args!("move {} ({written})", index + 1)),
                    });
                }
            }
        }
        if !moves.is_empty() {
            self.undone.clear();
        }
        Ok(())
    }

    /// Boards have no take-back of their own: replaying a whole game costs microseconds.
    fn rewind_to(&mut self, ply: usize) {
        if ply < self.played.len() {
            self.played.truncate(ply);
            self.board = self.start.clone();
            self.played
                .iter()
                .for_each(|ply| self.board.play(ply.action));
        }
    }

    pub fn undo(&mut self, plies: usize) -> Result<()> {
        let kept = remaining(self.played.len(), plies, "undo")?;
        self.undone
            .extend(self.played[kept..].iter().rev().map(|ply| ply.action));
        self.rewind_to(kept);
        Ok(())
    }

    pub fn redo(&mut self, plies: usize) -> Result<()> {
        let kept = remaining(self.undone.len(), plies, "redo")?;
        for action in self.undone.split_off(kept).into_iter().rev() {
            self.advance(action);
        }
        Ok(())
    }

    /// Counts the sequences of `depth` moves from here; a game that ends sooner counts as one.
    /// `None` if `stopped` said so first.
    pub fn perft(&self, depth: u32, stopped: &dyn Fn() -> bool) -> Option<u64> {
        perft(&self.board, &mut self.played.clone(), depth, stopped)
    }
}

fn remaining(available: usize, plies: usize, verb: &str) -> Result<usize> {
    available.checked_sub(plies).ok_or_else(|| {
        Error::NoHistory(match available {
            0 => format!("there is no move to {verb}"),
            _ => format!("cannot {verb} {plies} plies: the most is {available}"),
        })
    })
}

fn keys_within<'a, G: Game>(
    played: &'a [Ply<G>],
    board: &G,
) -> impl Iterator<Item = u64> + use<'a, G> {
    played[played.len().saturating_sub(board.reversible_plies())..]
        .iter()
        .map(|ply| ply.key_before)
}

fn stands_third_time<G: Game>(played: &[Ply<G>], board: &G) -> bool {
    board.reversible_plies() > 0 && {
        let key = board.key();
        keys_within(played, board)
            .filter(|&earlier| earlier == key)
            .count()
            >= 2
    }
}

fn actions_after<G: Game>(played: &[Ply<G>], board: &G) -> Vec<G::Action> {
    if stands_third_time(played, board) {
        Vec::new()
    } else {
        board.actions()
    }
}

fn perft<G: Game>(
    board: &G,
    played: &mut Vec<Ply<G>>,
    depth: u32,
    stopped: &dyn Fn() -> bool,
) -> Option<u64> {
    if depth == 0 {
        return Some(1);
    }
    if stopped() {
        return None;
    }
    let actions = actions_after(played, board);
    if depth == 1 || actions.is_empty() {
        return Some(actions.len().max(1) as u64);
    }
    let (mover, key_before) = (board.turn(), board.key());
    let mut total = 0;
    for action in actions {
        let mut child = board.clone();
        child.play(action);
        played.push(Ply {
            action,
            mover,
            key_before,
        });
        total += perft(&child, played, depth - 1, stopped)?;
        played.pop();
    }
    Some(total)
}
