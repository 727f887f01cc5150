//! One game in progress, with its options and its search. It gives typed events, never text.

mod options;
mod searcher;

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

pub(crate) use options::{MAX_THREADS, OPTIONS, OptionKind, Setting, default_threads};
use rayon::{ThreadPool, ThreadPoolBuilder};
pub(crate) use searcher::{Searcher, allocate};

use crate::{
    brains::{self, reversi::Book},
    error::{Error, Result},
    rules::{GameSpec, Position, Side},
    search::{Event, Limits, Line, MAX_LEVEL, Request, StopToken, Style, reserve},
    solve::Folder,
    system,
};

pub(crate) const DEFAULT_HASH_MIB: usize = 64;
/// Threat searches recurse a few hundred plies. Pages that stay untouched cost nothing.
pub(crate) const STACK_BYTES: usize = 16 << 20;

/// An engine playing one game at a time. It starts on Gomoku.
///
/// ```
/// use tristone::{Engine, Limits, Position, Score};
///
/// let mut position = Position::new("gomoku")?;
/// for text in ["h8", "a1", "i8", "a3", "j8", "a5", "k8", "l8"] {
///     position.play(text.parse()?)?;
/// }
/// let mut engine = Engine::new()?;
/// engine.new_game(position);
/// let mut limits = Limits::default();
/// limits.depth = Some(4);
/// let best = engine.search(&limits)?;
/// assert_eq!((best.moves[0].to_string(), best.score), ("g8".into(), Score::Mate(1)));
/// # Ok::<(), tristone::Error>(())
/// ```
pub struct Engine {
    position: Position,
    style: Style,
    strict_undo: bool,
    book_file: Option<PathBuf>,
    seed: u64,
    random: fastrand::Rng,
    /// The most that the mover's clock has shown in this game.
    longest_clock: Duration,
    pool: ThreadPool,
    /// Empty while a search has the searcher, which comes back through `running`.
    searcher: Option<Searcher>,
    running: Option<(StopToken, Receiver<Searcher>)>,
}

impl Engine {
    /// An engine with the default options. Fails only if the system refuses threads or memory.
    pub fn new() -> Result<Engine> {
        let mut engine = Engine::with_resources(default_threads(), DEFAULT_HASH_MIB)?;
        engine.apply(Setting::Tables(system::tables_folder()))?;
        Ok(engine)
    }

    /// An engine without tables.
    pub(crate) fn with_resources(threads: usize, hash_mib: usize) -> Result<Engine> {
        Ok(Engine {
            position: Position::start(GameSpec::GOMOKU),
            style: Style {
                threads,
                plays_out: true,
                ..Style::default()
            },
            strict_undo: false,
            book_file: None,
            seed: 0,
            random: fastrand::Rng::with_seed(0),
            longest_clock: Duration::ZERO,
            pool: start_pool(threads)?,
            searcher: Some(Searcher::new(hash_mib)?),
            running: None,
        })
    }

    /// The game in progress.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The game in progress, to play in or to replace. The hash table is kept.
    pub fn position_mut(&mut self) -> &mut Position {
        &mut self.position
    }

    /// Starts from `position`, and forgets all that earlier searches learned.
    pub fn new_game(&mut self, position: Position) {
        self.position = position;
        self.forget();
        self.prepare_tables();
        if self.seed == 0 {
            self.random.seed(0);
        }
    }

    /// Opens the game's tables before any clock runs. A search reports what is wrong with them.
    fn prepare_tables(&mut self) {
        if let GameSpec::Chengsan { rule } = self.position.spec()
            && let Some(folder) = &self.idle_searcher().tables
        {
            let _ = folder.tables(rule);
        }
    }

    /// Clears the hash table and all search memory.
    pub(crate) fn forget(&mut self) {
        self.idle_searcher().forget();
        self.longest_clock = Duration::ZERO;
    }

    pub(crate) fn book_file(&self) -> Option<&Path> {
        self.book_file.as_deref()
    }

    /// Whether the option `Ponder` is on.
    pub(crate) fn ponders(&self) -> bool {
        self.style.ponders
    }

    /// If `Ponder` is on, searches in silence for the side to move until the engine is next used.
    /// That fills the hash table for the reply, which will have about these `limits`.
    pub(crate) fn ponder(&mut self, limits: &Limits) {
        let limits = Limits {
            ponder: true,
            ..limits.clone()
        };
        if self.style.ponders && self.style.level == MAX_LEVEL {
            // A game that is over leaves nothing to think about.
            let _ = self.go(&limits, StopToken::new(), drop);
        }
    }

    /// Stops any search that is running, and waits until it has.
    pub(crate) fn rest(&mut self) {
        self.idle_searcher();
    }

    /// Touches all of the hash table, so that a benchmark does not time the system's page faults.
    pub(crate) fn warm_up(&mut self) {
        self.idle_searcher().warm_up();
    }

