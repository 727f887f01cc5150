//! All that searches remember: the hash table, each thread's brain, the tables and the book.

use std::time::Instant;

use crate::{
    brains::{Teams, reversi::Book},
    error::{Error, Result},
    rules::{GameSpec, Position},
    search::{Limits, Line, Request, StopToken, Style, Table},
    solve::Folder,
    system,
};

pub(crate) struct Searcher {
    table: Table,
    teams: Teams,
    pub tables: Option<Folder>,
    pub book: Book,
    /// Each game has table entries of its own kind, so another game starts afresh.
    game: Option<GameSpec>,
}

impl Searcher {
    pub fn new(hash_mib: usize) -> Result<Searcher> {
        Ok(Searcher {
            table: allocate(hash_mib)?,
            teams: Teams::default(),
            tables: None,
            book: Book::built_in(),
            game: None,
        })
    }

    pub fn resize(&mut self, hash_mib: usize) -> Result<()> {
        self.table = allocate(hash_mib)?;
        Ok(())
    }

    pub fn warm_up(&mut self) {
        self.table.warm_up();
    }

    pub fn forget(&mut self) {
        self.table.clear();
        self.teams = Teams::default();
    }

    /// Searches at full strength on the calling thread alone, and reports nothing on the way.
    pub fn search_alone(&mut self, position: &Position, limits: &Limits) -> Line {
        let (style, started, stop) = (Style::default(), Instant::now(), &StopToken::new());
        self.search(
            position,
            &Request {
                limits,
                style,
                seed: 0,
                started,
                stop,
                report: &|_| (),
            },
        )
    }

    /// Searches on the calling thread, and on its rayon pool if the request has more threads.
    pub fn search(&mut self, position: &Position, request: &Request) -> Line {
        if self
            .game
            .replace(position.spec())
            .is_some_and(|old| old != position.spec())
        {
            self.forget();
        }
        let best = self.teams.search(
            position,
            &mut self.table,
            self.tables.as_ref(),
            &self.book,
            request,
        );
        log::debug!("{} in {}: {best:?}", position.spec(), position.fen());
        best
    }
}

pub(crate) fn allocate(mib: usize) -> Result<Table> {
    // The system would grant far more than it has, and kill the process once the table fills.
    let available = system::free_memory().map(|bytes| bytes >> 20);
    if let Some(available) = available.filter(|&available| mib as u64 > available) {
        return Err(Error::Limit(format!(
            "Hash {mib} is more than the {available} MiB available"
        )));
    }
    Table::new(mib.saturating_mul(1 << 20))
        .map_err(|cause| Error::Limit(format!("cannot get {mib} MiB for Hash: {cause}")))
}
