//! Which games a run plays. A game's id depends on neither `--games` nor the shard.
//!
//! A round is one opening, played by each pairing in turn as a pair of games with the colours
//! swapped. Games `2k + 1` and `2k + 2` are pair `k`.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    /// From 1.
    index: u64,
    count: u64,
}

impl Shard {
    const WHOLE: Shard = Shard { index: 1, count: 1 };

    /// How many of the first `pairs` pairs are this shard's.
    fn share_of(self, pairs: u64) -> u64 {
        (pairs + self.count - self.index) / self.count
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let number = |word: &str| word.parse::<u32>().ok().map(u64::from);
        text.split_once('/')
            .and_then(|(index, count)| number(index).zip(number(count)))
            .filter(|(index, count)| (1..=*count).contains(index))
            .map(|(index, count)| Shard { index, count })
            .ok_or("a shard is I/N with I from 1 to N, as in 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fixture {
    pub id: u64,
    pub round: u64,
    /// The engines that play `p1` and `p2`.
    pub engines: [usize; 2],
}

pub(super) struct Schedule {
    pairings: Vec<[usize; 2]>,
    /// For each pairing; `None` until something else ends the run.
    games: Option<u64>,
    shard: Shard,
}

/// The same number for both games of a pair.
pub(super) fn pair_of(id: u64) -> u64 {
    id.div_ceil(2)
}

impl Schedule {
    pub fn new(engines: usize, gauntlet: bool, games: Option<u64>, shard: Option<Shard>) -> Self {
        let pairings = (0..if gauntlet { 1 } else { engines })
            .flat_map(|first| (first + 1..engines).map(move |second| [first, second]))
            .collect();
        Schedule {
            pairings,
            games,
            shard: shard.unwrap_or(Shard::WHOLE),
        }
    }

    pub fn total(&self) -> Option<u64> {
        let share = |rounds: u64| self.shard.share_of(rounds * self.pairings.len() as u64);
        self.games
            .map(|games| share(games.div_ceil(2)) + share(games / 2))
    }

    /// The game with this id, if the run has it.
    pub fn fixture(&self, id: u64) -> Option<Fixture> {
        let (pair, is_return) = (id.checked_sub(1)? / 2, id.is_multiple_of(2));
        let pairings = self.pairings.len() as u64;
        let round = pair / pairings;
        let mut engines = self.pairings[(pair % pairings) as usize];
        engines.rotate_left(is_return.into());
        let is_due = (self.games).is_none_or(|games| 2 * round + u64::from(is_return) < games);
        (is_due && pair % self.shard.count == self.shard.index - 1).then_some(Fixture {
            id,
            round,
            engines,
        })
    }

    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send {
        let pairs = (self.games).map_or(u64::MAX / 2, |games| {
            games.div_ceil(2) * self.pairings.len() as u64
        });
        (self.shard.index - 1..pairs)
            .step_by(self.shard.count as usize)
            .flat_map(|pair| [2 * pair + 1, 2 * pair + 2])
            .filter_map(|id| self.fixture(id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fixtures(engines: usize, gauntlet: bool, games: u64, shard: &str) -> Vec<Fixture> {
        let schedule = Schedule::new(engines, gauntlet, Some(games), shard.parse().ok());
        let fixtures: Vec<Fixture> = schedule.fixtures().collect();
        assert_eq!(schedule.total(), Some(fixtures.len() as u64));
        fixtures
    }

    #[test]
    fn pairings_are_interleaved_and_colours_swapped() {
        let seats = |gauntlet| -> Vec<(u64, [usize; 2])> {
            let all = fixtures(3, gauntlet, 3, "1/1");
            all.iter().map(|it| (it.round, it.engines)).collect()
        };
        let first_round = [[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]].map(|it| (0, it));
        assert_eq!(seats(false)[..6], first_round);
        assert_eq!(seats(false)[6..], [(1, [0, 1]), (1, [0, 2]), (1, [1, 2])]);
        assert_eq!(seats(true)[..4], first_round[..4]);
        assert_eq!(seats(true)[4..], [(1, [0, 1]), (1, [0, 2])]);
    }

    #[test]
    fn shards_split_a_run_into_whole_pairs_and_growth_keeps_ids() {
        for (engines, games, count) in [(2, 10, 4), (3, 7, 4), (4, 2, 9)] {
            let mut merged = Vec::new();
            for index in 1..=count {
                let share = fixtures(engines, false, games, &format!("{index}/{count}"));
                let is_whole = |it: &Fixture| share.iter().any(|first| first.id == (it.id - 1) | 1);
                assert!(share.iter().all(is_whole));
                merged.extend(share);
            }
            merged.sort_by_key(|it| it.id);
            assert_eq!(merged, fixtures(engines, false, games, "1/1"));
            let grown = fixtures(engines, false, games + 3, "1/1");
            assert!(merged.iter().all(|it| grown.contains(it)));
        }
    }
}
