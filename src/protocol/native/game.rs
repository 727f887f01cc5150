//! The native commands that are answered at once, mapped onto the engine.

use std::path::Path;

use super::{drops, front_end, help};
use crate::{
    engine::{Engine, OPTIONS, OptionKind, Setting},
    error::{Error, Result},
    protocol::files,
    record::{
        self, Archive, Record,
        text::{MOST_BYTES, one_line},
    },
    rules::{GameSpec, Move, Passes, Position, Side},
    search::{Event, Limits, Line, StopToken},
    system,
    wire::native::{Command, Import, NAME_OPTIONS, Query, Undo, reply},
};

/// What UGI hosts send and show for an empty string.
const EMPTY: &str = "<empty>";

pub(super) struct Game {
    engine: Engine,
    /// A `position` was refused, so the host believes in a position that the engine does not have.
    is_distrusted: bool,
    /// The options `P1Name` and `P2Name`.
    names: [String; 2],
    /// The players of a loaded game. They stand in for the options until another game starts.
    loaded_names: Option<[String; 2]>,
    /// The record that this game was loaded from, whose comments and variations `save` keeps.
    study: Option<Record>,
    /// What `import part` has gathered.
    parts: Vec<u8>,
    /// The game was chosen by Cute Chess's option, so moves are written its way.
    pub uses_drops: bool,
}

impl Game {
    pub fn new(engine: Engine) -> Game {
        Game {
            engine,
            is_distrusted: false,
            names: Default::default(),
            loaded_names: None,
            study: None,
            parts: Vec::new(),
            uses_drops: false,
        }
    }

    pub fn position(&self) -> &Position {
        self.engine.position()
    }

    pub fn names(&self) -> &[String; 2] {
        self.loaded_names.as_ref().unwrap_or(&self.names)
    }

    /// An `info` or `bestmove` line as the host writes moves.
    pub fn spell(&self, line: String) -> String {
        if self.uses_drops {
            drops::with_drops(&line)
        } else {
            line
        }
    }

    pub fn best_move(&self, best: &Line) -> String {
        self.spell(reply::best_move(
            self.position(),
            best,
            self.engine.ponders(),
        ))
    }

    pub fn distrust_position(&mut self) {
        self.is_distrusted = true;
    }

