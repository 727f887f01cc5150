//! What the patterns prove: forced replies, the defences to a three, and short wins.
//!
//! Everything here is exact, since claims of `mate` rest on it.

use arrayvec::ArrayVec;

use super::{
    field::Field, pattern::Threat, shape::Shape, spot::WEAKEST_LISTED, squares::SquareList,
};
use crate::rules::{
    Colour,
    gomoku::{Square, Stones, foul},
    set_bits,
};

/// With no more empty points than this, Black may run out of legal ones under Renju, and draw.
const CROWDED: usize = 24;

/// What the side to move has to answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Danger {
    None,
    /// Any move but these loses in two plies.
    Four(Blocks),
    /// Any move but these, or a four, loses in four plies.
    Three(Defences),
}

/// A five point, and under Caro perhaps the point that would shut that five in.
pub(crate) type Blocks = ArrayVec<Square, 2>;
type Defences = ArrayVec<Square, 5>;

impl Field {
    #[inline(always)]
    pub fn count(&self, side: Colour, threat: Threat) -> u16 {
        debug_assert!(threat >= WEAKEST_LISTED);
        self.listing.counts[side.index()][threat as usize]
    }

    /// Whether the side that is not to move could make `threat`.
    #[inline(always)]
    pub fn enemy_has(&self, threat: Threat) -> bool {
        self.count(self.turn().other(), threat) > 0
    }

    #[inline(always)]
    pub fn can_make_four(&self, side: Colour) -> bool {
        self.listing.counts[side.index()][Threat::Four as usize..=Threat::Five as usize] != [0; 5]
    }

    /// The squares where `side` would make `threat` or a stronger one, legal or not.
    #[inline(always)]
    pub fn squares_reaching(&self, side: Colour, threat: Threat, squares: &mut SquareList) {
        debug_assert!(threat >= WEAKEST_LISTED);
        self.listing.squares[side.index()].for_each(|square| {
            if self.pattern(side, square).reaches(threat) {
                squares.push(square);
            }
        });
    }

    /// Whether `side` may play on an empty square.
    #[inline(always)]
    pub fn allows(&mut self, side: Colour, square: Square) -> bool {
        !self.rule().restricts(side) || {
            let pattern = self.pattern(side, square);
            !pattern.is(Threat::Foul)
                && (!pattern.has_two_threes() || foul(&mut self.stones, square).is_none())
        }
    }

    /// Whether `side`, if it cannot stop a five, is sure to lose and not to draw for want of a move.
    #[inline(always)]
    pub fn threats_bind(&self, side: Colour) -> bool {
        !self.rule().restricts(side) || self.empty_count > CROWDED
    }

    #[inline(always)]
    pub fn has_legal_move(&mut self) -> bool {
        if self.threats_bind(self.turn()) {
            return self.empty_count > 0;
        }
        let (empty, mut found) = (self.empty, false);
        empty.for_each(|square| found = found || self.allows(self.turn(), square));
        found
    }

    /// Whether no five can ever be made. Only looked for once the board is nearly full.
    #[inline(always)]
    pub fn is_dead(&self) -> bool {
        const WORTH_LOOKING: usize = 40;
        self.empty_count <= WORTH_LOOKING && {
            let mut is_dead = true;
            self.empty
                .for_each(|square| is_dead &= self.spot(square).shapes == [0; 2]);
            is_dead
        }
    }

    /// Visits the other points where an enemy stone would weaken a four or a five that `side`
    /// makes on `square`. Outside Caro, those of a four are where it would become five.
    #[inline(always)]
    pub fn for_each_stop(
        &self,
        side: Colour,
        square: Square,
        weakest: Shape,
        mut visit: impl FnMut(Square),
    ) {
        let stops = &self.tables.shapes[side.index()].stops;
        for direction in (0..4).filter(|&it| self.shape(side, square, it) >= weakest) {
            let case = self.cases(square, direction)[side.index()];
            for bit in set_bits(stops[usize::from(case)]) {
                visit(square.step(direction, i16::from(bit) - Stones::CENTRE as i16));
            }
        }
    }

    /// The answers to the enemy's four, if it has one. Outside Caro, they answer one five point only.
    #[inline(always)]
    pub fn blocks(&self) -> Option<Blocks> {
        let point = self.five_point(self.turn().other())?;
        Some(match self.rule().is_caro() {
            true => self.caro_blocks(point),
            false => Blocks::from_iter([point]),
        })
    }

