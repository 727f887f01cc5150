//! The file of self-play games: a version line, then one game a line.
//!
//! A line holds, split by tabs: the seed, the game's number, the game's settings, the moves, and
//! the scores of the last moves, which are those that were searched. A game's detours follow it,
//! under the same number.

use std::{fmt, fs, path::Path};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use crate::{
    rules::{
        GameSpec, Move, Passes, Position, mix,
        notation::{join_moves, parse_moves},
    },
    search::Score,
};

pub(super) const HEADER: &str = "tristone training games 1";
/// One game in this many is held out of fitting.
const HELD_OUT_ONE_IN: u64 = 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlayedGame {
    pub seed: u64,
    pub number: u64,
    pub spec: GameSpec,
    /// From the start position. The game may stop early, once its result is proven.
    pub moves: Vec<Move>,
    /// For each of the last moves, its score for the side that played it.
    pub scores: Vec<Score>,
}

impl PlayedGame {
    pub fn is_held_out(&self) -> bool {
        mix(mix(self.seed) ^ self.number).is_multiple_of(HELD_OUT_ONE_IN)
    }

    /// Visits each searched position with its move and score, and returns the last position.
    pub fn replay(&self, mut visit: impl FnMut(&Position, Move, Score)) -> Result<Position> {
        let (opening, searched) = self.moves.split_at(self.moves.len() - self.scores.len());
        let context = || format!("game {} of seed {}", self.number, self.seed);
        let mut position = Position::start(self.spec);
        position
            .play_all(opening, Passes::Written)
            .with_context(context)?;
        for (&played, &score) in searched.iter().zip(&self.scores) {
            position.check(played).with_context(context)?;
            visit(&position, played, score);
            position.play(played)?;
        }
        Ok(position)
    }

    fn parse(line: &str) -> Result<PlayedGame> {
        let [seed, number, spec, moves, scores] = line.split('\t').collect::<Vec<_>>()[..] else {
            bail!("a game has five fields, split by tabs");
        };
        let moves = parse_moves(moves)?;
        let scores = scores
            .split_whitespace()
            .map(parse_score)
            .collect::<Result<Vec<_>>>()?;
        if scores.len() > moves.len() {
            bail!("there are more scores than moves");
        }
        Ok(PlayedGame {
            seed: seed.parse()?,
            number: number.parse()?,
            spec: spec.parse()?,
            moves,
            scores,
        })
    }
}

fn parse_score(word: &str) -> Result<Score> {
    Ok(match (word.strip_prefix('='), word.strip_prefix('#')) {
        (Some(exact), _) => Score::Exact(exact.parse()?),
        (_, Some(plies)) => Score::Mate(plies.parse()?),
        _ => Score::Estimate(word.parse()?),
    })
}

impl fmt::Display for PlayedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}\t{}\t{}\t{}\t",
            self.seed,
            self.number,
            self.spec,
            join_moves(&self.moves)
        )?;
        self.scores.iter().try_for_each(|score| match score {
            Score::Estimate(score) => write!(f, " {score}"),
            Score::Exact(score) => write!(f, " ={score}"),
            Score::Mate(plies) => write!(f, " #{plies}"),
        })
    }
}

/// The games of a file in order of seed and number, and the bytes before any torn last line.
pub(crate) fn read_games(path: &Path) -> Result<(Vec<PlayedGame>, u64)> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let whole = &text[..text.rfind('\n').map_or(0, |end| end + 1)];
    let lines: Vec<&str> = whole.lines().collect();
    if lines
        .first()
        .map_or(!HEADER.starts_with(&text), |&first| first != HEADER)
    {
        bail!("{} does not start with '{HEADER}'", path.display());
    }
    let parse = |(index, line): (usize, &&str)| {
        PlayedGame::parse(line).with_context(|| format!("{}, line {}", path.display(), index + 1))
    };
    let mut games: Vec<_> = lines
        .par_iter()
        .enumerate()
        .skip(1)
        .map(parse)
        .collect::<Result<_>>()?;
    games.sort_by_key(|game| (game.seed, game.number));
    Ok((games, whole.len() as u64))
}
