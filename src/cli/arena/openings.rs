//! `tristone openings`.

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;

use super::report::check_apart;
use crate::{
    arena::{
        Entrant,
        openings::{BookOrder, balanced},
    },
    record::output::write_atomically,
    rules::GameSpec,
};

pub(super) const HELP: &str = r#"Examples:
  tristone openings --game "gomoku rule renju" --count 500 --out renju.txt
  tristone openings --game reversi --plies 10 --engine "depth=8" --seed 2"#;

const DEFAULT_JUDGE: &str = "nodes=5000 option.Hash=8";
/// The last of these searches about as far as a move of a second does.
const DEFAULT_JUDGES_ROUNDS: u32 = 3;

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The game and its settings, as in "gomoku rule renju size 15"
    #[arg(long, default_value = "gomoku")]
    game: GameSpec,
    /// How many openings to write
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
    count: u32,
    /// Moves in each opening [default: 5 in Gomoku, 8 in Reversi, 4 in Cheng San Qi]. Under an
    /// opening rule only stones count, and its steps are played to their end
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=40))]
    plies: Option<u8>,
    /// Random openings to judge for each one that is kept
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u16).range(1..))]
    candidates: u16,
    /// The engine that judges them, with the keys of `match --engine`
    /// [default: nodes=5000 option.Hash=8]
    #[arg(long, value_name = "KEYS")]
    engine: Option<String>,
    /// Times to judge the most even ones, each 8 times longer or 2 plies deeper than the last
    /// [default: 3, or 1 with --engine]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=8))]
    rounds: Option<u32>,
    /// Another seed gives another book
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Where to write the book [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    check_apart(arguments.out.as_slice(), &[], None)?;
    let (judge, rounds) = match &arguments.engine {
        Some(keys) => (keys.as_str(), 1),
        None => (DEFAULT_JUDGE, DEFAULT_JUDGES_ROUNDS),
    };
    let judges = Entrant::all(&[], &[judge.into()], arguments.game)?;
    let order = BookOrder {
        count: arguments.count as usize,
        candidates: arguments.candidates.into(),
        rounds: arguments.rounds.unwrap_or(rounds),
        plies: arguments.plies.map(usize::from),
        seed: arguments.seed,
    };
    let (book, widest) = balanced(&judges[0], &order)?;
    let text = book.join("\n");
    let Some(path) = &arguments.out else {
        return super::print(&text);
    };
    write_atomically(path, (text + "\n").as_bytes())?;
    let (count, path) = (book.len(), path.display());
    super::print(&format!(
        "Wrote {count} openings to {path}; their scores are within ±{widest}."
    ))
}
