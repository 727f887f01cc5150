//! One thread's iterative deepening: MultiPV, reports, and when to stop.

use std::{cmp::Reverse, iter};

use super::{
    ActionOf, Brain, Event, Iteration, Line, MAX_DEPTH, Meter, Score, Stopped, Value, Win, is_loss,
    is_win,
    root::{RootMove, RootSearch},
    tiers::Counsel,
    value::plies_to_end,
    win_at,
};

/// A timed search that has proven a result looks this many passes further for a shorter win.
const PASSES_AFTER_PROOF: u32 = 4;
/// Once an oracle has proven the result, `exact` spends this many nodes on a line and a mate.
const NODES_AFTER_VERDICT: u64 = 30_000;
/// An oracle's first look, before the search has ordered the moves.
const FIRST_ORACLE_NODES: u64 = 2000;

pub(super) struct Deepening<'a, B: Brain> {
    pub brain: &'a mut B,
    pub moves: Vec<RootMove<ActionOf<B>>>,
    pub meter: Meter<'a>,
    /// How many of the best moves get a score.
    pub lines: usize,
    pub max_depth: u32,
}

impl<B: Brain> Deepening<'_, B> {
    /// Fills the shared table until the main thread needs no more help.
    pub fn help(mut self) -> Result<(), Stopped> {
        let mut last = None;
        while let Some(iteration) = self.next(last).filter(|it| !it.splits) {
            self.meter.poll()?;
            (0..self.lines).try_for_each(|index| self.find_line(index, iteration))?;
            last = Some((iteration, self.moves[0].value));
        }
        Ok(())
    }

    /// Searches until a limit is reached, and returns the best line.
    pub fn lead(mut self, oracle: Counsel<B>) -> Line {
        let was_cut_short = self.deepen(oracle).is_err();
        if was_cut_short {
            self.avoid_known_loss();
        }
        let best = self.line(0);
        if was_cut_short || self.moves[0].depth == 0 {
            (self.meter.control.report)(Event::Line(best.clone()));
        }
        best
    }

    fn next(&mut self, last: Option<(Iteration, Value)>) -> Option<Iteration> {
        self.meter.hand_in();
        let wanted = self.brain.next_iteration(last, self.meter.control)?;
        // A brain may leap to the end of the game. Past the depth limit, it gets one more ply instead.
        let one_more = Iteration {
            depth: last.map_or(1, |(iteration, _)| iteration.depth + 1),
            ..Iteration::default()
        };
        [wanted, one_more]
            .into_iter()
            .find(|it| it.depth <= self.max_depth)
    }

    fn deepen(&mut self, mut oracle: Counsel<B>) -> Result<(), Stopped> {
        let control = self.meter.control;
        let mut last = None;
        let (mut steady_passes, mut proven_passes) = (0, 0);
        let mut searched = 0;
        self.consult(&mut oracle, FIRST_ORACLE_NODES)?;
        while let Some(iteration) = self.next(last) {
            if iteration.splits {
                control.dismiss_helpers();
            }
            let (old_action, old_score) = (self.moves[0].action, self.moves[0].value.score);
            let (was_judged, first_node) = (self.is_judged(), self.meter.total());
            self.iterate(iteration)?;
            searched += self.meter.total() - first_node;
            let RootMove { action, value, .. } = self.moves[0];
            let is_steady = action == old_action && value.score > old_score - 2 * B::ASPIRATION;
            steady_passes = if is_steady { steady_passes + 1 } else { 0 };
            let shown = &self.moves[..self.lines];
            if shown
                .iter()
                .all(|it| it.value.is_exact() || it.value.is_decisive())
            {
                proven_passes += 1;
                if self.proof_is_enough(iteration, proven_passes) {
                    break;
                }
            }
            let has_its_proof = control.exact && was_judged && searched > NODES_AFTER_VERDICT;
            if has_its_proof || self.has_used_its_time(steady_passes) {
                break;
            }
            if !was_judged {
                let has_ordered = control.exact && searched > NODES_AFTER_VERDICT;
                let nodes = match () {
                    // A search of very few nodes must not run out of depth before the proof is done.
                    () if control.exact && iteration.depth > MAX_DEPTH / 2 => u64::MAX,
                    () if has_ordered => 16 * searched,
                    () => searched / 2,
                };
                self.consult(&mut oracle, nodes)?;
                if self.is_judged() {
                    (0..self.lines)
                        .for_each(|index| (control.report)(Event::Line(self.line(index))));
                    if has_ordered {
                        break;
                    }
                }
            }
            self.meter.poll()?;
            last = Some((iteration, value));
        }
        Ok(())
    }

    fn iterate(&mut self, iteration: Iteration) -> Result<(), Stopped> {
        (0..self.lines).try_for_each(|index| self.find_line(index, iteration))?;
        if self.lines > 1 {
            self.moves[..self.lines].sort_by_key(|it| Reverse((it.known.tier(), it.value.score)));
        }
        match is_loss(self.moves[0].value.score) {
            _ if !self.meter.control.selective => {}
            true => self.prefer_real_defence(iteration)?,
            false => self.consult_solver()?,
        }
        for index in 0..self.lines {
            (self.meter.control.report)(Event::Line(self.line(index)));
        }
        Ok(())
    }

    /// The longest way to lose is often a run of forcing moves that change nothing. This plays the
    /// best other move instead. The score stays that of the position, which no move outlasts.
    fn prefer_real_defence(&mut self, iteration: Iteration) -> Result<(), Stopped> {
        let Some(delay) = self
            .brain
            .idle_delay(self.moves[0].action)
            .filter(|_| self.lines == 1)
        else {
            return Ok(());
        };
        let is_defence = |it: &&RootMove<_>| self.brain.idle_delay(it.action).is_none();
        let mut defences: Vec<_> = self.moves.iter().filter(is_defence).cloned().collect();
        if defences.is_empty() {
            return Ok(());
        }
        RootSearch {
            brain: self.brain,
            moves: &mut defences,
            iteration,
            meter: &mut self.meter,
        }
        .find_best()?;
        let (best, value) = (defences.swap_remove(0), self.moves[0].value);
        if best.value.score + delay >= value.score
            && let Some(index) = self.moves.iter().position(|it| it.action == best.action)
        {
            self.moves[..=index].rotate_right(1);
            self.moves[0] = RootMove { value, ..best };
        }
        Ok(())
    }

    fn consult_solver(&mut self) -> Result<(), Stopped> {
        let actions: Vec<_> = self.moves.iter().map(|it| it.action).collect();
        let score = self.moves[0].value.score;
        if let Some(Win { plies, line }) = self.brain.prove(&actions, score, &mut self.meter)?
            && win_at(plies) > score
            && let Some(index) = actions
                .iter()
                .position(|action| line.first() == Some(action))
        {
            let depth = self.moves[0].depth;
            self.moves[..=index].rotate_right(1);
            let front = &mut self.moves[0];
            (front.value, front.depth) = (Value::proven(win_at(plies)), depth);
            front.continuation = line[1..].to_vec();
        }
        Ok(())
    }

    /// Whether to stop now that every line shown is proven.
    fn proof_is_enough(&self, iteration: Iteration, proven_passes: u32) -> bool {
        let control = self.meter.control;
        let shown = &self.moves[..self.lines];
        let Some(longest) = shown
            .iter()
            .filter_map(|it| plies_to_end(it.value.score))
            .max()
        else {
            return true;
        };
        let is_timed = control.budget.deadline.is_some();
        let has_looked_further =
            proven_passes > PASSES_AFTER_PROOF && iteration.depth as i32 >= longest;
        control.exact || (is_timed && has_looked_further)
    }

    fn has_used_its_time(&self, steady_passes: u32) -> bool {
        let control = self.meter.control;
        let elapsed = control.elapsed();
        let survivors = self.moves.iter().filter(|it| !it.is_lost).count();
        let is_settled = self.is_judged() && self.peers(0) == 1;
        let is_forced = self.moves.len() == 1
            || ((survivors == 1 || is_settled) && !is_win(self.moves[0].value.score));
        if is_forced && self.lines == 1 && !control.exact {
            return control
                .budget
                .deadline
                .is_some_and(|deadline| elapsed > deadline / 16);
        }
        // The next pass costs about as much as all before it, so these average out near the target.
        let part = match steady_passes {
            0 => 1.1,
            1..=3 => 0.7,
            _ => 0.5,
        };
        control
            .budget
            .target
            .is_some_and(|target| elapsed > target.mul_f64(part))
    }

    /// If time ran out just after the favourite was refuted, any untried move is better.
    fn avoid_known_loss(&mut self) {
        let peers = self.peers(0);
        let moves = &mut self.moves[..peers];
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

    fn line(&mut self, index: usize) -> Line {
        self.meter.hand_in();
        let root = &self.moves[index];
        let score = match (Score::of(root.value), self.judged_score(index)) {
            (score @ Score::Mate(_), _) | (score, None) => score,
            (_, Some(0)) => Score::Exact(0),
            (_, Some(score)) => Score::Estimate(score),
        };
        Line {
            rank: index + 1,
            depth: root.depth.max(1),
            selective_depth: (self.meter.deepest_ply as u32).max(root.depth).max(1),
            score,
            proven: score.verdict(),
            moves: iter::once(&root.action)
                .chain(&root.continuation)
                .map(|&it| it.into())
                .collect(),
            effort: self.meter.control.effort(),
        }
    }
}
