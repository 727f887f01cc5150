//! What a Gomocup host has said with `INFO`: clocks, limits and resources.

use std::time::Duration;

use crate::{
    engine::{DEFAULT_HASH_MIB, Engine, MAX_THREADS, Setting},
    protocol::Choices,
    search::Limits,
};

/// The `time_left` of a game without a clock.
const NO_CLOCK: i64 = i32::MAX as i64;
/// `max_memory` covers the whole process, which needs this much beside the hash table.
const RESERVED_MIB: usize = 24;
const RESERVED_MIB_FOR_A_THREAD: usize = 4;
/// A `max_memory` may be far more than the machine has, or than a move can fill.
const LARGEST_UNASKED_MIB: usize = 1024;
/// Two ticks of a scheduler: what waking our threads and the host can cost on a busy core.
const WAKING: Duration = Duration::from_millis(8);

pub(super) struct Settings {
    /// The value of `INFO rule`, once there is one.
    pub rule: Option<i64>,
    turn_ms: Option<i64>,
    match_ms: Option<i64>,
    left_ms: Option<i64>,
    increment_ms: i64,
    depth: Option<i64>,
    nodes: Option<i64>,
    threads: usize,
    ponders: bool,
    /// What the user or the host has asked for.
    hash_mib: Option<usize>,
    memory_mib: Option<usize>,
    /// The size that the engine's table was last given.
    applied_hash_mib: usize,
}

fn duration(milliseconds: i64) -> Duration {
    Duration::from_millis(milliseconds.max(0).unsigned_abs())
}

/// The engine keeps back a tenth of a move's time, which in a very short turn is less than `WAKING`.
fn shortened(turn: Duration) -> Duration {
    turn - WAKING.saturating_sub(turn / 10).min(turn / 3)
}

impl Settings {
    pub fn new(choices: &Choices) -> Settings {
        Settings {
            rule: None,
            turn_ms: None,
            match_ms: None,
            left_ms: None,
            increment_ms: 0,
            depth: None,
            nodes: None,
            // Gomocup allows one core.
            threads: choices.threads.unwrap_or(1),
            ponders: false,
            hash_mib: choices.hash_mib,
            memory_mib: None,
            applied_hash_mib: choices.hash_mib.unwrap_or(DEFAULT_HASH_MIB),
        }
    }

    pub fn set(&mut self, key: &str, value: i64) {
        let limit = Some(value).filter(|&it| it > 0);
        let count = |shift: u32| usize::try_from(limit? >> shift).ok();
        match key {
            "rule" => self.rule = Some(value),
            "timeout_turn" => self.turn_ms = Some(value),
            "timeout_match" => self.match_ms = Some(value),
            "time_left" => self.left_ms = Some(value),
            "time_increment" => self.increment_ms = value,
            "max_depth" => self.depth = limit,
            "max_node" => self.nodes = limit,
            "thread_num" => self.threads = count(0).unwrap_or(1).min(MAX_THREADS),
            "pondering" => self.ponders = value > 0,
            "hash_size" => self.hash_mib = count(10).or(self.hash_mib),
            "max_memory" => self.memory_mib = count(20),
            _ => {}
        }
    }

    /// The most that a turn in progress may take, if this `INFO` bounds it.
    pub fn longest_turn(&self, key: &str, value: i64) -> Option<Duration> {
        match key {
            "timeout_turn" => Some(shortened(duration(value)) / 10 * 9),
            "timeout_match" if value > 0 => Some(duration(value) / 2),
            "time_left" if self.is_timed() => Some(duration(value) / 2),
            _ => None,
        }
    }

