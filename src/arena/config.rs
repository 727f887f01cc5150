//! An engine as `--engine` and `--each` describe it, and as the journal records it.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::{
    error::quoted,
    rules::{
        GameSpec, Position,
        gomoku::{Opening, Step},
    },
};

const KEYS: &str =
    "name, cmd, dir, proto, option.NAME, tc, movetime, depth, nodes, ponder, margin and timeout";
const DEFAULT_MOVETIME_MS: u64 = 100;
/// Engines aim at a `movetime` rather than under it. A clock has no such excuse.
const DEFAULT_MOVETIME_MARGIN_MS: u64 = 250;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
const DEFAULT_PATIENCE: Duration = Duration::from_secs(15);
const LEAST_PATIENCE: Duration = Duration::from_secs(5);
/// Gomocup's times are signed 32-bit milliseconds.
const LONGEST_MS: u64 = i32::MAX as u64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    #[default]
    Ugi,
    Gomocup,
    Gtp,
    Nboard,
    Sanmill,
}

impl Protocol {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn plays(self, game: GameSpec) -> bool {
        matches!(
            (self, game),
            (Protocol::Ugi, _)
                | (Protocol::Gomocup | Protocol::Gtp, GameSpec::Gomoku { .. })
                | (Protocol::Gtp | Protocol::Nboard, GameSpec::Reversi)
                | (Protocol::Sanmill, GameSpec::Chengsan { .. })
        )
    }

    /// Whether an engine can be asked to go on from this position, in or past its opening rule.
    pub fn can_open(self, position: &Position) -> bool {
        match (self, position.step()) {
            (Protocol::Ugi, _) | (_, None) => true,
            (Protocol::Gomocup, Some(step)) => {
                position.spec().opening() == Some(Opening::Swap2)
                    && (position.ply() == 0 || step == Step::Choose)
            }
            _ => false,
        }
    }

    pub fn gives_scores(self) -> bool {
        self != Protocol::Gtp
    }

