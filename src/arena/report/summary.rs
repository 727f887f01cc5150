//! The figures of a report. This is the shape of `--json`, so fields may be added but not changed.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::merge::Merged;
use crate::{
    arena::{
        standings::EngineTotals,
        stats::{Estimate, SprtState},
    },
    rules::{GameSpec, Side},
};

#[derive(Serialize)]
pub(super) struct Summary {
    pub game: String,
    pub games: u64,
    pub left_out: u64,
    pub repeats: u64,
    pub reasons: BTreeMap<String, u64>,
    /// Under an opening rule, the results of whoever came out of it with Black.
    pub black: Option<Results>,
    pub engines: Vec<Engine>,
    pub pairings: Vec<Pairing>,
    pub sprt: Option<SprtState>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

#[derive(Serialize)]
pub(super) struct Engine {
    pub name: String,
    pub limits: String,
    #[serde(flatten)]
    pub results: Results,
    pub points: f64,
    pub score: Option<f64>,
    /// In Reversi only.
    pub discs: Option<Discs>,
    pub as_p1: Results,
    pub as_p2: Results,
    pub mean_move_ms: Option<f64>,
    pub forfeits: BTreeMap<String, u64>,
    #[serde(flatten)]
    pub rating: Estimate,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Discs {
    pub own: u64,
    pub opponents: u64,
}

/// The results of `name` against `opponent`.
#[derive(Serialize)]
pub(super) struct Pairing {
    pub name: String,
    pub opponent: String,
    #[serde(flatten)]
    pub results: Results,
    pub pairs: [u64; 5],
    #[serde(flatten)]
    pub lead: Estimate,
}

impl Results {
    fn new([losses, draws, wins]: [u64; 3]) -> Results {
        Results {
            wins,
            draws,
            losses,
        }
    }

    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }
}

impl Summary {
    pub fn new(merged: &Merged) -> Summary {
        let mut standings = merged.blank_standings();
        for entry in &merged.entries {
            standings.add(entry.run, &entry.game);
        }
        let name = |engine: usize| standings.engines[engine].name.clone();
        let pairings = standings
            .meetings()
            .into_iter()
            .map(|([first, second], it)| Pairing {
                name: name(first),
                opponent: name(second),
                results: Results::new(it.games),
                pairs: it.pairs,
                lead: Estimate::new(it.samples()),
            });
        let engines = standings.engines.iter().zip(standings.ratings());
        let mut notes = merged.notes.clone();
        let (games, repeats, left_out) = (standings.games, standings.repeats, standings.left_out);
        if repeats > 0 {
            notes.push(format!(
                "Repeated games: {repeats} of {games} are identical to an earlier one, move for move, \
                 so the results hold less evidence than their number suggests."
            ));
        }
        if left_out > 0 {
            notes.push(format!(
                "Games left out, as an engine's rules could not express them: {left_out}."
            ));
        }
        let discs = disc_totals(merged, &mut notes);
        let black = (merged.game.opening()).map(|_| results_of_black(merged, &mut notes));
        let sprt = merged.sprt.filter(|_| standings.engines.len() == 2);
        Summary {
            game: merged.game.to_string(),
            games,
            left_out,
            repeats,
            reasons: standings.reasons.clone(),
            black,
            engines: engines
                .map(|(it, rating)| Engine::new(it, rating, discs.get(&*it.name).copied(), merged))
                .collect(),
            pairings: pairings.collect(),
            sprt: sprt.map(|test| test.state(standings.meeting(0, 1).pairs)),
            notes,
        }
    }

    /// The results of one engine against another, if they met.
    pub fn between(&self, name: &str, opponent: &str) -> Option<Results> {
        self.pairings.iter().find_map(|it| {
            let Results {
                wins,
                draws,
                losses,
            } = it.results;
            match (&*it.name, &*it.opponent) {
                names if names == (name, opponent) => Some(it.results),
                names if names == (opponent, name) => Some(Results::new([wins, draws, losses])),
                _ => None,
            }
        })
    }

    /// The engines of a tournament by rating, and the two of a match as they were given.
    pub fn ranking(&self) -> Vec<&Engine> {
        let mut ranking: Vec<&Engine> = self.engines.iter().collect();
        if ranking.len() > 2 {
            let elo = |engine: &Engine| engine.rating.elo.unwrap_or(f64::MIN);
            ranking.sort_by(|first, second| elo(second).total_cmp(&elo(first)));
        }
        ranking
    }
}

impl Engine {
    fn new(
        totals: &EngineTotals,
        rating: Estimate,
        discs: Option<Discs>,
        merged: &Merged,
    ) -> Engine {
        let results = Results::new(totals.results());
        let config = merged.engines.iter().find(|it| it.name == totals.name);
        let mean = |sum: f64, count: u64| (count > 0).then(|| sum / count as f64);
        Engine {
            name: totals.name.clone(),
            limits: config.map(|it| it.limits()).unwrap_or_default(),
            results,
            points: results.points(),
            score: mean(results.points(), results.games()),
            discs,
            as_p1: Results::new(totals.by_side[0]),
            as_p2: Results::new(totals.by_side[1]),
            mean_move_ms: mean(totals.thinking_ms, totals.moves),
            forfeits: totals.forfeits.clone(),
            rating,
        }
    }
}

/// A forfeit says nothing of the colours, and is left out.
fn results_of_black(merged: &Merged, notes: &mut Vec<String>) -> Results {
    let games = merged.entries.par_iter().map(|it| &it.game);
    let games = games.filter(|game| !game.is_forfeit());
    let blacks: Vec<_> = games.map(|it| (it, it.black(merged.game))).collect();
    let mut results = [0; 3];
    for (game, black) in blacks {
        match (black, game.result.half_points()) {
            (Ok(Some(Side::P1)), Some(points)) => results[points] += 1,
            (Ok(Some(Side::P2)), Some(points)) => results[2 - points] += 1,
            (Err(error), _) => notes.push(format!(
                "The colours of game {} are not counted: {error}.",
                game.id
            )),
            _ => {}
        }
    }
    Results::new(results)
}

/// By engine. The games are replayed, so that journals of every age have them.
fn disc_totals<'a>(merged: &'a Merged, notes: &mut Vec<String>) -> BTreeMap<&'a str, Discs> {
    let mut totals = BTreeMap::<_, Discs>::new();
    if merged.game != GameSpec::Reversi {
        return totals;
    }
    let counts: Vec<_> = merged
        .entries
        .par_iter()
        .map(|it| it.game.discs())
        .collect();
    for (entry, count) in merged.entries.iter().zip(counts) {
        match count {
            Ok(Some(discs)) => {
                for (seat, name) in entry.game.names().into_iter().enumerate() {
                    let total = totals.entry(name).or_default();
                    total.own += discs[seat];
                    total.opponents += discs[1 - seat];
                }
            }
            Ok(None) => {}
            Err(error) => notes.push(format!(
                "The discs of game {} are not counted: {error}.",
                entry.game.id
            )),
        }
    }
    totals
}
