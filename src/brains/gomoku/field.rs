//! The board as the search sees it: each side's pattern at every empty point, kept up to date.

use super::{
    pattern::{Pattern, PatternTable, Threat, pattern_table},
    shape::{Shape, ShapeTable, line_cases},
    squares::{SquareList, SquareSet},
};
use crate::rules::{
    Colour, Game,
    gomoku::{Board, Rule, Square, Stones},
    set_bits,
};

/// Threats from this one up are counted, and their squares are listed.
pub(super) const WEAKEST_LISTED: Threat = Threat::DoubleThree;
/// A move changes its own square and up to ten along each line.
const MOST_CHANGES: usize = 41_usize.next_power_of_two();

/// One side's view of a square. Both parts are zero where there is a stone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(4))]
pub(super) struct Spot {
    /// The shape along each line, one in each nibble.
    pub shapes: u16,
    pub pattern: Pattern,
}

#[derive(Clone, Copy, Default)]
struct Change {
    square: Square,
    old: Spot,
}

/// A move, and what it changed for each side.
#[derive(Clone)]
struct Step {
    square: Square,
    made_five: bool,
    change_counts: [usize; 2],
    changes: [[Change; MOST_CHANGES]; 2],
}

impl Step {
    fn new(square: Square) -> Step {
        Step {
            square,
            made_five: false,
            change_counts: [0; 2],
            changes: [[Change::default(); MOST_CHANGES]; 2],
        }
    }
}

/// All that one side could make.
pub(super) struct Prospects {
    pub spots: [Spot; Square::COUNT],
    pub listed: SquareSet,
    pub counts: [u16; 16],
    pub shape_table: &'static ShapeTable,
    pattern_table: &'static PatternTable,
}

impl Prospects {
    #[inline(always)]
    fn put(&mut self, square: Square, new: Spot) {
        let old = std::mem::replace(&mut self.spots[square.index()], new).pattern;
        if old.reaches(WEAKEST_LISTED) | new.pattern.reaches(WEAKEST_LISTED) {
            self.relist(square, old, new.pattern);
        }
    }

    #[inline(always)]
    fn relist(&mut self, square: Square, old: Pattern, new: Pattern) {
        let (was_listed, is_listed) = (old.reaches(WEAKEST_LISTED), new.reaches(WEAKEST_LISTED));
        self.counts[old.threat_index()] -= u16::from(was_listed);
        self.counts[new.threat_index()] += u16::from(is_listed);
        if was_listed != is_listed {
            self.listed.toggle(square);
        }
    }

    #[inline(always)]
    fn change(
        &mut self,
        square: Square,
        shapes: u16,
        log: &mut [Change; MOST_CHANGES],
        count: &mut usize,
    ) {
        let old = self.spots[square.index()];
        let new = Spot {
            shapes,
            pattern: self.pattern_table[usize::from(shapes)],
        };
        // Written in any case and kept only if it differs: a branch here would be a coin toss.
        log[*count % MOST_CHANGES] = Change { square, old };
        *count += usize::from(old.shapes != shapes);
        self.put(square, new);
    }

    /// The shapes at a square, once the line in `direction` has become `case`.
    #[inline(always)]
    fn reshaped(&self, square: Square, direction: usize, case: usize) -> u16 {
        let others = self.spots[square.index()].shapes & !(15 << (4 * direction));
        others | (self.shape_table.shapes[case] as u16) << (4 * direction)
    }

    #[inline(always)]
    fn revert(&mut self, changes: &[Change]) {
        for change in changes {
            self.put(change.square, change.old);
        }
    }
}

pub(crate) struct Field {
    pub(super) stones: Stones,
    pub(super) sides: [Prospects; 2],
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
            sides: Colour::BOTH.map(|side| Prospects {
                spots: [Spot::default(); Square::COUNT],
                listed: SquareSet::default(),
                counts: [0; 16],
                shape_table: ShapeTable::of(rule, side),
                pattern_table: pattern_table(rule.restricts(side)),
            }),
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
        let mut shapes = [0; 2];
        for direction in 0..4 {
            let cases = self.cases(square, direction);
            for ((shapes, side), case) in shapes.iter_mut().zip(&self.sides).zip(cases) {
                *shapes |= (side.shape_table.shapes[case] as u16) << (4 * direction);
            }
        }
        for (side, shapes) in self.sides.iter_mut().zip(shapes) {
            let pattern = side.pattern_table[usize::from(shapes)];
            side.put(square, Spot { shapes, pattern });
        }
    }

    #[inline(always)]
    pub(super) fn cases(&self, square: Square, direction: usize) -> [usize; 2] {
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
    pub fn pattern(&self, side: Colour, square: Square) -> Pattern {
        self.sides[side.index()].spots[square.index()].pattern
    }

    #[inline(always)]
    pub(super) fn shape(&self, side: Colour, square: Square, direction: usize) -> Shape {
        let shapes = self.sides[side.index()].spots[square.index()].shapes;
        Shape::ALL[usize::from(shapes >> (4 * direction) & 15)]
    }

    /// The move that led to `height`. Moves that were undone are remembered until others are played.
    #[inline(always)]
    pub(super) fn move_to(&self, height: usize) -> Square {
        self.steps[height + 1].square
    }

    pub fn empty_squares(&self) -> SquareList {
        let mut squares = SquareList::new();
        self.empty.for_each(|square| squares.push(square));
        squares
    }

    /// The empty points along a line that a stone at `bit` bears on.
    #[inline(always)]
    pub(super) fn within_reach(rule: Rule, line: [u32; 2], bit: u32) -> impl Iterator<Item = u8> {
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
        let ([black, white], [black_log, white_log]) = (&mut self.sides, &mut step.changes);
        let (mut black_count, mut white_count) = (0, 0);
        black.change(square, 0, black_log, &mut black_count);
        white.change(square, 0, white_log, &mut white_count);
        for direction in 0..4 {
            let (line, bit) = self.stones.line(square, direction);
            for near in Field::within_reach(self.rule, line, bit) {
                let cases = line_cases(line, near.into());
                let at = square.step(direction, i16::from(near) - bit as i16);
                black.change(
                    at,
                    black.reshaped(at, direction, cases[0]),
                    black_log,
                    &mut black_count,
                );
                white.change(
                    at,
                    white.reshaped(at, direction, cases[1]),
                    white_log,
                    &mut white_count,
                );
            }
        }
        (step.square, step.made_five, step.change_counts) =
            (square, made_five, [black_count, white_count]);
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        self.toggle_stone(self.recent(0), self.turn.other());
        let step = &self.steps[self.height + 1];
        for side in 0..2 {
            self.sides[side].revert(&step.changes[side][..step.change_counts[side]]);
        }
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
        for (kept, made) in field.sides.iter().zip(&fresh.sides) {
            assert!(
                kept.spots == made.spots
                    && kept.counts == made.counts
                    && kept.listed == made.listed
            );
        }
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