    pub fn takes_fens(self) -> bool {
        !matches!(self, Protocol::Gtp | Protocol::Sanmill)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TimeControl {
    pub base_ms: u64,
    pub increment_ms: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct EngineConfig {
    pub name: String,
    /// The program and its arguments; empty for this binary.
    pub cmd: Vec<String>,
    pub dir: Option<PathBuf>,
    pub proto: Protocol,
    pub options: BTreeMap<String, String>,
    pub tc: Option<TimeControl>,
    pub movetime_ms: Option<u64>,
    pub depth: Option<u64>,
    pub nodes: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ponder: bool,
    pub margin_ms: Option<u64>,
    pub timeout_ms: Option<u64>,
    /// SHA-256 of the program, once it has been found.
    pub sha256: String,
}

impl EngineConfig {
    /// Reads the keys of `each` and then those of `own`, which win.
    pub fn parse(each: &[String], own: &str, game: GameSpec) -> Result<EngineConfig> {
        let mut config = EngineConfig::default();
        for keys in each {
            config.set_all(keys).context("--each")?;
        }
        let place = || format!("--engine {}", quoted(own));
        config.set_all(own).with_context(place)?;
        let (proto, game_name) = (config.proto.name(), game.name());
        ensure!(
            config.proto.plays(game),
            "{}: proto={proto} cannot play {game_name}; choose the game with --game",
            place()
        );
        ensure!(
            config.proto != Protocol::Gtp || game.opening().is_none(),
            "{}: proto=gtp has no opening rules",
            place()
        );
        let has_limit =
            config.tc.is_some() || (config.movetime_ms.or(config.depth).or(config.nodes)).is_some();
        // GTP engines come with a level, and NBoard engines get a depth; the others would never stop.
        if !has_limit && !matches!(config.proto, Protocol::Gtp | Protocol::Nboard) {
            config.movetime_ms = Some(DEFAULT_MOVETIME_MS);
        }
        Ok(config)
    }

    fn set_all(&mut self, keys: &str) -> Result<()> {
        for word in split(keys)? {
            let switch = (word.eq_ignore_ascii_case("ponder")).then_some(("ponder", "true"));
            let Some((key, value)) = word.split_once('=').or(switch) else {
                bail!(
                    "{} is not KEY=VALUE; quote a value with spaces, as in cmd='./engine --fast'",
                    quoted(&word)
                );
            };
            ensure!(
                !word.contains(char::is_control),
                "{} has a control character",
                quoted(&word)
            );
            self.set(key, value)?;
        }
        Ok(())
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        if let Some(option) = key.strip_prefix("option.").filter(|name| !name.is_empty()) {
            self.options
                .retain(|name, _| !name.eq_ignore_ascii_case(option));
            self.options.insert(option.into(), value.into());
            return Ok(());
        }
        ensure!(!value.trim().is_empty(), "{} needs a value", quoted(key));
        let bad = |shape: &str| anyhow!("{key} is {shape}, not {}", quoted(value));
        let count = |most: u64| value.parse().ok().filter(|it| (1..=most).contains(it));
        match key.to_ascii_lowercase().as_str() {
            "name" => self.name = value.into(),
            "cmd" => self.cmd = vec![value.into()],
            "dir" => self.dir = Some(value.into()),
            "proto" => {
                self.proto = Protocol::from_str(value, true)
                    .map_err(|_| bad("ugi, gomocup, gtp, nboard or sanmill"))?;
            }
            "tc" => {
                self.tc = Some(time_control(value).ok_or_else(|| bad("SECONDS+INC, as in 10+0.1"))?)
            }
            "movetime" => {
                let ms = milliseconds(value, 1.0).filter(|&ms| ms > 0);
                self.movetime_ms = Some(ms.ok_or_else(|| bad("milliseconds above 0"))?);
            }
            "margin" => {
                self.margin_ms = Some(milliseconds(value, 1.0).ok_or_else(|| bad("milliseconds"))?)
            }
            "timeout" => {
                let ms = milliseconds(value, 1000.0).filter(|&ms| ms > 0);
                self.timeout_ms = Some(ms.ok_or_else(|| bad("seconds above 0"))?);
            }
            "ponder" => {
                self.ponder = match value.to_ascii_lowercase().as_str() {
                    "true" | "on" | "yes" | "1" => true,
                    "false" | "off" | "no" | "0" => false,
                    _ => return Err(bad("true or false")),
                };
            }
            "depth" => self.depth = Some(count(1000).ok_or_else(|| bad("1 to 1000"))?),
            "nodes" => self.nodes = Some(count(u64::MAX).ok_or_else(|| bad("a count above 0"))?),
            _ => bail!("{} is not a key; the keys are {KEYS}", quoted(key)),
        }
        Ok(())
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        let mut options = self.options.iter();
        let (_, value) = options.find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(value)
    }

    /// The longest that a move may take, with `clock` left.
    pub fn allowance(&self, clock: Option<Duration>) -> Duration {
        let margin = |default| Duration::from_millis(self.margin_ms.unwrap_or(default));
        let by_clock = clock.map(|left| left + margin(0));
        let by_movetime = self.movetime_ms.map(|ms| {
            let movetime = Duration::from_millis(ms);
            let capture = match self.proto {
                Protocol::Sanmill => super::players::capture_time(movetime),
                _ => Duration::ZERO,
            };
            movetime + capture + margin(DEFAULT_MOVETIME_MARGIN_MS)
        });
        let by_timeout = self.timeout_ms.filter(|_| clock.is_none());
        [by_clock, by_movetime, by_timeout.map(Duration::from_millis)]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(DEFAULT_TIMEOUT)
    }

    /// The longest that anything but a move may take.
    pub fn patience(&self) -> Duration {
        self.timeout_ms.map_or(DEFAULT_PATIENCE, |ms| {
            Duration::from_millis(ms).max(LEAST_PATIENCE)
        })
    }

    /// The limits that are set, and that the protocol has no words for.
    pub fn unspoken_limits(&self) -> Vec<&'static str> {
        let (gtp, nboard) = (self.proto == Protocol::Gtp, self.proto == Protocol::Nboard);
        [
            ("depth", self.depth.is_some() && gtp),
            ("nodes", self.nodes.is_some() && (gtp || nboard)),
            ("movetime", self.movetime_ms.is_some() && nboard),
            (
                "ponder",
                self.ponder && !matches!(self.proto, Protocol::Ugi | Protocol::Gomocup),
            ),
        ]
        .into_iter()
        .filter_map(|(key, unspoken)| unspoken.then_some(key))
        .collect()
    }

    /// The limits as they would be typed.
    pub fn limits(&self) -> String {
        let seconds = |ms: u64| ms as f64 / 1000.0;
        let tc =
            (self.tc).map(|tc| format!("tc={}+{}", seconds(tc.base_ms), seconds(tc.increment_ms)));
        let counts = [
            ("movetime", self.movetime_ms),
            ("depth", self.depth),
            ("nodes", self.nodes),
        ];
        let counts =
            (counts.into_iter()).filter_map(|(key, value)| Some(format!("{key}={}", value?)));
        let ponder = self.ponder.then(|| "ponder".into());
        tc.into_iter()
            .chain(counts)
            .chain(ponder)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// Splits words as a Unix shell does, but on Windows a backslash is part of a path.
pub(super) fn split(text: &str) -> Result<Vec<String>> {
    // No argument can hold a NUL, so one may stand in for a backslash.
    let backslash = if cfg!(windows) { "\0" } else { "\\" };
    let words = shlex::split(&text.replace('\\', backslash))
        .ok_or_else(|| anyhow!("a quote is not closed in {}", quoted(text)))?;
    Ok(words.iter().map(|it| it.replace(backslash, "\\")).collect())
}

/// Reads `250ms`, `1.5s`, or a bare number of units of `unit_ms`.
fn milliseconds(text: &str, unit_ms: f64) -> Option<u64> {
    let (number, unit_ms) = match (text.strip_suffix("ms"), text.strip_suffix('s')) {
        (Some(number), _) => (number, 1.0),
        (None, Some(number)) => (number, 1000.0),
        (None, None) => (text, unit_ms),
    };
    let ms = number.trim().parse::<f64>().ok()? * unit_ms;
    ((0.0..=LONGEST_MS as f64).contains(&ms)).then(|| ms.round() as u64)
}

fn time_control(text: &str) -> Option<TimeControl> {
    let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
    Some(TimeControl {
        base_ms: milliseconds(base, 1000.0).filter(|&ms| ms > 0)?,
        increment_ms: milliseconds(increment, 1000.0)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(each: &str, own: &str) -> Result<EngineConfig> {
        EngineConfig::parse(&[each.into()], own, GameSpec::GOMOKU)
    }

    #[test]
    fn an_engines_own_keys_win() {
        let config = parse(
            "tc=10+0.1 option.hash=8 depth=3",
            "name='a b' depth=5 option.Hash=16 'option.Move Overhead=$(x)'",
        )
        .unwrap();
        assert_eq!(config.name, "a b");
        assert_eq!(config.limits(), "tc=10+0.1 depth=5");
        assert_eq!(config.option("HASH"), Some("16"));
        assert_eq!(config.option("move overhead"), Some("$(x)"));
        assert_eq!(config.options.len(), 2);
    }

    #[test]
    fn a_backslash_is_part_of_a_path_on_windows_only() {
        let config = parse("", r#"cmd=C:\bin\a.exe dir='\\host\my games'"#).unwrap();
        let path = if cfg!(windows) {
            r"C:\bin\a.exe"
        } else {
            "C:bina.exe"
        };
        assert_eq!(config.cmd, [path]);
        assert_eq!(config.dir, Some(r"\\host\my games".into()));
    }

    #[test]
    fn the_tightest_limit_bounds_a_move() {
        for (keys, clock_ms, allowed_ms) in [
            ("depth=3", None, 60_000),
            ("depth=3 timeout=1.5", None, 1500),
            ("depth=3 timeout=200ms", None, 200),
            ("movetime=100", None, 350),
            ("movetime=100 margin=0", None, 100),
            ("movetime=100000", None, 100_250),
            ("tc=1", Some(700), 700),
            ("tc=100 timeout=1 margin=20", Some(70_000), 70_020),
        ] {
            let clock = clock_ms.map(Duration::from_millis);
            let allowed = parse("", keys).unwrap().allowance(clock);
            assert_eq!(allowed.as_millis(), allowed_ms, "{keys}");
        }
    }

    #[test]
    fn a_bad_key_is_named() {
        for (keys, cause) in [
            ("speed=3", "'speed' is not a key"),
            ("cmd=./a --fast", "'--fast' is not KEY=VALUE"),
            ("tc=40/60", "tc is SECONDS+INC"),
            ("tc=nan", "tc is SECONDS+INC"),
            ("movetime=-1", "movetime is milliseconds"),
            ("ponder=maybe", "ponder is true or false"),
            ("depth=0", "depth is 1 to 1000"),
            ("name='a", "a quote is not closed"),
            ("option.A='1\nquit'", "control character"),
            ("proto=nboard", "cannot play gomoku"),
        ] {
            let error = format!("{:#}", parse("", keys).unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }
}
