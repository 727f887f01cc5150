//! The native protocol on a terminal: the same commands, with a prompt, a board and bare moves.

use std::sync::mpsc::Receiver;

use super::{game::Game, has_verb};
use crate::{
    error::Result,
    protocol::{
        Message,
        input::InputLine,
        select::opened_by,
        terminal::{Editor, Ticker, keys, picture, show},
    },
    rules::{Side, notation::parse_moves},
    search::Event,
    wire::native::VERBS,
};

const BANNER: &str = concat!(
    "Tristone ",
    env!("CARGO_PKG_VERSION"),
    ". Type a move such as h8, or play for the engine's move.\n",
    "help lists the commands. For a whole game, quit and run: tristone play"
);

pub(super) struct Screen {
    editor: Editor,
    ticker: Ticker,
    /// The board as it was last drawn.
    drawn: String,
}

impl Screen {
    pub fn open() -> Result<Screen> {
        let editor = Editor::new(VERBS.iter().map(|entry| entry.names[0]).collect())?;
        keys::catch_interrupts();
        show(BANNER);
        Ok(Screen {
            editor,
            ticker: Ticker::default(),
            drawn: String::new(),
        })
    }

    /// Draws the board if it has changed, and waits for a line.
    pub fn prompt(&mut self, game: &Game) -> Message {
        let drawn = std::mem::take(&mut self.drawn);
        let board = self.board(game);
        if board != drawn {
            show(&board);
        }
        let line = self.editor.read("> ", game.position());
        keys::take_interrupt();
        line.map_or(Message::EndOfInput, |line| typed(&line))
    }

    pub fn board(&mut self, game: &Game) -> String {
        self.drawn = picture(game.position());
        if let names @ [first, second] = game.names()
            && names.iter().any(|name| !name.is_empty())
        {
            let [x, o] = Side::BOTH.map(|side| game.position().colour(side).symbol());
            self.drawn = format!("{first} ({x}) against {second} ({o})\n{}", self.drawn);
        }
        self.drawn.clone()
    }

    /// Waits for news of a running search, or for the keyboard.
    pub fn watch(&mut self, receiver: &Receiver<Message>) -> Message {
        loop {
            if keys::take_interrupt() {
                return typed("stop");
            } else if let Some(line) = self.editor.pasted_line().or_else(keys::typed_line) {
                self.ticker.start_afresh();
                return if line.is_empty() {
                    Message::EndOfInput
                } else {
                    typed(&line)
                };
            } else if let Ok(message) = receiver.recv_timeout(keys::GLANCE) {
                return message;
            }
        }
    }

    pub fn show_search(&mut self, event: &Event, game: &Game) {
        self.ticker.show(event, game.position().spec());
    }
}

fn typed(line: &str) -> Message {
    let line = line.trim_start_matches('\u{feff}').trim();
    let is_move = !has_verb(line) && parse_moves(line).is_ok_and(|moves| !moves.is_empty());
    if let Some(protocol) = opened_by(line).filter(|_| line.contains([' ', '_'])) {
        let name = format!("{protocol:?}").to_lowercase();
        show(&format!(
            "To type that protocol by hand, run: tristone --protocol {name}"
        ));
    }
    Message::Line(InputLine::typed(match is_move {
        true => format!("move {line}"),
        false => line.into(),
    }))
}
