//! One game of a list as its lines come in, and whether the next line is more of it.

use super::{
    MOVES_IN_A_ROW,
    row::{Item, Row, words},
};
use crate::{
    error::{Error, Result},
    record::{
        draft::{Declared, Draft},
        settle::{guess_game, style_of_run},
        tags::RESULT,
        text::Line,
    },
    rules::{GameSpec, Move, Passes, Position},
};

/// An editor wraps no line shorter than this, and leaves up to a word less on one than on the next.
const NARROWEST_PAGE: usize = 38;
const LONGEST_WORD: usize = 9;
/// Far beyond the longest game; it keeps a hostile list small.
const MOST_MOVES: usize = 100_000;

/// A game as far as it is read.
#[derive(Default)]
pub(super) struct Game {
    pub draft: Draft,
    moves: Vec<Move>,
    pub fault: Option<Error>,
    /// How many move numbers it has, and the last one.
    numbers: (usize, usize),
    /// Of its last line.
    width: usize,
    moves_above: usize,
    ends_in_number: bool,
    has_label: bool,
    has_result: bool,
    /// No game begins with a slide, so its dashes only part the moves.
    has_dashes: bool,
}

impl Game {
    pub fn new(draft: Draft) -> Game {
        Game {
            draft,
            ..Game::default()
        }
    }

    pub fn finish(self) -> Result<Draft> {
        self.fault.map_or(Ok(self.draft), Err)
    }

    fn note(&mut self, note: String) {
        const MOST_NOTES: usize = 4;
        if self.draft.notes.len() < MOST_NOTES {
            self.draft.notes.push(note);
        }
    }

    pub fn add_prose(&mut self, prose: &mut Draft) {
        if let Some(annotation) = prose.tree[prose.at].annotation.take() {
            self.draft.annotate().add_comment(&annotation.comment);
        }
        prose.notes.drain(..).for_each(|note| self.note(note));
    }

    /// The moves that a row means in this game.
    fn meant(&self, written: Move) -> impl Iterator<Item = Move> + use<> {
        let from = written.from.filter(|_| self.has_dashes).map(Move::place);
        let rest = Move {
            from: written.from.filter(|_| !self.has_dashes),
            ..written
        };
        from.into_iter().chain([rest])
    }

    pub fn add(&mut self, mut row: Row, line: Line) {
        self.fault = self.fault.take().or(row.fault.take());
        row.note.take().into_iter().for_each(|note| self.note(note));
        let before = self.moves.len();
        if before == 0 {
            self.begin(&row, line);
        }
        self.draft.begin_line(line.number);
        self.ends_in_number = matches!(row.items.last(), Some(Item::Number(_)));
        let is_word = |item: &Item| matches!(item, Item::Word(_));
        for items in row
            .items
            .chunk_by(|one, other| is_word(one) && is_word(other))
        {
            if let Err(error) = self.add_items(items) {
                self.fault.get_or_insert(line.blame(error));
                break;
            }
        }
        if self.moves.len() > before {
            (self.width, self.moves_above) = (line.text.len(), self.moves.len() - before);
        }
    }

    fn begin(&mut self, row: &Row, line: Line) {
        self.has_label = row.has_label();
        self.has_dashes = row.moves().next().is_some_and(|it| it.from.is_some());
        if self.draft.game == Declared::Nothing {
            self.draft.game = style_of_run(row.run);
        }
        if let Some(number @ 2..) = row.leading_number().filter(|_| row.run <= 1) {
            self.note(format!(
                "line {} begins a game, though with the number {number}",
                line.number
            ));
        }
    }

    /// One item, or a run of words.
    fn add_items(&mut self, items: &[Item]) -> Result<()> {
        match &items[0] {
            Item::Number(number) => self.numbers = (self.numbers.0 + 1, *number),
            Item::Move(_) if self.moves.len() >= MOST_MOVES => {
                return Err(Error::Limit(format!("a game has over {MOST_MOVES} moves")));
            }
            Item::Move(written) => {
                // What looked like the result was a move's score.
                if let Some(score) = self.draft.tags.take(RESULT) {
                    self.draft.annotate().add_comment(&score);
                }
                self.has_result = false;
                for written in self.meant(*written) {
                    self.moves.push(written);
                    self.draft.play(written)?;
                }
            }
            Item::Mark(mark) => self.draft.annotate().mark = Some(*mark),
            Item::Result(text) if !self.has_result => {
                self.draft.tags.add(RESULT, text);
                self.has_result = true;
            }
            Item::Result(text) | Item::Comment(text) => self.draft.annotate().add_comment(text),
            Item::Word(_) => self.draft.annotate().add_comment(&words(items).join(" ")),
        }
        Ok(())
    }

