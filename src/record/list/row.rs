//! One line of a list: moves with their numbers and notes, a title, or moves with a slip in them.

use crate::{
    error::{Error, quoted},
    record::{
        Mark,
        text::Line,
        verdict::Verdict,
        words::{Piece, pieces, plain},
    },
    rules::Move,
};

/// A word of so many moves is a transcript, whatever stands beside it.
const TRANSCRIPT_MOVES: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Number(usize),
    Move(Move),
    Mark(Mark),
    Result(String),
    /// Text in brackets, or after `#`.
    Comment(String),
    /// Any other text. A row that has no fault keeps it as a comment.
    Word(String),
}

#[derive(Default)]
pub struct Row {
    pub items: Vec<Item>,
    /// The most moves that are run together in one word.
    pub run: usize,
    pub fault: Option<Error>,
    /// What is worth saying about text that is read as a comment.
    pub note: Option<String>,
}

impl Row {
    /// `None` for a title.
    pub fn parse(line: &str, has_opening: bool) -> Option<Row> {
        let mut row = Row::default();
        row.split(line, has_opening);
        row.drop_column_heads();
        row.resolve_bare_numbers();
        row.resolve_dashes();
        row.judge_words()?;
        Some(row)
    }

    /// Names the line in its fault and its note.
    pub(super) fn at(self, line: Line) -> Row {
        Row {
            fault: self.fault.map(|error| line.blame(error)),
            note: self
                .note
                .map(|note| format!("line {}: {note}", line.number)),
            ..self
        }
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.items.iter().filter_map(|item| match item {
            Item::Move(written) => Some(*written),
            _ => None,
        })
    }

    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        self.items.iter().filter_map(|item| match item {
            Item::Number(number) => Some(*number),
            _ => None,
        })
    }

    pub fn leading_number(&self) -> Option<usize> {
        let is_leading = matches!(self.items.first(), Some(Item::Number(_)));
        self.numbers().next().filter(|_| is_leading)
    }

    pub fn has_label(&self) -> bool {
        matches!(self.items.first(), Some(Item::Word(_))) && self.moves().next().is_some()
    }

    fn split(&mut self, mut rest: &str, has_opening: bool) {
        let is_gap = |it: char| it.is_whitespace() || ",;|\"'[]`“”‘’".contains(plain(it));
        loop {
            rest = rest.trim_start_matches(is_gap);
            let mut letters = rest.chars();
            let closer = match letters.next().map(plain) {
                None => return,
                Some('(') => ')',
                Some('{') => '}',
                Some('#') => '\n',
                Some(_) => {
                    let end = rest.find(|it| is_gap(it) || "({#".contains(plain(it)));
                    let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
                    self.add_word(word, has_opening);
                    rest = after;
                    continue;
                }
            };
            let (inside, mut depth) = (letters.as_str(), 1);
            let is_end = |letter| {
                depth += i32::from(closer == ')' && plain(letter) == '(');
                depth -= i32::from(plain(letter) == closer);
                depth == 0
            };
            let (comment, after) = inside.split_once(is_end).unwrap_or((inside, ""));
            self.items.push(Item::Comment(comment.into()));
            rest = after;
        }
    }

    fn add_word(&mut self, word: &str, has_opening: bool) {
        let keys: String = word.chars().map(plain).collect();
        if keys == "*" || (Verdict::parse(&keys).is_some() && keys.contains(['+', '-'])) {
            return self.items.push(Item::Result(keys));
        }
        let Some(pieces) = pieces(&keys, has_opening) else {
            return self
                .items
                .push(Item::Word(if keys == "-" { keys } else { word.into() }));
        };
        let moves = pieces.iter().filter(|it| matches!(it, Piece::Move(_)));
        self.run = self.run.max(moves.count());
        self.items
            .extend(pieces.into_iter().map(|piece| match piece {
                Piece::Number(number) => Item::Number(number),
                Piece::Move(written) => Item::Move(written),
                Piece::Mark(mark) => Item::Mark(mark),
            }));
    }

    /// A scoresheet may name the side before each move: `Black: h8`.
    fn drop_column_heads(&mut self) {
        let is_lone_move =
            self.moves().count() == 1 && matches!(self.items.last(), Some(Item::Move(_)));
        let is_head = |word: &str| match word.trim_end_matches(':').to_lowercase().as_str() {
            "black" | "white" | "黑" | "白" => true,
            "move" | "moves" | "b" | "w" => is_lone_move,
            _ => false,
        };
        let mut later = std::mem::take(&mut self.items).into_iter().peekable();
        while let Some(item) = later.next() {
            let precedes_move = matches!(later.peek(), Some(Item::Move(_)));
            if !(precedes_move && matches!(&item, Item::Word(word) if is_head(word))) {
                self.items.push(item);
            }
        }
    }

    /// A spreadsheet numbers its rows with no dot.
    fn resolve_bare_numbers(&mut self) {
        let mut last = None;
        for index in 0..self.items.len() {
            let precedes_move = matches!(self.items.get(index + 1), Some(Item::Move(_)));
            let follows =
                |number: usize| index == 0 || last == number.checked_sub(1) && last.is_some();
            if let Item::Word(word) = &self.items[index]
                && let Ok(number) = word.trim_end_matches(':').trim_end_matches(".0").parse()
                && precedes_move
                && follows(number)
            {
                self.items[index] = Item::Number(number);
            }
            if let Item::Number(number) = self.items[index] {
                last = Some(number);
            }
        }
    }

    /// In a numbered row, a dash in the place of a move is a pass. Elsewhere it is punctuation.
    fn resolve_dashes(&mut self) {
        for index in (0..self.items.len()).rev() {
            if !matches!(&self.items[index], Item::Word(word) if word == "-") {
                continue;
            }
            let before = &self.items[index.saturating_sub(2)..index];
            let is_pass = matches!(
                (before, self.items.get(index + 1)),
                ([.., Item::Number(_)], _)
                    | (
                        [Item::Number(_), Item::Move(_)],
                        None | Some(Item::Number(_))
                    )
            );
            self.items[index] = match is_pass {
                true => Item::Move(Move::PASS),
                false => Item::Comment(String::new()),
            };
        }
        self.items.retain(|it| *it != Item::Comment(String::new()));
    }

    /// Decides what the other words make of the line. `None` for a title.
    fn judge_words(&mut self) -> Option<()> {
        let is_move = |item: &Item| matches!(item, Item::Move(_));
        let Some(first) = self.items.iter().position(is_move) else {
            let all = words(&self.items);
            let is_slips = all.len() <= 2
                && all
                    .iter()
                    .all(|it| is_slip(it) && it.parse::<u8>().is_err());
            self.fault = all.first().map(|it| not_a_move(it));
            return is_slips.then_some(());
        };
        let last = self.items.iter().rposition(is_move).unwrap_or(first);
        let [before, between, after] =
            [0..first, first..last, last..self.items.len()].map(|it| words(&self.items[it]));
        let is_numbered = self.items[..first]
            .last()
            .is_some_and(|it| matches!(it, Item::Number(_)));
        let parts = self.items.split(|it| matches!(it, Item::Word(_)));
        let has_series = parts
            .into_iter()
            .any(|it| it.iter().filter(|it| is_move(it)).count() > 1);
        let is_play = has_series || is_numbered || self.leading_number().is_some();
        if !is_play && before.first().is_some_and(|it| !is_slip(it)) {
            return None;
        }
        let is_transcript = self.run >= TRANSCRIPT_MOVES;
        let is_label = before.last().is_some_and(|it| it.ends_with([':', '：'])) || is_numbered;
        // A remark may open with a short word: `a quiet start`.
        let is_phrase = after.len() > 1 && after[0].bytes().all(|it| it.is_ascii_alphabetic());
        let is_suspect =
            |word: &&&str| is_slip(word) && (!is_transcript || word.len() > 2 && has_point(word));
        let fault = (before.iter().find(is_suspect).filter(|_| !is_label))
            .or(between.first())
            .or(after
                .first()
                .filter(|word| (is_suspect(word) && !is_phrase) || !is_play));
        self.fault = fault.map(|it| not_a_move(it));
        let prose = before.iter().filter(|_| !is_label).chain(&after).next();
        let prose = prose.filter(|_| !is_transcript);
        self.note = prose.map(|it| format!("{} is read as a comment", quoted(it)));
        Some(())
    }
}

