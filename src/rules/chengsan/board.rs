//! A mill-game position and its rules.

use super::{
    Rule, Symmetry, explain,
    geometry::{ALL_POINTS, bit_at, mill_points, neighbours, point},
    text,
};
use crate::{
    error::{Error, Result},
    rules::{Cell, Game, GameSpec, Move, Outcome, Painter, Point, Reason, Side, mix, set_bits},
};

/// This many slides in a row without a capture draw the game.
pub(crate) const QUIET_PLY_LIMIT: u16 = 100;

/// A whole turn, in five bits each for where it ends, where it starts and what it takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Action(pub u16);

impl Action {
    /// Stands for the hand as an origin, and for no capture.
    pub const NOWHERE: u8 = 31;

    #[inline(always)]
    pub const fn new(from: u8, to: u8, takes: u8) -> Action {
        Action(to as u16 | (from as u16) << 5 | (takes as u16) << 10)
    }

    #[inline(always)]
    pub const fn to(self) -> u8 {
        self.0 as u8 & 31
    }

    #[inline(always)]
    pub const fn origin(self) -> u8 {
        (self.0 >> 5) as u8 & 31
    }

    #[inline(always)]
    pub const fn takes(self) -> u8 {
        (self.0 >> 10) as u8 & 31
    }

    #[inline(always)]
    pub const fn is_capture(self) -> bool {
        self.takes() != Action::NOWHERE
    }
}

