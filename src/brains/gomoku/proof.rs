//! Proof numbers: how much work it looks to be to prove an attack, and to refute it.

use super::pattern::{Pattern, Threat};
use crate::{brains::tunable::tunables, rules::gomoku::Square, search::Entry};

tunables! {
    /// The first guess at the work to prove a four, a three, and a quieter attack.
    four_work = 2;
    three_work = 4;
    quiet_work = 12;
    /// The guess grows by one for each this much promise that a move lags the best.
    promise_a_work = 48;
    /// And by this many sixteenths of itself for each ply from the root, to put short wins first.
    work_a_ply = 3;
}

/// Stands for a proof, or a refutation, that cannot be had.
pub(super) const UNREACHABLE: u32 = u16::MAX as u32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Proof {
    /// 0 once the attack is proven to win.
    pub to_prove: u32,
    /// 0 once the attack has failed.
    pub to_refute: u32,
    /// In a proven position: the plies to the five, and the quickest attack or longest defence.
    pub plies: usize,
    pub best: Square,
    /// The logarithm of the nodes spent on it.
    work: u32,
}

impl Proof {
    pub const UNKNOWN: Proof = Proof {
        to_prove: 1,
        to_refute: 1,
        plies: 0,
        best: Square(0),
        work: 0,
    };
    pub const REFUTED: Proof = Proof {
        to_prove: UNREACHABLE,
        to_refute: 0,
        ..Proof::UNKNOWN
    };

    pub const fn won(plies: usize) -> Proof {
        Proof {
            to_prove: 0,
            to_refute: UNREACHABLE,
            plies,
            ..Proof::UNKNOWN
        }
    }

    /// The numbers of a move that has not been tried, from what it makes and how far it lags.
    #[inline(always)]
    pub fn guess(pattern: Pattern, gap: i32, ply: usize, is_attack: bool) -> Proof {
        let unlikeliness = (gap / promise_a_work()).clamp(0, 64) as u32;
        if !is_attack {
            return Proof {
                to_prove: 2,
                to_refute: 1 + unlikeliness / 4,
                ..Proof::UNKNOWN
            };
        }
        let work = match () {
            () if pattern.reaches(Threat::Four) => four_work(),
            () if pattern.reaches(Threat::Three) => three_work(),
            () => quiet_work(),
        };
        Proof {
            to_prove: (work as u32 + unlikeliness) * (16 + work_a_ply() as u32 * ply as u32) / 16,
            ..Proof::UNKNOWN
        }
    }

    #[inline(always)]
    pub fn is_settled(self) -> bool {
        self.to_prove == 0 || self.to_refute == 0
    }

    /// The verdict of the position whose move `best` leads to this settled one.
    pub fn after(self, best: Square) -> Proof {
        Proof {
            plies: self.plies + 1,
            best,
            ..self
        }
    }

    pub fn add_work(&mut self, nodes: u64) {
        self.work = (nodes + 1).ilog2();
    }

    /// A position's numbers from its moves', the index of the move to work on, and the number at
    /// which another move would take its place.
    #[inline(always)]
    pub fn combine(
        moves: impl Iterator<Item = (Square, Proof)>,
        is_attacking: bool,
    ) -> (Proof, usize, u32) {
        // The mover needs one move to succeed, and the other side needs all of them to fail.
        let (mut least, mut runner_up, mut sum, mut chosen) = (UNREACHABLE, UNREACHABLE, 0, 0);
        let mut best: Option<(Square, usize)> = None;
        for (index, (square, proof)) in moves.enumerate() {
            let (own, other) = if is_attacking {
                (proof.to_prove, proof.to_refute)
            } else {
                (proof.to_refute, proof.to_prove)
            };
            runner_up = runner_up.min(own.max(least));
            if own < least {
                (least, chosen) = (own, index);
            }
            sum += other;
            if proof.to_prove == 0
                && best.is_none_or(|(_, plies)| (proof.plies + 1 < plies) == is_attacking)
            {
                best = Some((square, proof.plies + 1));
            }
        }
        let sum = if least == 0 {
            UNREACHABLE
        } else {
            sum.min(UNREACHABLE - 1)
        };
        let (to_prove, to_refute) = if is_attacking {
            (least, sum)
        } else {
            (sum, least)
        };
        let (best, plies) = best.unwrap_or_default();
        (
            Proof {
                to_prove,
                to_refute,
                plies,
                best,
                work: 0,
            },
            chosen,
            runner_up,
        )
    }
}

impl Entry for Proof {
    /// A proven position has no use for `to_refute`, and keeps its plies there.
    #[inline(always)]
    fn pack(self) -> u64 {
        let second = if self.to_prove == 0 {
            self.plies as u64
        } else {
            self.to_refute.into()
        };
        u64::from(self.to_prove)
            | second << 16
            | u64::from(self.best.0) << 32
            | u64::from(self.work) << 42
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Proof {
        let (first, second) = (u32::from(bits as u16), (bits >> 16) as u16);
        let numbers = match first {
            0 => Proof::won(second.into()),
            _ => Proof {
                to_prove: first,
                to_refute: second.into(),
                ..Proof::UNKNOWN
            },
        };
        Proof {
            best: Square((bits >> 32) as u16 % 1024),
            work: (bits >> 42) as u32,
            ..numbers
        }
    }

    #[inline(always)]
    fn worth(self) -> i32 {
        const PROOF_WORTH: u32 = 8;
        (self.work + PROOF_WORTH * u32::from(self.to_prove == 0)) as i32
    }

    #[inline(always)]
    fn merged_with(self, old: Proof) -> Proof {
        if old.to_prove == 0 {
            old
        } else {
            Proof {
                work: self.work.max(old.work),
                ..self
            }
        }
    }
}
