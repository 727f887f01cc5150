//! The first thread's part beyond searching: oracles, reports, and when to stop.

use std::time::Duration;

use super::{
    ActionOf, Brain, Iteration, Line, MAX_DEPTH, Stopped, Value,
    bulletin::Root,
    deepening::Deepening,
    is_loss, is_win,
    lines::PlayedOut,
    pace::{Outlook, Pace},
    tiers::Counsel,
    value::plies_to_end,
};

/// A timed search that has proven a win or a loss looks for a quicker one, but only this far.
const PASSES_AFTER_PROOF: u32 = 4;
const TIME_AFTER_PROOF: Duration = Duration::from_millis(10);
/// Once an oracle has proven the result, `exact` spends this many nodes on a line and a mate.
const NODES_AFTER_VERDICT: u64 = 30_000;
/// An oracle's first look, before the search has ordered the moves.
const FIRST_ORACLE_NODES: u64 = 2000;
/// A forced move takes this part of its time, to have a score.
const FORCED_PART: u32 = 16;

pub(super) struct Leader<'a, B: Brain> {
    pub search: Deepening<'a, B>,
    /// The proven lines that run to the end of the game.
    pub played_out: Vec<PlayedOut<ActionOf<B>>>,
    pace: Pace<ActionOf<B>>,
    proven_passes: u32,
}

impl<'a, B: Brain> Leader<'a, B> {
    pub fn new(search: Deepening<'a, B>) -> Self {
        Leader {
            pace: Pace::new(),
            search,
            played_out: Vec::new(),
            proven_passes: 0,
        }
    }

    /// Searches until it has done enough, or is stopped.
    pub fn deepen(&mut self, mut oracle: Counsel<B>) -> Result<(), Stopped> {
        let control = self.search.meter.control;
        self.search.consult(&mut oracle, FIRST_ORACLE_NODES)?;
        // Helpers may have made every pass already, and their result is yet to be reported.
        let mut reported = None;
        while let Some(iteration) = self.search.next(reported) {
            let was_judged = self.search.is_judged();
            if self.search.root.edition.pass == reported {
                self.search.advance(iteration)?;
            }
            self.search.consult_solver()?;
            reported = self.search.root.edition.pass;
            let Some(iteration) = reported else { continue };
            self.play_out(iteration)?;
            self.report();
            let searched = self.search.searched;
            let has_ordered = control.exact && searched > NODES_AFTER_VERDICT;
            if self.has_its_proof(iteration)
                || (has_ordered && was_judged)
                || self.has_its_move(iteration)
            {
                break;
            }
            if !was_judged {
                let nodes = match () {
                    // A search of very few nodes must not run out of depth before the proof is done.
                    () if control.exact && iteration.depth > MAX_DEPTH / 2 => u64::MAX,
                    () if has_ordered => 16 * searched,
                    () => searched / 2,
                };
                self.search.consult(&mut oracle, nodes)?;
                if self.search.is_judged() {
                    self.report();
                    if has_ordered && self.search.root.edition.pass == reported {
                        break;
                    }
                }
            }
            self.search.meter.poll()?;
        }
        Ok(())
    }

    /// The best line. A search that was cut short first takes in what all threads had left over.
    pub fn conclude(mut self, ending: Result<(), Stopped>, left: Vec<Root<ActionOf<B>>>) -> Line {
        if ending.is_err() {
            self.search.catch_up();
            if self.search.task.lines == 1 {
                left.into_iter()
                    .for_each(|it| self.search.root.learn_from(it));
            }
            self.avoid_known_loss();
            self.prefer_whole_line();
        }
        if ending.is_err() || self.search.root.moves[0].depth == 0 {
            self.report();
        }
        self.lines().swap_remove(0)
    }

    /// Whether every line shown is proven, and that is enough.
    fn has_its_proof(&mut self, iteration: Iteration) -> bool {
        let (control, shown) = (self.search.meter.control, self.search.shown());
        let mut values = shown.iter().map(|it| it.value);
        if !values.clone().all(|it| it.is_exact() || it.is_decisive()) {
            return false;
        }
        let longest = values
            .by_ref()
            .filter_map(|it| plies_to_end(it.score))
            .max();
        let Some(longest) = longest.filter(|_| !control.exact) else {
            return true;
        };
        if control.budget.deadline().is_none() || control.owes_more_than(shown[0].value.score) {
            return false;
        }
        if self.proven_passes == 0 {
            let elapsed = control.elapsed();
            control.end_at(Some(elapsed + elapsed.min(TIME_AFTER_PROOF)));
        }
        self.proven_passes += 1;
        self.proven_passes > PASSES_AFTER_PROOF && iteration.depth as i32 >= longest
    }

    /// Whether the move has had its time. While pondering, the search only notes that.
    fn has_its_move(&mut self, last: Iteration) -> bool {
        let outlook = Outlook {
            foreseen: self.search.task.foreseen,
            solves_next: self.search.next(Some(last)).is_some_and(|it| it.splits),
        };
        let search = &self.search;
        let (control, moves) = (search.meter.control, &search.root.moves);
        let survivors = moves.iter().filter(|it| !it.is_lost).count();
        let is_settled = search.is_judged() && search.peers(0) == 1;
        let is_forced =
            moves.len() == 1 || ((survivors == 1 || is_settled) && !is_win(moves[0].value.score));
        let elapsed = control.elapsed();
        let enough = if is_forced && search.task.lines == 1 && !control.exact {
            control.budget.deadline().map(|it| it / FORCED_PART)
        } else {
            let part = self
                .pace
                .part_of_target(moves, elapsed, &outlook, &B::pacing());
            control.budget.target.map(|it| it.mul_f64(part))
        };
        let has_it = enough.is_some_and(|it| elapsed > it);
        if self.proven_passes == 0 {
            control.end_at(has_it.then_some(elapsed));
        }
        has_it && control.pondered().is_some()
    }

    /// If time ran out just after the favourite was refuted, any untried move is better.
    fn avoid_known_loss(&mut self) {
        let peers = self.search.peers(0);
        let moves = &mut self.search.root.moves[..peers];
        let (value, depth) = (moves[0].value, moves[0].depth);
        if !value.is_decisive()
            && let Some(index @ 1..) = moves.iter().position(|it| !it.is_lost)
        {
            moves[..=index].rotate_right(1);
            if moves[0].depth == 0 || is_loss(moves[0].value.score) {
                (moves[0].value, moves[0].depth) = (Value::estimate(value.score), depth);
            }
        }
    }
}
