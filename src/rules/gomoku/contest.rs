//! Gomoku under an opening rule, where the players may change colours.

use arrayvec::ArrayVec;

use super::{Board, Opening, Square, Step, opening::Task};
use crate::{
    error::{Error, Result},
    rules::{
        Cell, Colour, Decision, Game, GameSpec, History, Move, Outcome, Painter, Point, Side, mix,
    },
};

const MOST_OFFERS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Stone(Square),
    Offer(Square),
    Decide(Decision),
}

impl From<Action> for Move {
    fn from(action: Action) -> Move {
        match action {
            Action::Stone(square) | Action::Offer(square) => square.into(),
            Action::Decide(decision) => Move::decide(decision),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Contest {
    board: Board,
    opening: Opening,
    black: Side,
    /// `None` once the opening is over.
    task: Option<Task>,
    /// The stones placed during the opening.
    placed: u8,
    offers_due: u8,
    offers: ArrayVec<Square, MOST_OFFERS>,
}

impl Contest {
    /// The board must be empty, and of a size that the opening allows.
    pub fn new(board: Board, opening: Opening) -> Contest {
        Contest {
            board,
            opening,
            black: Side::P1,
            task: Some((Step::Place, Colour::Black)),
            placed: 0,
            offers_due: 0,
            offers: ArrayVec::new(),
        }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn opening(&self) -> Opening {
        self.opening
    }

    pub fn step(&self) -> Option<Step> {
        self.task.map(|(step, _)| step)
    }

    pub fn placed(&self) -> u8 {
        self.placed
    }

    /// How many fifth stones are to be offered in all; 0 until that is known.
    pub fn offers_due(&self) -> u8 {
        self.offers_due
    }

    pub fn offers(&self) -> &[Square] {
        &self.offers
    }

    fn player(&self, colour: Colour) -> Side {
        match colour {
            Colour::Black => self.black,
            Colour::White => self.black.other(),
        }
    }

    fn decisions(&self) -> Vec<Decision> {
        match self.step() {
            Some(Step::Choose) => {
                let third = self.opening.third_choice(self.placed);
                [Decision::Swap, Decision::Stay]
                    .into_iter()
                    .chain(third)
                    .collect()
            }
            Some(Step::Declare) => (1..=Opening::MOST_DECLARED)
                .map(Decision::Declare)
                .collect(),
            _ => Vec::new(),
        }
    }

    fn is_within_reach(&self, square: Square) -> bool {
        let (Point { column, row }, centre) = (square.point(), self.board.size() / 2);
        let distance = column.abs_diff(centre).max(row.abs_diff(centre));
        self.opening
            .reach(self.placed)
            .is_none_or(|reach| distance <= reach)
    }

    fn decide(&mut self, decision: Decision) {
        if decision == Decision::Swap {
            self.black = self.black.other();
        }
        (self.task, self.offers_due) = match decision {
            Decision::Swap | Decision::Stay => {
                (self.opening.after_choice(self.placed), self.offers_due)
            }
            Decision::Add => (Some((Step::Place, Colour::White)), 0),
            Decision::Ten => (Some((Step::Offer, Colour::Black)), MOST_OFFERS as u8),
            Decision::Declare(offers) => (Some((Step::Choose, Colour::Black)), offers),
        };
    }

    /// What the step asks for, to follow the name of a move that is something else.
    fn demand(&self, step: Step) -> String {
        let list = |moves: Vec<Action>| {
            let names = moves.into_iter().map(|it| Move::from(it).to_string());
            names.collect::<Vec<_>>().join(", ")
        };
        let player = self.turn();
        match step {
            Step::Place => format!("{player} must place stone {}", self.placed + 1),
            Step::Choose => format!("{player} must choose one of {}", list(self.actions())),
            Step::Declare => format!(
                "{player} must say how many fifth stones to offer, from declare=1 to declare={}",
                Opening::MOST_DECLARED
            ),
            Step::Offer => format!("{player} must offer a point for the fifth stone"),
            Step::Pick => format!("{player} must pick one of {}", list(self.actions())),
        }
    }
}

impl History<Contest> {
    /// The same game with no opening rule: its stones alone.
    pub fn stones(&self) -> History<Board> {
        let mut stones = History::new(self.start().board.clone());
        for (_, action) in self.played() {
            if let Action::Stone(square) = action {
                stones.advance(square);
            }
        }
        stones
    }
}

impl Game for Contest {
    type Action = Action;

    fn spec(&self) -> GameSpec {
        GameSpec::Gomoku {
            rule: self.board.rule(),
            size: self.board.size(),
            opening: Some(self.opening),
        }
    }

    fn turn(&self) -> Side {
        self.player(self.task.map_or(self.board.mover(), |(_, colour)| colour))
    }

    fn colour(&self, player: Side) -> Colour {
        if player == self.black {
            Colour::Black
        } else {
            Colour::White
        }
    }

    fn actions(&self) -> Vec<Action> {
        let squares = self.board.actions().into_iter();
        match self.step() {
            None => squares.map(Action::Stone).collect(),
            Some(Step::Place) => squares
                .filter(|&it| self.is_within_reach(it))
                .map(Action::Stone)
                .collect(),
            Some(Step::Offer) => {
                let alike: Vec<_> = self
                    .offers
                    .iter()
                    .copied()
                    .flat_map(self.board.images())
                    .collect();
                squares
                    .filter(|it| !alike.contains(it))
                    .map(Action::Offer)
                    .collect()
            }
            Some(Step::Pick) => self.offers.iter().copied().map(Action::Stone).collect(),
            Some(Step::Choose | Step::Declare) => {
                self.decisions().into_iter().map(Action::Decide).collect()
            }
        }
    }

    fn play(&mut self, action: Action) {
        match action {
            Action::Stone(square) => {
                self.board.play(square);
                self.offers.clear();
                if let Some((step, placer)) = self.task {
                    self.placed += 1;
                    self.task = (step == Step::Place)
                        .then(|| self.opening.after_stone(self.placed, placer));
                }
            }
            Action::Offer(square) => {
                self.offers.push(square);
                if self.offers.len() == usize::from(self.offers_due) {
                    self.task = Some((Step::Pick, Colour::White));
                }
            }
            Action::Decide(decision) => self.decide(decision),
        }
    }

    fn check(&self, written: Move) -> Result<Action> {
        let illegal = |message: String| Err(Error::IllegalMove(message));
        let Some(step) = self.step() else {
            return match written.decision {
                Some(_) => illegal(format!(
                    "the opening is over, and with it the time for {written}"
                )),
                None => self.board.check(written).map(Action::Stone),
            };
        };
        if let Some(action) = self.actions().into_iter().find(|&it| written == it.into()) {
            return Ok(action);
        }
        if written.placement().is_none() || !matches!(step, Step::Place | Step::Offer) {
            return illegal(format!(
                "{written} cannot be played now: {}",
                self.demand(step)
            ));
        }
        let images = self.board.images()(self.board.check(written)?);
        illegal(
            match self
                .offers
                .iter()
                .find(|it| images.contains(it))
                .map(|&it| Move::from(it))
            {
                Some(offer) if offer == written => format!("{written} is on offer already"),
                Some(offer) => format!("{written} is the same as the offer {offer} by symmetry"),
                None if self.placed == 0 => {
                    let centre = self.board.size() / 2;
                    format!(
                        "the first stone goes on the centre, {}",
                        Point::new(centre, centre)
                    )
                }
                None => format!(
                    "{written} is too far out: stone {} lies within the central {width}x{width}",
                    self.placed + 1,
                    width = 2 * self.placed + 1
                ),
            },
        )
    }

    fn outcome(&self) -> Option<Outcome> {
        self.board.outcome().map(|outcome| Outcome {
            winner: outcome.winner.map(|it| self.player(it.first_colour())),
            ..outcome
        })
    }

    fn key(&self) -> u64 {
        let task = self.task.map_or(0, |(step, colour)| {
            1 | (colour as u64) << 1 | (step as u64) << 2 | u64::from(self.offers_due) << 8
        });
        let state = mix(1 << 56 | (self.opening as u64) << 24 | (self.black as u64) << 16 | task);
        let offers = self.offers.iter().map(|it| mix(it.key(Colour::Black)));
        offers.fold(self.board.key() ^ state, |key, offer| key ^ offer)
    }

    fn fen(&self) -> String {
        self.board.fen()
    }

    fn with_fen(&self, fen: &str) -> Result<Contest> {
        let board = self.board.with_fen(fen)?;
        self.opening
            .check_size(board.size())
            .map_err(Error::BadPosition)?;
        Ok(Contest {
            task: None,
            ..Contest::new(board, self.opening)
        })
    }

    fn cell(&self, point: Point) -> Option<Cell> {
        self.board.cell(point)
    }

    fn draw(&self, paint: Painter) -> String {
        self.board.draw(paint)
    }

    fn details(&self) -> Vec<(&'static str, String)> {
        let mut details = self.board.details();
        details.push(("black", self.black.to_string()));
        details.extend(self.step().map(|it| ("step", it.name().into())));
        let offers: Vec<_> = self
            .offers
            .iter()
            .map(|it| it.point().to_string())
            .collect();
        details.extend((!offers.is_empty()).then(|| ("offers", offers.join(","))));
        details
    }
}
