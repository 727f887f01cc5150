//! Chooses the proven openings that are built in: the lines that strong opponents are likeliest to
//! play, and that are the hardest to keep without tables.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
    iter,
    path::Path,
};

use anyhow::Result;
use rayon::prelude::*;

use super::progress_bar;
use crate::{
    brains::chengsan::{BOOK, ProofGuide},
    rules::{
        Game,
        chengsan::{Action, Board},
    },
    search::{Bounds, Control, Meter, Stopped, Verdict},
    solve::{Claim, Claims, Prover, Tables, distinct_actions},
};

/// The positions that are solved between two looks at the queue.
const BATCH: usize = 256;
/// With fewer placements left, the search needs no help.
const FEWEST_LEFT: u8 = 8;
/// Every move makes a line less likely, by as much as a reply that scores this much too little.
const COST_A_MOVE: i32 = 40;
/// A position whose proof takes more nodes than this is left out.
const DEAREST_PROOF: u64 = 30_000_000;

/// How unlikely a position is to be needed, and the position, in which the book is to move.
type Wanted = (i32, Board);

#[derive(Default)]
struct Page {
    claims: Vec<Claim>,
    next: Vec<Wanted>,
}

struct Author<'a, 'b, 'c> {
    prover: Prover<'a, 'b, ProofGuide>,
    proof: &'c Claims,
}

impl Author<'_, '_, '_> {
    /// Lists all the best moves that the proof has, or else the first that can be proven.
    fn write(&mut self, (cost, board): Wanted) -> Result<Page, Stopped> {
        self.prover.last_node = self.prover.meter.total() + DEAREST_PROOF;
        let (verdict, mut page) = (self.prover.solve(&board)?, Page::default());
        // A move that wins speaks for itself. One that draws is best only if none wins.
        if verdict != Verdict::Win || cost == 0 {
            page.claims
                .push(Claim::new(&board, Bounds::exactly(verdict)));
        }
        if verdict == Verdict::Loss {
            return Ok(page);
        }
        let mut choices = self.scored(&board)?;
        choices.sort_by_key(|it| Reverse(it.0));
        let is_in_proof = |&action: &Action| {
            let next = board.after(action);
            self.proof
                .of(&next)
                .seen_by(board.turn(), next.turn())
                .least
                >= verdict
        };
        let mut actions = choices.into_iter().map(|it| it.1);
        let mut best: Vec<_> = actions.clone().filter(is_in_proof).collect();
        while best.is_empty() {
            let action = actions.next().ok_or(Stopped)?;
            best.extend(
                self.prover
                    .reaches_by(&board, action, verdict)?
                    .then_some(action),
            );
        }
        for next in best.into_iter().map(|it| board.after(it)) {
            let result = verdict.seen_by(next.turn(), board.turn());
            page.claims.push(Claim::new(&next, Bounds::exactly(result)));
            if next.placements_left() > FEWEST_LEFT {
                let replies = self.scored(&next)?;
                let strongest = replies.iter().map(|it| it.0).max().unwrap_or(0);
                // Both a reply's weakness and a large lead make the book less needed.
                let cost =
                    |score: i32| cost + COST_A_MOVE + (strongest - score) / 2 + (-score).max(0) / 4;
                let wanted = |(score, reply)| (cost(score), next.after(reply));
                page.next.extend(replies.into_iter().map(wanted));
            }
        }
        Ok(page)
    }

    /// Each distinct move, with its score by a short search.
    fn scored(&mut self, board: &Board) -> Result<Vec<(i32, Action)>, Stopped> {
        let Prover { guide, meter, .. } = &mut self.prover;
        let score = |action| Ok((guide.score(board, action, meter)?, action));
        distinct_actions(board).into_iter().map(score).collect()
    }
}

/// Writes the built-in book, with about `size` new positions in place of those of this rule.
pub(crate) fn write_book(
    tables: &Tables,
    proof: &Claims,
    start: Board,
    size: usize,
    control: &Control,
    out: &Path,
) -> Result<()> {
    let firsts = distinct_actions(&start)
        .into_iter()
        .map(|it| start.after(it));
    let mut boards: Vec<Board> = iter::once(start).chain(firsts).collect();
    // The queue holds places in `boards`.
    let mut queue: BinaryHeap<_> = (0..boards.len()).map(|at| Reverse((0, at))).collect();
    let (mut seen, mut claims) = (HashSet::new(), HashSet::new());
    let bar = progress_bar(size as u64, "book");
    while claims.len() < size && !queue.is_empty() {
        let wanted = iter::from_fn(|| queue.pop()).map(|Reverse((cost, at))| (cost, boards[at]));
        let fresh = wanted.filter(|it| seen.insert(it.1.code()));
        let batch: Vec<Wanted> = fresh.take(BATCH.min(size - claims.len())).collect();
        let write = |guide: &mut ProofGuide, wanted| {
            let meter = &mut Meter::new(control);
            let prover = Prover::new(tables, guide, meter);
            Author { prover, proof }.write(wanted).unwrap_or_default()
        };
        let pages: Vec<_> = batch
            .into_iter()
            .par_bridge()
            .map_init(ProofGuide::default, write)
            .collect();
        tables.check()?;
        for page in pages {
            claims.extend(page.claims);
            for (cost, board) in page.next {
                queue.push(Reverse((cost, boards.len())));
                boards.push(board);
            }
        }
        bar.set_position(claims.len() as u64);
    }
    bar.finish_and_clear();
    let is_kept = |claim: &Claim| claim.board().is_some_and(|it| it.rule() != start.rule());
    let mut book = Claims::default();
    book.add(BOOK.all().iter().copied().filter(is_kept).chain(claims));
    Ok(book.write(out)?)
}
