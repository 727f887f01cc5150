//! NBoard's `learn`, which adds the opening of a game to a book file.

use std::{fs, iter, path::PathBuf};

use super::Nboard;
use crate::{
    brains::reversi::Book,
    engine::{Engine, Setting},
    error::{Error, Result},
    protocol::{Exit, link::Link},
    rules::Position,
    system,
};

/// Each costs a search, and later ones are unlikely to come again.
const LEARNED_PLIES: usize = 24;

/// The book that `--book-file` names, or else one in the user's data folder.
fn book_file(engine: &Engine) -> Option<PathBuf> {
    let usual = || Some(system::data_folder()?.join("nboard.book"));
    engine.book_file().map(PathBuf::from).or_else(usual)
}

/// Takes up what earlier runs have learned.
pub(super) fn recall(engine: &mut Engine) -> Result<()> {
    let file = book_file(engine).filter(|it| it.exists());
    engine.apply(Setting::BookFile(file))
}

/// The file that is to grow, its lock, and the book as it stands there.
fn open(engine: &Engine) -> Result<(PathBuf, fs::File, Book)> {
    let file = book_file(engine);
    let file =
        file.ok_or_else(|| Error::File("there is no data folder: give --book-file".into()))?;
    let made = file.parent().map_or(Ok(()), fs::create_dir_all);
    made.map_err(|cause| Error::File(format!("{file:?} cannot be written: {cause}")))?;
    let lock = system::lock(&file.with_added_extension("lock"))?;
    let book = match file.exists() {
        true => Book::read(&file)?,
        false => Book::built_in(),
    };
    Ok((file, lock, book))
}

impl Nboard {
    /// The inner error is for the host's status line. What was learned before a `ping` is kept.
    pub(super) fn learn(&self, link: &mut Link) -> Result<Result<()>, Exit> {
        let earlier = |later: &Position| {
            let mut position = later.clone();
            position.undo(1).ok().map(|()| position)
        };
        let is_early =
            |it: &Position| it.ply() <= LEARNED_PLIES && it.reversi().is_some_and(Book::may_hold);
        // From the last position back, so that each exit is looked for just once.
        let game = iter::successors(self.position.clone().ok(), earlier);
        let positions: Vec<_> = game.filter(is_early).collect();
        if positions.is_empty() {
            return Ok(self.position.clone().map(drop));
        }
        let (file, _lock, mut book) = match open(&link.engine) {
            Ok(opened) => opened,
            Err(error) => return Ok(Err(error)),
        };
        for position in positions {
            let Some(board) = position.reversi().filter(|it| book.lacks_exit(it)) else {
                continue;
            };
            let exit = match book.exit_search(board, Book::NODES) {
                Some(limits) => match link.search(self, &position, 1, &limits, |_| Ok(()))? {
                    Ok(line) if !link.queue.is_interrupted() => Some(line),
                    _ => break,
                },
                None => None,
            };
            book.set_exit(board, exit.as_ref());
        }
        book.back_up();
        let written = book.write(&file);
        Ok(written.and_then(|()| link.engine.apply(Setting::BookFile(Some(file)))))
    }
}
