//! The replies of GTP engines.

use nom::{
    IResult, Parser,
    character::complete::{digit0, one_of},
    combinator::rest,
};

/// The first line of a reply: `Ok` with the text after `=`, or `Err` with that after `?`.
pub(crate) fn parse(line: &str) -> Option<Result<&str, &str>> {
    let reply: IResult<&str, _> = (one_of("=?"), digit0, rest).parse(line);
    let (_, (sign, _id, text)) = reply.ok()?;
    match sign {
        // A banner may be ruled with equals signs.
        '=' if text.starts_with('=') => None,
        '=' => Some(Ok(text.trim())),
        _ => Some(Err(text.trim())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_are_told_from_chatter() {
        assert_eq!(parse("=12 D6"), Some(Ok("D6")));
        assert_eq!(parse("="), Some(Ok("")));
        assert_eq!(parse("? illegal move"), Some(Err("illegal move")));
        assert_eq!(parse("====="), None);
        assert_eq!(parse("thinking"), None);
    }
}
