//! A Reversi position and its rules.

use super::bits::{SYMMETRIES, final_margin, flips, image, placements, square_image};
use crate::{
    error::{Error, Result, quoted},
    rules::{
        Cell, Colour, Game, GameSpec, Move, Outcome, Painter, Point, Reason, Side,
        diagram::draw_grid, fen, mix, notation::join_moves, set_bits,
    },
};

/// A square's bit, or [`Square::PASS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Square(pub u8);

impl Square {
    pub const PASS: Square = Square(64);

    fn at(point: Point) -> Option<Square> {
        (point.column < 8 && point.row < 8).then(|| Square(point.row * 8 + point.column))
    }
}

impl From<Square> for Move {
    fn from(square: Square) -> Move {
        match square {
            Square::PASS => Move::PASS,
            Square(bit) => Move::place(Point::new(bit % 8, bit / 8)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    own: u64,
    other: u64,
    turn: Side,
}

impl Board {
    pub const START: Board = Board {
        own: 0x0008_1000_0000,
        other: 0x0010_0800_0000,
        turn: Side::P1,
    };

    pub fn discs(&self, side: Side) -> u64 {
        if side == self.turn {
            self.own
        } else {
            self.other
        }
    }

    /// The lead of `side` in discs if the game ended now. Empty squares go to the leader.
    pub fn margin(&self, side: Side) -> i32 {
        final_margin(self.discs(side), self.discs(side.other()))
    }

    fn why_illegal(&self, written: Move) -> String {
        let mover = self.spec().side_name(self.turn);
        if self.forced_pass().is_some() {
            return format!("{mover} must pass");
        }
        let cause = match written.placement().map(|point| self.cell(point)) {
            Some(Some(Cell::Empty)) => format!("{written} flips no disc"),
            Some(Some(_)) => format!("{written} is taken"),
            Some(None) => format!("{written} is off the board"),
            None if written == Move::PASS => "a pass is legal only with no other move".into(),
            None => format!("Reversi has no {written}"),
        };
        let legal: Vec<Move> = self.actions().into_iter().map(Move::from).collect();
        format!("{cause}; {mover} can play {}", join_moves(&legal))
    }
}

/// Reads the 64 squares of the OBF form.
fn parse_obf(squares: &str) -> Result<Vec<Cell>> {
    let cell = |letter: char| match letter {
        'X' | 'x' | '*' => Ok(Cell::Piece(Colour::Black)),
        'O' | 'o' => Ok(Cell::Piece(Colour::White)),
        '-' | '.' => Ok(Cell::Empty),
        _ => Err(fen::bad(format!(
            "a square is X, O or -, not {}",
            quoted(&letter.to_string())
        ))),
    };
    match squares.chars().count() {
        64 => squares.chars().map(cell).collect(),
        count => Err(fen::bad(format!(
            "expected 8 rows split by /, or 64 squares, not {count}"
        ))),
    }
}

impl Game for Board {
    type Action = Square;

    fn spec(&self) -> GameSpec {
        GameSpec::Reversi
    }

    fn turn(&self) -> Side {
        self.turn
    }

    fn actions(&self) -> Vec<Square> {
        match placements(self.own, self.other) {
            0 => self.forced_pass().into_iter().collect(),
            squares => {
                let mut actions = Vec::with_capacity(squares.count_ones() as usize);
                actions.extend(set_bits(squares).map(Square));
                actions
            }
        }
    }

    fn play(&mut self, square: Square) {
        if square != Square::PASS {
            let turned = flips(self.own, self.other, square.0);
            self.own |= turned | 1 << square.0;
            self.other ^= turned;
        }
        *self = Board {
            own: self.other,
            other: self.own,
            turn: self.turn.other(),
        };
    }

    fn check(&self, written: Move) -> Result<Square> {
        let is_open = |square: &Square| placements(self.own, self.other) >> square.0 & 1 == 1;
        let legal = match written {
            Move::PASS => self.forced_pass(),
            _ => written.placement().and_then(Square::at).filter(is_open),
        };
        legal.ok_or_else(|| Error::IllegalMove(self.why_illegal(written)))
    }

    fn symmetries(&self) -> Vec<u8> {
        let keeps = |&symmetry: &u8| {
            image(self.own, symmetry) == self.own && image(self.other, symmetry) == self.other
        };
        (0..SYMMETRIES).filter(keeps).collect()
    }

    fn image(&self, square: Square, symmetry: u8) -> Square {
        match square {
            Square::PASS => square,
            Square(bit) => Square(square_image(bit, symmetry)),
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        if placements(self.own, self.other) != 0 || placements(self.other, self.own) != 0 {
            return None;
        }
        let winner = Side::BOTH.into_iter().find(|&side| self.margin(side) > 0);
        Some(Outcome {
            winner,
            reason: Reason::Discs,
        })
    }

    fn key(&self) -> u64 {
        mix(mix(self.own) ^ self.other) ^ self.turn as u64
    }

    fn fen(&self) -> String {
        let row = |row| {
            (0..8)
                .filter_map(|column| self.cell(Point::new(column, row)))
                .collect()
        };
        format!(
            "{} {}",
            fen::write_rows((0..8).map(row)),
            self.turn.first_colour().symbol()
        )
    }

    fn with_fen(&self, text: &str) -> Result<Board> {
        // An OBF line goes on with `; move:score` pairs.
        let text = text.split(';').next().unwrap_or(text);
        let shape = "the rows and the side to move, as in 8/8/8/3ox3/3xo3/8/8/8 x";
        let [squares, turn] = fen::words(text, shape)?;
        let cells = if squares.contains('/') {
            fen::parse_rows(squares, &[8; 8])?
        } else {
            parse_obf(squares)?
        };
        let mut discs = [0; 2];
        for (bit, cell) in cells.into_iter().enumerate() {
            if let Some(side) = fen::owner(cell)? {
                discs[side.index()] |= 1 << bit;
            }
        }
        let turn = fen::parse_colour(turn)?.first_player();
        Ok(Board {
            own: discs[turn.index()],
            other: discs[turn.other().index()],
            turn,
        })
    }

    fn cell(&self, point: Point) -> Option<Cell> {
        let Square(bit) = Square::at(point)?;
        let owner = Side::BOTH
            .into_iter()
            .find(|&side| self.discs(side) >> bit & 1 == 1);
        Some(owner.map_or(Cell::Empty, |it| Cell::Piece(it.first_colour())))
    }

    fn draw(&self, paint: Painter) -> String {
        draw_grid(self, 8, 0..8, paint)
    }

    fn details(&self) -> Vec<(&'static str, String)> {
        let [black, white] = Side::BOTH.map(|side| self.discs(side).count_ones());
        vec![("discs", format!("{black}-{white}"))]
    }

    fn forced_pass(&self) -> Option<Square> {
        (placements(self.own, self.other) == 0 && placements(self.other, self.own) != 0)
            .then_some(Square::PASS)
    }
}
