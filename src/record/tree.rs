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

use super::text::one_line;
use crate::{
    error::{Error, Result, quoted},
    rules::Side,
};

const DEEPEST: usize = 10_000;
const MOST_PROPERTIES: usize = 1_000_000;

pub(super) struct Property<'a> {
    /// In upper case.
    pub key: String,
    /// As written, escapes and all.
    pub value: &'a str,
}

/// The properties along a game's main line. One with several values appears once for each.
pub(super) struct MainLine<'a>(pub Vec<Property<'a>>);

impl<'a> MainLine<'a> {
    pub fn get(&self, key: &str) -> Option<&'a str> {
        let found = self.0.iter().find(|property| property.key == key);
        found.map(|property| property.value.trim())
    }

    pub fn names(&self) -> [String; 2] {
        ["PB", "PW"].map(|key| one_line(&unescaped(self.get(key).unwrap_or_default())))
    }

    /// The values of `B` and `W`, each with its side.
    pub fn moves(&self) -> impl Iterator<Item = (Side, &'a str)> {
        let properties = self.0.iter();
        properties.filter_map(|it| Some((side_of(&it.key)?, it.value.trim())))
    }
}

pub(super) fn colour(side: Side) -> &'static str {
    ["B", "W"][side.index()]
}

pub(super) fn side_of(letter: &str) -> Option<Side> {
    let is_named = |&side: &Side| colour(side).eq_ignore_ascii_case(letter);
    Side::BOTH.into_iter().find(is_named)
}

pub(super) fn escaped(value: &str) -> String {
    value.replace('\\', "\\\\").replace(']', "\\]")
}

pub(super) fn unescaped(value: &str) -> String {
    let mut letters = value.chars();
    std::iter::from_fn(|| match letters.next()? {
        '\\' => letters.next(),
        letter => Some(letter),
    })
    .collect()
}

/// Where the next game opens. Other text, such as a title or GGF's count, may come before it.
pub(super) fn opening(text: &str) -> Option<usize> {
    let opens = |&at: &usize| text[at + 1..].trim_start().starts_with([';', '(']);
    text.match_indices('(').map(|(at, _)| at).find(opens)
}

enum Token<'a> {
    Mark(char),
    Key(&'a str),
    Value(&'a str),
}

fn token(input: &str) -> IResult<&str, Token<'_>> {
    let piece = alt((is_not("\\]"), recognize((char('\\'), anychar))));
    alt((
        one_of("();").map(Token::Mark),
        alpha1.map(Token::Key),
        delimited(char('['), recognize(many0_count(piece)), char(']')).map(Token::Value),
    ))
    .parse(input)
}

/// Old files spell keys out, and only the capitals count: `AddBlack` is `AB`.
fn short_key(key: &str) -> String {
    const LONGEST: usize = 8;
    let is_spelt_out = key.contains(char::is_uppercase);
    let letters = key.chars().filter(|it| !is_spelt_out || it.is_uppercase());
    letters.take(LONGEST).collect::<String>().to_uppercase()
}

/// Reads one game off the front of `rest`, which is left at the fault after an error.
fn main_line<'a>(rest: &mut &'a str) -> Result<MainLine<'a>> {
    let (mut properties, mut key) = (Vec::new(), None);
    // The main line takes the first branch at every fork, so it ends at the first `)`.
    let (mut depth, mut is_main) = (0, true);
    loop {
        *rest = rest.trim_start();
        let (after, token) = token(rest).map_err(|_| unexpected(rest))?;
        match token {
            Token::Key(_) if !after.trim_start().starts_with('[') => return Err(unexpected(rest)),
            Token::Key(name) => key = Some(name),
            Token::Value(value) => {
                let key = short_key(key.ok_or_else(|| unexpected(rest))?);
                properties.extend(is_main.then_some(Property { key, value }));
            }
            Token::Mark('(') => (depth, key) = (depth + 1, None),
            Token::Mark(')') => (depth, key, is_main) = (depth - 1, None, false),
            Token::Mark(_) => key = None,
        }
        *rest = after;
        if depth == 0 {
            return Ok(MainLine(properties));
        } else if depth > DEEPEST {
            return Err(Error::Limit(format!("it is nested over {DEEPEST} deep")));
        } else if properties.len() > MOST_PROPERTIES {
            let message = format!("a game has over {MOST_PROPERTIES} properties");
            return Err(Error::Limit(message));
        }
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

pub(super) fn games(text: &str) -> impl Iterator<Item = Result<MainLine<'_>>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = &rest[opening(rest)?..];
        Some(main_line(&mut rest).map_err(|error| {
            let read = &text[..text.len() - std::mem::take(&mut rest).len()];
            error.at(format_args!("line {}", read.matches('\n').count() + 1))
        }))
    })
}