    /// Sets one of the options that `protocol.md` lists. If it fails, the old value stays.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.apply(Setting::parse(name, value)?)
    }

    pub(crate) fn apply(&mut self, setting: Setting) -> Result<()> {
        match setting {
            Setting::Game(spec) => self.new_game(Position::start(spec)),
            Setting::Threads(threads) if threads == self.style.threads => {}
            Setting::Threads(threads) => {
                self.idle_searcher();
                self.pool = start_pool(threads)?;
                self.style.threads = threads;
            }
            Setting::Hash(mib) => self.idle_searcher().resize(mib)?,
            Setting::MultiPv(lines) => self.style.multi_pv = lines,
            Setting::MoveOverhead(time) => self.style.move_overhead = time,
            Setting::Level(level) => self.style.level = level,
            Setting::Seed(seed) => {
                (self.seed, self.style.varies) = (seed, seed != 0);
                self.random.seed(seed);
            }
            Setting::StrictUndo(is_on) => self.strict_undo = is_on,
            Setting::Book(is_on) => self.style.uses_book = is_on,
            Setting::BookFile(path) => {
                let book = path.as_deref().map(Book::read).transpose()?;
                self.idle_searcher().book = book.unwrap_or_else(Book::built_in);
                self.book_file = path;
            }
            Setting::Ponder(is_on) => self.style.ponders = is_on,
            Setting::Tables(path) => {
                // Hosts send each option's default back, whether or not that folder exists.
                let open = |path| match system::tables_folder() {
                    Some(default) if default == path => Ok(Folder::new(path)),
                    _ => Folder::named(path),
                };
                self.idle_searcher().tables = path.map(open).transpose()?;
                self.prepare_tables();
            }
        }
        Ok(())
    }

    /// Takes back moves, unless `StrictUndo` forbids it.
    pub(crate) fn undo(&mut self, plies: usize) -> Result<()> {
        let moves = self.position.moves();
        let mut guarded = moves.iter().rev().take(plies.max(2));
        if self.strict_undo
            && (1..=moves.len()).contains(&plies)
            && let Some(capture) = guarded.find(|it| it.takes.is_some())
        {
            return Err(Error::NoHistory(format!(
                "StrictUndo is on, and {capture} took a piece"
            )));
        }
        self.position.undo(plies)
    }

    /// Goes back to the last move of `side` that was not a forced pass.
    pub(crate) fn undo_to(&mut self, side: Side) -> Result<()> {
        self.undo(self.position.plies_back_to(side)?)
    }

    /// The static score for the side to move.
    pub(crate) fn evaluate(&self) -> i32 {
        brains::evaluate(&self.position)
    }

    /// Starts a search and returns at once. `on_event` is called from the search's threads, last
    /// with [`Event::Done`]; a search that is `infinite` or pondering sends that early if it has
    /// nothing left to learn.
    ///
    /// A search that is still running is stopped first, as it is by a new game or a new `Hash`.
    pub fn go(
        &mut self,
        limits: &Limits,
        stop: StopToken,
        on_event: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<()> {
        let started = Instant::now();
        self.check(limits)?;
        self.idle_searcher();
        let clock = limits.time_left[self.position.turn().index()];
        self.longest_clock = self.longest_clock.max(clock.unwrap_or_default());
        self.style.reserve = reserve(self.longest_clock, self.style.move_overhead);
        let (give_back, taken) = mpsc::channel();
        self.running = Some((stop.clone(), taken));
        let (position, limits) = (self.position.clone(), limits.clone());
        let (style, seed, searcher) = (self.style, self.random.u64(..), self.searcher.take());
        self.pool.spawn(move || {
            let Some(mut searcher) = searcher else { return };
            let request = Request {
                limits: &limits,
                style,
                seed,
                started,
                stop: &stop,
                report: &on_event,
            };
            let best = searcher.search(&position, &request);
            // The engine may have been dropped, and then nobody wants the searcher back.
            let _ = give_back.send(searcher);
            on_event(Event::Done(best));
        });
        Ok(())
    }

    /// Searches, and waits for the best line. A damaged table is an error.
    pub fn search(&mut self, limits: &Limits) -> Result<Line> {
        if limits.infinite || limits.ponder {
            return Err(Error::BadArgument(
                "nothing could stop this infinite or pondering search".into(),
            ));
        }
        let (send, receive) = mpsc::channel();
        self.go(limits, StopToken::new(), move |event| {
            let _ = match event {
                Event::Done(best) => send.send(Ok(best)),
                Event::Fault(error) => send.send(Err(error)),
                _ => Ok(()),
            };
        })?;
        receive
            .recv()
            .map_err(|_| Error::Limit("the search ended without a move".into()))?
    }

    fn check(&self, limits: &Limits) -> Result<()> {
        let has_clock = limits.time_left.iter().any(Option::is_some)
            || limits.increment.iter().any(|it| !it.is_zero())
            || limits.moves_to_go.is_some();
        if limits.infinite && (limits.has_fixed_limit() || has_clock) {
            return Err(Error::BadArgument(
                "infinite cannot be joined with another limit".into(),
            ));
        }
        self.position.check_running()?;
        limits
            .search_moves
            .iter()
            .try_for_each(|&written| self.position.check(written))
    }

    /// Stops any running search, and waits for it to hand the searcher back.
    fn idle_searcher(&mut self) -> &mut Searcher {
        if let Some((stop, taken)) = self.running.take() {
            // A finished search's token is left alone, in case its owner uses it again.
            self.searcher = taken.try_recv().ok().or_else(|| {
                stop.stop();
                taken.recv().ok()
            });
        }
        self.searcher
            .as_mut()
            .expect("a search that panics aborts the process")
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.idle_searcher();
    }
}

fn start_pool(threads: usize) -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES);
    builder
        .build()
        .map_err(|cause| Error::Limit(format!("cannot start {threads} threads: {cause}")))
}
