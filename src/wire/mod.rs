//! The messages of each protocol, parsed and formatted. No rules and no search.

pub(crate) mod gomocup;
pub(crate) mod gtp;
pub(crate) mod native;
pub(crate) mod nboard;
pub(crate) mod replies;

/// A line's first word in lower case, and the rest without the spaces around it.
pub(crate) fn first_word(line: &str) -> (String, &str) {
    let line = line.trim();
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_lowercase(), rest.trim_start())
}
