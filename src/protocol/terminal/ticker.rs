//! A running search as one line that rewrites itself.

use std::io::{IsTerminal, Write, stdout};

use crate::{
    protocol::scores::summary,
    rules::GameSpec,
    search::{Event, Line},
};

/// The cursor waits on the line below, where typing cannot be overwritten. With wrapping off,
/// a narrow window cuts the text short and the count of lines stays right.
const TO_LINE_ABOVE: &str = "\x1b7\x1b[A\r\x1b[K";
const AND_BACK: &str = "\x1b8";
const CLEAR_LINE: &str = "\r\x1b[K";
const NO_WRAP: &str = "\x1b[?7l";
const WRAP: &str = "\x1b[?7h";

#[derive(Default)]
pub(crate) struct Ticker {
    /// The latest line of each rank.
    lines: Vec<Line>,
    is_on_screen: bool,
}

impl Ticker {
    pub fn show(&mut self, event: &Event, spec: GameSpec) {
        let effort = match event {
            Event::Fault(_) => return,
            Event::Progress(effort) => *effort,
            Event::Line(line) | Event::Done(line) => {
                match self.lines.get_mut(line.rank - 1) {
                    Some(old) => *old = line.clone(),
                    None => self.lines.push(line.clone()),
                }
                line.effort
            }
        };
        let is_done = matches!(event, Event::Done(_));
        if let Some(best) = self.lines.first() {
            let text = summary(best, effort, spec);
            if stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|it| it != "dumb") {
                self.rewrite(&text, is_done);
            } else if is_done {
                super::show(&text);
            }
        }
        if is_done {
            for line in std::mem::take(self).lines.iter().skip(1) {
                super::show(&summary(line, effort, spec));
            }
        }
    }

    /// Something else was written, so the next news needs a line of its own.
    pub fn start_afresh(&mut self) {
        self.is_on_screen = false;
    }

    fn rewrite(&mut self, text: &str, is_last: bool) {
        // The echo of Ctrl-C goes, as does that of a half-typed line, which the prompt shows again.
        let closing = if is_last { CLEAR_LINE } else { "" };
        let opening = if self.is_on_screen { "" } else { "\n" };
        self.is_on_screen = true;
        let codes = format!("{opening}{TO_LINE_ABOVE}{NO_WRAP}{text}{WRAP}{AND_BACK}{closing}");
        // A terminal that has gone is noticed at the next prompt.
        let _ = stdout()
            .write_all(codes.as_bytes())
            .and_then(|()| stdout().flush());
    }
}
