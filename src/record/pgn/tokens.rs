//! Splitting PGN into tags, comments, brackets and words.

use nom::{
    IResult, Parser,
    bytes::complete::take_while1,
    character::complete::{char, space0},
    sequence::delimited,
};

use crate::error::{Error, Result, quoted};

pub enum Token<'a> {
    Tag(&'a str, String),
    Comment(String),
    Open,
    Close,
    Word(&'a str),
}

/// The key of a tag, up to its opening quote.
fn tag_start(input: &str) -> IResult<&str, &str> {
    let key = take_while1(|it: char| it.is_ascii_alphanumeric() || it == '_');
    delimited((char('['), space0), key, (space0, char('"'))).parse(input)
}

pub fn is_tag(line: &str) -> bool {
    tag_start(line).is_ok()
}

/// Each token with the number of its line.
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, Result<Token<'_>>)> {
    let (mut rest, mut line) = (text, 1);
    std::iter::from_fn(move || {
        let start =
            rest.trim_start_matches(|it: char| it.is_whitespace() || "\0\x1a,".contains(it));
        line += rest[..rest.len() - start.len()].matches('\n').count();
        let (token, after) = token(start)?;
        let first_line = line;
        line += start[..start.len() - after.len()].matches('\n').count();
        rest = after;
        Some((first_line, token))
    })
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_at(text.find('\n').unwrap_or(text.len()))
}

fn token(input: &str) -> Option<(Result<Token<'_>>, &str)> {
    if let Ok((rest, key)) = tag_start(input) {
        return Some(tag(key, rest));
    }
    let first = input.chars().next()?;
    let rest = &input[first.len_utf8()..];
    Some(match first {
        '(' => (Ok(Token::Open), rest),
        ')' => (Ok(Token::Close), rest),
        '{' => match rest.split_once('}') {
            Some((comment, after)) => (Ok(Token::Comment(comment.into())), after),
            None => (
                Err(Error::File(
                    "a comment is not closed: a } is missing".into(),
                )),
                "",
            ),
        },
        ';' | '%' | '#' => line_comment(rest),
        _ => {
            let end = rest.find(|it: char| it.is_whitespace() || "{();,$[".contains(it));
            let (word, after) = input.split_at(first.len_utf8() + end.unwrap_or(rest.len()));
            (Ok(Token::Word(word)), after)
        }
    })
}

/// Lines in a row that start with `;` are one comment.
fn line_comment(mut rest: &str) -> (Result<Token<'_>>, &str) {
    let mut lines = Vec::new();
    loop {
        let (line, after) = split_line(rest);
        lines.push(line.strip_prefix(' ').unwrap_or(line));
        match after.strip_prefix("\n;") {
            Some(more) => rest = more,
            None => return (Ok(Token::Comment(lines.join("\n"))), after),
        }
    }
}

/// Few programs escape a quote in a name, so only one before `]` or the end of the line closes it.
fn tag<'a>(key: &'a str, rest: &'a str) -> (Result<Token<'a>>, &'a str) {
    let (mut value, mut letters) = (String::new(), rest.chars());
    while let Some(letter) = letters.next().filter(|&it| it != '\n') {
        let after = letters.as_str();
        match letter {
            '\\' if after.starts_with(['\\', '"']) => value.extend(letters.next()),
            '"' => match after.trim_start_matches([' ', '\t']) {
                end if end.is_empty() || end.starts_with(['\n', ']']) => {
                    return (
                        Ok(Token::Tag(key, value)),
                        end.strip_prefix(']').unwrap_or(end),
                    );
                }
                _ => value.push(letter),
            },
            _ => value.push(letter),
        }
    }
    let error = Error::File(format!("the tag {} is not closed", quoted(key)));
    (Err(error), split_line(rest).1)
}
