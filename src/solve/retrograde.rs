//! Solves the sliding positions with given counts of pieces, backwards from captures and blocks.
//!
//! Each undecided position counts its moves that are not yet known to lose. Round `n` takes back
//! every slide into the positions decided in `n` plies. A block fetches those from its neighbours
//! and writes only to itself, so the threads share nothing that changes.

use std::mem;

use rayon::prelude::*;

use super::{
    Counts, Material, Table,
    captures::Captures,
    index::{INDEX, minors},
    slides::Mover,
    state::{self, LOST, Transition, WON, transitions},
};
use crate::{
    error::Result,
    rules::{
        chengsan::{
            QUIET_PLY_LIMIT, Symmetry,
            geometry::{ALL_POINTS, mill_points},
        },
        set_bits,
    },
    search::vector::fastest,
};

/// The minor side's pieces in one block's newly lost positions, and in its newly won ones.
type Frontier = [Vec<u32>; 2];

/// A major slide out of a block.
struct Link {
    class: u32,
    from_stored: Symmetry,
    /// The point that the slide leaves, as the other block has it.
    origin: u32,
    closes_mill: bool,
}

/// One block with one side to move.
struct Half {
    states: Vec<u8>,
    next: Frontier,
}

/// Solves `material`, whose mover is the major side, and the same with the other side to move.
/// `smaller` has the table that each side's captures lead to.
pub(super) fn solve(material: Material, smaller: [Option<&Table>; 2]) -> Result<[Solved; 2]> {
    let majors = INDEX.majors(material.major());
    let links: Vec<Vec<Link>> = majors.par_iter().map(|&it| links(material, it)).collect();
    let (mut major_halves, mut major_frontier) = start_all(material, true, smaller[0])?;
    let (mut minor_halves, mut minor_frontier) = start_all(material, false, smaller[1])?;
    for plies in 1..=QUIET_PLY_LIMIT as u8 {
        let transitions = transitions(plies);
        let blocks = (&mut major_halves, &mut minor_halves, majors, &links).into_par_iter();
        let blocks = blocks.enumerate();
        blocks.for_each_init(Vec::new, |decided, (class, block)| {
            let (major_half, minor_half, &major, links) = block;
            for (kind, transition) in transitions.iter().enumerate() {
                let mut update = Update {
                    material,
                    major,
                    transition,
                    decided,
                };
                for link in links {
                    let after = &minor_frontier[link.class as usize][kind];
                    if !after.is_empty() {
                        update.major_slide(&mut major_half.states, link, after);
                    }
                }
                update.finish(&mut major_half.next[1 - kind]);
                update.minor_slides(&mut minor_half.states, &major_frontier[class][kind]);
                update.finish(&mut minor_half.next[1 - kind]);
            }
        });
        if advance(&mut major_halves, &mut major_frontier)
            + advance(&mut minor_halves, &mut minor_frontier)
            == 0
        {
            break;
        }
    }
    Ok([major_halves, minor_halves].map(|halves| Solved { halves, majors }))
}

fn links(material: Material, major: u32) -> Vec<Link> {
    let mut links = Vec::new();
    Mover::new(material.rule, material.major()).for_each(major, ALL_POINTS & !major, |slide| {
        let after = major ^ slide;
        let (class, _, to_stored) = INDEX.class(after);
        links.push(Link {
            class: class as u32,
            from_stored: to_stored.inverse(),
            origin: to_stored.points(major & slide),
            closes_mill: mill_points(material.rule, after) & after & slide != 0,
        });
    });
    links
}

/// Moves on to the next round's frontier, and gives its size.
fn advance(halves: &mut [Half], frontiers: &mut [Frontier]) -> usize {
    let sizes = (halves, frontiers).into_par_iter().map(|(half, frontier)| {
        *frontier = mem::take(&mut half.next);
        frontier[0].len() + frontier[1].len()
    });
    sizes.sum()
}

/// Takes slides back into one block, from positions `after` them that have the same result.
struct Update<'a> {
    material: Material,
    major: u32,
    transition: &'a Transition,
    decided: &'a mut Vec<u32>,
}

