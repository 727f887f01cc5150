//! A run's settings: the first line of its journal.

use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    adjudication::Adjudication,
    config::EngineConfig,
    entrant::hash_text,
    schedule::{Schedule, Shard},
    stats::Sprt,
};
use crate::error::quoted;

/// The formats that this release reads.
pub(super) const FORMATS: RangeInclusive<u64> = 1..=2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub format: u64,
    pub game: String,
    pub engines: Vec<EngineConfig>,
    /// For each pairing, as first asked for; `None` until an SPRT ends.
    pub games: Option<u64>,
    pub gauntlet: bool,
    pub seed: u64,
    /// A hash of the openings themselves, so that their file may move.
    pub openings: String,
    pub sprt: Option<Sprt>,
    pub shard: Option<Shard>,
    #[serde(flatten)]
    pub adjudication: Adjudication,
}

impl Settings {
    /// With the oldest format that holds them: older journals resume, and no older release takes
    /// up a run whose settings it would ignore.
    pub fn versioned(self) -> Settings {
        let is_plain = self.adjudication == Adjudication::default();
        Settings {
            format: if is_plain { 1 } else { 2 },
            ..self
        }
    }

    pub(super) fn schedule(&self) -> Schedule {
        Schedule::new(self.engines.len(), self.gauntlet, self.games, self.shard)
    }

    pub fn to_line(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?)
    }

    /// Equal for journals in which equal ids are the same game: a run's shards and copies,
    /// wherever each machine keeps the engines.
    pub(super) fn run_identity(&self) -> Result<String> {
        let mut run = Settings {
            games: None,
            shard: None,
            sprt: None,
            ..self.clone()
        };
        run.engines = run.engines.iter().map(placeless).collect();
        Ok(hash_text(&run.to_line()?))
    }

    /// Fails, naming the difference, unless a run with these settings may go on as `wanted`.
    pub(super) fn check_resumable_as(&self, wanted: &Settings) -> Result<()> {
        for (old, new) in self.engines.iter().zip(&wanted.engines) {
            let is_rebuilt = old.cmd == new.cmd && old.sha256 != new.sha256;
            let name = quoted(&old.name);
            ensure!(
                !is_rebuilt,
                "the binary of {name} has changed: its hash differs"
            );
        }
        // Both are read back from text, since that may round a fraction.
        let comparable = |settings: &Settings| -> Result<Value> {
            let mut settings = settings.clone();
            (settings.games, settings.format) = (None, 0);
            Ok(serde_json::from_str(&settings.to_line()?)?)
        };
        if let Some(difference) = difference("", &comparable(self)?, &comparable(wanted)?) {
            bail!("its settings differ: {difference}");
        }
        if let (Some(old), Some(new)) = (self.games, wanted.games) {
            ensure!(
                new >= old,
                "it was begun with --games {old}, which may only grow"
            );
        }
        Ok(())
    }
}

/// An engine without the paths that differ between machines. Its hash stands for the program.
pub(super) fn placeless(engine: &EngineConfig) -> EngineConfig {
    let file_name = |word: &String| word.rsplit(['/', '\\']).next().unwrap_or(word).to_owned();
    EngineConfig {
        cmd: engine.cmd.iter().skip(1).map(file_name).collect(),
        dir: None,
        ..engine.clone()
    }
}

fn difference(path: &str, old: &Value, new: &Value) -> Option<String> {
    match (old, new) {
        _ if old == new => None,
        (Value::Object(old_fields), Value::Object(new_fields)) => {
            let mut keys = old_fields.keys().chain(new_fields.keys());
            keys.find_map(|key| difference(&format!("{path}.{key}"), &old[key], &new[key]))
        }
        (Value::Array(olds), Value::Array(news)) if path == ".engines" => match olds.len() {
            count if count != news.len() => Some(format!("it has {count} engines")),
            count => (0..count)
                .find_map(|it| difference(&format!(".engine {}", it + 1), &olds[it], &news[it])),
        },
        _ if path == ".openings" => Some("the openings are not the same".into()),
        _ => {
            let [old, new] = [old, new].map(|it| match it {
                Value::Null => "unset".into(),
                set => set.to_string(),
            });
            Some(format!(
                "{} was {old} and is now {new}",
                path.replace('.', " ").trim()
            ))
        }
    }
}
