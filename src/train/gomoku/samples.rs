//! Games as the network learns from them. A position takes kilobytes and a move two bytes, so
//! games stay as moves until their turn comes.

use std::ops::Range;

use anyhow::{Context, Result};

use crate::{
    brains::{
        gomoku::{
            Field, leaf_result,
            network::inputs::{role, site},
        },
        network::SCORE_SCALE,
    },
    rules::{
        Colour, Game, GameSpec, Move,
        gomoku::{Board, Rule, Square},
    },
    search::Score,
    train::{PlayedGame, value},
};

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub cell: u16,
    pub lines: [u8; 4],
    pub shape_pairs: [u8; 4],
}

pub(super) struct Sample {
    pub role: usize,
    pub head: usize,
    pub size: usize,
    /// The points that have embeddings.
    pub points: Box<[(Place, [u16; 10])]>,
    /// Those with a listed threat, and each side's threat there.
    pub threats: Box<[(Place, [u8; 2])]>,
    /// The search's choice first. None if there is no choice to learn from.
    pub candidates: Box<[Place]>,
    pub label: Label,
    /// The fall and the rise to learn, in place of what the label's search shows.
    pub swings: Option<[f32; 2]>,
}

/// For the side to move.
#[derive(Clone, Copy)]
pub(super) struct Label {
    /// The expected result, from 0 to 1.
    pub target: f32,
    /// The log-odds from the position's own search. A proof makes them infinite.
    pub searched: f32,
}

impl Label {
    fn new((target, score): (f32, &Score)) -> Label {
        let searched = match *score {
            Score::Estimate(score) | Score::Exact(score) => score as f32 / SCORE_SCALE,
            Score::Mate(1..) => f32::INFINITY,
            Score::Mate(_) => f32::NEG_INFINITY,
        };
        Label { target, searched }
    }
}

impl Sample {
    pub fn new(field: &Field, chosen: Square, label: Label) -> Sample {
        let mover = field.turn();
        let place = |square: Square| Place {
            cell: site(square).cell,
            lines: site(square).lines,
            shape_pairs: field.shape_pairs(mover, square),
        };
        let squares = field.empty_squares();
        let mut points = Vec::with_capacity(squares.len());
        for &square in &squares {
            points.extend(field.inputs(mover, square).map(|it| (place(square), it)));
        }
        let threat = |&square: &Square| field.listed_threats(square).map(|it| (place(square), it));
        let mut candidates = Vec::with_capacity(squares.len());
        field.for_each_candidate(&field.danger(), |square| candidates.push(square));
        let is_choice = candidates.len() > 1 && label.searched > f32::NEG_INFINITY;
        match candidates.iter().position(|&it| it == chosen) {
            Some(index) if is_choice => candidates.swap(0, index),
            _ => candidates.clear(),
        }
        Sample {
            role: role(field.rule(), mover),
            head: field.head(),
            size: field.size().into(),
            points: points[..].into(),
            threats: squares.iter().filter_map(threat).collect(),
            candidates: candidates.into_iter().map(place).collect(),
            label,
            swings: None,
        }
    }
}

/// A game that is known to be legal.
pub(super) struct Lesson {
    rule: Rule,
    size: u8,
    moves: Box<[Square]>,
    /// For each of the last moves, that of its position.
    labels: Box<[Label]>,
}

impl Lesson {
    pub fn new(game: &PlayedGame) -> Result<Lesson> {
        let GameSpec::Gomoku {
            rule,
            size,
            opening: None,
        } = game.spec
        else {
            anyhow::bail!("{} is not Gomoku without an opening rule", game.spec);
        };
        let (mut movers, mut won) = (Vec::new(), None);
        let end = game.replay(|position, _, score| {
            movers.push(position.turn());
            let board = position
                .gomoku()
                .filter(|_| matches!(score, Score::Mate(1..)));
            won = board.map(Field::new);
        })?;
        // The search finds such a win itself, and it would use up much of a small network.
        let left_out = usize::from(won.is_some_and(|mut it| leaf_result(&mut it).is_some()));
        let square = |played: &Move| played.placement().map(Square::at);
        Ok(Lesson {
            rule,
            size,
            moves: game.moves[..game.moves.len() - left_out]
                .iter()
                .map(square)
                .collect::<Option<_>>()
                .context("a move is no stone")?,
            labels: value::targets(game, &movers, &end)
                .into_iter()
                .zip(&game.scores)
                .map(Label::new)
                .take(movers.len() - left_out)
                .collect(),
        })
    }

    pub fn positions(&self) -> usize {
        self.labels.len()
    }

    /// The network's roles that its two sides have.
    pub fn roles(&self) -> Range<usize> {
        role(self.rule, Colour::Black)..role(self.rule, Colour::White) + 1
    }

    pub fn samples(&self) -> Vec<Sample> {
        let mut board = Board::new(self.rule, self.size);
        let (opening, searched) = self.moves.split_at(self.moves.len() - self.labels.len());
        opening.iter().for_each(|&square| board.play(square));
        let mut field = Field::new(&board);
        let mut samples = Vec::with_capacity(searched.len());
        for (&square, &label) in searched.iter().zip(&self.labels) {
            // The search never evaluates a position that is decided or forced.
            if field.plain_result().is_none() && field.blocks().is_none_or(|it| it.len() > 1) {
                samples.push(Sample::new(&field, square, label));
            }
            field.play(square);
        }
        samples
    }
}
