//! The registry of games: a name and settings, as they follow `newgame`.

use std::{fmt, str::FromStr};

use super::{Colour, Side, chengsan, gomoku};
use crate::error::{Error, Result, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GameSpec {
    Gomoku {
        rule: gomoku::Rule,
        size: u8,
        opening: Option<gomoku::Opening>,
    },
    Reversi,
    Chengsan {
        rule: chengsan::Rule,
    },
}

impl GameSpec {
    pub const GOMOKU: GameSpec = GameSpec::gomoku(gomoku::Rule::Freestyle, 15);
    pub const CHENGSAN: GameSpec = GameSpec::Chengsan {
        rule: chengsan::Rule::Twelve,
    };
    /// Each game with its default settings.
    pub const ALL: [GameSpec; 3] = [GameSpec::GOMOKU, GameSpec::Reversi, GameSpec::CHENGSAN];

    /// Gomoku with no opening rule.
    pub const fn gomoku(rule: gomoku::Rule, size: u8) -> GameSpec {
        GameSpec::Gomoku {
            rule,
            size,
            opening: None,
        }
    }

    pub fn opening(self) -> Option<gomoku::Opening> {
        match self {
            GameSpec::Gomoku { opening, .. } => opening,
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            GameSpec::Gomoku { .. } => "gomoku",
            GameSpec::Reversi => "reversi",
            GameSpec::Chengsan { .. } => "chengsan",
        }
    }

    /// What players of this game call a colour.
    pub fn colour_name(self, colour: Colour) -> &'static str {
        match self {
            GameSpec::Chengsan { .. } => ["Stones", "Sticks"][colour.index()],
            _ => ["Black", "White"][colour.index()],
        }
    }

    /// A name for a player that holds for the whole game.
    pub fn side_name(self, side: Side) -> &'static str {
        match self.opening() {
            Some(_) => ["Player 1", "Player 2"][side.index()],
            None => self.colour_name(side.first_colour()),
        }
    }

    fn named(name: &str) -> Result<GameSpec> {
        match name {
            "gomoku" | "五子棋" => Ok(GameSpec::GOMOKU),
            "reversi" | "othello" | "黑白棋" => Ok(GameSpec::Reversi),
            "chengsan" | "chengsanqi" | "sanqi" | "成三棋" => Ok(GameSpec::CHENGSAN),
            _ => Err(Error::BadArgument(format!(
                "{} is not a game; the games are gomoku, reversi and chengsan",
                quoted(name)
            ))),
        }
    }

    fn set(&mut self, setting: &str, value: Option<&str>) -> Result<()> {
        let value = value.ok_or_else(|| Error::BadArgument(format!("{setting} needs a value")));
        let known = match (&mut *self, setting) {
            (GameSpec::Gomoku { rule, .. }, "rule") => {
                return choose(setting, &gomoku::Rule::ALL, gomoku::Rule::name, value?)
                    .map(|it| *rule = it);
            }
            (GameSpec::Chengsan { rule }, "rule") => {
                return choose(setting, &chengsan::Rule::ALL, chengsan::Rule::name, value?)
                    .map(|it| *rule = it);
            }
            (GameSpec::Gomoku { size, .. }, "size") => {
                return parse_size(value?).map(|it| *size = it);
            }
            (GameSpec::Gomoku { opening, .. }, "opening") => {
                let all: Vec<_> = [None]
                    .into_iter()
                    .chain(gomoku::Opening::ALL.map(Some))
                    .collect();
                let name = |it: Option<_>| it.map_or("none", gomoku::Opening::name);
                return choose(setting, &all, name, value?).map(|it| *opening = it);
            }
            (GameSpec::Gomoku { .. }, _) => "it has rule, size and opening",
            (GameSpec::Chengsan { .. }, _) => "it has rule",
            (GameSpec::Reversi, _) => "it has none",
        };
        let (game, setting) = (self.name(), quoted(setting));
        Err(Error::BadArgument(format!(
            "{game} has no setting {setting}; {known}"
        )))
    }
}

fn choose<R: Copy>(
    setting: &str,
    rules: &[R],
    name: fn(R) -> &'static str,
    word: &str,
) -> Result<R> {
    rules
        .iter()
        .copied()
        .find(|&rule| name(rule) == word)
        .ok_or_else(|| {
            let names: Vec<&str> = rules.iter().map(|&rule| name(rule)).collect();
            Error::BadArgument(format!(
                "{setting} is one of {}, not {}",
                names.join(", "),
                quoted(word)
            ))
        })
}

fn parse_size(word: &str) -> Result<u8> {
    word.parse()
        .ok()
        .filter(|size| gomoku::SIZES.contains(size))
        .ok_or_else(|| {
            let (least, most) = gomoku::SIZES.into_inner();
            Error::BadArgument(format!("size is {least} to {most}, not {}", quoted(word)))
        })
}

impl FromStr for GameSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<GameSpec> {
        let text = text.to_lowercase();
        let mut words = text.split_whitespace();
        let mut spec = GameSpec::named(words.next().unwrap_or_default())?;
        while let Some(setting) = words.next() {
            spec.set(setting, words.next())?;
        }
        if let GameSpec::Gomoku {
            size,
            opening: Some(opening),
            ..
        } = spec
        {
            opening.check_size(size).map_err(Error::BadArgument)?;
        }
        Ok(spec)
    }
}

impl fmt::Display for GameSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        match self {
            GameSpec::Gomoku {
                rule,
                size,
                opening,
            } => {
                write!(f, " rule {} size {size}", rule.name())?;
                opening.map_or(Ok(()), |it| write!(f, " opening {}", it.name()))
            }
            GameSpec::Reversi => Ok(()),
            GameSpec::Chengsan { rule } => write!(f, " rule {}", rule.name()),
        }
    }
}
