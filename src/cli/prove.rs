//! `tristone prove`: proves a mill game's result from the empty board, and checks such a proof.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::RangedU64ValueParser;
use indicatif::HumanDuration;
use rayon::prelude::*;

use super::tables::{self, Place};
use crate::{
    brains::chengsan::ProofGuide,
    engine::allocate,
    record::output::check_replaceable,
    rules::{Game, Move, chengsan::Board, notation::join_moves},
    search::{Control, Verdict},
    solve::{Checker, Claims, Proof, Tables, distinct_actions},
    system,
    train::write_book,
};

/// A check notes its progress after each of this many parts.
const CHECK_PARTS: usize = 100;

/// Prove the result of Cheng San Qi's empty board, and of every first move and reply
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    place: Place,
    /// The proof's file. After a stop, run again to go on from it [default: RULE.proof beside the tables]
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Start from this position, in place of the empty board
    #[arg(long, requires = "proof")]
    fen: Option<String>,
    /// Give the results after this many plies too: 1 for the first moves, 2 for the replies
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = RangedU64ValueParser::<usize>::new().range(0..=2))]
    plies: usize,
    /// Check the proof with a plain search that uses only the rules and the tables
    #[arg(long)]
    check: bool,
    /// Add the top of the proof to the built-in book, and write the whole book here
    #[arg(long, value_name = "FILE", conflicts_with = "check")]
    book: Option<PathBuf>,
    /// The most positions that the book gets of this rule
    #[arg(long, value_name = "N", default_value_t = 20_000, requires = "book")]
    book_size: usize,
    /// The size of the hash table
    #[arg(long, value_name = "MIB", default_value_t = 2048, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    hash: usize,
}

/// A position, and the moves that lead to it from the start.
struct Opening {
    moves: Vec<Move>,
    board: Board,
}

impl Opening {
    /// This one, and after it those that up to `plies` distinct moves lead to.
    fn and_later(self, plies: usize) -> Vec<Opening> {
        let actions = distinct_actions(&self.board)
            .into_iter()
            .filter(|_| plies > 0);
        let after = |action| Opening {
            moves: [&self.moves[..], &[Move::from(action)]].concat(),
            board: self.board.after(action),
        };
        let later: Vec<_> = actions
            .flat_map(|it| after(it).and_later(plies - 1))
            .collect();
        [self].into_iter().chain(later).collect()
    }

    fn name(&self) -> String {
        if self.moves.is_empty() {
            "start".into()
        } else {
            join_moves(&self.moves)
        }
    }

    fn row(&self, verdict: Verdict) -> String {
        let (name, turn) = (self.name(), self.board.turn());
        match verdict {
            Verdict::Win => format!("{name}\t{turn} wins"),
            Verdict::Loss => format!("{name}\t{} wins", turn.other()),
            Verdict::Draw => format!("{name}\tdraw"),
        }
    }
}

pub(super) fn run(args: Args) -> Result<()> {
    let (folder, rule) = (args.place.folder()?, args.place.game);
    let start = Board::new(rule);
    let start = args
        .fen
        .as_ref()
        .map_or(Ok(start), |fen| start.with_fen(fen))?;
    let mut openings = Opening {
        moves: Vec::new(),
        board: start,
    }
    .and_later(args.plies);
    openings.sort_by_key(|it| it.moves.len());
    ensure!(
        openings
            .iter()
            .all(|it| it.board.is_placing() && it.board.outcome().is_none()),
        "this position is too near the end of placing for a proof: go exact gives its result"
    );
    let tables = tables::covering(&folder, &start)?;
    let beside_tables = || folder.join(format!("{}.proof", rule.name()));
    let path = args.proof.clone().unwrap_or_else(beside_tables);
    // A book has the format of a proof, and may replace another book.
    if let Some(book) = &args.book
        && (Claims::read(book).is_err() || book.canonicalize().ok() == path.canonicalize().ok())
    {
        check_replaceable(book)?;
    }
    args.place.pool()?.install(|| match args.check {
        true => check(&tables, &path, &openings),
        false => prove(&tables, &path, &openings, &args),
    })
}

fn prove(tables: &Tables, path: &Path, openings: &[Opening], args: &Args) -> Result<()> {
    let _lock = system::lock(&path.with_added_extension("lock"))?;
    let mut memo = allocate(args.hash)?;
    memo.warm_up();
    let (control, start) = (Control::unlimited(&memo), openings[0].board);
    let on_save = |claims: usize, board: &Board| {
        let (nodes, time, fen) = (control.nodes() / 1_000_000, control.elapsed(), board.fen());
        eprintln!(
            "saved {claims} claims, after {nodes} M nodes and {:#}, at {fen}",
            HumanDuration(time)
        );
    };
    let proof = Proof::open(tables, &control, path, start, &on_save)?;
    for opening in openings {
        let verdict = proof.solve::<ProofGuide>(&opening.board)?;
        writeln!(io::stdout(), "{}", opening.row(verdict))?;
    }
    eprintln!(
        "{} nodes in {:.0} s",
        control.nodes(),
        control.elapsed().as_secs_f64()
    );
    let claims = proof.into_claims();
    let write = |out: &Path| write_book(tables, &claims, start, args.book_size, &control, out);
    args.book.as_deref().map_or(Ok(()), write)
}

fn check(tables: &Tables, path: &Path, openings: &[Opening]) -> Result<()> {
    let (claims, checksum) = Claims::read(path)?;
    let row = |opening: &Opening| {
        let lacks = || {
            format!(
                "{path:?} has no result for {}: tristone prove finishes it",
                opening.name()
            )
        };
        Ok(opening.row(claims.of(&opening.board).exact().with_context(lacks)?))
    };
    let rows = openings.iter().map(row).collect::<Result<Vec<_>>>()?;
    let (checker, count) = (Checker::new(tables, &claims), claims.all().len());
    let note = path.with_added_extension("checking");
    let noted = fs::read_to_string(&note).unwrap_or_default();
    let progress =
        |parts: usize| format!("{parts}% of the proof with checksum {checksum:08x} holds");
    let done = (1..CHECK_PARTS)
        .find(|&parts| noted == progress(parts))
        .unwrap_or(0);
    for part in done..CHECK_PARTS {
        let share = &claims.all()[count * part / CHECK_PARTS..count * (part + 1) / CHECK_PARTS];
        let false_claim = share.par_chunks(256).find_map_any(|batch| {
            let mut checker = checker.clone();
            batch.iter().find(|&&claim| !checker.holds(claim))
        });
        tables.check()?;
        if let Some(claim) = false_claim {
            let board = claim
                .board()
                .context("the proof has a claim for no position")?;
            bail!("the proof's claim for {} is false", board.fen());
        }
        // A proof in a folder that cannot be written is still checked, but not resumably.
        let _ = fs::write(&note, progress(part + 1));
        eprintln!("{}", progress(part + 1));
    }
    let _ = fs::remove_file(&note);
    let rows = rows.join("\n");
    Ok(writeln!(
        io::stdout(),
        "{rows}\nall {count} claims hold, checksum {checksum:08x}"
    )?)
}
