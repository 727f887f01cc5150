//! `tristone book`: grows a Reversi opening book in a file.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;

use crate::{
    brains::reversi::{Book, DISC},
    engine::{STACK_BYTES, Searcher, default_threads},
    record::output::check_folder,
    rules::{Game, GameSpec, Position, reversi::Board},
    search::Line,
    system,
    train::progress_bar,
};

const HASH_MIB: usize = 32;
/// A round adds this many positions for each that the book has, and is then saved. The share is
/// small, so that the book soon learns which lines were not worth following.
const GROWTH_A_ROUND: f64 = 0.02;
const LARGEST_ROUND: usize = 256;

/// Grow a Reversi opening book, the likeliest lines first. After a stop, run it again to go on
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tristone book my.book --positions 20000
  tristone --game reversi --book-file my.book")]
pub(super) struct Args {
    /// The book. A new one starts as a copy of the built-in book
    file: PathBuf,
    /// How many positions it should hold
    #[arg(long, value_name = "N", default_value_t = 0)]
    positions: usize,
    /// The nodes of each search. A position takes about two
    #[arg(long, value_name = "N", default_value_t = Book::NODES)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Start a new book from nothing
    #[arg(long)]
    fresh: bool,
    /// The threads to search on [default: the cores available]
    #[arg(long, value_name = "N", value_parser = super::thread_count())]
    threads: Option<usize>,
}

pub(super) fn run(args: Args) -> Result<()> {
    check_folder(&args.file)?;
    let _lock = system::lock(&args.file.with_added_extension("lock"))?;
    let mut book = match args.file.try_exists()? {
        true => Book::read(&args.file)?,
        false if args.fresh => Book::default(),
        false => Book::built_in(),
    };
    rayon::ThreadPoolBuilder::new()
        .num_threads(args.threads.unwrap_or_else(default_threads))
        .stack_size(STACK_BYTES)
        .build_global()?;
    let bar = progress_bar(args.positions as u64, "book");
    loop {
        let mut lacking = book.reachable();
        lacking.retain(|it| book.lacks_exit(it));
        find_exits(&mut book, &lacking, args.nodes)?;
        book.back_up();
        book.write(&args.file)?;
        bar.set_position(book.positions() as u64);
        let round = (book.positions() as f64 * GROWTH_A_ROUND) as usize;
        let wanted = args.positions.saturating_sub(book.positions());
        let mut frontier = book.frontier(round.clamp(1, LARGEST_ROUND));
        frontier.truncate(wanted);
        if frontier.is_empty() {
            break;
        }
        find_exits(&mut book, &frontier, args.nodes)?;
    }
    bar.finish_and_clear();
    let value = f64::from(book.value().unwrap_or(0)) / f64::from(DISC);
    let (file, positions) = (args.file.display(), book.positions());
    println!("{file} holds {positions} positions, and gives the start {value:+.2} discs");
    Ok(())
}

/// Each search starts afresh, so the book does not depend on the threads.
fn find_exits(book: &mut Book, boards: &[Board], nodes: u64) -> Result<()> {
    let search = |searcher: &mut Searcher, board: &Board| -> Result<Option<Line>> {
        let position = Position::start(GameSpec::Reversi).with_fen(&board.fen())?;
        searcher.forget();
        let limits = book.exit_search(board, nodes);
        Ok(limits.map(|it| searcher.search_alone(&position, &it)))
    };
    let share = boards.len().div_ceil(4 * rayon::current_num_threads());
    let exits = boards.par_iter().with_min_len(share.max(1)).map_init(
        || Searcher::new(HASH_MIB),
        |searcher, board| search(searcher.as_mut().map_err(|it| it.clone())?, board),
    );
    for (board, exit) in boards.iter().zip(exits.collect::<Result<Vec<_>>>()?) {
        book.set_exit(board, exit.as_ref());
    }
    Ok(())
}
