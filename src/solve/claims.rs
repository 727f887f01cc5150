//! Results claimed for positions, sorted: what a proof and the built-in book are made of.

use std::path::Path;

use super::checked::{CheckedFile, Format};
use crate::{error::Result, rules::chengsan::Board, search::Bounds};

const FORMAT: Format = Format {
    name: "proof",
    version: 1,
};

/// A position's code, and in the four bits below it the bounds on its mover's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Claim(u64);

impl Claim {
    pub fn new(board: &Board, bounds: Bounds) -> Claim {
        Claim(board.code() << 4 | bounds.pack())
    }

    pub(super) fn code(self) -> u64 {
        self.0 >> 4
    }

    /// `None` if no game has such a position.
    pub fn board(self) -> Option<Board> {
        Board::from_code(self.code())
    }

    pub fn bounds(self) -> Bounds {
        Bounds::unpack(self.0)
    }
}

/// One claim for each position, in the order of their codes.
#[derive(Clone, Default)]
pub(crate) struct Claims(Vec<Claim>);

impl Claims {
    pub fn all(&self) -> &[Claim] {
        &self.0
    }

    pub fn of(&self, board: &Board) -> Bounds {
        let found = self.0.binary_search_by_key(&board.code(), |it| it.code());
        found.map_or(Bounds::NONE, |at| self.0[at].bounds())
    }

    pub fn add(&mut self, more: impl IntoIterator<Item = Claim>) {
        self.0.extend(more);
        self.0.sort();
        self.0.dedup_by(|later, kept| {
            let is_same = later.code() == kept.code();
            if is_same {
                kept.0 = kept.code() << 4 | kept.bounds().and(later.bounds()).pack();
            }
            is_same
        });
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let bytes: Vec<_> = self.0.iter().map(|it| it.0.to_le_bytes()).collect();
        CheckedFile::write(path, &FORMAT, &[bytes.as_flattened()])
    }

    /// Also gives the file's checksum.
    pub fn read(path: &Path) -> Result<(Claims, u32)> {
        let file = CheckedFile::open(path, &FORMAT)?;
        let claims = Claims::parse(file.read_all()?);
        let claims = claims.ok_or_else(|| file.damaged("its claims are out of order"))?;
        Ok((claims, file.checksum()))
    }

    /// From the bytes of a file that is built in.
    pub fn built_in(file: &[u8]) -> Option<Claims> {
        Claims::parse(FORMAT.content(file).ok().map(|it| &file[it])?)
    }

    fn parse(bytes: &[u8]) -> Option<Claims> {
        let (words, rest) = bytes.as_chunks();
        let claims: Vec<_> = words
            .iter()
            .map(|&it| Claim(u64::from_le_bytes(it)))
            .collect();
        (rest.is_empty() && claims.is_sorted_by(|a, b| a.code() < b.code()))
            .then_some(Claims(claims))
    }
}