    /// Gives the engine its threads and its table. `INFO` has no reply, so a refusal is only logged.
    pub fn equip(&mut self, engine: &mut Engine) {
        let reserved = RESERVED_MIB + RESERVED_MIB_FOR_A_THREAD * self.threads;
        let room = self.memory_mib.map(|it| it.saturating_sub(reserved));
        let hash_mib = match room {
            Some(room) => self
                .hash_mib
                .unwrap_or(LARGEST_UNASKED_MIB)
                .min(room)
                .max(1),
            None => self.hash_mib.unwrap_or(DEFAULT_HASH_MIB).max(1),
        };
        let is_resized = std::mem::replace(&mut self.applied_hash_mib, hash_mib) != hash_mib;
        let hash = is_resized.then_some(Setting::Hash(hash_mib));
        let others = [
            Setting::Threads(self.threads),
            Setting::Ponder(self.ponders),
        ];
        for setting in hash.into_iter().chain(others) {
            if let Err(refusal) = engine.apply(setting) {
                log::warn!("{refusal}");
            }
        }
    }

    /// A new game has a full clock, until the host says what is left.
    pub fn wind_clock(&mut self) {
        if self.match_ms.is_some() {
            self.left_ms = None;
        }
    }

    fn is_timed(&self) -> bool {
        self.match_ms.is_none_or(|it| it > 0)
    }

    fn clock_ms(&self) -> Option<i64> {
        self.left_ms
            .or(self.match_ms)
            .filter(|&it| self.is_timed() && it != NO_CLOCK)
    }

    /// Not every host sends `time_left` before each move.
    pub fn spend(&mut self, time: Duration) {
        let spent = i64::try_from(time.as_millis() + 1).unwrap_or(i64::MAX);
        if let Some(left) = self.clock_ms() {
            self.left_ms = Some(left.saturating_sub(spent).saturating_add(self.increment_ms));
        }
    }

    pub fn limits(&self) -> Limits {
        Limits {
            move_time: self.turn_ms.map(duration).map(shortened),
            depth: self.depth.map(|it| u32::try_from(it).unwrap_or(u32::MAX)),
            nodes: self.nodes.map(i64::unsigned_abs),
            time_left: [self.clock_ms().map(duration); 2],
            increment: [duration(self.increment_ms); 2],
            ..Limits::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(pairs: &[(&str, i64)]) -> Settings {
        let mut settings = Settings::new(&Choices {
            protocol: None,
            game: None,
            threads: None,
            hash_mib: None,
            is_strict: false,
        });
        pairs
            .iter()
            .for_each(|&(key, value)| settings.set(key, value));
        settings
    }

    #[test]
    fn the_clock_counts_only_in_a_timed_match() {
        let cases: [(&[(&str, i64)], _); 5] = [
            (&[("timeout_match", 0), ("time_left", 5)], None),
            (&[("timeout_match", 900), ("time_left", NO_CLOCK)], None),
            (&[("timeout_match", 900), ("time_left", -5)], Some(0)),
            (&[("timeout_match", 900)], Some(900)),
            (&[("time_left", 70)], Some(70)),
        ];
        for (pairs, left) in cases {
            assert_eq!(settings(pairs).limits().time_left[0], left.map(duration));
        }
    }

    #[test]
    fn only_a_very_short_turn_is_shortened() {
        for (turn, searched) in [(0, 0), (9, 6), (20, 14), (80, 80), (5000, 5000)] {
            let limits = settings(&[("timeout_turn", turn)]).limits();
            assert_eq!(limits.move_time, Some(duration(searched)));
        }
    }

    #[test]
    fn the_clock_runs_down_until_the_next_game() {
        let mut settings = settings(&[("timeout_match", 900)]);
        settings.spend(duration(199));
        assert_eq!(settings.clock_ms(), Some(700));
        settings.wind_clock();
        assert_eq!(settings.clock_ms(), Some(900));
    }

    #[test]
    fn the_table_fills_the_memory_limit_unless_its_size_is_given() {
        let mut engine = Engine::with_resources(1, 1).unwrap();
        for (memory_mib, asked_mib, hash_mib) in [
            (0, 0, 64),
            (350, 0, 322),
            (350, 16, 16),
            (64, 0, 36),
            (64, 128, 36),
            (8, 0, 1),
        ] {
            let pairs = [
                ("max_memory", memory_mib << 20),
                ("hash_size", asked_mib << 10),
            ];
            let mut settings = settings(&pairs);
            settings.equip(&mut engine);
            assert_eq!(settings.applied_hash_mib, hash_mib);
        }
    }
}
