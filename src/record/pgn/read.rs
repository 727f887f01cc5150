//! Reading the games of a PGN file, with their comments and variations.

use super::{
    header::{Dialect, GLYPH, declare},
    tokens::{Token, is_tag, tokens},
};
use crate::{
    error::{Error, Result, quoted},
    record::{
        Mark,
        draft::{Draft, check_depth},
        tags::{EVENT, RESULT},
        text::bounded,
        tree::NodeId,
        verdict::Verdict,
        words::{Piece, pieces, plain},
    },
    rules::{Move, Point, chengsan::geometry::bit_at, notation::point},
};

#[derive(Default)]
struct Reader {
    draft: Draft,
    /// Known once the tags are over.
    dialect: Option<Dialect>,
    /// Where each open variation goes back to.
    forks: Vec<NodeId>,
    /// Whether the open variation has no node yet.
    is_fresh: bool,
    has_event: bool,
    /// Whether the result has come after the moves.
    has_ended: bool,
}

pub(in crate::record) fn read(text: &str) -> impl Iterator<Item = Result<Draft>> {
    // A title may hold any brackets, so it is not split into tokens.
    let title = text
        .split_inclusive('\n')
        .take_while(|it| !is_tag(it.trim_start()));
    let (lines, bytes) = title.fold((0, 0), |sum, line| (sum.0 + 1, sum.1 + line.len()));
    let mut tokens = tokens(&text[bytes..]).peekable();
    std::iter::from_fn(move || {
        tokens.peek()?;
        let (mut reader, mut fault) = (Reader::default(), None);
        while let Some((line, token)) = tokens.next_if(|it| !reader.ends_at(&it.1)) {
            reader.draft.begin_line(lines + line);
            let read = token.and_then(|it| reader.read(it));
            fault = fault.or(read
                .err()
                .map(|it| it.at(format_args!("line {}", lines + line))));
        }
        Some(fault.map_or_else(|| reader.finish(), Err))
    })
}

impl Reader {
    /// A game without moves is followed at once by the next one's first tag, and a game without
    /// tags begins with its first move's number.
    fn ends_at(&self, token: &Result<Token>) -> bool {
        let repeats = |key: &str| self.has_event && key.eq_ignore_ascii_case(EVENT);
        match token {
            Ok(Token::Tag(key, _)) => self.dialect.is_some() || repeats(key),
            Ok(Token::Word(word)) => self.has_ended && word.starts_with("1."),
            _ => false,
        }
    }

    fn dialect(&mut self) -> Result<Dialect> {
        if self.dialect.is_none() {
            // Even a faulty header is over.
            self.dialect = Some(Dialect::Plain);
            self.dialect = Some(declare(&mut self.draft)?);
        }
        Ok(self.dialect.unwrap_or_default())
    }

    fn finish(mut self) -> Result<Draft> {
        self.dialect()?;
        if !self.forks.is_empty() {
            return Err(Error::File(
                "a variation is not closed: a ) is missing".into(),
            ));
        }
        Ok(self.draft)
    }

    fn read(&mut self, token: Token) -> Result<()> {
        let draft = &mut self.draft;
        match token {
            Token::Tag(key, value) => {
                self.has_event |= key.eq_ignore_ascii_case(EVENT);
                draft.tags.add(key, &value);
            }
            Token::Comment(text) => {
                if std::mem::take(&mut self.is_fresh) {
                    draft.add(None, None)?;
                }
                draft.annotate().add_comment(&text);
            }
            Token::Open => {
                check_depth(self.forks.len() + 1)?;
                self.forks.push(draft.at);
                // A variation stands in for the move before it.
                if !std::mem::replace(&mut self.is_fresh, true) {
                    draft.at = draft.tree.parent(draft.at).unwrap_or(draft.at);
                }
            }
            Token::Close => {
                let stray = || Error::File("a ) closes no variation".into());
                (draft.at, self.is_fresh) = (self.forks.pop().ok_or_else(stray)?, false);
            }
            Token::Word(word) => {
                let (dialect, keys) = (
                    self.dialect()?,
                    bounded(word)?.chars().map(plain).collect::<String>(),
                );
                match self.read_word(&keys, dialect)? {
                    true => {}
                    false if self.forks.is_empty() => return Err(not_a_move(word)),
                    // People put remarks in round brackets too.
                    false => self.read(Token::Comment(word.into()))?,
                }
            }
        }
        Ok(())
    }

    /// Whether the word means anything.
    fn read_word(&mut self, word: &str, dialect: Dialect) -> Result<bool> {
        let is_result =
            word == "*" || Verdict::parse(word).is_some() && word.parse::<u8>().is_err();
        let numbered = (dialect == Dialect::PlayOkMills)
            .then(|| with_named_points(word))
            .flatten();
        if let Some(pieces) = pieces(numbered.as_deref().unwrap_or(word), false) {
            let is_choice =
                |it: &Piece| dialect == Dialect::PlayOkGomoku && *it == Piece::Move(Move::PASS);
            for piece in pieces.into_iter().filter(|it| !is_choice(it)) {
                match piece {
                    Piece::Move(written) => self.play(written)?,
                    Piece::Mark(mark) => self.draft.annotate().mark = Some(mark),
                    Piece::Number(_) => {}
                }
            }
        } else if is_result {
            self.has_ended |= self.forks.is_empty();
            if self.forks.is_empty() && self.draft.tags.get(RESULT).is_none() {
                self.draft.tags.add(RESULT, word);
            }
        } else if let Some(glyph) = word.strip_prefix('$').and_then(|it| it.parse::<u8>().ok()) {
            match Mark::ALL.into_iter().find(|&it| it as u8 == glyph) {
                Some(mark) => self.draft.annotate().mark = Some(mark),
                None => self.draft.annotate().add_property(GLYPH, glyph.to_string()),
            }
        } else if let Some(Ok(("", taken))) = word.strip_prefix(['x', 'X']).map(point) {
            // Sanmill may write a capture apart from its move.
            let played = self.draft.tree[self.draft.at].played.as_mut();
            let open = played.filter(|it| it.to.is_some() && it.takes.is_none());
            return Ok(open.map(|it| it.takes = Some(taken)).is_some());
        } else if dialect == Dialect::PlayOkGomoku && ["black", "white", "swap"].contains(&word) {
            self.draft.annotate().add_comment(word);
        } else {
            return Ok(word.bytes().all(|it| it.is_ascii_digit() || it == b'.'));
        }
        Ok(true)
    }

    fn play(&mut self, written: Move) -> Result<()> {
        self.is_fresh = false;
        self.draft.play(written)
    }
}

fn not_a_move(word: &str) -> Error {
    Error::File(format!(
        "{} is not a move; moves look like h8, d6-d5xb4 or pass",
        quoted(word)
    ))
}

/// PlayOK numbers the points from 1 as one reads a page: `10-1x23` is `a4-a7xd1`.
fn with_named_points(word: &str) -> Option<String> {
    let name = |number: &str| {
        let grid = (0..7)
            .rev()
            .flat_map(|row| (0..7).map(move |column| Point::new(column, row)));
        let mut points = grid.filter(|&it| bit_at(it).is_some());
        points.nth(number.parse::<usize>().ok()?.checked_sub(1)?)
    };
    let parts = word.split_inclusive(['-', 'x']).map(|part| {
        let number = part.trim_end_matches(['-', 'x']);
        Some(format!("{}{}", name(number)?, &part[number.len()..]))
    });
    parts.collect()
}
