//! The opening book: positions folded under symmetry, with values backed up from deep searches.
//!
//! Each position keeps its best move that leads out of the book, as a search found it. Its value is
//! the best of that move's score and of the values of the positions that its other moves reach.

mod growth;

use std::{borrow::Cow, iter, path::Path};

use bytemuck::{Pod, Zeroable};

use super::{Discs, ReversiBrain, after};
use crate::{
    error::Result,
    rules::{
        Game,
        reversi::{
            Board, Square,
            bits::{SYMMETRIES, image},
        },
    },
    search::{Brain, Budget, Effort, Event, Line, Request, Score},
    solve::{CheckedFile, Format},
};

const FORMAT: Format = Format {
    name: "book",
    version: 1,
};
/// Stands for the way out of a position whose moves all stay in the book.
const NO_EXIT: u8 = u8::MAX;
/// Roughly what one thread searches.
const NODES_A_SECOND: f64 = 8e6;

/// The mover's discs and the opponent's, high bytes first, in the orientation that sorts first.
type Key = [u8; 16];

/// As it lies in the file. Scores are for the mover, low byte first.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    key: Key,
    value: [u8; 2],
    exit_score: [u8; 2],
    exit: u8,
    /// The logarithm to base 2 of the nodes that found the exit.
    effort: u8,
}

/// In the order of their keys.
#[derive(Clone, Default)]
pub(crate) struct Book(Cow<'static, [Entry]>);

/// A move that the book has a score for.
#[derive(Clone, Copy)]
struct Choice {
    square: Square,
    score: i32,
    /// The entry that it leads to; none for the exit.
    next: Option<usize>,
}

/// The position's key, and a symmetry that turns it so.
fn folded(board: &Board) -> (Key, u8) {
    let Discs { own, other } = Discs::of(board);
    let turned = |symmetry| {
        let key = u128::from(image(own, symmetry)) << 64 | u128::from(image(other, symmetry));
        (key, symmetry)
    };
    let (key, symmetry) = (1..SYMMETRIES).map(turned).fold(turned(0), Ord::min);
    (key.to_be_bytes(), symmetry)
}

fn score_of(bytes: [u8; 2]) -> i32 {
    i16::from_le_bytes(bytes).into()
}

impl Book {
    pub fn built_in() -> Book {
        static FILE: &[u8] = include_bytes!("book.bin");
        let content = FORMAT.content(FILE).map_or(&[][..], |it| &FILE[it]);
        Book(bytemuck::try_cast_slice(content).unwrap_or(&[]).into())
    }

    pub fn read(path: &Path) -> Result<Book> {
        let file = CheckedFile::open(path, &FORMAT)?;
        let entries = bytemuck::try_cast_slice::<_, Entry>(file.read_all()?).ok();
        let entries = entries.filter(|it| it.is_sorted_by(|a, b| a.key < b.key));
        let entries = entries.ok_or_else(|| file.damaged("its positions are out of order"))?;
        Ok(Book(entries.to_vec().into()))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        CheckedFile::write(path, &FORMAT, &[bytemuck::cast_slice::<_, u8>(&self.0)])
    }

    pub fn positions(&self) -> usize {
        self.0.len()
    }

    /// The position's entry, or where it would go.
    fn find(&self, board: &Board) -> Result<usize, usize> {
        let (key, _) = folded(board);
        self.0.binary_search_by_key(&key, |it| it.key)
    }

    /// The moves that have a score, mirror images included, best first.
    fn choices(&self, board: &Board) -> Vec<Choice> {
        let Ok(entry) = self.find(board).map(|at| self.0[at]) else {
            return Vec::new();
        };
        let ((_, folding), symmetries) = (folded(board), board.symmetries());
        let choice = |square: Square| {
            let is_exit =
                |&way: &u8| board.image(board.image(square, way), folding).0 == entry.exit;
            let next = self.find(&after(*board, square)).ok();
            let score = match next {
                Some(next) => -score_of(self.0[next].value),
                None if symmetries.iter().any(is_exit) => score_of(entry.exit_score),
                None => return None,
            };
            Some(Choice {
                square,
                score,
                next,
            })
        };
        let mut choices: Vec<_> = board.actions().into_iter().filter_map(choice).collect();
        choices.sort_by_key(|it| -it.score);
        choices
    }

    /// The book's move and line, if the request may have one. It is reported too.
    pub fn line(&self, board: &Board, request: &Request) -> Option<Line> {
        let Request { limits, style, .. } = *request;
        if !request.may_use_book(board.turn()) || limits.exact {
            return None;
        }
        let effort = self.0[self.find(board).ok()?].effort;
        let mut choices = self.choices(board);
        let wanted = &limits.search_moves;
        let is_wanted = |it: &Choice| wanted.is_empty() || wanted.contains(&it.square.into());
        // Nothing is known of the moves that are no choice, but that the exit is the better.
        let exit = choices.iter().find(|it| it.next.is_none());
        let is_known = |written: &_| choices.iter().any(|it| *written == it.square.into());
        let floor = exit.filter(|_| !wanted.iter().all(is_known));
        let floor = floor.map_or(i32::MIN, |it| it.score);
        choices.retain(|it| is_wanted(it) && it.score >= floor);

        let least = choices.first()?.score - request.noise::<ReversiBrain>();
        choices.retain(|it| it.score >= least);
        let mut random = fastrand::Rng::with_seed(request.seed);
        let choice = choices[if style.varies {
            random.usize(..choices.len())
        } else {
            0
        }];

        // An exit rests on one search, so it is played only in place of a smaller one.
        let share = ReversiBrain::clock_share(board);
        let budget = Budget::new(limits, board.turn(), &style, share);
        let time = budget.target.into_iter().chain(budget.deadline()).min()?;
        let nodes = time.as_secs_f64() * NODES_A_SECOND * style.threads as f64;
        if choice.next.is_none() && nodes > f64::from(effort + 1).exp2() {
            return None;
        }
        let next = |&(board, square): &(Board, Square)| {
            let board = after(board, square);
            Some((board, self.choices(&board).first()?.square))
        };
        let plies = iter::successors(Some((*board, choice.square)), next);
        let moves: Vec<_> = plies.map(|it| it.1.into()).collect();
        let line = Line {
            rank: 1,
            depth: moves.len() as u32,
            selective_depth: moves.len() as u32,
            score: Score::Estimate(choice.score),
            proven: None,
            is_from_book: true,
            moves,
            effort: Effort {
                time: request.started.elapsed(),
                ..Effort::default()
            },
        };
        (request.report)(Event::Line(line.clone()));
        Some(line)
    }
}
