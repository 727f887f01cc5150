//! `tristone play`: a game against the engine, or between two people.

mod opening;
mod typing;
mod words;

use std::{sync::mpsc, time::Duration};

use crate::{
    cli::Resources,
    engine::{Engine, Setting},
    error::{Error, Result},
    protocol::{
        files, rules_text,
        scores::{in_words, outlook},
        terminal::{Editor, Ticker, keys, picture, show, side_label},
    },
    record::{Record, tags},
    rules::{Move, Point, Position, Side, gomoku::Step, notation::join_moves},
    search::{Event, Limits, Line, MAX_LEVEL, StopToken},
    wire::{first_word, native::reply},
};
use typing::{Typed, narrow};
use words::{COMMANDS, deed, example, help, no_move, show_note};

const AFTERWARDS: &str = "Type new for another game, or undo, save FILE or quit.";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Seat {
    /// Move first: Black, or Stones
    #[value(aliases = ["black", "stones", "first", "x"])]
    P1,
    /// Move second: White, or Sticks
    #[value(aliases = ["white", "sticks", "second", "o"])]
    P2,
    /// Two people play each other
    Both,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tristone play reversi --level 3
  tristone play gomoku rule renju --side white
  tristone play chengsan --side both")]
pub(in crate::cli) struct Arguments {
    /// gomoku, reversi or chengsan, and any settings
    #[arg(default_value = "gomoku")]
    game: Vec<String>,
    /// The engine's strength, from 0 to 10
    #[arg(long, value_name = "N", default_value_t = 5)]
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(MAX_LEVEL)))]
    level: u8,
    /// The side that you play
    #[arg(long, value_enum, ignore_case = true, default_value = "p1")]
    side: Seat,
    /// The most milliseconds for the engine's move, and for a hint
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    movetime: u64,
    /// Start each game from a random opening in which neither side is ahead
    #[arg(long, visible_alias = "xot")]
    random_opening: bool,
    /// At level 10, let the engine think while you do
    #[arg(long)]
    ponder: bool,
    /// Show each search's depth, score, nodes and line
    #[arg(long)]
    details: bool,
    #[command(flatten)]
    resources: Resources,
}

struct Table {
    engine: Engine,
    /// `None` when two people play.
    engine_side: Option<Side>,
    level: u8,
    limits: Limits,
    /// The record that this game was loaded from.
    study: Option<Record>,
    shows_details: bool,
    opens_at_random: bool,
    /// The points typed so far of a mill-game move.
    begun: Vec<Point>,
    resigner: Option<Side>,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let start = Position::new(&narrow(&arguments.game.join(" ")))?;
    let mut editor = Editor::new(COMMANDS.map(|command| command.0).into())?;
    let mut table = Table {
        engine: arguments.resources.engine()?,
        engine_side: match arguments.side {
            Seat::P1 => Some(Side::P2),
            Seat::P2 => Some(Side::P1),
            Seat::Both => None,
        },
        level: arguments.level,
        study: None,
        shows_details: arguments.details,
        opens_at_random: arguments.random_opening,
        begun: Vec::new(),
        resigner: None,
        limits: Limits {
            move_time: Some(Duration::from_millis(arguments.movetime)),
            ..Limits::default()
        },
    };
    table.engine.apply(Setting::Ponder(arguments.ponder))?;
    keys::catch_interrupts();
    table.start(start)?;
    while let Some(line) = table.ask(&mut editor) {
        let (name, rest) = first_word(line.trim_start_matches('\u{feff}'));
        match (narrow(&name), rest) {
            (name, _) if name == "quit" || name == "exit" => break,
            (name, _) if name.is_empty() || name.starts_with('#') => {}
            (name, rest) => table
                .obey(&name, rest)
                .unwrap_or_else(|it| show(&it.to_string())),
        }
    }
    Ok(())
}

impl Table {
    fn position(&self) -> &Position {
        self.engine.position()
    }

    /// Waits for a line, while the engine ponders if it may.
    fn ask(&mut self, editor: &mut Editor) -> Option<String> {
        if self.engine_side.is_some()
            && self.check_running().is_ok()
            && self.engine.apply(Setting::Level(self.level)).is_ok()
        {
            self.engine.ponder(&self.limits);
        }
        let line = editor.read(&self.prompt(), self.position());
        self.engine.rest();
        line
    }

    fn prompt(&self) -> String {
        if self.check_running().is_err() {
            return "> ".into();
        }
        let begun: String = self.begun.iter().map(|it| format!(" {it}")).collect();
        let position = self.position();
        format!("{}{begun}> ", position.spec().side_name(position.turn()))
    }

