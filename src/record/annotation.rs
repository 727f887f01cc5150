//! What a record says about one move or position.

use arrayvec::ArrayString;

use crate::rules::{Colour, Point, Side};

/// A judgement of a move. The numbers are PGN's glyphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Good = 1,
    Mistake,
    Brilliant,
    Blunder,
    Interesting,
    Dubious,
}

impl Mark {
    pub const ALL: [Mark; 6] = [
        Mark::Good,
        Mark::Mistake,
        Mark::Brilliant,
        Mark::Blunder,
        Mark::Interesting,
        Mark::Dubious,
    ];

    pub fn sign(self) -> &'static str {
        ["!", "?", "!!", "??", "!?", "?!"][self as usize - 1]
    }

    pub fn word(self) -> &'static str {
        match self {
            Mark::Good => "good",
            Mark::Mistake => "mistake",
            Mark::Brilliant => "brilliant",
            Mark::Blunder => "blunder",
            Mark::Interesting => "interesting",
            Mark::Dubious => "dubious",
        }
    }

    pub fn of_sign(sign: &str) -> Option<Mark> {
        Mark::ALL.into_iter().find(|it| it.sign() == sign)
    }
}

/// The name of a property, in capitals.
pub(super) type Key = ArrayString<8>;

/// Stones that SGF puts on the board, or takes off it, between moves.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Edit {
    pub stones: Vec<(Point, Option<Colour>)>,
    pub turn: Option<Side>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Annotation {
    pub comment: String,
    pub mark: Option<Mark>,
    /// What we only carry, in SGF's terms: labels, shapes, clocks. A key repeats for each value.
    pub(super) properties: Vec<(Key, String)>,
    pub(super) edit: Option<Box<Edit>>,
}

impl Annotation {
    /// Adds a line or more below the comment so far.
    pub fn add_comment(&mut self, text: &str) {
        let text = text.trim();
        if !self.comment.is_empty() && !text.is_empty() {
            self.comment.push('\n');
        }
        self.comment += &text.replace("\r\n", "\n").replace('\r', "\n");
    }

    pub(super) fn add_property(&mut self, key: &str, value: String) {
        // A library may label each of a million nodes once.
        if self.properties.is_empty() {
            self.properties.reserve_exact(1);
        }
        self.properties
            .extend(Key::from(key).ok().map(|key| (key, value)));
    }

    pub(super) fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        let found = self
            .properties
            .iter()
            .filter(move |it| it.0.as_str() == key);
        found.map(|it| it.1.as_str())
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Annotation::default()
    }
}
