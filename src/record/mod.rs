//! Game records: reading and writing the formats that people keep games in.

mod format;
pub(crate) mod ggf;
mod list;
mod native;
mod obf;
pub(crate) mod output;
mod pgn;
mod psq;
mod replay;
pub(crate) mod setup;
mod sgf;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod tree;

use std::path::Path;

use crate::{
    error::{Error, Result},
    rules::{GameSpec, Position, Side, gomoku::Rule},
};
use format::Format;

/// One game, with who played it.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub position: Position,
    /// The names of `p1` and `p2`; empty when unknown.
    pub names: [String; 2],
    /// A result that the board does not show.
    pub verdict: Option<Verdict>,
}

/// A referee's decision, such as a loss on time.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    /// `None` in a draw.
    pub winner: Option<Side>,
    pub reason: String,
}

impl Record {
    pub fn new(position: Position) -> Record {
        Record {
            position,
            names: Default::default(),
            verdict: None,
        }
    }

    /// How the game ended, on the board or by a verdict.
    fn result(&self) -> Option<Verdict> {
        let shown = self.position.outcome().map(|outcome| Verdict {
            winner: outcome.winner,
            reason: outcome.reason.to_string(),
        });
        shown.or_else(|| self.verdict.clone())
    }

    /// Black's lead in discs, if this is a game of Reversi that was played out.
    fn final_margin(&self) -> Option<i32> {
        self.position.outcome()?;
        Some(self.position.reversi()?.margin(Side::P1))
    }

    /// Each side that has a name, with the name on one line.
    fn named_sides(&self) -> impl Iterator<Item = (Side, String)> {
        Side::BOTH
            .into_iter()
            .map(|side| (side, text::one_line(&self.names[side.index()])))
            .filter(|(_, name)| !name.is_empty())
    }
}

/// Writes the games in the format that the extension names. A failure leaves the old file whole.
pub(crate) fn save(path: &Path, records: &[Record]) -> Result<()> {
    output::write_atomically(path, Format::of_path(path).write(records)?.as_bytes())
}

/// A record that was read.
#[derive(Debug)]
pub(crate) struct Loaded {
    pub record: Record,
    /// What the user should know about a part that was left out.
    pub note: Option<String>,
}

/// Reads game `number`, from 1, of a file in any format. `current` settles what the file leaves open.
pub(crate) fn load(path: &Path, number: usize, current: GameSpec) -> Result<Loaded> {
    if number == 0 {
        return Err(Error::BadArgument("games are counted from 1".into()));
    }
    format::read(&text::read_text(path)?, number, current).map_err(|error| {
        match error {
            Error::Limit(_) => error,
            _ => Error::File(error.to_string()),
        }
        .at(text::shown(path))
    })
}

/// Gomoku with the given settings, and the current ones for the rest.
fn gomoku_like(current: GameSpec, rule: Option<Rule>, size: Option<u8>) -> Result<GameSpec> {
    let base = match current {
        GameSpec::Gomoku { .. } => current,
        _ => GameSpec::GOMOKU,
    };
    let rule = rule
        .map(|it| format!("rule {}", it.name()))
        .unwrap_or_default();
    let size = size.map(|it| format!("size {it}")).unwrap_or_default();
    format!("{base} {rule} {size}").parse()
}

fn rule_named_in(text: &str) -> Option<Rule> {
    let text = text.to_ascii_lowercase();
    Rule::ALL.into_iter().find(|it| text.contains(it.name()))
}