    /// The moves that stop every five of the enemy, which has one at `point`.
    #[inline(never)]
    fn caro_blocks(&self, point: Square) -> Blocks {
        let enemy = self.turn().other();
        let blocks_of = |five: Square| {
            let mut blocks = Blocks::from_iter([five]);
            if (0..4)
                .filter(|&it| self.shape(enemy, five, it) == Shape::Five)
                .count()
                == 1
            {
                self.for_each_stop(enemy, five, Shape::Five, |end| blocks.push(end));
            }
            blocks
        };
        let (mut common, mut fives) = (blocks_of(point), SquareList::new());
        self.squares_reaching(enemy, Threat::Five, &mut fives);
        for &five in fives.iter().filter(|&&it| it != point) {
            common.retain(|it| blocks_of(five).contains(it));
        }
        common
    }

    /// A point where `side` makes five.
    #[inline(always)]
    fn five_point(&self, side: Colour) -> Option<Square> {
        let mut found = None;
        if self.count(side, Threat::Five) > 0 {
            self.listing.squares[side.index()].for_each(|square| {
                if self.pattern(side, square).is(Threat::Five) {
                    found = Some(square);
                }
            });
        }
        found
    }

    /// The side to move must have no five to make.
    #[inline(always)]
    pub fn danger(&self) -> Danger {
        let enemy = self.turn().other();
        if !self.threats_bind(self.turn()) {
            return Danger::None;
        }
        if let Some(blocks) = self.blocks() {
            return Danger::Four(blocks);
        }
        let mut danger = Danger::None;
        if self.enemy_has(Threat::OpenFour) {
            self.listing.squares[enemy.index()].for_each(|square| {
                let pattern = self.pattern(enemy, square);
                // A stone almost anywhere might turn such a point into a foul.
                let is_doubtful = self.rule().restricts(enemy) && pattern.has_two_threes();
                if pattern.is(Threat::OpenFour) && !is_doubtful {
                    let stops = self.ways_to_stop(enemy, square);
                    match &mut danger {
                        Danger::Three(common) => common.retain(|it| stops.contains(it)),
                        _ => danger = Danger::Three(stops),
                    }
                }
            });
        }
        danger
    }

    /// The moves after which `side` would make no open four, and no two fours, on `square`.
    fn ways_to_stop(&self, side: Colour, square: Square) -> Defences {
        let fours = (0..4).map(|direction| match self.shape(side, square, direction) {
            Shape::OpenFour => 2,
            shape => u8::from(shape == Shape::Four),
        });
        let mut stops = Defences::from_iter([square]);
        if fours.sum::<u8>() == 2 {
            self.for_each_stop(side, square, Shape::Four, |point| stops.push(point));
        }
        stops
    }

    /// The plies in which the side to move surely wins, or loses if negative.
    #[inline(always)]
    pub fn plain_result(&mut self) -> Option<i32> {
        let (own, enemy) = (self.turn(), self.turn().other());
        if self.count(own, Threat::Five) > 0 {
            return Some(1);
        }
        match self.count(enemy, Threat::Five) {
            0 if self.threats_bind(enemy) => {}
            0 => return None,
            _ if !self.threats_bind(own) => return None,
            1 if !self.rule().restricts(own) => return None,
            1 => {
                return self
                    .five_point(enemy)
                    .filter(|&block| !self.allows(own, block))
                    .map(|_| -2);
            }
            _ if self.rule().is_caro() => {
                return self.blocks().filter(|it| it.is_empty()).map(|_| -2);
            }
            _ => return Some(-2),
        }
        if self.rule().restricts(own) {
            return (self.count(own, Threat::OpenFour) > 0 && self.legal_open_four().is_some())
                .then_some(3);
        }
        if self.count(own, Threat::OpenFour) > 0 {
            return Some(3);
        }
        // One stone cannot stop two lines, and the enemy has no four to gain a move with.
        let forks = self.count(own, Threat::FourThree) + self.count(own, Threat::DoubleThree);
        (forks > 0 && !self.can_make_four(enemy)).then_some(5)
    }

    fn legal_open_four(&mut self) -> Option<Square> {
        let mut squares = SquareList::new();
        self.squares_reaching(self.turn(), Threat::OpenFour, &mut squares);
        squares
            .into_iter()
            .find(|&square| self.allows(self.turn(), square))
    }
}
