//! The board as the search sees it: each side's pattern at every empty point, kept up to date.

use super::{
    pattern::{Pattern, Threat},
    shape::{Shape, line_cases},
    spot::{Listing, Spot, Tables},
    squares::{SquareList, SquareSet},
};
use crate::rules::{
    Colour, Game,
    gomoku::{Board, Rule, Square, Stones},
    set_bits,
};

/// A move changes its own square and up to ten along each line.
pub(super) const MOST_CHANGES: usize = 41;

/// What a move did to a square on one of its lines.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    old: Spot,
    pub new: Spot,
    /// Each side's new case of that line: see [`line_cases`].
    pub cases: [u16; 2],
    pub square: Square,
    pub direction: u16,
}

/// A move, with what takes it back.
#[derive(Clone)]
struct Step {
    square: Square,
    made_five: bool,
    listing: Listing,
    change_count: usize,
    changes: [Change; MOST_CHANGES],
}

impl Step {
    fn new(square: Square) -> Step {
        Step {
            square,
            made_five: false,
            listing: Listing::default(),
            change_count: 0,
            changes: [Change::default(); MOST_CHANGES],
        }
    }
}

pub(crate) struct Field {
    pub(super) stones: Stones,
    spots: [Spot; Square::COUNT],
    pub(super) listing: Listing,
    pub(super) tables: Tables,
    pub(super) empty: SquareSet,
    pub(super) occupied: SquareSet,
    pub(super) empty_count: usize,
    rule: Rule,
    turn: Colour,
    key: u64,
    /// The first two are on the wall, so that a position is searched alike however it arose.
    /// Steps beyond the height are spare.
    steps: Vec<Step>,
    height: usize,
}

impl Field {
    pub fn new(board: &Board) -> Box<Field> {
        let rule = board.rule();
        let mut field = Box::new(Field {
            stones: board.stones().clone(),
            spots: [Spot::default(); Square::COUNT],
            listing: Listing::default(),
            tables: Tables::of(rule),
            empty: SquareSet::default(),
            occupied: SquareSet::default(),
            empty_count: 0,
            rule,
            turn: board.mover(),
            key: board.key(),
            steps: vec![Step::new(Square::default()); 2],
            height: 0,
        });
        board
            .stones()
            .squares()
            .for_each(|square| field.survey(square));
        field
    }

    fn survey(&mut self, square: Square) {
        if !self.stones.is_empty(square) {
            return self.occupied.toggle(square);
        }
        self.empty.toggle(square);
        self.empty_count += 1;
        let mut spot = Spot::default();
        for direction in 0..4 {
            spot = self
                .tables
                .reshaped(spot, direction, self.cases(square, direction));
        }
        self.spots[square.index()] = spot;
        self.listing.update(square, Spot::default(), spot);
    }

    #[inline(always)]
    pub(super) fn cases(&self, square: Square, direction: usize) -> [u16; 2] {
        let (line, bit) = self.stones.line(square, direction);
        line_cases(line, bit)
    }

    #[inline(always)]
    pub fn rule(&self) -> Rule {
        self.rule
    }

    #[inline(always)]
    pub fn size(&self) -> u8 {
        self.stones.size()
    }