impl Update<'_> {
    fn major_slide(&mut self, states: &mut [u8], link: &Link, after: &[u32]) {
        let (rule, origin, back) = (self.material.rule, link.origin, link.from_stored);
        // A slide that closes a mill is quiet only if it finds nothing to take.
        if link.closes_mill && !rule.mills_always_protect() {
            return;
        }
        fastest(
            #[inline(always)]
            || {
                let mut visit = self.visitor(states);
                for chunk in after.chunks(32) {
                    let possible = match link.closes_mill {
                        true => mask(chunk, |minor| minor & origin | rule.takeable(minor) == 0),
                        false => mask(chunk, |minor| minor & origin == 0),
                    };
                    for at in set_bits(possible) {
                        visit(back.points(chunk[usize::from(at)]));
                    }
                }
            },
        );
    }

    fn minor_slides(&mut self, states: &mut [u8], after: &[u32]) {
        let (rule, free) = (self.material.rule, ALL_POINTS & !self.major);
        let mover = Mover::new(rule, self.material.minor());
        let capturing = ALL_POINTS * u32::from(rule.takeable(self.major) != 0);
        fastest(
            #[inline(always)]
            || {
                let mut visit = self.visitor(states);
                for &minor in after {
                    mover.for_each(
                        minor & !(mill_points(rule, minor) & capturing),
                        free & !minor,
                        #[inline(always)]
                        |slide| visit(minor ^ slide),
                    );
                }
            },
        );
    }

    #[inline(always)]
    fn visitor(&mut self, states: &mut [u8]) -> impl FnMut(u32) {
        let ranker = INDEX.ranker(self.major, self.material.minor());
        let (transition, decided) = (self.transition, &mut *self.decided);
        #[inline(always)]
        move |minor| {
            let state = &mut states[ranker.rank(minor)];
            let new = transition[usize::from(*state)];
            *state = new as u8;
            if new > 255 {
                decided.push(minor);
            }
        }
    }

    fn finish(&mut self, frontier: &mut Vec<u32>) {
        frontier.reserve_exact(self.decided.len());
        frontier.append(self.decided);
    }
}

/// A bit for each of up to 32 items that is wanted.
#[inline(always)]
fn mask<T: Copy>(items: &[T], is_wanted: impl Fn(T) -> bool) -> u32 {
    let mut bits = 0;
    for (at, &item) in (0..32_u32).zip(items) {
        bits |= u32::from(is_wanted(item)) << at;
    }
    bits
}

/// Every block's first states, and its blocked positions.
fn start_all(
    material: Material,
    major_moves: bool,
    smaller: Option<&Table>,
) -> Result<(Vec<Half>, Vec<Frontier>)> {
    let pieces = [material.minor(), material.major()][usize::from(major_moves)];
    let mover = Mover::new(material.rule, pieces);
    let start_block = |captures: &mut Captures, &major: &u32| {
        let minors = minors(major, material.minor());
        fastest(
            #[inline(always)]
            || {
                let states = captures.states(major, &minors, major_moves)?;
                let next = [LOST + 1, WON + 1].map(|state| select(&minors, &states, state));
                let blocked = [select(&minors, &states, LOST), Vec::new()];
                Ok((Half { states, next }, blocked))
            },
        )
    };
    let majors = INDEX.majors(material.major()).par_iter();
    majors
        .map_init(|| Captures::new(mover, smaller), start_block)
        .collect()
}

#[inline(always)]
fn select(minors: &[u32], states: &[u8], wanted: u8) -> Vec<u32> {
    let mut found = Vec::with_capacity(states.iter().filter(|&&it| it == wanted).count());
    for (minors, states) in minors.chunks(32).zip(states.chunks(32)) {
        for at in set_bits(mask(states, |state| state == wanted)) {
            found.push(minors[usize::from(at)]);
        }
    }
    found
}

/// One table's final states.
pub(super) struct Solved {
    halves: Vec<Half>,
    majors: &'static [u32],
}

impl Solved {
    pub fn pack(self) -> (Counts, Vec<Vec<u8>>) {
        let pack_block = |(Half { states, .. }, &major): (Half, &u32)| {
            let fixing = Symmetry::all().filter(|it| it.points(major) == major);
            let images = (Symmetry::COUNT / fixing.count()) as u64;
            fastest(
                #[inline(always)]
                || state::pack(&states, images),
            )
        };
        let blocks = self.halves.into_par_iter().zip(self.majors);
        let (counts, blocks): (Vec<Counts>, _) = blocks.map(pack_block).unzip();
        let counts = counts.into_iter().fold(Counts::default(), Counts::join);
        (counts, blocks)
    }
}
