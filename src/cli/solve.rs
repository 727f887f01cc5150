//! `tristone solve`: solves a file of Reversi positions exactly, and checks the scores it gives.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use crate::{
    brains::reversi::{DISC, Discs},
    engine::Engine,
    error::quoted,
    record::text::read_text,
    rules::{GameSpec, Move, Position},
    search::{Limits, Score},
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Solve Reversi positions exactly, and check them against any scores in the file
    Solve(Args),
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// One position a line, as OBF or a fen, with any known scores after it: `; g8:+18; h1:+12`
    file: PathBuf,
    #[command(flatten)]
    resources: super::Resources,
    /// Print a JSON object a line: one for each position, then the totals
    #[arg(long)]
    json: bool,
}

struct Problem {
    line: usize,
    position: Position,
    /// The final margin after each of some moves, a best one among them.
    scores: Vec<(Move, i32)>,
}

#[derive(Serialize)]
struct Solution {
    line: usize,
    fen: String,
    empties: i32,
    /// The final margin in discs, for the side to move.
    score: i32,
    /// None if the game is over.
    #[serde(rename = "move")]
    best: Option<String>,
    nodes: u64,
    seconds: f64,
    expected: Option<i32>,
    /// How the result differs from the file's.
    mismatch: Option<String>,
}

#[derive(Default, Serialize)]
struct Totals {
    positions: usize,
    checked: usize,
    mismatches: usize,
    nodes: u64,
    seconds: f64,
}

pub(super) fn run(Command::Solve(args): Command) -> Result<ExitCode> {
    let problems = read_problems(&args.file)?;
    let mut engine = args.resources.engine()?;
    let mut totals = Totals::default();
    let mut is_read = args.json || print("line  empties  score  move            nodes    seconds")?;
    for problem in &problems {
        if !is_read {
            break;
        }
        let solution = problem.solve(&mut engine)?;
        totals.add(&solution);
        is_read = print(&if args.json {
            serde_json::to_string(&solution)?
        } else {
            solution.row()
        })?;
    }
    print(&if args.json {
        serde_json::to_string(&totals)?
    } else {
        totals.summary()
    })?;
    Ok(if totals.mismatches == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// Prints a line, and says whether anybody is still reading.
fn print(line: &str) -> io::Result<bool> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true),
    }
}

/// Reads the whole file first, so that a bad line does not turn up after an hour of solving.
fn read_problems(path: &Path) -> Result<Vec<Problem>> {
    let text = read_text(path)?;
    let lines = (1..).zip(text.lines().map(str::trim));
    let lines = lines.filter(|(_, text)| !text.is_empty() && !text.starts_with(['#', '%']));
    let mut problems = Vec::new();
    for (index, (line, text)) in lines.enumerate() {
        match Problem::parse(line, text) {
            Ok(problem) => problems.push(problem),
            Err(_) if index == 0 && is_title(text) => eprintln!("line {line} is taken as a title"),
            Err(error) => return Err(error.context(format!("{}, line {line}", path.display()))),
        }
    }
    if problems.is_empty() {
        bail!("{} holds no Reversi position", path.display());
    }
    Ok(problems)
}

/// Whether a line is prose, rather than a position with a mistake in it.
fn is_title(text: &str) -> bool {
    const ROW: usize = 8;
    let is_like_squares = |word: &str| {
        word.matches(['X', 'O', 'x', 'o', '*', '-', '.']).count() >= 2 * ROW
            || word.matches('/').count() >= ROW / 2
    };
    !text.split_whitespace().any(is_like_squares)
}

impl Problem {
    fn parse(line: usize, text: &str) -> Result<Problem> {
        let text = text.split(['#', '%']).next().unwrap_or(text);
        let mut fields = text.split(';').map(str::trim);
        let position =
            Position::start(GameSpec::Reversi).with_fen(fields.next().unwrap_or(text))?;
        let score = |field: &str| -> Result<(Move, i32)> {
            let shape = || format!("{} is not a move and its score, like g8:+18", quoted(field));
            let (written, score) = field.split_once(':').with_context(shape)?;
            let written = written.trim().to_ascii_lowercase();
            // OBF files write a pass as PS.
            let written = if written == "ps" {
                Move::PASS
            } else {
                written.parse()?
            };
            position.check(written)?;
            Ok((written, score.trim().parse().ok().with_context(shape)?))
        };
        let scores = fields
            .filter(|it| !it.is_empty())
            .map(score)
            .collect::<Result<_>>()?;
        Ok(Problem {
            line,
            position,
            scores,
        })
    }

    fn solve(&self, engine: &mut Engine) -> Result<Solution> {
        let board = self
            .position
            .reversi()
            .context("this is not a Reversi position")?;
        let mut solution = Solution {
            line: self.line,
            fen: self.position.fen(),
            empties: Discs::of(board).empties(),
            score: board.margin(self.position.turn()),
            best: None,
            nodes: 0,
            seconds: 0.0,
            expected: self.scores.iter().map(|it| it.1).max(),
            mismatch: None,
        };
        if self.position.outcome().is_some() {
            return Ok(solution);
        }
        engine.new_game(self.position.clone());
        let found = engine.search(&Limits {
            exact: true,
            ..Limits::default()
        })?;
        let Score::Exact(score) = found.score else {
            bail!("the search of line {} ended without a proof", self.line);
        };
        let (score, best) = (score / DISC, found.moves[0]);
        let listed = self.scores.iter().find(|it| it.0 == best).map(|it| it.1);
        solution.mismatch = match (solution.expected, listed) {
            (Some(expected), _) if expected != score => Some(format!("the file has {expected:+}")),
            (_, Some(listed)) if listed != score => {
                Some(format!("the file has {listed:+} for {best}"))
            }
            _ => None,
        };
        (solution.score, solution.best) = (score, Some(best.to_string()));
        (solution.nodes, solution.seconds) = (found.effort.nodes, found.effort.time.as_secs_f64());
        Ok(solution)
    }
}

impl Solution {
    fn row(&self) -> String {
        let Solution {
            line,
            empties,
            score,
            nodes,
            seconds,
            ..
        } = self;
        let best = self.best.as_deref().unwrap_or("none");
        let verdict = match (&self.mismatch, self.expected) {
            (Some(mismatch), _) => format!("  MISMATCH: {mismatch}"),
            (None, Some(_)) => "  ok".into(),
            (None, None) => String::new(),
        };
        format!("{line:4}  {empties:7}  {score:+5}  {best:4}  {nodes:15}  {seconds:9.3}{verdict}")
    }
}

impl Totals {
    fn add(&mut self, solution: &Solution) {
        self.positions += 1;
        self.checked += usize::from(solution.expected.is_some());
        self.mismatches += usize::from(solution.mismatch.is_some());
        self.nodes += solution.nodes;
        self.seconds += solution.seconds;
    }

    fn summary(&self) -> String {
        let Totals {
            positions,
            checked,
            mismatches,
            nodes,
            seconds,
        } = self;
        let speed = *nodes as f64 / seconds.max(1e-6);
        format!(
            "total: positions {positions}, checked {checked}, mismatches {mismatches}, nodes {nodes}, seconds {seconds:.3}, nodes/s {speed:.0}"
        )
    }
}