    fn check_running(&self) -> Result<()> {
        let Some(resigner) = self.resigner else {
            return self.position().check_running();
        };
        let name = self.position().spec().side_name(resigner);
        Err(Error::GameOver(format!(
            "the game is over: {name} has resigned"
        )))
    }

    fn obey(&mut self, name: &str, rest: &str) -> Result<()> {
        let spec = self.position().spec();
        let is_choosing = self.position().step() == Some(Step::Choose);
        // A file's name stays as it was typed.
        let (file, rest) = (rest, &*narrow(rest));
        match name {
            "resign" => self.resign()?,
            "hint" => self.hint()?,
            "undo" => self.undo()?,
            "redo" => self.redo()?,
            "legal" => show(&join_moves(&self.position().legal_moves())),
            "history" => show(&join_moves(&self.position().moves())),
            "forbidden" => show(&reply::forbidden(self.position())),
            "board" => show(&picture(self.position())),
            "rules" => show(&rules_text(spec)),
            "level" => {
                if let Setting::Level(level) = Setting::parse("Level", rest)? {
                    self.level = level;
                }
                show(&format!("The engine plays at level {}.", self.level));
            }
            "sides" | "swap" if name == "sides" || !is_choosing => {
                self.engine_side = self.engine_side.map(Side::other);
                self.begin(self.position().clone())?;
            }
            "new" | "newgame" => {
                let start = match rest {
                    "" => Position::start(spec),
                    _ => Position::new(rest)?,
                };
                self.start(start)?;
            }
            "save" => self.save(file)?,
            "load" => {
                let record = files::load(file, spec)?;
                show_note(record.note());
                let position = record.position.clone();
                self.study = Some(record);
                self.begin(position)?;
            }
            "help" | "?" => help(spec),
            "move" => self.play(rest)?,
            _ => self.play(format!("{name} {rest}").trim_end())?,
        }
        Ok(())
    }

    fn start(&mut self, mut position: Position) -> Result<()> {
        self.study = None;
        if self.opens_at_random {
            position = opening::level_opening(position.spec())?;
            show(&format!(
                "The opening is {}.",
                join_moves(&position.moves())
            ));
        }
        self.begin(position)
    }

    fn begin(&mut self, position: Position) -> Result<()> {
        let spec = position.spec();
        self.engine.new_game(position);
        self.resigner = None;
        show(&match self.engine_side {
            None => format!("{spec}, between two people."),
            Some(side) => {
                let (you, level) = (side_label(self.position(), side.other()), self.level);
                format!("{spec}. You play {you} against level {level} of {MAX_LEVEL}.")
            }
        });
        show(&format!("Type a move, such as {}.", example(spec)));
        show("hint, undo, rules and quit are commands, and help lists them all.");
        self.carry_on(Vec::new())
    }

    fn play(&mut self, text: &str) -> Result<()> {
        let typed = typing::read(text, self.position(), &self.begun);
        let typed = typed.ok_or_else(|| no_move(text, self.position().spec()))?;
        self.check_running()?;
        let moves = match typed? {
            Typed::Moves(moves) => moves,
            Typed::Begun(points, question) => {
                self.begun = points;
                show(&format!("{question}, or undo."));
                return Ok(());
            }
        };
        let mut after = self.position().clone();
        for written in moves {
            if after.turn() != self.position().turn() {
                let why = format!("{written} would be the other player's move");
                return Err(Error::IllegalMove(why));
            }
            after.play(written)?;
        }
        *self.engine.position_mut() = after;
        self.carry_on(Vec::new())
    }

    fn resign(&mut self) -> Result<()> {
        self.check_running()?;
        let (spec, loser) = (self.position().spec(), self.position().turn());
        self.resigner = Some(loser);
        let [loser, winner] = [loser, loser.other()].map(|it| spec.side_name(it));
        show(&format!(
            "{loser} resigns, and {winner} wins.\n{AFTERWARDS}"
        ));
        Ok(())
    }

