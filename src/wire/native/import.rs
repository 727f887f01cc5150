//! Parses `import`, which carries a record in the line itself.

use base64::{Engine, prelude::BASE64_STANDARD};
use nom::{
    Parser,
    branch::alt,
    character::complete::{alphanumeric1, usize as number},
    combinator::{all_consuming, opt, rest},
    sequence::preceded,
};

use super::command::{Parsed, keyword, word};
use crate::error::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Import<'a> {
    /// The beginning of a record that is too long for one line.
    Part(Vec<u8>),
    /// The record, or the end of it.
    Rest {
        bytes: Vec<u8>,
        number: usize,
        /// For the few formats that only their files' names tell apart.
        extension: &'a str,
    },
}

/// `None` if the words are not in the command's form.
pub(super) fn parse_import(arguments: &str) -> Option<Result<Import<'_>>> {
    let part: Parsed<_> = preceded(keyword("part"), rest).parse(arguments);
    if let Ok((_, data)) = part {
        return Some(from_base64(data).map(Import::Part));
    }
    let game = preceded(keyword("game"), word.and_then(all_consuming(number)));
    let format = word.and_then(all_consuming(alphanumeric1));
    let content = alt((
        preceded(keyword("text"), rest).map(from_json),
        preceded(keyword("base64"), rest).map(from_base64),
    ));
    let mut whole = (opt(game), opt(preceded(keyword("format"), format)), content);
    let (_, (number, extension, bytes)) = whole.parse(arguments).ok()?;
    Some(bytes.map(|bytes| Import::Rest {
        bytes,
        number: number.unwrap_or(1),
        extension: extension.unwrap_or_default(),
    }))
}

fn from_json(text: &str) -> Result<Vec<u8>> {
    let text = serde_json::from_str(text).map(String::into_bytes);
    text.map_err(|cause| Error::BadArgument(format!("text needs a JSON string: {cause}")))
}

fn from_base64(data: &str) -> Result<Vec<u8>> {
    let bytes = BASE64_STANDARD.decode(data);
    bytes.map_err(|cause| Error::BadArgument(format!("the data is not base64: {cause}")))
}
