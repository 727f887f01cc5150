//! The board as a Gomocup host sees it: stones that come in any order, and leave in any order.

use crate::{
    error::{Error, Result},
    rules::Colour,
    wire::gomocup::Coordinates,
};

const OWN: u8 = 1;
const OPPONENT: u8 = 2;

#[derive(Clone)]
pub(super) struct Stones {
    pub size: u8,
    pub placed: Vec<(Coordinates, Colour)>,
    pub turn: Colour,
}

impl Stones {
    pub fn new(size: u8) -> Stones {
        Stones {
            size,
            placed: Vec::new(),
            turn: Colour::Black,
        }
    }

    /// Adds a line of `BOARD`. Until [`Stones::close_list`], the engine's stones count as Black's.
    pub fn add_listed(&mut self, at: Coordinates, owner: Option<u8>) -> Result<()> {
        match owner {
            Some(OWN) => self.put(at, Colour::Black),
            Some(OPPONENT) => self.put(at, Colour::White),
            _ => Err(Error::BadPosition(format!(
                "the owner of {at} is not 1 or 2"
            ))),
        }
    }

    /// Works out the colours. The engine is to move after `BOARD`, but maybe not after `yxboard`.
    pub fn close_list(&mut self, is_own_turn: bool) {
        let own = self
            .placed
            .iter()
            .filter(|it| it.1 == Colour::Black)
            .count();
        let others = self.placed.len() - own;
        let other_began = self.placed.first().is_some_and(|it| it.1 == Colour::White);
        let is_white = others > own || (others == own && other_began && !is_own_turn);
        if is_white {
            self.placed.iter_mut().for_each(|it| it.1 = it.1.other());
        }
        self.turn = Colour::BOTH[usize::from(if is_own_turn { is_white } else { others != own })];
    }

    pub fn play(&mut self, at: Coordinates) -> Result<()> {
        self.put(at, self.turn)?;
        self.turn = self.turn.other();
        Ok(())
    }

    pub fn take_back(&mut self, at: Coordinates) -> Result<()> {
        let index = self.placed.iter().position(|it| it.0 == at);
        self.placed
            .remove(index.ok_or_else(|| Error::NoHistory(format!("{at} is empty")))?);
        self.turn = self.turn.other();
        Ok(())
    }

    fn put(&mut self, at: Coordinates, colour: Colour) -> Result<()> {
        if at.point(self.size).is_none() {
            return Err(Error::IllegalMove(format!("{at} is off the board")));
        } else if self.placed.iter().any(|it| it.0 == at) {
            return Err(Error::IllegalMove(format!("{at} is taken")));
        }
        self.placed.push((at, colour));
        Ok(())
    }
}