    /// Whether the row belongs to this game. Where that is in doubt, it does not, and a note says so.
    pub fn goes_on_with(&mut self, row: &Row, line: Line, current: GameSpec) -> bool {
        let moves: Vec<Move> = row.moves().flat_map(|it| self.meant(it)).collect();
        let (so_far, (count, last)) = (self.moves.len(), self.numbers);
        let is_short = moves.len() <= MOVES_IN_A_ROW;
        let is_sheet = self.moves_above <= MOVES_IN_A_ROW;
        if moves.is_empty() && row.fault.is_none() {
            return true;
        } else if let Some(number) = row.leading_number().filter(|_| so_far > 0) {
            let is_second_half = number == last && is_sheet && so_far % 2 == 1 && moves.len() == 1;
            let is_next = number.checked_sub(1).is_some_and(|before| {
                before == so_far
                    || before.checked_mul(2) == Some(so_far)
                    || before == last && (count > 1 || is_sheet)
            });
            let has_gap = !is_next && !is_second_half && number > 1 && (count > 1 || is_sheet);
            if has_gap {
                let message = format!("the move number {number} does not follow {last}");
                self.fault.get_or_insert(line.blame(Error::File(message)));
            }
            return is_next || is_second_half || has_gap;
        } else if self.has_result || row.has_label() {
            // `Game 2:` begins a game. A stray word before a short row does not, and has its note.
            return !self.has_result && is_sheet && is_short && row.note.is_some();
        }
        let numbers_go_on = row
            .numbers()
            .next()
            .map_or(is_short && count > 1, |it| it.checked_sub(1) == Some(last));
        if self.ends_in_number
            || (count > 0 && numbers_go_on)
            || (is_sheet && is_short && row.run <= 1)
        {
            return true;
        }
        let is_wrapped = self.is_wrapped(&moves, line, current);
        if is_wrapped.is_none() {
            self.note(format!("line {} is read as the next game", line.number));
        }
        is_wrapped == Some(true)
    }

    /// Lets the rules say whether a plain line goes on with the game. `None` if they cannot.
    fn is_wrapped(&self, moves: &[Move], line: Line, current: GameSpec) -> Option<bool> {
        let only_places = self
            .moves
            .iter()
            .all(|it| it.from.or(it.takes).is_none() && it.decision.is_none());
        if only_places
            && moves
                .first()
                .is_some_and(|it| it.to.is_some() && self.moves.contains(it))
        {
            return Some(false);
        }
        let spec = guess_game(&[&self.moves, moves].concat(), self.draft.game, current);
        let mut start = Position::start(spec);
        let mut position = self
            .draft
            .fen
            .as_ref()
            .map_or(Ok(start.clone()), |it| start.with_fen(it))
            .ok()?;
        if position.play_all(&self.moves, Passes::Implied).is_err() || position.outcome().is_some()
        {
            return Some(false);
        }
        let is_a_game = start.play_all(moves, Passes::Implied).is_ok();
        let can_follow = position.play_all(moves.get(..1)?, Passes::Implied).is_ok();
        let follows = can_follow && position.play_all(&moves[1..], Passes::Implied).is_ok();
        let looks_wrapped =
            self.width >= NARROWEST_PAGE && line.text.len() <= self.width + LONGEST_WORD;
        let is_bare_position = self.moves.is_empty() && self.draft.fen.is_some();
        match (is_a_game, can_follow) {
            (false, true) => Some(true),
            (true, false) => Some(false),
            _ => (follows && (looks_wrapped || self.has_label || is_bare_position)).then_some(true),
        }
    }
}
