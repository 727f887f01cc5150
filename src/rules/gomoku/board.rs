//! A Gomoku position and its rules.

use super::{Foul, Rule, SIZES, Square, Stones, foul};
use crate::{
    error::{Error, Result},
    rules::{
        Cell, Colour, Game, GameSpec, Move, Outcome, Painter, Point, Reason, Side,
        diagram::draw_grid, fen, mix,
    },
};

/// An unbroken row that wins.
#[derive(Clone, Copy, Debug)]
struct Five {
    side: Colour,
    first: Square,
    direction: usize,
    length: i16,
}

#[derive(Clone, Debug)]
pub(crate) struct Board {
    stones: Stones,
    rule: Rule,
    turn: Colour,
    key: u64,
    five: Option<Five>,
}

impl Board {
    /// Enters the key while White is to move.
    pub const TURN_KEY: u64 = mix(1 << 32);

    pub fn new(rule: Rule, size: u8) -> Board {
        let key = mix((rule as u64 + 1) << 48 | u64::from(size) << 40);
        Board {
            stones: Stones::new(size),
            rule,
            turn: Colour::Black,
            key,
            five: None,
        }
    }

    pub fn stones(&self) -> &Stones {
        &self.stones
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn size(&self) -> u8 {
        self.stones.size()
    }

    /// The colour of the next stone.
    pub fn mover(&self) -> Colour {
        self.turn
    }

    /// The squares that `square` goes to under the symmetries of the position, itself among them.
    pub fn images(&self) -> impl Fn(Square) -> Vec<Square> {
        let symmetries = self.symmetries();
        move |square| {
            let images = symmetries.iter().map(|&it| self.image(square, it));
            images.collect()
        }
    }

    /// The points of the winning row, from the left or from below; none before a win.
    pub fn winning_line(&self) -> Vec<Point> {
        let points =
            |five: Five| (0..five.length).map(move |it| five.first.step(five.direction, it));
        let mut line: Vec<Point> = self
            .five
            .into_iter()
            .flat_map(points)
            .map(Square::point)
            .collect();
        line.sort();
        line
    }

    /// Black's forbidden points, whoever is to move.
    pub fn forbidden_points(&self) -> Vec<(Point, Foul)> {
        if self.rule != Rule::Renju {
            return Vec::new();
        }
        let mut scratch = self.stones.clone();
        let with_foul = |square: Square| Some((square.point(), foul(&mut scratch, square)?));
        let mut points: Vec<_> = self.stones.empty_squares().filter_map(with_foul).collect();
        points.sort_by_key(|&(point, _)| point);
        points
    }

    fn allowed_squares(&self) -> impl Iterator<Item = Square> {
        let mut scratch = self.rule.restricts(self.turn).then(|| self.stones.clone());
        self.stones.empty_squares().filter(move |&square| {
            scratch
                .as_mut()
                .is_none_or(|stones| foul(stones, square).is_none())
        })
    }

    fn put(&mut self, square: Square, side: Colour) {
        self.stones.toggle(square, side);
        self.key ^= square.key(side);
    }

    fn end_turn(&mut self) {
        self.turn = self.turn.other();
        self.key ^= Board::TURN_KEY;
    }

    fn five_through(&self, square: Square, side: Colour) -> Option<Five> {
        (0..4).find_map(|direction| {
            let (behind, ahead) = self.stones.run(square, direction, side);
            let length = behind + 1 + ahead;
            let is_enemy =
                |steps| self.stones.owner(square.step(direction, steps)) == Some(side.other());
            let is_shut_in = || self.rule.is_caro() && is_enemy(-behind - 1) && is_enemy(ahead + 1);
            let wins =
                (length == 5 && !is_shut_in()) || (length > 5 && self.rule.overline_wins(side));
            wins.then(|| Five {
                side,
                first: square.step(direction, -behind),
                direction,
                length,
            })
        })
    }

    fn five_of(&self, side: Colour) -> Option<Five> {
        let mut own = self
            .stones
            .squares()
            .filter(|&it| self.stones.owner(it) == Some(side));
        own.find_map(|square| self.five_through(square, side))
    }
}

impl Game for Board {
    type Action = Square;

    fn spec(&self) -> GameSpec {
        GameSpec::gomoku(self.rule, self.size())
    }

    fn turn(&self) -> Side {
        self.turn.first_player()
    }

    fn actions(&self) -> Vec<Square> {
        if self.five.is_some() {
            Vec::new()
        } else {
            self.allowed_squares().collect()
        }
    }

