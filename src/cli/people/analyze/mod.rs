//! `tristone analyze`: a review of recorded games, printed and kept.

mod judgement;
mod kept;
mod printed;
mod review;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::source::Source;
use crate::{
    cli::Resources,
    page,
    protocol::say,
    record::{
        self, Record,
        output::{check_folder, check_replaceable, write_atomically},
        text::extension,
    },
    search::Limits,
};
use review::Review;

const DEFAULT_MOVE_TIME: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tristone analyze game.sgf
  tristone analyze game.sgf --out review.html
  tristone analyze club.pgn --all --out reviewed.pgn
  echo f5d6c3d3c4f4 | tristone analyze - --movetime 1000 --json")]
pub(in crate::cli) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Review every game of the file
    #[arg(long, conflicts_with = "number")]
    all: bool,
    /// Milliseconds for each search [default: 200, if there is no other limit]
    #[arg(long, value_name = "MS")]
    movetime: Option<u64>,
    /// The depth of each search
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// The nodes of each search
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    #[command(flatten)]
    resources: Resources,
    /// Print one JSON object for each game in place of the table
    #[arg(long)]
    json: bool,
    /// Keep the review: in the record (.sgf, .pgn, .tristone), or as a page (.html)
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (records, code) = arguments.records()?;
    if let Some(path) = &arguments.out {
        check_output(path, &records)?;
    }
    let (mut engine, limits) = (arguments.resources.engine()?, arguments.limits());
    let plies = records.iter().map(|it| it.1.position.ply() as u64).sum();
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} moves, {eta} left");
    let bar = ProgressBar::new(plies).with_style(style.unwrap_or(ProgressStyle::default_bar()));
    let (mut reviews, mut printing) = (Vec::new(), Ok(()));
    for (number, record) in records {
        let review = Review::new(number, record, &mut engine, &limits, || bar.inc(1))?;
        let text = match (arguments.json, arguments.all) {
            (true, _) => printed::json(&review).to_string(),
            (false, true) => format!("Game {number}: {}\n", printed::table(&review)),
            (false, false) => printed::table(&review),
        };
        // A reader such as `head` may leave, but the review is still wanted in its file.
        printing = printing.and_then(|()| bar.suspend(|| say(&text)));
        match arguments.out {
            Some(_) => reviews.push(review),
            None if printing.is_err() => break,
            None => {}
        }
    }
    bar.finish_and_clear();
    if let Some(path) = &arguments.out {
        keep(path, reviews)?;
    }
    Ok(printing.map(|()| code)?)
}

impl Arguments {
    /// The games with their numbers. One that cannot be read costs only the exit code.
    fn records(&self) -> Result<(Vec<(usize, Record)>, ExitCode)> {
        let (archive, Source { number, game, .. }) = (self.source.open()?, &self.source);
        if !self.all {
            return Ok((
                vec![(*number, archive.game(*number, *game)?)],
                ExitCode::SUCCESS,
            ));
        }
        let (mut records, mut code) = (Vec::new(), ExitCode::SUCCESS);
        for (number, read) in (1..).zip(archive.games(*game)) {
            match read {
                Ok(record) => records.push((number, record)),
                Err(error) => {
                    eprintln!("error: game {number} is left out: {error}");
                    code = ExitCode::FAILURE;
                }
            }
        }
        ensure!(!records.is_empty(), "there is no game to review");
        Ok((records, code))
    }

    fn limits(&self) -> Limits {
        let mut limits = Limits {
            move_time: self.movetime.map(Duration::from_millis),
            depth: self.depth,
            nodes: self.nodes,
            ..Limits::default()
        };
        if !limits.has_fixed_limit() {
            limits.move_time = Some(DEFAULT_MOVE_TIME);
        }
        limits
    }
}

fn is_page(path: &Path) -> bool {
    matches!(extension(path).as_str(), "html" | "htm")
}

/// Fails now, and not after the searches.
fn check_output(path: &Path, records: &[(usize, Record)]) -> Result<()> {
    check_folder(path)?;
    check_replaceable(path)?;
    if !is_page(path) {
        record::check_keeps_study(path, records.iter().map(|it| it.1.clone()).collect())?;
    }
    Ok(())
}

fn keep(path: &Path, reviews: Vec<Review>) -> Result<()> {
    if is_page(path) {
        let games: Result<Vec<_>, _> = reviews.iter().map(kept::page).collect();
        return Ok(write_atomically(
            path,
            page::review::render(&games?).as_bytes(),
        )?);
    }
    let note = record::save(path, reviews.into_iter().map(kept::annotated).collect())?;
    note.inspect(|note| eprintln!("note: {note}"));
    Ok(())
}
