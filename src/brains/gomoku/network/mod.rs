//! The network that scores positions and ranks their moves.
//!
//! Each empty point sums the embeddings of its four lines and two patterns, and rectifies them.
//! That vector is added, through gates, to the nine neighbourhoods and four lines that hold the
//! point. A point with a strong threat reads those back into a second vector. The value comes from
//! the rectified sums and peaks of all four kinds, and a move's promise from what its point sees.

mod accumulator;
mod heads;
pub(crate) mod inputs;
mod outlook;
mod pools;
mod sums;
pub(crate) mod weights;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::{Danger, Field, squares::MOST_SQUARES};
use crate::{
    brains::{
        cache::{LineCache, ScoreCache},
        lanes,
        ordering::bring_best_forward,
    },
    rules::gomoku::Square,
};
use heads::{Look, View};
pub(crate) use outlook::Outlook;

/// A move this much more promising than another is e times as likely to be the best.
pub(crate) const PROMISE_SCALE: f32 = 128.0;
/// Leaves room in 16 bits for what the search adds.
const LARGEST_PROMISE: i32 = 12_000;
/// Few nodes try more moves than this, and they fill a cache line with their key.
pub(super) const FAVOURITES: usize = 14;

/// A move's promise in the high half and its square in the low, so that the best is the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Ranked(i32);

pub(crate) type RankedList = ArrayVec<Ranked, MOST_SQUARES>;

impl Ranked {
    #[inline(always)]
    pub fn new(square: Square, promise: i32) -> Ranked {
        Ranked(promise.clamp(-LARGEST_PROMISE, LARGEST_PROMISE) << 16 | i32::from(square.0))
    }

    #[inline(always)]
    pub fn square(self) -> Square {
        Square(self.0 as u16)
    }

    #[inline(always)]
    pub fn promise(self) -> i32 {
        self.0 >> 16
    }

    /// Swaps the most promising of `moves` to their front.
    #[inline(always)]
    pub fn select(moves: &mut [Ranked]) -> Ranked {
        Ranked(bring_best_forward(bytemuck::must_cast_slice_mut(moves)))
    }
}

/// The network, following one field.
#[derive(Default)]
pub(crate) struct Network {
    views: [View; 2],
}

impl Network {
    /// The score for the side to move. Also gives each of `moves` its promise.
    #[inline(always)]
    pub fn look(&mut self, field: &mut Field, moves: &mut [Ranked]) -> i32 {
        let view = &mut self.views[field.turn().index()];
        lanes::run(Look { view, field, moves })
    }

    #[inline(always)]
    pub fn outlook(&mut self, field: &mut Field) -> Outlook {
        self.look(field, &mut []);
        self.views[field.turn().index()].outlook
    }

    #[inline(always)]
    pub fn candidates(&mut self, field: &mut Field, danger: &Danger, moves: &mut RankedList) {
        moves.clear();
        field.for_each_candidate(
            danger,
            #[inline(always)]
            |square| moves.push(Ranked::new(square, 0)),
        );
        if moves.len() > 1 {
            self.look(field, moves);
        }
    }
}

#[derive(Default)]
pub(super) struct Answers {
    scores: ScoreCache,
    /// A position's most promising moves, best first. Those that it lacks are zeros.
    favourites: LineCache,
}

impl Answers {
    pub fn fit(&mut self, threads: usize) {
        // This network is so slow that more hits pay for leaving the second-level cache.
        let shares = threads.max(4);
        self.scores.fit(shares);
        self.favourites.fit(shares);
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        self.scores.prefetch(key);
        self.favourites.prefetch(key);
    }

    pub fn join(&mut self, team: &Answers, threads: usize) {
        self.scores.join(&team.scores, threads);
        self.favourites.join(&team.favourites, threads);
    }
}

/// The network with its recent answers.
#[derive(Default)]
pub(super) struct Evaluator {
    network: Network,
    pub answers: Answers,
}

impl Evaluator {
    /// Must precede the first look at a field with another root.
    pub fn forget_root(&mut self) {
        for view in &mut self.network.views {
            view.accumulator.forget_root();
        }
    }

    #[inline(always)]
    pub fn outlook(&mut self, field: &mut Field) -> Outlook {
        bytemuck::must_cast(self.answers.scores.get(
            field.key(),
            #[inline(always)]
            || bytemuck::must_cast(self.network.outlook(field)),
        ))
    }

    /// All the moves worth a look, legal or not, in no order.
    #[inline(always)]
    pub fn candidates(&mut self, field: &mut Field, danger: &Danger, moves: &mut RankedList) {
        self.network.candidates(field, danger, moves);
    }

