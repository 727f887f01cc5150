//! The messages of each protocol, parsed and formatted. No rules and no search.

pub(crate) mod gomocup;
pub(crate) mod gtp;
pub(crate) mod native;
pub(crate) mod nboard;
pub(crate) mod replies;

/// A line's first word in lower case, and the rest without the spaces around it.
pub(crate) fn first_word(line: &str) -> (String, &str) {
    let (word, rest) = native::split_word(line);
    (word.to_lowercase(), rest)
}
