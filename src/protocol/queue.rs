//! The host's lines in order, and what each does to the searches ahead of it as soon as it comes.

use std::{collections::VecDeque, time::Duration};

use super::input::InputLine;
use crate::search::StopToken;

/// What a line does by coming during a search. It is handled in its turn all the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arrival {
    Waits,
    /// Asks for a later search, so the time limits after it are that one's.
    Asks,
    /// Lets the search last this long at most.
    Hurries(Duration),
    /// Ends the pondering of the searches ahead of it, which go on under their limits.
    Hits,
    /// Stops the searches ahead of it, which still give their moves.
    Interrupts,
    /// Ends the session, so no later line can stop a search or end its pondering.
    Ends,
}

#[derive(Default)]
pub(super) struct Queue {
    lines: VecDeque<(InputLine, Arrival)>,
    asks: usize,
    hits: usize,
    interrupts: usize,
    ends: usize,
    /// That of the latest search, which may be over.
    token: StopToken,
}

impl Queue {
    fn count(&mut self, arrival: Arrival) -> Option<&mut usize> {
        match arrival {
            Arrival::Asks => Some(&mut self.asks),
            Arrival::Hits => Some(&mut self.hits),
            Arrival::Interrupts => Some(&mut self.interrupts),
            Arrival::Ends => Some(&mut self.ends),
            Arrival::Waits | Arrival::Hurries(_) => None,
        }
    }

    pub fn push(&mut self, line: InputLine, arrival: Arrival) {
        if let Arrival::Hurries(most) = arrival
            && self.asks == 0
        {
            self.token.stop_after(most);
        }
        self.count(arrival).into_iter().for_each(|it| *it += 1);
        self.lines.push_back((line, arrival));
        self.signal();
    }

    pub fn front(&self) -> Option<&(InputLine, Arrival)> {
        self.lines.front()
    }

    pub fn pop(&mut self) -> Option<(InputLine, Arrival)> {
        let (line, arrival) = self.lines.pop_front()?;
        self.count(arrival).into_iter().for_each(|it| *it -= 1);
        Some((line, arrival))
    }

    /// The token for the searches of the line just taken. All queued lines come after that one.
    pub fn new_token(&mut self) -> StopToken {
        self.token = StopToken::new();
        self.signal();
        self.token.clone()
    }

    fn signal(&self) {
        if self.hits > 0 {
            self.token.ponder_hit();
        }
        if self.is_interrupted() {
            self.token.stop();
        }
    }

    /// Whether a line that stops searches is waiting for its turn.
    pub fn is_interrupted(&self) -> bool {
        self.interrupts > 0
    }

    /// Whether the session's last line is waiting for its turn.
    pub fn is_ending(&self) -> bool {
        self.ends > 0
    }
}
