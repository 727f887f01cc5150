//! The bracketed syntax that SGF and GGF share: `(;KEY[value]...)`, with variations inside.

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::is_not,
    character::complete::{alpha1, anychar, char, one_of},
    combinator::recognize,
    multi::many0_count,
    sequence::delimited,
};

use super::{annotation::Key, draft::check_depth};
use crate::{
    error::{Error, Result, quoted},
    rules::Side,
};

pub(super) enum Item<'a> {
    Open,
    Close,
    Node,
    /// One value, as written, escapes and all. A key with several values comes once for each.
    Property(Key, &'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Game<'a> {
    /// Its syntax is sound.
    text: &'a str,
    /// What stands between its end and the next game.
    after: &'a str,
}

impl<'a> Game<'a> {
    pub fn items(self) -> impl Iterator<Item = Item<'a>> {
        let (mut rest, mut key) = (self.text, None);
        std::iter::from_fn(move || (!rest.is_empty()).then(|| item(&mut rest, &mut key).ok())?)
    }

    /// The properties of the main line, which takes the first branch at every fork.
    pub fn properties(self) -> impl Iterator<Item = (Key, &'a str)> {
        let main_line = self.items().take_while(|it| !matches!(it, Item::Close));
        main_line.filter_map(|item| match item {
            Item::Property(key, value) => Some((key, value.trim())),
            _ => None,
        })
    }

    /// Any text after the game but padding and GGF's count of the next.
    pub fn stray_text(self) -> Option<&'a str> {
        let is_padding = |it: char| it.is_whitespace() || it.is_control();
        let text = self.after.trim_matches(is_padding);
        (!text.bytes().all(|it| it.is_ascii_digit())).then_some(text)
    }

    pub fn get(self, key: &str) -> Option<&'a str> {
        self.properties()
            .find(|it| it.0.as_str() == key)
            .map(|it| it.1)
    }
}

pub(super) fn colour(side: Side) -> &'static str {
    ["B", "W"][side.index()]
}

pub(super) fn side_of(letter: &str) -> Option<Side> {
    let is_named = |&side: &Side| colour(side).eq_ignore_ascii_case(letter);
    Side::BOTH.into_iter().find(is_named)
}

/// A backslash makes the next letter plain, or hides a line break.
pub(super) fn unescaped(value: &str) -> String {
    let mut letters = value.chars();
    let mut text = String::with_capacity(value.len());
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => text.extend(letters.next().filter(|&it| it != '\n')),
            _ => text.push(letter),
        }
    }
    text
}

/// Where the next game opens. Other text, such as a title or GGF's count, may come before it.
pub(super) fn opening(text: &str) -> Option<usize> {
    let opens = |&at: &usize| text[at + 1..].trim_start().starts_with([';', '(']);
    text.match_indices('(').map(|(at, _)| at).find(opens)
}

enum Token<'a> {
    Sign(char),
    Key(&'a str),
    Value(&'a str),
}

fn token(input: &str) -> IResult<&str, Token<'_>> {
    let piece = alt((is_not("\\]"), recognize((char('\\'), anychar))));
    alt((
        one_of("();").map(Token::Sign),
        alpha1.map(Token::Key),
        delimited(char('['), recognize(many0_count(piece)), char(']')).map(Token::Value),
    ))
    .parse(input)
}

/// Old files spell keys out, and only the capitals count: `AddBlack` is `AB`.
fn short_key(name: &str) -> Key {
    let is_spelt_out = name.contains(char::is_uppercase);
    let letters = name.chars().filter(|it| !is_spelt_out || it.is_uppercase());
    let mut key = Key::new();
    (letters.take(key.capacity())).for_each(|it| key.push(it.to_ascii_uppercase()));
    key
}

/// Reads one item off the front of `rest`, which is left at the fault after an error.
fn item<'a>(rest: &mut &'a str, key: &mut Option<Key>) -> Result<Item<'a>> {
    loop {
        *rest = rest.trim_start();
        let (after, token) = token(rest).map_err(|_| unexpected(rest))?;
        let item = match token {
            Token::Key(_) if !after.trim_start().starts_with('[') => return Err(unexpected(rest)),
            Token::Key(name) => {
                (*key, *rest) = (Some(short_key(name)), after);
                continue;
            }
            Token::Value(value) => Item::Property(key.ok_or_else(|| unexpected(rest))?, value),
            Token::Sign('(') => Item::Open,
            Token::Sign(')') => Item::Close,
            Token::Sign(_) => Item::Node,
        };
        key.take_if(|_| !matches!(item, Item::Property(..)));
        *rest = after;
        return Ok(item);
    }
}

fn skip_game(rest: &mut &str) -> Result<()> {
    let (mut depth, mut key) = (0, None);
    loop {
        match item(rest, &mut key)? {
            Item::Open => depth += 1,
            Item::Close if depth == 1 => return Ok(()),
            Item::Close => depth -= 1,
            _ => {}
        }
        check_depth(depth)?;
    }
}

fn unexpected(rest: &str) -> Error {
    Error::File(match rest.lines().next() {
        None => "the record is cut short: a ) is missing".into(),
        Some(line) if line.starts_with('[') && !rest.contains(']') => {
            "the record is cut short: a ] is missing".into()
        }
        Some(line) => format!("expected a property such as B[hh], not {}", quoted(line)),
    })
}

/// Ends at the first fault of syntax, since nothing then tells where the next game begins.
pub(super) fn games(text: &str) -> impl Iterator<Item = Result<Game<'_>>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let start = &rest[opening(rest)?..];
        rest = start;
        Some(match skip_game(&mut rest) {
            Ok(()) => Ok(Game {
                text: &start[..start.len() - rest.len()],
                after: &rest[..opening(rest).unwrap_or(rest.len())],
            }),
            Err(error) => {
                let read = &text[..text.len() - std::mem::take(&mut rest).len()];
                Err(error.at(format_args!("line {}", read.matches('\n').count() + 1)))
            }
        })
    })
}