pub fn words(items: &[Item]) -> Vec<&str> {
    let words = items.iter().filter_map(|item| match item {
        Item::Word(word) => Some(word.as_str()),
        _ => None,
    });
    words.collect()
}

fn count_points(word: &str) -> usize {
    let is_point = |it: &&[u8]| it[0].is_ascii_alphabetic() && it[1].is_ascii_digit();
    word.as_bytes().windows(2).filter(is_point).count()
}

fn has_point(word: &str) -> bool {
    count_points(word) > 0
}

/// Whether a word is likelier a mistyped move than prose: `hh8`, `8h`, `ii`, `f5d6cc3`.
fn is_slip(word: &str) -> bool {
    let has = |test: fn(&u8) -> bool| word.as_bytes().iter().any(test);
    let is_mixed = has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic);
    let is_short = word.len() <= if is_mixed { 4 } else { 2 };
    is_short && word.bytes().all(|it| it.is_ascii_alphanumeric())
        || count_points(word) * 4 >= word.len()
}

fn not_a_move(word: &str) -> Error {
    if word.parse().is_ok_and(|it: Move| it.decision.is_some()) {
        return Error::File(format!(
            "{} needs an opening rule; name one, as in gomoku opening swap2",
            quoted(word)
        ));
    }
    Error::File(format!(
        "{} is not a move; moves look like h8, d6-d5xb4 or pass, and a note goes in brackets or after #",
        quoted(word)
    ))
}
