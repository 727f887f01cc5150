//! Runs a match: hands the scheduled games to workers, and journals each as it ends.

use std::{
    collections::HashSet,
    path::Path,
    sync::{Arc, Mutex},
    thread,
    time::Instant,
};

use anyhow::{Result, anyhow};

use super::{
    entrant::Entrant,
    fault::Fault,
    game::{Game, Moves},
    journal::Journal,
    lock,
    openings::Openings,
    progress::Progress,
    referee::Referee,
    schedule::Fixture,
    settings::Settings,
    stable::Stable,
    standings::Standings,
    stats::SprtState,
    watch::Watch,
};
use crate::rules::{Position, Side, mix};

pub(crate) struct Match<'a> {
    pub settings: &'a Settings,
    pub entrants: &'a [Entrant],
    pub openings: Openings,
    pub journal: &'a Path,
    pub concurrency: usize,
    pub watch: Arc<Watch>,
    pub progress: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Finished,
    Interrupted,
}

/// The games that are yet to begin.
struct Queue<'a> {
    fixtures: Box<dyn Iterator<Item = Fixture> + Send + 'a>,
    openings: Openings,
}

/// The games that are over.
struct Ledger<'a> {
    settings: &'a Settings,
    journal: Journal,
    standings: Standings,
    progress: Progress,
    is_closed: bool,
}

struct Run<'a> {
    entrants: &'a [Entrant],
    settings: &'a Settings,
    stable: Stable<'a>,
    queue: Mutex<Queue<'a>>,
    ledger: &'a Mutex<Ledger<'a>>,
    watch: &'a Watch,
}

impl Match<'_> {
    pub fn run(self) -> Result<Ending> {
        let (journal, old_games) = Journal::open(self.journal, self.settings)?;
        let mut ledger = Ledger {
            settings: self.settings,
            journal,
            standings: Standings::new(self.entrants.iter().map(|it| &*it.config.name)),
            progress: self.progress,
            is_closed: false,
        };
        let mut played = HashSet::new();
        for game in old_games.into_iter().filter(|game| played.insert(game.id)) {
            ledger.standings.add(0, &game);
        }
        let schedule = self.settings.schedule();
        let (done, total) = (played.len() as u64, schedule.total());
        let left = match ledger.sprt().and_then(|it| it.verdict) {
            Some(_) => 0,
            None => total.map_or(u64::MAX, |total| total - done),
        };
        let needed = if left == 0 { &[] } else { self.entrants };
        let stable = match Stable::open(needed, &self.watch) {
            Err(_) if self.watch.is_stopping() => return Ok(Ending::Interrupted),
            stable => stable?,
        };
        ledger.journal.begin()?;
        ledger.progress.begin(self.journal, done, total, left);
        ledger.progress.warn(&self.watch);

        let ledger = Mutex::new(ledger);
        let run = Run {
            entrants: self.entrants,
            settings: self.settings,
            stable,
            queue: Mutex::new(Queue {
                fixtures: Box::new(schedule.fixtures().filter(|it| !played.contains(&it.id))),
                openings: self.openings,
            }),
            ledger: &ledger,
            watch: &self.watch,
        };
        let worked = run.work_with(left.min(self.concurrency as u64));
        run.stable.close();
        let mut ledger = lock(&ledger);
        ledger.progress.end(&self.watch);
        worked.and(ledger.journal.sync())?;
        Ok(match self.watch.is_stopping() && !ledger.is_closed {
            true => Ending::Interrupted,
            false => Ending::Finished,
        })
    }
}

impl Ledger<'_> {
    /// A shard has only a share of the evidence, so it does not judge.
    fn sprt(&self) -> Option<SprtState> {
        let test = self
            .settings
            .sprt
            .filter(|_| self.settings.shard.is_none())?;
        Some(test.state(self.standings.meeting(0, 1).pairs))
    }

    fn enter(&mut self, game: &Game, moves: &Moves, watch: &Watch) -> Result<()> {
        // A later game could carry the ratio back across its bound.
        if self.is_closed {
            return Ok(());
        }
        // After a failed write nothing may follow the torn line.
        self.is_closed = true;
        self.journal.append(game, moves)?;
        self.standings.add(0, game);
        let sprt = self.sprt();
        self.progress.game(game, &self.standings, sprt);
        self.progress.warn(watch);
        self.is_closed = sprt.is_some_and(|it| it.verdict.is_some());
        if self.is_closed {
            watch.stop();
        }
        Ok(())
    }
}

impl Run<'_> {
    /// The first error stops all the workers.
    fn work_with(&self, workers: u64) -> Result<()> {
        let work = || self.work().inspect_err(|_| self.watch.stop());
        thread::scope(|scope| {
            let workers: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
            (workers.into_iter())
                .try_for_each(|it| it.join().map_err(|_| anyhow!("a game panicked"))?)
        })
    }

    fn work(&self) -> Result<()> {
        while let Some((fixture, opening)) = self.next_game()? {
            let names = fixture.engines.map(|it| &*self.entrants[it].config.name);
            let seed = mix(mix(self.settings.seed) ^ fixture.id);
            let mut referee = Referee::new(opening, seed, self.settings.adjudication);
            let fault = self.play(fixture, &mut referee)?;
            if !matches!(fault, Some((_, Fault::Stopped))) {
                let (game, moves) = referee.finish(fixture.id, names, fault.as_ref());
                self.log(fixture, &format!("ends: {}", game.reason));
                lock(self.ledger).enter(&game, &moves, self.watch)?;
            }
        }
        Ok(())
    }

    fn next_game(&self) -> Result<Option<(Fixture, Position)>> {
        let mut queue = lock(&self.queue);
        let Some(fixture) = queue.fixtures.next().filter(|_| !self.watch.is_stopping()) else {
            return Ok(None);
        };
        Ok(Some((fixture, queue.openings.of_round(fixture.round)?)))
    }

    fn play(&self, fixture: Fixture, referee: &mut Referee) -> Result<Option<(Side, Fault)>> {
        let [first, second] = fixture.engines;
        let mut players = match (self.stable.take(first)?, self.stable.take(second)?) {
            (Ok(p1), Ok(p2)) => [p1, p2],
            (Ok(p1), Err(fault)) => {
                self.stable.put_back(first, p1);
                return Ok(Some((Side::P2, fault)));
            }
            (Err(fault), p2) => {
                p2.into_iter()
                    .for_each(|p2| self.stable.put_back(second, p2));
                return Ok(Some((Side::P1, fault)));
            }
        };
        let [p1, p2] = players.each_ref().map(|player| player.label());
        self.log(fixture, &format!("begins: {p1} against {p2}"));
        let fault = referee.play(&mut players).err();
        for (side, player) in Side::BOTH.into_iter().zip(players) {
            if !matches!(&fault, Some((culprit, fault)) if *culprit == side && fault.needs_restart())
            {
                self.stable.put_back(fixture.engines[side.index()], player);
            }
        }
        Ok(fault)
    }

    fn log(&self, fixture: Fixture, event: &str) {
        let text = format!("game {} {event}", fixture.id);
        self.watch.log("referee", '#', &text, Instant::now());
    }
}
