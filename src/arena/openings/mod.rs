//! The positions that games start from.

mod balance;
mod book;
mod random;

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
pub(crate) use balance::{BookOrder, balanced};
pub(crate) use random::RandomOpenings;

use super::{config::Protocol, entrant::hash_text};
use crate::rules::{GameSpec, Position, mix};

pub(crate) struct Openings(Source);

enum Source {
    /// The engines open the game themselves, by its opening rule.
    EmptyBoard(GameSpec),
    Book(Vec<book::Opening>, GameSpec),
    /// The generator, how many it has given, and the last of them.
    Random(RandomOpenings, u64, Option<Position>),
}

impl Openings {
    pub fn generated(game: GameSpec, seed: u64) -> Openings {
        if game.opening().is_some() {
            return Openings(Source::EmptyBoard(game));
        }
        Openings(Source::Random(
            RandomOpenings::new(game, seed, None),
            0,
            None,
        ))
    }

    /// Seed 0 keeps the order of the file, and any other shuffles it. Also gives any warning.
    pub fn from_file(path: &Path, game: GameSpec, seed: u64) -> Result<(Openings, Option<String>)> {
        let (mut book, warning) = book::read(path, game)?;
        if seed != 0 {
            let mut dice = Dice(seed);
            (1..book.len()).for_each(|index| book.swap(index, dice.below(index + 1)));
        }
        Ok((Openings(Source::Book(book, game)), warning))
    }

    /// How many there are before they repeat.
    pub fn count(&self) -> Option<u64> {
        match &self.0 {
            Source::Book(book, _) => Some(book.len() as u64),
            Source::EmptyBoard(_) | Source::Random(..) => None,
        }
    }

    pub fn has_fens(&self) -> bool {
        matches!(&self.0, Source::Book(book, _) if book.iter().any(|it| it.fen.is_some()))
    }

    /// Fails unless the protocol has words for every step of an opening rule that is left to do.
    pub fn check_steps(&self, proto: Protocol) -> Result<()> {
        let name = proto.name();
        match &self.0 {
            Source::EmptyBoard(game) => ensure!(
                proto.can_open(&Position::start(*game)),
                "proto={name} cannot play this opening rule; give --openings that are past it, \
                 as `tristone openings` writes them"
            ),
            Source::Book(book, game) if game.opening().is_some() => {
                for opening in book {
                    ensure!(
                        proto.can_open(&opening.position(*game)?),
                        "proto={name} cannot take up the opening rule where line {} of the openings ends",
                        opening.line
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// What a journal keeps, to know the openings again.
    pub fn identity(&self) -> String {
        match &self.0 {
            Source::Book(book, _) => {
                // The order of the file matters, but a shuffle is the seed's doing.
                let mut in_order: Vec<_> = book.iter().collect();
                in_order.sort_by_key(|it| it.line);
                let text: String = in_order.iter().map(|it| format!("{it}\n")).collect();
                format!("sha256:{}", hash_text(&text))
            }
            Source::EmptyBoard(_) => "empty-board".into(),
            Source::Random(..) => format!("generated:{}", random::VERSION),
        }
    }

    /// The opening of a round. Rounds must be asked for in order.
    pub(super) fn of_round(&mut self, round: u64) -> Result<Position> {
        match &mut self.0 {
            Source::EmptyBoard(game) => Ok(Position::start(*game)),
            Source::Book(book, game) => {
                Ok(book[(round % book.len() as u64) as usize].position(*game)?)
            }
            Source::Random(generator, given, last) => {
                while *given <= round {
                    (*last, *given) = (generator.next(), *given + 1);
                }
                last.clone()
                    .ok_or_else(|| anyhow!("this board has no more distinct openings"))
            }
        }
    }
}

/// Random numbers of our own: a library's generator may change between releases, and a journal must find the
/// same openings for its seed.
struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = mix(self.0);
        (self.0 % count as u64) as usize
    }
}
