//! Plays the engine against itself on all threads. Each game depends only on its seed and number.

use std::{
    collections::HashSet,
    fs::{File, TryLockError},
    io::Write,
    path::Path,
    sync::Mutex,
};

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;

use super::{PlayedGame, games::HEADER, progress_bar, read_games, trainer};
use crate::{
    engine::Searcher,
    rules::{GameSpec, Position, mix},
    search::Score,
    system::{open_as_sole_writer, shorten},
};

/// Small enough to stay in the processor's cache.
const HASH_MIB: usize = 4;
/// The moves that are searched after a detour.
const DETOUR_PLIES: usize = 2;

#[derive(Clone, Copy)]
pub(crate) struct SelfPlay {
    pub spec: GameSpec,
    pub seed: u64,
    pub games: u64,
    pub nodes: u64,
    /// How many are tried from each position of a game.
    pub detours: usize,
}

/// Appends to `path` those of the games that it does not hold yet.
pub(crate) fn generate(plan: SelfPlay, path: &Path) -> Result<()> {
    let (file, known) = open(path)?;
    let same_series = known
        .iter()
        .filter(|game| (game.seed, game.spec) == (plan.seed, plan.spec));
    let done: HashSet<u64> = same_series.map(|game| game.number).collect();
    let missing = (0..plan.games).filter(|number| !done.contains(number));
    let bar = progress_bar(missing.clone().count() as u64, "self-play");
    let file = Mutex::new(file);
    missing.par_bridge().try_for_each_init(
        || Searcher::new(HASH_MIB),
        |searcher, number| -> Result<()> {
            let games = play(plan, number, searcher.as_mut().map_err(|it| it.clone())?)?;
            let lines: String = games.iter().map(|it| format!("{it}\n")).collect();
            let mut file = file.lock().map_err(|_| anyhow!("another thread failed"))?;
            file.write_all(lines.as_bytes())
                .with_context(|| format!("cannot write {}", path.display()))?;
            bar.inc(1);
            Ok(())
        },
    )?;
    bar.finish_and_clear();
    Ok(())
}

fn open(path: &Path) -> Result<(File, Vec<PlayedGame>)> {
    let mut file = open_as_sole_writer(path).map_err(|error| match error {
        TryLockError::WouldBlock => anyhow!("another run is writing {}", path.display()),
        TryLockError::Error(cause) => anyhow!("cannot open {}: {cause}", path.display()),
    })?;
    let (games, whole_bytes) = read_games(path)?;
    shorten(&mut file, whole_bytes)?;
    if whole_bytes == 0 {
        writeln!(file, "{HEADER}")?;
    }
    Ok((file, games))
}

/// A game, and then its detours.
fn play(plan: SelfPlay, number: u64, searcher: &mut Searcher) -> Result<Vec<PlayedGame>> {
    let trainer = trainer(plan.spec);
    let mut random = fastrand::Rng::with_seed(mix(plan.seed) ^ number);
    let opening = trainer.opening(plan.spec, &mut random);
    searcher.forget();
    let mut play_on = |mut position: Position, last_ply: usize| -> Result<PlayedGame> {
        let mut scores = Vec::new();
        while position.outcome().is_none()
            && position.ply() < last_ply
            && !matches!(scores.last(), Some(Score::Mate(1..)))
        {
            let best = searcher.search_alone(&position, &trainer.limits(&position, plan.nodes));
            position.play(best.moves[0])?;
            scores.push(best.score);
        }
        Ok(PlayedGame {
            seed: plan.seed,
            number,
            spec: plan.spec,
            moves: position.moves(),
            scores,
        })
    };
    let mut games = vec![play_on(opening, trainer.longest_game())?];
    let mut detours = Vec::new();
    games[0].replay(|position, _, _| {
        detours.extend((0..plan.detours).filter_map(|_| trainer.detour(position, &mut random)));
    })?;
    for detour in detours {
        let last_ply = detour.ply() + DETOUR_PLIES;
        games.push(play_on(detour, last_ply)?);
    }
    Ok(games)
}
