//! Choosing the protocol from the first line of input.

use std::{io, process::ExitCode, time::Duration};

use super::{
    Exit, Flow, connect,
    gomocup::Gomocup,
    gtp::Gtp,
    link::{Dialect, Link},
    native,
    nboard::Nboard,
    say, terminal,
};
use crate::{
    engine::{Engine, Setting},
    rules::{GameSpec, Position},
    wire::{self, native::reply},
};

/// These hosts have no option for it, and some of them poll for the move or time it coarsely.
const HOST_OVERHEAD: Duration = Duration::from_millis(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Protocol {
    /// Tristone's own, which includes UGI
    #[value(aliases = ["ugi", "uci"])]
    Native,
    /// Piskvork, Yixin-Board, c-gomoku-cli
    #[value(aliases = ["pbrain", "piskvork", "yixin"])]
    Gomocup,
    /// Quarry, GoGui
    Gtp,
    /// NBoard
    Nboard,
}

/// What the command line says; `None` where it says nothing.
pub(crate) struct Choices {
    pub protocol: Option<Protocol>,
    pub game: Option<GameSpec>,
    pub threads: Option<usize>,
    pub hash_mib: Option<usize>,
    pub is_strict: bool,
}

/// Serves stdin and stdout until the protocol's last command or the end of input.
pub(crate) fn serve(mut engine: Engine, choices: &Choices) -> anyhow::Result<ExitCode> {
    engine.new_game(Position::start(choices.game.unwrap_or(GameSpec::GOMOKU)));
    let may_be_native = choices.protocol.is_none_or(|it| it == Protocol::Native);
    let ending = if may_be_native && terminal::is_attended() && !choices.is_strict {
        native::converse(engine)?
    } else {
        let (sender, receiver) = connect()?;
        serve_link(Link::new(engine, sender, receiver), choices)
    };
    Ok(match ending {
        Ok(()) => ExitCode::SUCCESS,
        Err(Exit(code)) => code,
    })
}

fn serve_link(mut link: Link, choices: &Choices) -> Flow {
    let mut dialect = choices.protocol.and_then(|it| start(it, choices));
    let mut line = link.next_line()?;
    // A typo, or a word that a person might try, leaves the choice open for the next line.
    while choices.protocol.is_none() {
        let text = &line.text;
        if dialect.is_none() {
            dialect = opened_by(text).and_then(|it| start(it, choices));
        }
        match &mut dialect {
            Some(dialect) if dialect.knows(text) && !is_casual(text) => break,
            Some(dialect) if dialect.knows(text) || !native::accepts(text) => {
                dialect.handle(text, &mut link)?;
            }
            None if wire::gtp::is_interrupt(text) => {}
            None => match native::unknown_command(&line).filter(|_| !choices.is_strict) {
                Some(typo) => say(&reply::error(&typo))?,
                None => break,
            },
            Some(_) => {
                dialect = None;
                break;
            }
        }
        line = link.next_line()?;
    }
    let Some(mut dialect) = dialect else {
        return native::serve(link, line, choices.is_strict);
    };
    let overhead = link.engine.apply(Setting::MoveOverhead(HOST_OVERHEAD));
    overhead.map_err(io::Error::other)?;
    loop {
        // A host may name a folder or a player in any encoding, so a line's fault is no error here.
        dialect.handle(&line.text, &mut link)?;
        line = link.next_line()?;
    }
}

fn start(protocol: Protocol, choices: &Choices) -> Option<Box<dyn Dialect>> {
    match protocol {
        Protocol::Native => None,
        Protocol::Gomocup => Some(Box::new(Gomocup::new(choices))),
        Protocol::Gtp => Some(Box::new(Gtp::new(choices.game))),
        Protocol::Nboard => Some(Box::new(Nboard::default())),
    }
}

/// The dialect whose hosts may open with this line.
pub(super) fn opened_by(line: &str) -> Option<Protocol> {
    use wire::gomocup::Command::{About, Info, Start, Stop};
    let is_gomocup = match wire::gomocup::Command::parse(line) {
        Ok(About | Start(..) | Stop) => true,
        Ok(Info(..)) => line.split_whitespace().count() > 2,
        parsed => parsed.is_ok() && wire::gomocup::is_yixin(line),
    };
    if native::accepts(line) {
        None
    } else if is_gomocup {
        Some(Protocol::Gomocup)
    } else if wire::nboard::Command::parse(line) == Some(wire::nboard::Command::Hello) {
        Some(Protocol::Nboard)
    } else {
        let request = wire::gtp::Request::parse(line)?;
        // `undo 1x` is a native command gone wrong, and `7 undo` is GTP.
        let is_native = native::has_verb(line) && wire::first_word(line).0 != "play";
        (request.command.is_ok() && !is_native).then_some(Protocol::Gtp)
    }
}

/// Whether a dialect's command is also what a person might type at an unknown program.
fn is_casual(line: &str) -> bool {
    ["about", "name", "version", "showboard", "info"].contains(&wire::first_word(line).0.as_str())
}
