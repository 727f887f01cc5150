//! The engine's options: their names, ranges and defaults.

use std::{num::NonZero, path::PathBuf, thread, time::Duration};

use super::DEFAULT_HASH_MIB;
use crate::{
    error::{Error, Result, quoted},
    rules::GameSpec,
    search::MAX_LEVEL,
};

pub(crate) const MAX_THREADS: usize = 1024;

/// An option with a value that is in its range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    Game(GameSpec),
    Threads(usize),
    /// In MiB.
    Hash(usize),
    MultiPv(usize),
    MoveOverhead(Duration),
    Level(u8),
    Seed(u64),
    StrictUndo(bool),
    /// The mill games' tables, or none.
    Tables(Option<PathBuf>),
    Book(bool),
    /// A Reversi book in place of the built-in one.
    BookFile(Option<PathBuf>),
    Ponder(bool),
}

pub(crate) enum OptionKind {
    Game,
    Number {
        least: u64,
        most: u64,
        default: fn() -> u64,
        set: fn(u64) -> Setting,
    },
    Tables,
    BookFile,
    Switch {
        default: bool,
        set: fn(bool) -> Setting,
    },
}

pub(crate) struct EngineOption {
    pub name: &'static str,
    pub kind: OptionKind,
}

const fn number(
    name: &'static str,
    (least, most): (u64, u64),
    default: fn() -> u64,
    set: fn(u64) -> Setting,
) -> EngineOption {
    EngineOption {
        name,
        kind: OptionKind::Number {
            least,
            most,
            default,
            set,
        },
    }
}

pub(crate) static OPTIONS: [EngineOption; 12] = [
    EngineOption {
        name: "Game",
        kind: OptionKind::Game,
    },
    number(
        "Threads",
        (1, MAX_THREADS as u64),
        || default_threads() as u64,
        |n| Setting::Threads(n as usize),
    ),
    number(
        "Hash",
        (1, 1 << 25),
        || DEFAULT_HASH_MIB as u64,
        |n| Setting::Hash(n as usize),
    ),
    number("MultiPV", (1, 500), || 1, |n| Setting::MultiPv(n as usize)),
    number(
        "MoveOverhead",
        (0, 60_000),
        || 10,
        |n| Setting::MoveOverhead(Duration::from_millis(n)),
    ),
    number(
        "Level",
        (0, MAX_LEVEL as u64),
        || MAX_LEVEL.into(),
        |n| Setting::Level(n as u8),
    ),
    number("Seed", (0, u64::MAX), || 0, Setting::Seed),
    EngineOption {
        name: "StrictUndo",
        kind: OptionKind::Switch {
            default: false,
            set: Setting::StrictUndo,
        },
    },
    EngineOption {
        name: "Tables",
        kind: OptionKind::Tables,
    },
    EngineOption {
        name: "Book",
        kind: OptionKind::Switch {
            default: true,
            set: Setting::Book,
        },
    },
    EngineOption {
        name: "BookFile",
        kind: OptionKind::BookFile,
    },
    EngineOption {
        name: "Ponder",
        kind: OptionKind::Switch {
            default: false,
            set: Setting::Ponder,
        },
    },
];

pub(crate) fn default_threads() -> usize {
    thread::available_parallelism()
        .map_or(1, NonZero::get)
        .min(MAX_THREADS)
}

/// Finds an option whatever the case and spacing: hosts know `MoveOverhead` as `Move Overhead`.
fn find_option(name: &str) -> Result<&'static EngineOption> {
    let joined: String = name.split_whitespace().collect();
    OPTIONS
        .iter()
        .find(|option| option.name.eq_ignore_ascii_case(&joined))
        .ok_or_else(|| {
            Error::BadArgument(format!(
                "{} is not an option; the ugi command lists them",
                quoted(name)
            ))
        })
}

impl Setting {
    pub fn parse(name: &str, value: &str) -> Result<Setting> {
        let (option, value) = (find_option(name)?, value.trim());
        let refuse = |wanted: &str| {
            Error::BadArgument(format!(
                "{} is {wanted}, not {}",
                option.name,
                quoted(value)
            ))
        };
        let path = (!value.is_empty()).then(|| value.into());
        match option.kind {
            OptionKind::Game => value.parse().map(Setting::Game),
            OptionKind::Number {
                least, most, set, ..
            } => {
                let number = value
                    .parse()
                    .ok()
                    .filter(|number| (least..=most).contains(number));
                number
                    .map(set)
                    .ok_or_else(|| refuse(&format!("a number from {least} to {most}")))
            }
            OptionKind::Tables => Ok(Setting::Tables(path)),
            OptionKind::BookFile => Ok(Setting::BookFile(path)),
            OptionKind::Switch { set, .. } => value
                .to_ascii_lowercase()
                .parse()
                .map(set)
                .map_err(|_| refuse("true or false")),
        }
    }
}