    pub fn go(
        &mut self,
        limits: &Limits,
        stop: StopToken,
        on_event: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<()> {
        if self.is_distrusted {
            return Err(Error::BadPosition(
                "the last position was refused: set another first".into(),
            ));
        }
        self.engine.go(limits, stop, on_event)
    }

    /// The reply, if the command has one.
    pub fn answer(&mut self, command: Command) -> Result<Option<String>> {
        let position = self.position();
        Ok(Some(match command {
            Command::NewGame(spec) => self.new_game(spec)?,
            Command::Move(moves) => self.play(&moves)?,
            Command::Undo(Undo::Plies(0)) | Command::Redo(0) | Command::Status => {
                reply::status(position)
            }
            Command::Undo(Undo::Plies(plies)) => self.change(|engine| engine.undo(plies))?,
            Command::Undo(Undo::LastOf(side)) => self.change(|engine| engine.undo_to(side))?,
            Command::Redo(plies) => self.change(|engine| engine.position_mut().redo(plies))?,
            Command::Save(file) => {
                let names = self.names().clone();
                let note = files::save(file, self.engine.position(), &names, &mut self.study)?;
                noted(note, reply::status(self.position()))
            }
            Command::Load(arguments) => {
                let record = files::load(arguments, position.spec())?;
                self.open(record)
            }
            Command::Export(extension) => {
                let record = files::record_of(position, self.names(), self.study.as_ref());
                let (text, note) = record::to_text(extension, record)?;
                noted(note, format!("record {}", serde_json::Value::from(text)))
            }
            Command::Import(import) => return self.import(import),
            Command::Mills => front_end::mills(position),
            Command::Changes(written) => front_end::changes(position, written)?,
            Command::Layout => front_end::layout(position),
            Command::Board => reply::board(position),
            Command::Legal => reply::legal(position),
            Command::Forbidden => reply::forbidden(position),
            Command::Fen => reply::fen(position),
            Command::History { all } => reply::history(position, all),
            Command::Eval => format!("eval cp {}", self.engine.evaluate()),
            Command::Help(topic) => help::commands(topic)?,
            Command::Rules => format!("{}\nend", help::rules_text(position.spec())),
            Command::Handshake(last_word) => handshake(last_word),
            Command::IsReady => "readyok".into(),
            Command::Query(query) => format!("response {}", self.respond(query)),
            Command::SetOption { name, value } => {
                return self.set_option(name, value).map(|()| None);
            }
            Command::UgiNewGame => return self.new_game(None).map(|_| None),
            Command::Position { fen, moves } => {
                return self.set_position(fen, &moves).map(|()| None);
            }
            // The session acts on these itself.
            Command::Search { .. }
            | Command::Perft(_)
            | Command::Stop
            | Command::PonderHit
            | Command::Quit => {
                return Ok(None);
            }
        }))
    }

    /// Changes the position, which is then to be trusted again, and gives the status line.
    fn change(&mut self, action: impl FnOnce(&mut Engine) -> Result<()>) -> Result<String> {
        action(&mut self.engine)?;
        self.is_distrusted = false;
        Ok(reply::status(self.position()))
    }

    pub fn play(&mut self, moves: &[Move]) -> Result<String> {
        let passes = if moves.len() > 1 {
            Passes::Implied
        } else {
            Passes::Written
        };
        self.change(|engine| engine.position_mut().play_all(moves, passes))
    }

    fn new_game(&mut self, spec: Option<GameSpec>) -> Result<String> {
        self.uses_drops &= spec.is_none();
        let spec = spec.unwrap_or(self.position().spec());
        (self.loaded_names, self.study) = (None, None);
        self.change(|engine| engine.apply(Setting::Game(spec)))
    }

    fn import(&mut self, import: Import) -> Result<Option<String>> {
        let (Import::Part(bytes) | Import::Rest { bytes, .. }) = &import;
        let mut whole = std::mem::take(&mut self.parts);
        if (whole.len() + bytes.len()) as u64 > MOST_BYTES {
            let most = MOST_BYTES >> 20;
            return Err(Error::Limit(format!(
                "the record is larger than {most} MiB"
            )));
        }
        whole.extend(bytes);
        let Import::Rest {
            number, extension, ..
        } = import
        else {
            self.parts = whole;
            return Ok(None);
        };
        let archive = Archive::of_bytes(whole, &Path::new("record").with_extension(extension))?;
        let spec = self.position().spec();
        let reply = self.open(archive.game(number, spec)?);
        Ok(Some(format!("games {}\n{reply}", archive.count(spec))))
    }

    fn open(&mut self, record: Record) -> String {
        self.loaded_names = Some(record.names.clone()).filter(|it| *it != <[String; 2]>::default());
        self.engine.new_game(record.position.clone());
        self.is_distrusted = false;
        let reply = noted(record.note(), reply::status(self.position()));
        self.study = Some(record);
        reply
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let value = if value == EMPTY { "" } else { value };
        let joined: String = name.split_whitespace().collect();
        if let Some(side) = NAME_OPTIONS
            .iter()
            .position(|it| it.eq_ignore_ascii_case(&joined))
        {
            for names in self.loaded_names.iter_mut().chain([&mut self.names]) {
                names[side] = one_line(value);
            }
            return Ok(());
        }
        if drops::OPTION.eq_ignore_ascii_case(&joined) {
            self.new_game(Some(drops::variant(value)?))?;
            self.uses_drops = true;
            return Ok(());
        }
        match Setting::parse(name, value)? {
            Setting::Game(spec) => self.new_game(Some(spec)).map(drop),
            setting => self.engine.apply(setting),
        }
    }

    fn set_position(&mut self, fen: Option<&str>, moves: &[Move]) -> Result<()> {
        let mut position = match fen {
            Some(fen) if self.uses_drops => self.position().with_fen(&drops::plain_fen(fen))?,
            Some(fen) => self.position().with_fen(fen)?,
            None => Position::start(self.position().spec()),
        };
        position.play_all(moves, Passes::Implied)?;
        *self.engine.position_mut() = position;
        (self.loaded_names, self.study) = (None, None);
        self.is_distrusted = false;
        Ok(())
    }

    fn respond(&self, query: Query) -> String {
        let position = self.position();
        match query {
            Query::P1Turn => (position.turn() == Side::P1).to_string(),
            Query::GameOver => (self.is_distrusted || position.outcome().is_some()).to_string(),
            Query::Result if self.is_distrusted => "none".into(),
            Query::Result => reply::result_word(position).into(),
        }
    }
}

fn noted(note: Option<String>, reply: String) -> String {
    let note = note.map(|note| format!("info string {note}\n"));
    note.unwrap_or_default() + &reply
}

fn handshake(last_word: &str) -> String {
    let mut lines = vec![
        format!("id name Tristone {}", env!("CARGO_PKG_VERSION")),
        "id author the Tristone project".into(),
    ];
    for option in &OPTIONS {
        let kind = match option.kind {
            OptionKind::Game => format!("string default {}", GameSpec::GOMOKU),
            OptionKind::Number {
                least,
                most,
                default,
                ..
            } => {
                // Hosts read the bounds into 32 bits.
                format!(
                    "spin default {} min {least} max {}",
                    default(),
                    most.min(i32::MAX as u64)
                )
            }
            OptionKind::Switch { default, .. } => format!("check default {default}"),
            OptionKind::BookFile => format!("string default {EMPTY}"),
            OptionKind::Tables => {
                let folder = system::tables_folder().unwrap_or_else(|| EMPTY.into());
                format!("string default {}", folder.display())
            }
        };
        lines.push(format!("option name {} type {kind}", option.name));
    }
    lines
        .extend(NAME_OPTIONS.map(|name| format!("option name {name} type string default {EMPTY}")));
    lines.extend((last_word == "uciok").then(drops::option_line));
    lines.push(last_word.into());
    lines.join("\n")
}
