//! The engine processes of a run, kept between games and replaced when they fail.

use std::{
    sync::{Arc, Mutex},
    thread,
};

use anyhow::Result;

use super::{entrant::Entrant, fault::Fault, lock, players::Player, watch::Watch};
use crate::error::quoted;

/// An engine that has started before gets this many tries to start again.
const RESTART_TRIES: usize = 3;

pub(super) struct Stable<'a> {
    entrants: &'a [Entrant],
    watch: Arc<Watch>,
    /// For each entrant, its processes that are in no game.
    idle: Mutex<Vec<Vec<Player<'a>>>>,
}

impl<'a> Stable<'a> {
    /// Starts each engine once, so that one that cannot start stops the run before any game.
    pub fn open(entrants: &'a [Entrant], watch: &Arc<Watch>) -> Result<Stable<'a>> {
        let start = |entrant| Ok(vec![Player::start(entrant, watch)?]);
        Ok(Stable {
            entrants,
            watch: watch.clone(),
            idle: Mutex::new(entrants.iter().map(start).collect::<Result<_>>()?),
        })
    }

    /// A process that is ready for a new game. The inner error loses that game, and the outer
    /// one ends the run.
    pub fn take(&self, engine: usize) -> Result<Result<Player<'a>, Fault>> {
        let entrant = &self.entrants[engine];
        let waiting = lock(&self.idle)[engine].pop();
        if let Some(mut player) = waiting {
            match player.new_game() {
                Ok(()) => return Ok(Ok(player)),
                Err(Fault::Stopped) => return Ok(Err(Fault::Stopped)),
                Err(fault) => self.note_restart(engine, fault),
            }
        }
        let mut started = Player::start(entrant, &self.watch);
        for _ in 1..RESTART_TRIES {
            if started.is_err() && !self.watch.is_stopping() {
                started = Player::start(entrant, &self.watch);
            }
        }
        if self.watch.is_stopping() {
            return Ok(Err(Fault::Stopped));
        }
        let mut player = started?;
        Ok(player.new_game().map(|()| player))
    }

    pub fn put_back(&self, engine: usize, mut player: Player<'a>) {
        match player.end_game() {
            Ok(()) => lock(&self.idle)[engine].push(player),
            Err(fault) => self.note_restart(engine, fault),
        }
    }

    fn note_restart(&self, engine: usize, fault: Fault) {
        if !matches!(fault, Fault::Stopped) {
            let name = quoted(&self.entrants[engine].config.name);
            (self.watch).warn(format!("{name} was restarted between games ({fault})"));
        }
    }

    /// Asks every process to exit, all at once, since each may take a moment.
    pub fn close(&self) {
        let idle = std::mem::take(&mut *lock(&self.idle));
        thread::scope(|scope| {
            for player in idle.into_iter().flatten() {
                scope.spawn(|| player.dismiss());
            }
        });
    }
}