    #[inline(always)]
    pub fn turn(&self) -> Colour {
        self.turn
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// The moves played since the root.
    #[inline(always)]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The last move, or with `back` 1 the one before it.
    #[inline(always)]
    pub fn recent(&self, back: usize) -> Square {
        self.steps[self.height + 1 - back].square
    }

    #[inline(always)]
    pub fn last_move_won(&self) -> bool {
        self.steps[self.height + 1].made_five
    }

    #[inline(always)]
    pub(super) fn spot(&self, square: Square) -> Spot {
        self.spots[square.index()]
    }

    #[inline(always)]
    pub fn pattern(&self, side: Colour, square: Square) -> Pattern {
        self.spots[square.index()].patterns[side.index()]
    }

    #[inline(always)]
    pub(super) fn shape(&self, side: Colour, square: Square, direction: usize) -> Shape {
        let shapes = self.spots[square.index()].shapes[side.index()];
        Shape::ALL[usize::from(shapes >> (4 * direction) & 15)]
    }

    /// The move that led to `height`. Moves that were undone are remembered until others are played.
    #[inline(always)]
    pub(super) fn move_to(&self, height: usize) -> Square {
        self.steps[height + 1].square
    }

    /// What that move changed, its own square first.
    #[inline(always)]
    pub(super) fn changes_to(&self, height: usize) -> &[Change] {
        let step = &self.steps[height + 1];
        &step.changes[..step.change_count]
    }

    pub fn empty_squares(&self) -> SquareList {
        let mut squares = SquareList::new();
        self.empty.for_each(|square| squares.push(square));
        squares
    }

    /// The empty points along a line that a stone at `bit` bears on.
    #[inline(always)]
    fn within_reach(rule: Rule, line: [u32; 2], bit: u32) -> impl Iterator<Item = u8> {
        // Where overlines win, nothing five points away matters.
        let reach: u32 = if rule == Rule::Freestyle {
            0b011_1101_1110
        } else {
            0b111_1101_1111
        };
        set_bits(reach << (bit - Stones::CENTRE) & !(line[0] | line[1]))
    }

    #[inline(always)]
    pub fn play(&mut self, square: Square) {
        let made_five = self.pattern(self.turn, square).is(Threat::Five);
        self.toggle_stone(square, self.turn);
        self.empty_count -= 1;
        self.height += 1;
        if self.steps.len() == self.height + 1 {
            self.steps.push(Step::new(square));
        }
        let step = &mut self.steps[self.height + 1];
        step.listing = self.listing;
        let old = std::mem::take(&mut self.spots[square.index()]);
        self.listing.update(square, old, Spot::default());
        step.changes[0] = Change {
            old,
            square,
            ..Change::default()
        };
        let (tables, mut count) = (self.tables, 1);
        for direction in 0..4 {
            let (line, bit) = self.stones.line(square, direction);
            for near in Field::within_reach(self.rule, line, bit) {
                let cases = line_cases(line, near.into());
                let square = square.step(direction, i16::from(near) - bit as i16);
                let old = self.spots[square.index()];
                let new = tables.reshaped(old, direction, cases);
                self.spots[square.index()] = new;
                self.listing.update(square, old, new);
                step.changes[count] = Change {
                    old,
                    new,
                    cases,
                    square,
                    direction: direction as u16,
                };
                count += 1;
            }
        }
        (step.square, step.made_five, step.change_count) = (square, made_five, count);
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        self.toggle_stone(self.recent(0), self.turn.other());
        let step = &self.steps[self.height + 1];
        for change in &step.changes[..step.change_count] {
            self.spots[change.square.index()] = change.old;
        }
        self.listing = step.listing;
        self.empty_count += 1;
        self.height -= 1;
    }

    /// Gives the turn to the other side. Passing again takes it back.
    #[inline(always)]
    pub(super) fn pass(&mut self) {
        self.key ^= Board::TURN_KEY;
        self.turn = self.turn.other();
    }

    /// The key after a move, without playing it.
    #[inline(always)]
    pub fn key_after(&self, square: Square) -> u64 {
        self.key ^ square.key(self.turn) ^ Board::TURN_KEY
    }

    #[inline(always)]
    fn toggle_stone(&mut self, square: Square, side: Colour) {
        self.stones.toggle(square, side);
        self.empty.toggle(square);
        self.occupied.toggle(square);
        self.key ^= square.key(side);
        self.pass();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_same(field: &mut Field, board: &Board) {
        let fresh = Field::new(board);
        assert_eq!(
            (field.key(), field.empty, field.occupied),
            (board.key(), fresh.empty, fresh.occupied)
        );
        assert!(field.spots == fresh.spots && field.listing == fresh.listing);
        let allowed = board
            .stones()
            .empty_squares()
            .filter(|&it| field.allows(board.mover(), it));
        assert_eq!(
            allowed.collect::<Vec<_>>(),
            board.actions(),
            "{}",
            board.fen()
        );
    }

    #[test]
    fn updates_agree_with_a_fresh_survey_and_with_the_rules() {
        let mut random = fastrand::Rng::with_seed(5);
        for (rule, size) in Rule::ALL
            .into_iter()
            .flat_map(|rule| [6, 9, 9, 12, 12, 22].map(|size| (rule, size)))
        {
            let mut boards = vec![Board::new(rule, size)];
            let mut field = Field::new(&boards[0]);
            loop {
                let mut board = boards[boards.len() - 1].clone();
                let square = random.choice(board.actions()).unwrap();
                board.play(square);
                field.play(square);
                assert_eq!(field.last_move_won(), !board.winning_line().is_empty());
                if board.outcome().is_some() {
                    break;
                }
                assert_same(&mut field, &board);
                boards.push(board);
            }
            for board in boards.iter().rev() {
                field.undo();
                assert_same(&mut field, board);
            }
        }
    }
}