    /// The best [`FAVOURITES`] of the candidates, best first.
    #[inline(always)]
    pub fn favourites(&mut self, field: &mut Field, danger: &Danger, moves: &mut RankedList) {
        if let Danger::Four(_) = danger {
            return self.candidates(field, danger, moves);
        }
        // The top bit does not choose the slot, so a prefetch need not know the danger.
        let key = field.key() ^ u64::from(*danger == Danger::None) << 63;
        let best = self.answers.favourites.get(
            key,
            #[inline(always)]
            || {
                self.network.candidates(field, danger, moves);
                let mut best = [Ranked(0); FAVOURITES];
                for rank in 0..moves.len().min(FAVOURITES) {
                    best[rank] = Ranked::select(&mut moves[rank..]);
                }
                bytemuck::must_cast(best)
            },
        );
        let best: [Ranked; FAVOURITES] = bytemuck::must_cast(best);
        moves.clear();
        moves.extend(best.into_iter().take_while(|it| it.0 != 0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{
        Game, Point,
        gomoku::{Board, Rule},
    };

    fn ranked(field: &Field) -> Vec<Ranked> {
        let squares = field.empty_squares();
        squares.iter().map(|&it| Ranked::new(it, 0)).collect()
    }

    #[test]
    fn updates_and_every_kind_of_register_agree_with_a_fresh_look() {
        let mut random = fastrand::Rng::with_seed(2);
        for (rule, size) in Rule::ALL.into_iter().zip([22, 5, 15, 9, 15]) {
            let mut boards = vec![Board::new(rule, size)];
            let (mut field, mut network) = (Field::new(&boards[0]), Network::default());
            for _ in 0..300 {
                let mut board = boards[boards.len() - 1].clone();
                if board.outcome().is_some() || (boards.len() > 1 && random.u8(..3) == 0) {
                    field.undo();
                    boards.pop();
                } else {
                    let square = random.choice(board.actions()).unwrap();
                    board.play(square);
                    field.play(square);
                    boards.push(board);
                }
                if random.u8(..3) > 0 {
                    continue;
                }
                let mut kept = ranked(&field);
                let score = network.look(&mut field, &mut kept);
                let mut fresh = Field::new(&boards[boards.len() - 1]);
                for width in 0..3 {
                    let (view, moves) = (&mut View::default(), &mut ranked(&fresh)[..]);
                    let look = Look {
                        view,
                        field: &mut fresh,
                        moves,
                    };
                    assert_eq!(
                        (lanes::run_narrowly(look, width), &*moves),
                        (score, &kept[..])
                    );
                }
            }
        }
    }

    #[test]
    fn a_fight_between_open_twos_swings_more_than_stones_in_the_corners() {
        let swing = |stones: &[(u8, u8)]| {
            let mut board = Board::new(Rule::Freestyle, 15);
            for &(column, row) in stones {
                board.play(Square::at(Point::new(column, row)));
            }
            let outlook = Network::default().outlook(&mut Field::new(&board));
            outlook.fall() + outlook.rise()
        };
        let quiet = swing(&[(0, 0), (14, 14), (0, 14), (14, 0)]);
        let sharp = swing(&[(7, 7), (6, 9), (8, 7), (7, 9), (8, 5), (6, 10)]);
        assert!(sharp > 2 * quiet, "{sharp} against {quiet}");
    }

    #[test]
    fn a_turned_or_mirrored_board_gets_the_same_answers() {
        let stones = [(7, 7), (8, 7), (6, 5), (8, 9), (9, 4), (12, 6), (10, 5)];
        let answers = |symmetry: u8| {
            let image = |(column, row): (u8, u8)| {
                let flip = |bit: u8, at: u8| if symmetry & bit == 0 { at } else { 14 - at };
                let mut image = [flip(1, column), flip(2, row)];
                image.rotate_left(usize::from(symmetry / 4));
                Square::at(Point::new(image[0], image[1]))
            };
            let mut board = Board::new(Rule::Renju, 15);
            stones.into_iter().for_each(|it| board.play(image(it)));
            let mut moves = [(8, 8), (8, 3), (1, 2)].map(|it| Ranked::new(image(it), 0));
            let score = Network::default().look(&mut Field::new(&board), &mut moves);
            (score, moves.map(Ranked::promise))
        };
        let (_, [near, _, far]) = answers(0);
        assert!(near > far);
        (1..8).for_each(|symmetry| assert_eq!(answers(symmetry), answers(0)));
    }
}
