//! The running totals of a match, a game at a time.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use super::{
    game::Game,
    schedule::pair_of,
    stats::{self, Estimate, Meeting},
};

#[derive(Clone, Debug, Default)]
pub(super) struct EngineTotals {
    pub name: String,
    /// Losses, draws and wins, as `p1` and as `p2`.
    pub by_side: [[u64; 3]; 2],
    pub thinking_ms: f64,
    pub moves: u64,
    pub forfeits: BTreeMap<String, u64>,
}

impl EngineTotals {
    /// Losses, draws and wins.
    pub fn results(&self) -> [u64; 3] {
        std::array::from_fn(|result| self.by_side[0][result] + self.by_side[1][result])
    }
}

#[derive(Default)]
pub(super) struct Standings {
    pub engines: Vec<EngineTotals>,
    /// For the first of the two engines, which has the lower index.
    meetings: BTreeMap<[usize; 2], Meeting>,
    /// The first game of each open pair, by run and pair: its engines and `p1`'s half points.
    open_pairs: HashMap<(usize, u64), ([usize; 2], usize)>,
    courses: HashSet<u64>,
    pub games: u64,
    /// Games with the very moves of an earlier one.
    pub repeats: u64,
    pub left_out: u64,
    pub reasons: BTreeMap<String, u64>,
}

impl Standings {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Standings {
        let mut standings = Standings::default();
        for name in names {
            standings.index_of(name);
        }
        standings
    }

    pub fn index_of(&mut self, name: &str) -> usize {
        let known = self.engines.iter().position(|it| it.name == name);
        known.unwrap_or_else(|| {
            self.engines.push(EngineTotals {
                name: name.into(),
                ..EngineTotals::default()
            });
            self.engines.len() - 1
        })
    }

    /// Counts a game. `run` tells apart the ids of separate runs.
    pub fn add(&mut self, run: usize, game: &Game) {
        let seats = game.names().map(|name| self.index_of(name));
        let Some(points) = game.result.half_points().filter(|_| seats[0] != seats[1]) else {
            self.left_out += 1;
            return;
        };
        self.games += 1;
        *self.reasons.entry(game.reason.clone()).or_default() += 1;
        for (side, own_points) in [points, 2 - points].into_iter().enumerate() {
            let totals = &mut self.engines[seats[side]];
            totals.by_side[side][own_points] += 1;
            totals.thinking_ms += game.thinking[side].ms;
            totals.moves += u64::from(game.thinking[side].moves);
            if own_points == 0 && game.is_forfeit() {
                *totals.forfeits.entry(game.reason.clone()).or_default() += 1;
            }
        }
        let course = BuildHasherDefault::<DefaultHasher>::new().hash_one((&game.fen, &game.moves));
        self.repeats += u64::from(!game.is_forfeit() && !self.courses.insert(course));

        let [p1, p2] = seats;
        let meeting = self.meetings.entry([p1.min(p2), p1.max(p2)]).or_default();
        let for_first = |points: usize, most: usize| if p1 < p2 { points } else { most - points };
        meeting.games[for_first(points, 2)] += 1;
        let pair = (run, pair_of(game.id));
        match self.open_pairs.remove(&pair) {
            Some((earlier, lost)) if earlier == [p2, p1] => {
                meeting.pairs[for_first(points + 2 - lost, 4)] += 1;
            }
            _ => drop(self.open_pairs.insert(pair, (seats, points))),
        }
    }

    /// The results of `engine` against `opponent`.
    pub fn meeting(&self, engine: usize, opponent: usize) -> Meeting {
        let found = self
            .meetings
            .get(&[engine.min(opponent), engine.max(opponent)]);
        let meeting = found.copied().unwrap_or_default();
        if engine < opponent {
            meeting
        } else {
            meeting.reversed()
        }
    }

    pub fn meetings(&self) -> Vec<([usize; 2], Meeting)> {
        self.meetings.clone().into_iter().collect()
    }

    /// Of two engines, each one's lead over the other. Of more, ratings whose mean is 0.
    pub fn ratings(&self) -> Vec<Estimate> {
        match self.engines.len() {
            2 => [self.meeting(0, 1), self.meeting(1, 0)]
                .map(|it| Estimate::new(it.samples()))
                .into(),
            engines => stats::ratings(engines, &self.meetings()),
        }
    }
}
