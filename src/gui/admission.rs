//! Who may ask the server anything, and what they may say to an engine.

use oxhttp::model::{Body, HeaderName, Request, header};
use sha2::{Digest, Sha256};

use super::Refusal;
use crate::{
    error::quoted,
    wire::native::{Command, Verb, VerbEntry, split_word},
};

/// None of these takes a path, or sets how much of the machine an engine uses.
const OPTIONS: [&str; 4] = ["Level", "Seed", "MultiPV", "StrictUndo"];

pub(super) struct Door {
    port: u16,
    /// The first part of every path.
    token: String,
}

impl Door {
    pub fn new(port: u16) -> Result<Door, getrandom::Error> {
        let token = format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?);
        Ok(Door { port, token })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// The rest of the path, if the request comes from our own page.
    pub fn admit<'a>(&self, request: &'a Request<Body>) -> Result<&'a str, Refusal> {
        let is_ours = |name: HeaderName, scheme: &str| {
            let own = ["127.0.0.1", "localhost"].map(|it| format!("{scheme}{it}:{}", self.port));
            let mut values = request.headers().get_all(name).into_iter();
            values.all(|value| own.iter().any(|it| it == value))
        };
        // A foreign name that resolves to this machine would make its pages our equals.
        if !request.headers().contains_key(header::HOST) || !is_ours(header::HOST, "") {
            return Err(Refusal::Foreign("Host"));
        }
        if !is_ours(header::ORIGIN, "http://") {
            return Err(Refusal::Foreign("Origin"));
        }
        let path = request.uri().path().trim_start_matches('/');
        // Comparing digests takes a time that says nothing about the token.
        (path.split_once('/'))
            .filter(|(token, _)| Sha256::digest(token) == Sha256::digest(&self.token))
            .map(|(_, rest)| rest)
            .ok_or(Refusal::Token)
    }
}

/// The lines of `text`, each with its line feed, if the page may send them all.
pub(super) fn commands(text: &str) -> Result<String, Refusal> {
    // The engine ends a line at either of these.
    let lines = text.split(['\n', '\r']).filter(|line| !line.is_empty());
    lines
        .map(|line| match is_allowed(line) {
            true => Ok(format!("{line}\n")),
            false => Err(Refusal::Command(quoted(line))),
        })
        .collect()
}

fn is_allowed(line: &str) -> bool {
    use Verb::*;
    let (first, arguments) = split_word(line);
    VerbEntry::find(first).is_ok_and(|entry| match entry.verb {
        NewGame | Position | Move | Undo | Go | Stop | IsReady | Import | Export => true,
        Status | Fen | Legal | Forbidden | Mills | Changes | Layout => true,
        SetOption => matches!(
            Command::parse(entry, arguments),
            Ok(Command::SetOption { name, .. }) if OPTIONS.contains(&name)
        ),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_spelling_of_a_command_with_a_path_gets_through() {
        for text in [
            "save game.sgf",
            "LOAD game.sgf",
            "\t save game.sgf",
            "\u{feff}save game.sgf",
            "status\rsave game.sgf",
            "status\nsave game.sgf",
            "setoption name Tables value folder",
            "setoption name T a b l e s value folder",
            "setoption name Level Tables value folder",
            "setoption name Hash value 99999",
        ] {
            assert!(commands(text).is_err(), "{text:?}");
        }
        let allowed = commands("setoption name Level value 3\r\ngo depth 1").unwrap();
        assert_eq!(allowed, "setoption name Level value 3\ngo depth 1\n");
    }
}