    /// Plays forced passes and the engine's moves until a person has a choice, or the game ends.
    fn carry_on(&mut self, mut news: Vec<String>) -> Result<()> {
        let spec = self.position().spec();
        self.begun.clear();
        let mut opinion = None;
        while self.position().outcome().is_none() {
            let mover = self.position().turn();
            let name = spec.side_name(mover);
            if self.position().must_pass() {
                self.engine.position_mut().play(Move::PASS)?;
                news.push(format!("{name} has no move and passes."));
            } else if self.engine_side == Some(mover) {
                // The engine's several steps of an opening are told together.
                if opinion.is_none() || spec.opening().is_none() {
                    self.draw(&mut news);
                }
                // Any seed but 0 varies the play.
                let best = self.think(self.level, fastrand::u64(1..))?;
                let deed = deed(self.position(), best.moves[0]);
                self.engine.position_mut().play(best.moves[0])?;
                news.push(format!("{name} {deed}."));
                opinion = Some(outlook(best.score, spec, mover));
            } else {
                news.extend(opinion.map(|it| format!("It thinks that {it}.")));
                break;
            }
        }
        self.draw(&mut news);
        if self.position().outcome().is_some() {
            show(AFTERWARDS);
        }
        Ok(())
    }

    /// The news goes between the board and the line on its state, next to the prompt.
    fn draw(&self, news: &mut Vec<String>) {
        let picture = picture(self.position());
        let (board, state) = picture.rsplit_once('\n').unwrap_or_default();
        news.push(state.into());
        show(&format!("\n{board}\n{}", std::mem::take(news).join(" ")));
    }

    fn think(&mut self, level: u8, seed: u64) -> Result<Line> {
        self.engine.apply(Setting::Level(level))?;
        self.engine.apply(Setting::Seed(seed))?;
        let (stop, mut ticker) = (StopToken::new(), Ticker::default());
        let (send, events) = mpsc::channel();
        keys::take_interrupt();
        self.engine
            .go(&self.limits, stop.clone(), move |it| drop(send.send(it)))?;
        loop {
            if keys::take_interrupt() {
                stop.stop();
            }
            if let Ok(event) = events.recv_timeout(keys::GLANCE) {
                if self.shows_details {
                    ticker.show(&event, self.position().spec());
                }
                match event {
                    Event::Done(best) => return Ok(best),
                    Event::Fault(error) => show(&format!("{error}.")),
                    _ => {}
                }
            }
        }
    }

    fn hint(&mut self) -> Result<()> {
        self.check_running()?;
        let best = self.think(MAX_LEVEL, 0)?;
        let (spec, mover) = (self.position().spec(), self.position().turn());
        let score = match best.proven {
            Some(_) => in_words(best.score, spec),
            None => outlook(best.score, spec, mover),
        };
        show(&format!("Try {} ({score}).", best.moves[0]));
        Ok(())
    }

    /// Whether a person has a choice in a position with this mover and this next move.
    fn is_choice(&self, mover: Side, written: Move) -> bool {
        self.engine_side != Some(mover) && written != Move::PASS
    }

    fn undo(&mut self) -> Result<()> {
        if self.resigner.take().is_some() || !self.begun.is_empty() {
            return self.carry_on(Vec::new());
        }
        let plies = self.position().plies();
        let Some(own) = plies
            .iter()
            .rposition(|&(side, it)| self.is_choice(side, it))
        else {
            return Err(Error::NoHistory("you have no move to undo".into()));
        };
        self.engine.undo(plies.len() - own)?;
        self.carry_on(vec![format!("{} is taken back.", plies[own].1)])
    }

    fn redo(&mut self) -> Result<()> {
        self.engine.position_mut().redo(1)?;
        self.resigner = None;
        while let Some(&next) = self.position().undone_moves().first()
            && !self.is_choice(self.position().turn(), next)
        {
            self.engine.position_mut().redo(1)?;
        }
        self.carry_on(Vec::new())
    }

    fn save(&mut self, file: &str) -> Result<()> {
        let mut names = (self.study.as_ref().map(|it| it.names.clone())).unwrap_or_default();
        if let Some(side) = self.engine_side.filter(|_| self.study.is_none()) {
            names[side.index()] = format!("Tristone level {}", self.level);
        }
        let position = self.engine.position();
        // A resignation may yet be taken back, so it goes into a copy of the record.
        let mut resigned = self.resigner.map(|loser| {
            let mut record = files::record_of(position, &names, self.study.as_ref());
            if record.tags.get(tags::RESULT).is_none() {
                record
                    .tags
                    .add(tags::RESULT, &format!("{}win", loser.other()));
                record.tags.add(tags::TERMINATION, "resign");
            }
            record
        });
        let study = if resigned.is_some() {
            &mut resigned
        } else {
            &mut self.study
        };
        show_note(files::save(file, position, &names, study)?);
        show("Saved.");
        Ok(())
    }
}