impl From<Action> for Move {
    fn from(action: Action) -> Move {
        let written = |bit| (bit != Action::NOWHERE).then(|| point(bit));
        Move {
            from: written(action.origin()),
            to: written(action.to()),
            decision: None,
            takes: written(action.takes()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub(super) pieces: [u32; 2],
    pub(super) markers: u32,
    /// The mover's hand is empty only when both are.
    pub(super) hands: [u8; 2],
    pub(super) quiet_plies: u16,
    pub(super) turn: Side,
    pub(super) rule: Rule,
}

impl Board {
    pub fn new(rule: Rule) -> Board {
        let hands = [rule.pieces_each(); 2];
        Board {
            pieces: [0; 2],
            markers: 0,
            hands,
            quiet_plies: 0,
            turn: Side::P1,
            rule,
        }
    }

    /// With `p1` to move.
    #[cfg(test)]
    pub fn set_up(rule: Rule, pieces: [u32; 2], hands: [u8; 2], quiet_plies: u16) -> Board {
        Board {
            pieces,
            hands,
            quiet_plies,
            ..Board::new(rule)
        }
    }

    #[inline(always)]
    pub fn rule(&self) -> Rule {
        self.rule
    }

    #[inline(always)]
    pub fn pieces(&self, side: Side) -> u32 {
        self.pieces[side.index()]
    }

    #[inline(always)]
    pub fn markers(&self) -> u32 {
        self.markers
    }

    #[inline(always)]
    pub fn hand(&self, side: Side) -> u8 {
        self.hands[side.index()]
    }

    #[inline(always)]
    pub fn placements_left(&self) -> u8 {
        self.hands[0] + self.hands[1]
    }

    /// The same position, as if a piece had just been taken.
    pub fn with_fresh_count(&self) -> Board {
        Board {
            quiet_plies: 0,
            ..*self
        }
    }

    pub fn image(&self, symmetry: Symmetry) -> Board {
        Board {
            pieces: self.pieces.map(|it| symmetry.points(it)),
            markers: symmetry.points(self.markers),
            ..*self
        }
    }

    /// 59 bits that spell the position, less its quiet count.
    #[inline(always)]
    pub fn spelling(&self) -> u64 {
        let (first, second) = (self.pieces[0] | self.markers, self.pieces[1] | self.markers);
        let hands = u64::from(self.hands[0]) << 4 | u64::from(self.hands[1]);
        let state = (self.rule as u64) << 9 | hands << 1 | self.turn as u64;
        state << 48 | u64::from(first) << 24 | u64::from(second)
    }

    /// The least spelling of the position's images, and the way to that image.
    #[inline(always)]
    pub fn oriented_code(&self) -> (u64, Symmetry) {
        let (first, second) = (self.pieces[0] | self.markers, self.pieces[1] | self.markers);
        let (points, symmetry) = Symmetry::least_pair(first, second);
        (self.spelling() >> 48 << 48 | points, symmetry)
    }

    /// What a position shares with its images, and with no other.
    #[inline(always)]
    pub fn code(&self) -> u64 {
        self.oriented_code().0
    }

    /// The position that a code spells, if that is one from the placing phase.
    pub fn from_code(code: u64) -> Option<Board> {
        let (first, second) = ((code >> 24) as u32 & ALL_POINTS, code as u32 & ALL_POINTS);
        let board = Board {
            pieces: [first & !second, second & !first],
            markers: first & second,
            hands: [(code >> 53) as u8 & 15, (code >> 49) as u8 & 15],
            quiet_plies: 0,
            turn: Side::BOTH[(code >> 48) as usize & 1],
            rule: *Rule::ALL.get((code >> 57) as usize)?,
        };
        (board.is_placing() && text::flaw(&board).is_none()).then_some(board)
    }

    /// Pieces on the board and in hand.
    #[inline(always)]
    pub fn material(&self, side: Side) -> u32 {
        self.pieces(side).count_ones() + u32::from(self.hand(side))
    }

    #[inline(always)]
    pub fn empty(&self) -> u32 {
        ALL_POINTS & !(self.pieces[0] | self.pieces[1] | self.markers)
    }

    #[inline(always)]
    pub fn is_placing(&self) -> bool {
        self.hands[0] | self.hands[1] != 0
    }

    #[inline(always)]
    pub fn flies(&self, side: Side) -> bool {
        self.rule.three_pieces_fly() && !self.is_placing() && self.pieces(side).count_ones() == 3
    }

    /// The pieces that a mill of the side to move may take.
    #[inline(always)]
    pub fn takeable(&self) -> u32 {
        self.rule.takeable(self.pieces(self.turn.other()))
    }

    /// Visits each move that ends on one of `targets`, whether or not the game is over.
    #[inline(always)]
    pub fn for_each_action(&self, targets: u32, mut visit: impl FnMut(Action)) {
        let (own, mut targets) = (self.pieces(self.turn), targets & self.empty());
        let (closing, flies) = (mill_points(self.rule, own), self.flies(self.turn));
        if !self.is_placing() && !flies {
            targets &= neighbours(self.rule, own);
        }
        for to in set_bits(targets) {
            let origins = match () {
                () if self.is_placing() => 1 << Action::NOWHERE,
                () if flies => own,
                () => own & neighbours(self.rule, 1 << to),
            };
            for from in set_bits(origins) {
                let closes = closing >> to & 1 == 1
                    && mill_points(self.rule, own & !(1 << from)) >> to & 1 == 1;
                let victims = if closes { self.takeable() } else { 0 };
                for takes in set_bits(if victims == 0 {
                    1 << Action::NOWHERE
                } else {
                    victims
                }) {
                    visit(Action::new(from, to, takes));
                }
            }
        }
    }

    /// The position after a legal move. Built whole, so that it can stay in registers.
    #[inline(always)]
    pub fn after(&self, action: Action) -> Board {
        let (is_first, enemy) = (self.turn == Side::P1, self.turn.other());
        let moved = (1 << action.origin() | 1 << action.to()) & ALL_POINTS;
        let taken = 1 << action.takes() & ALL_POINTS;
        let changes = if is_first {
            [moved, taken]
        } else {
            [taken, moved]
        };
        let pieces = [self.pieces[0] ^ changes[0], self.pieces[1] ^ changes[1]];
        if !self.is_placing() {
            let quiet_plies = if taken == 0 { self.quiet_plies + 1 } else { 0 };
            return Board {
                pieces,
                quiet_plies,
                turn: enemy,
                ..*self
            };
        }
        let hands = [
            self.hands[0] - u8::from(is_first),
            self.hands[1] - u8::from(!is_first),
        ];
        let markers = if self.rule.has_markers() {
            self.markers | taken
        } else {
            0
        };
        let (markers, turn) = match hands {
            [0, 0] => (0, self.rule.first_slider()),
            // With the uneven hands of a set-up position, one side may have to go on alone.
            [0, _] => (markers, Side::P2),
            [_, 0] => (markers, Side::P1),
            _ => (markers, enemy),
        };
        Board {
            pieces,
            markers,
            hands,
            quiet_plies: 0,
            turn,
            rule: self.rule,
        }
    }
}

impl Game for Board {
    type Action = Action;

    fn spec(&self) -> GameSpec {
        GameSpec::Chengsan { rule: self.rule }
    }

    #[inline(always)]
    fn turn(&self) -> Side {
        self.turn
    }

    fn actions(&self) -> Vec<Action> {
        let mut actions = Vec::with_capacity(32);
        if self.outcome().is_none() {
            self.for_each_action(ALL_POINTS, |action| actions.push(action));
        }
        actions
    }

    fn play(&mut self, action: Action) {
        *self = self.after(action);
    }

    fn check(&self, written: Move) -> Result<Action> {
        let legal = self
            .actions()
            .into_iter()
            .find(|&action| Move::from(action) == written);
        legal.ok_or_else(|| Error::IllegalMove(explain::why_illegal(self, written)))
    }

    #[inline(always)]
    fn outcome(&self) -> Option<Outcome> {
        if self.material(Side::P1) < 3 {
            Some(Outcome::win(Side::P2, Reason::TooFew))
        } else if self.material(Side::P2) < 3 {
            Some(Outcome::win(Side::P1, Reason::TooFew))
        } else if self.is_placing() {
            None
        } else if self.empty() == 0 {
            Some(Outcome::win(Side::P2, Reason::BoardFull))
        } else if neighbours(self.rule, self.pieces(self.turn)) & self.empty() == 0
            && !self.flies(self.turn)
        {
            Some(Outcome::win(self.turn.other(), Reason::Blocked))
        } else {
            (self.quiet_plies >= QUIET_PLY_LIMIT).then_some(Outcome::draw(Reason::NoCapture))
        }
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        let pieces = u64::from(self.pieces[0]) | u64::from(self.pieces[1]) << 24;
        let hands = u64::from(self.hands[0]) | u64::from(self.hands[1]) << 4;
        let state = hands | (self.turn as u64) << 8 | (self.rule as u64) << 9;
        mix((pieces | state << 48) ^ u64::from(self.markers).wrapping_mul(0xd6e8_feb8_6659_fd93))
    }

    fn fen(&self) -> String {
        text::write_fen(self)
    }

    fn with_fen(&self, fen: &str) -> Result<Board> {
        text::parse_fen(self.rule, fen)
    }

    fn cell(&self, point: Point) -> Option<Cell> {
        let mask = 1 << bit_at(point)?;
        Some(
            match Side::BOTH
                .into_iter()
                .find(|&side| self.pieces(side) & mask != 0)
            {
                Some(side) => Cell::Piece(side.first_colour()),
                None if self.markers & mask != 0 => Cell::Marker,
                None => Cell::Empty,
            },
        )
    }

    fn draw(&self, paint: Painter) -> String {
        text::draw(self, paint)
    }

    fn details(&self) -> Vec<(&'static str, String)> {
        let [stones, sticks] = self.pieces.map(u32::count_ones);
        vec![
            (
                "phase",
                if self.is_placing() {
                    "placing"
                } else {
                    "moving"
                }
                .into(),
            ),
            ("hand", format!("{}-{}", self.hands[0], self.hands[1])),
            ("pieces", format!("{stones}-{sticks}")),
        ]
    }

    #[inline(always)]
    /// Earlier positions that could stand again would have to be symmetrical too.
    fn symmetries(&self) -> Vec<u8> {
        let keeps = |symmetry: &Symmetry| {
            let sets = [self.pieces[0], self.pieces[1], self.markers];
            sets.into_iter().all(|it| symmetry.points(it) == it)
        };
        let kept = Symmetry::all().filter(keeps).map(|it| it.0);
        kept.filter(|&it| it == 0 || self.reversible_plies() == 0)
            .collect()
    }

    fn image(&self, action: Action, symmetry: u8) -> Action {
        Symmetry(symmetry).action(action)
    }

    fn reversible_plies(&self) -> usize {
        self.quiet_plies.into()
    }
}
