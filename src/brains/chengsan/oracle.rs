//! Judges the root's moves by the built-in book, by the tables, and by proofs that end in them.

use std::sync::LazyLock;

use super::ProofGuide;
use crate::{
    rules::{
        Game, History,
        chengsan::{Action, Board, QUIET_PLY_LIMIT},
    },
    search::{Bounds, Known, Meter, Oracle, Request, Stopped, Verdict},
    solve::{Claims, Ending, Prover, Tables},
};

/// Exact results from the top of the proofs. `tristone prove --book` writes the file.
pub(crate) static BOOK: LazyLock<Claims> =
    LazyLock::new(|| Claims::built_in(include_bytes!("book.bin")).unwrap_or_default());

type Moves = [(Action, Known)];

pub(crate) struct MillOracle<'a> {
    history: &'a History<Board>,
    tables: Option<&'a Tables>,
    /// Chooses among the book's moves, if the book is yet to be read.
    book_choice: Option<u64>,
    ending: Option<Ending<'a>>,
    guide: Option<Box<ProofGuide>>,
}

impl<'a> MillOracle<'a> {
    /// `None` if it could know nothing.
    pub fn new(
        history: &'a History<Board>,
        tables: Option<&'a Tables>,
        request: &Request,
    ) -> Option<MillOracle<'a>> {
        let reads_book =
            history.board().is_placing() && request.may_use_book(history.board().turn());
        let choice = if request.style.varies {
            request.seed
        } else {
            0
        };
        (reads_book || tables.is_some()).then(|| MillOracle {
            history,
            tables,
            book_choice: reads_book.then_some(choice),
            ending: None,
            guide: None,
        })
    }

    fn read_book(&self, moves: &mut Moves, choice: u64) {
        let board = self.history.board();
        let most = BOOK.of(board).most;
        for (action, known) in &mut *moves {
            let next = board.after(*action);
            let bounds = BOOK.of(&next).seen_by(board.turn(), next.turn());
            let is_best = bounds.least == most || bounds.most == Verdict::Loss;
            let cap = Bounds {
                most,
                ..Bounds::NONE
            };
            known.bounds = if is_best { bounds.and(cap) } else { cap };
        }
        let is_listed = |it: &&mut Known| it.bounds.least > Verdict::Loss;
        let listed: Vec<_> = moves
            .iter_mut()
            .map(|it| &mut it.1)
            .filter(is_listed)
            .collect();
        let count = listed.len() as u64;
        for (nth, known) in (0..).zip(listed) {
            known.rank = -i32::from(nth != choice % count);
            known.is_from_book = true;
        }
    }

    /// Asks of each move whether it wins, and only then whether it draws.
    fn prove(
        &mut self,
        moves: &mut Moves,
        lines: usize,
        prover: &mut Prover<ProofGuide>,
    ) -> Result<(), Stopped> {
        for goal in [Verdict::Win, Verdict::Draw] {
            for index in 0..moves.len() {
                if moves.iter().filter(|it| it.1.bounds.least >= goal).count() >= lines {
                    return Ok(());
                }
                let (action, known) = &mut moves[index];
                if known.bounds.reaches(goal).is_none() {
                    let is_reached = prover.reaches_by(self.history.board(), *action, goal)?;
                    known.bounds = known.bounds.and(Bounds::of(goal, is_reached));
                }
            }
        }
        Ok(())
    }

    /// A verdict costs one probe, so every move gets its bounds before the clock is looked at.
    fn probe(
        &mut self,
        tables: &'a Tables,
        moves: &mut Moves,
        last_node: u64,
        meter: &mut Meter,
    ) -> Result<(), Stopped> {
        let board = self.history.board();
        let mut decided = Vec::new();
        for (action, known) in moves.iter_mut().filter(|it| it.1.bounds.exact().is_none()) {
            let next = board.after(*action);
            match tables.verdict(&next).map(|it| -it) {
                Some(Verdict::Draw) if tables.cover(board) => {
                    *known = Known::exactly(Verdict::Draw, 0)
                }
                None | Some(Verdict::Draw) => {}
                Some(verdict) => {
                    known.bounds.least = verdict.min(Verdict::Draw);
                    known.bounds.most = verdict.max(Verdict::Draw);
                    known.rank = verdict as i32 - 1;
                    decided.push((verdict, *action, known));
                }
            }
        }
        decided.sort_by_key(|it| -it.0);
        let ending = self
            .ending
            .get_or_insert_with(|| Ending::new(tables, self.history));
        for (verdict, action, known) in decided {
            let next = board.after(action);
            let distance = match ending.distance(&next, last_node, meter) {
                Ok(distance) => distance.map(i32::from),
                // This move's repetitions are too deep for now. Nearer wins are still the better.
                Err(Stopped) => {
                    let plies = tables.distance(&next).map_or(0, i32::from);
                    known.rank *= i32::from(QUIET_PLY_LIMIT) + 1 - plies;
                    meter.poll()?;
                    continue;
                }
            };
            *known = match (verdict, distance) {
                (_, None) => Known::exactly(Verdict::Draw, 0),
                (Verdict::Win, _) if action.is_capture() => Known::exactly(verdict, -1),
                (Verdict::Win, Some(plies)) => Known::exactly(verdict, -1 - plies),
                (_, Some(plies)) => Known::exactly(verdict, 1 + plies),
            };
            meter.poll()?;
        }
        Ok(())
    }
}

impl Oracle<Action> for MillOracle<'_> {
    fn judge(
        &mut self,
        moves: &mut Moves,
        lines: usize,
        last_node: u64,
        meter: &mut Meter,
    ) -> Result<(), Stopped> {
        if let Some(choice) = self.book_choice.take() {
            self.read_book(moves, choice);
        }
        let board = self.history.board();
        // With fewer nodes than this no proof is finished, and its move ordering alone would be dear.
        let may_finish = last_node.saturating_sub(meter.total()) >= 1 << board.placements_left();
        match self.tables {
            Some(tables) if !board.is_placing() => self.probe(tables, moves, last_node, meter),
            Some(tables) if may_finish && tables.cover(board) => {
                let mut guide = self.guide.take().unwrap_or_default();
                let mut prover = Prover::new(tables, &mut *guide, meter);
                prover.last_node = last_node;
                let proven = self.prove(moves, lines, &mut prover);
                self.guide = Some(guide);
                // Running out of nodes stops only the proof.
                proven.or_else(|Stopped| meter.poll())
            }
            _ => Ok(()),
        }
    }
}
