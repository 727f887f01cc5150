//! One block of a table, packed: two bits for each position, or a list of the unusual ones.
//!
//! Only the long losses keep their length. A win's length follows from the losses after it, and a
//! short loss's from a small search.

use super::{Verdict, index::Ranker};
use crate::rules::chengsan::Symmetry;

/// The longest loss whose length is not stored.
pub(super) const SHORT_LOSS: u8 = 6;
/// In two bits: the length follows the block's codes.
const LONG_LOSS: u8 = 3;

/// 0 is a draw, 1 a win, 2 a short loss, and any more a loss in that many plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry(u8);

impl Entry {
    #[inline(always)]
    pub fn new(verdict: Verdict, plies: u8) -> Entry {
        Entry(match verdict {
            Verdict::Draw => 0,
            Verdict::Win => 1,
            Verdict::Loss if plies <= SHORT_LOSS => 2,
            Verdict::Loss => plies,
        })
    }

    #[inline(always)]
    pub fn verdict(self) -> Verdict {
        [Verdict::Draw, Verdict::Win, Verdict::Loss][usize::from(self.0.min(2))]
    }

    pub fn long_loss(self) -> Option<u8> {
        (self.0 > SHORT_LOSS).then_some(self.0)
    }
}

/// Four codes to a byte and then the long losses; or, if it is shorter than those codes, the usual
/// entry and then a rank and an entry for each exception.
#[inline(always)]
pub(super) fn pack(entries: &[Entry]) -> Vec<u8> {
    let mut tallies = [0_u16; 3];
    for entry in entries {
        (0..3).for_each(|code| tallies[usize::from(code)] += u16::from(entry.0 == code));
    }
    let (most, usual) = (tallies[0], 0).max((tallies[1], 1)).max((tallies[2], 2));
    if 1 + 3 * (entries.len() - usize::from(most)) < entries.len().div_ceil(4) {
        let mut bytes = vec![usual];
        for (rank, entry) in (0_u16..).zip(entries).filter(|(_, it)| it.0 != usual) {
            bytes.extend(rank.to_le_bytes());
            bytes.push(entry.0);
        }
        return bytes;
    }
    let mut bytes = vec![0; entries.len().div_ceil(4)];
    for (rank, entry) in entries.iter().enumerate() {
        bytes[rank / 4] |= entry.0.min(LONG_LOSS) << (rank % 4 * 2);
    }
    bytes.extend(entries.iter().filter_map(|entry| entry.long_loss()));
    bytes
}

#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub bytes: &'a [u8],
    /// How many bytes two bits for each position would take.
    pub code_bytes: usize,
    pub to_stored: Symmetry,
    pub ranker: Ranker<'a>,
}

impl Block<'_> {
    #[inline(always)]
    pub fn verdict(&self, minor: u32) -> Verdict {
        if let [usual] = *self.bytes {
            return Entry(usual).verdict();
        }
        self.code(self.rank(minor)).verdict()
    }

    pub fn entry(&self, minor: u32) -> Entry {
        let rank = self.rank(minor);
        let code = self.code(rank);
        if code.0 != LONG_LOSS {
            return code;
        }
        let long_losses = |byte: u8| (byte & byte >> 1 & 0x55).count_ones() as usize;
        let before = self.bytes[..rank / 4].iter().map(|&it| long_losses(it));
        let beside = long_losses(self.bytes[rank / 4] & ((1 << (rank % 4 * 2)) - 1));
        Entry(self.bytes[self.code_bytes + before.sum::<usize>() + beside])
    }

    #[inline(always)]
    fn rank(&self, minor: u32) -> usize {
        self.ranker.rank(self.to_stored.points(minor))
    }

    #[inline(always)]
    fn code(&self, rank: usize) -> Entry {
        if self.bytes.len() >= self.code_bytes {
            return Entry(self.bytes[rank / 4] >> (rank % 4 * 2) & 3);
        }
        let (exceptions, _) = self.bytes[1..].as_chunks();
        let found = exceptions.binary_search_by_key(&(rank as u16), |&[low, high, _]| {
            u16::from_le_bytes([low, high])
        });
        Entry(found.map_or(self.bytes[0], |at| exceptions[at][2]))
    }
}