    fn play(&mut self, square: Square) {
        self.put(square, self.turn);
        self.five = self.five_through(square, self.turn);
        self.end_turn();
    }

    fn check(&self, written: Move) -> Result<Square> {
        let illegal = |message: String| Err(Error::IllegalMove(message));
        if written.decision.is_some() {
            return illegal(format!(
                "{written} belongs to an opening rule: a move here is one point, such as c3"
            ));
        }
        let Some(point) = written.placement() else {
            return illegal(format!(
                "Gomoku has no {written}: a move is one point, such as c3"
            ));
        };
        match self.cell(point) {
            Some(Cell::Empty) => {}
            Some(_) => return illegal(format!("{point} is taken")),
            None => {
                let last = Point::new(self.size() - 1, self.size() - 1);
                return illegal(format!(
                    "{point} is off the board, which runs from a1 to {last}"
                ));
            }
        }
        let square = Square::at(point);
        if self.rule.restricts(self.turn)
            && let Some(kind) = foul(&mut self.stones.clone(), square)
        {
            return illegal(format!("{point} is forbidden for Black: {kind}"));
        }
        Ok(square)
    }

    fn outcome(&self) -> Option<Outcome> {
        match self.five {
            Some(five) => Some(Outcome::win(five.side.first_player(), Reason::Five)),
            None => self
                .allowed_squares()
                .next()
                .is_none()
                .then_some(Outcome::draw(Reason::BoardFull)),
        }
    }

    fn symmetries(&self) -> Vec<u8> {
        let stones = &self.stones;
        let keeps = |&symmetry: &u8| {
            let mut squares = stones.squares();
            squares.all(|it| stones.owner(it) == stones.owner(self.image(it, symmetry)))
        };
        std::iter::once(0).chain((1..8).filter(keeps)).collect()
    }

    fn image(&self, square: Square, symmetry: u8) -> Square {
        let (Point { column, row }, last) = (square.point(), self.size() - 1);
        let flip = |bit: u8, at: u8| if symmetry & bit == 0 { at } else { last - at };
        let (x, y) = (flip(1, column), flip(2, row));
        Square::at(if symmetry & 4 == 0 {
            Point::new(x, y)
        } else {
            Point::new(y, x)
        })
    }

    fn key(&self) -> u64 {
        self.key
    }

    fn fen(&self) -> String {
        let row = |row| {
            (0..self.size())
                .filter_map(|it| self.cell(Point::new(it, row)))
                .collect()
        };
        format!(
            "{} {}",
            fen::write_rows((0..self.size()).rev().map(row)),
            self.turn.symbol()
        )
    }

    fn with_fen(&self, text: &str) -> Result<Board> {
        let [rows, turn] = fen::words(text, "the rows and the side to move, as in 5/5/2x2/5/5 o")?;
        let count = rows.split('/').count();
        let size = u8::try_from(count)
            .ok()
            .filter(|size| SIZES.contains(size))
            .ok_or_else(|| {
                fen::bad(format!(
                    "a board has {} to {} rows, not {count}",
                    SIZES.start(),
                    SIZES.end()
                ))
            })?;
        let mut board = Board::new(self.rule, size);
        for (index, cell) in fen::parse_rows(rows, &vec![count; count])?
            .into_iter()
            .enumerate()
        {
            if let Some(side) = fen::owner(cell)? {
                let point = Point::new((index % count) as u8, size - 1 - (index / count) as u8);
                board.put(Square::at(point), side);
            }
        }
        if fen::parse_colour(turn)? == Colour::White {
            board.end_turn();
        }
        board.five = match Colour::BOTH.map(|side| board.five_of(side)) {
            [Some(_), Some(_)] => return Err(fen::bad("both sides have a winning row")),
            [black, white] => black.or(white),
        };
        Ok(board)
    }

    fn cell(&self, point: Point) -> Option<Cell> {
        (point.column < self.size() && point.row < self.size()).then(|| {
            self.stones
                .owner(Square::at(point))
                .map_or(Cell::Empty, Cell::Piece)
        })
    }

    fn draw(&self, paint: Painter) -> String {
        draw_grid(self, self.size(), (0..self.size()).rev(), paint)
    }

    fn details(&self) -> Vec<(&'static str, String)> {
        match self.winning_line()[..] {
            [first, .., last] => vec![("line", format!("{first}-{last}"))],
            _ => Vec::new(),
        }
    }
}
