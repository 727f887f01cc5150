//! One thread's iterative deepening, in step with the other threads.

use std::cmp::Reverse;

use super::{
    ActionOf, Brain, Iteration, Meter, Stopped, Value, Win,
    bulletin::{Bulletin, Root},
    is_loss, is_win,
    root::{RootMove, RootSearch},
    win_at,
};
use crate::rules::{History, Move};

/// What the threads of one search work on together.
pub(super) struct Task<'a, B: Brain> {
    pub history: &'a History<B::Game>,
    /// The moves to choose among, mirror images included.
    pub actions: &'a [ActionOf<B>],
    pub common: &'a B::Common,
    /// None for one thread.
    pub bulletin: Option<Bulletin<ActionOf<B>>>,
    /// How many of the best moves get a score.
    pub lines: usize,
    pub max_depth: u32,
    /// The move that the last search expected here.
    pub foreseen: Option<Move>,
}

pub(super) struct Deepening<'a, B: Brain> {
    pub brain: &'a mut B,
    pub task: &'a Task<'a, B>,
    pub root: Root<ActionOf<B>>,
    pub meter: Meter<'a>,
    /// The nodes of this thread's passes, which measure out those of solvers and oracles.
    pub searched: u64,
}

impl<'a, B: Brain> Deepening<'a, B> {
    pub fn new(
        brain: &'a mut B,
        task: &'a Task<'a, B>,
        root: Root<ActionOf<B>>,
        meter: Meter<'a>,
    ) -> Self {
        Deepening {
            brain,
            task,
            root,
            meter,
            searched: 0,
        }
    }

    /// Searches beside the leader until it needs no more help, and gives what is left unposted.
    pub fn help(mut self) -> Root<ActionOf<B>> {
        // Being stopped is the usual end.
        let _ = self.keep_helping();
        self.root
    }

    fn keep_helping(&mut self) -> Result<(), Stopped> {
        let (thread, threads) = (self.meter.thread, self.meter.control.threads);
        while let Some(mut iteration) = self.next(self.root.edition.pass) {
            self.meter.poll()?;
            if iteration.splits {
                return self.brain.assist(self.task.common, &mut self.meter);
            }
            // One pass has too little work for many threads, so every other one runs ahead.
            if (thread % 2 == 1) == B::FIRST_HELPER_RUNS_AHEAD {
                let further = self.next(Some(iteration)).filter(|it| !it.splits);
                iteration = further.unwrap_or(iteration);
            }
            self.advance(iteration)?;
            if thread + 1 == threads || self.meter.control.exact {
                self.consult_solver()?;
            }
        }
        Ok(())
    }

    pub fn next(&mut self, last: Option<Iteration>) -> Option<Iteration> {
        self.meter.hand_in();
        let wanted = self.brain.next_iteration(last, self.meter.control)?;
        // A brain may leap to the end of the game. Past the depth limit, it gets one more ply instead.
        let one_more = Iteration {
            depth: last.map_or(1, |iteration| iteration.depth + 1),
            ..Iteration::default()
        };
        [wanted, one_more]
            .into_iter()
            .find(|it| it.depth <= self.task.max_depth)
    }

    /// Takes in what other threads have posted, and tells whether there was anything.
    pub fn catch_up(&mut self) -> bool {
        let bulletin = self.task.bulletin.as_ref();
        bulletin.is_some_and(|it| it.update(&mut self.root, self.meter.control))
    }

    /// Makes a pass, unless another thread has news first.
    pub fn advance(&mut self, iteration: Iteration) -> Result<(), Stopped> {
        if self.catch_up() {
            return Ok(());
        }
        let (edition, first_node) = (self.root.edition.after(iteration), self.meter.total());
        // Lines of different depths cannot be ranked, so several come from a whole pass.
        let has_lines = self.task.lines > 1 && self.root.edition.pass.is_some();
        let whole = has_lines.then(|| self.root.moves.clone());
        let passed = self.until(edition.number(), |this| this.iterate(iteration));
        self.searched += self.meter.total() - first_node;
        if let Some(whole) = whole.filter(|_| passed.is_err()) {
            self.root.moves = whole;
        }
        if passed?.is_some() {
            self.root.edition = edition;
            if let Some(bulletin) = &self.task.bulletin {
                bulletin.post(&mut self.root, self.meter.control);
            }
        }
        self.catch_up();
        Ok(())
    }

    /// Runs `work`, and gives `None` if the shared root reaches the `edition` first.
    fn until<T>(
        &mut self,
        edition: u64,
        work: impl FnOnce(&mut Self) -> Result<T, Stopped>,
    ) -> Result<Option<T>, Stopped> {
        self.meter.needless_from = edition;
        let done = work(self);
        self.meter.needless_from = u64::MAX;
        match done {
            Ok(done) => Ok(Some(done)),
            Err(Stopped) => self.meter.poll().map(|()| None),
        }
    }

    /// Changes the moves for all threads. `change` tells whether it did.
    pub fn revise(&mut self, change: impl FnOnce(&mut [RootMove<ActionOf<B>>]) -> bool) {
        match &self.task.bulletin {
            Some(bulletin) => bulletin.revise(self.meter.control, change),
            None => drop(change(&mut self.root.moves)),
        }
        self.catch_up();
    }

    /// The moves that get a score. Each stands for its mirror images too.
    pub fn shown(&self) -> &[RootMove<ActionOf<B>>] {
        let mut covered = 0;
        let is_wanted = |it: &&RootMove<_>| {
            let before = covered;
            covered += it.images.count_ones() as usize;
            before < self.task.lines
        };
        &self.root.moves[..self.root.moves.iter().take_while(is_wanted).count()]
    }

    fn iterate(&mut self, iteration: Iteration) -> Result<(), Stopped> {
        let mut found = 0;
        while found < self.shown().len() {
            self.find_line(found, iteration)?;
            found += 1;
        }
        self.root.moves[..found].sort_by_key(|it| Reverse((it.known.tier(), it.value.score)));
        if self.meter.control.selective && is_loss(self.root.moves[0].value.score) {
            self.prefer_real_defence(iteration)?;
        }
        Ok(())
    }

    /// The longest way to lose is often a run of forcing moves that change nothing. This plays the
    /// best other move instead. The score stays that of the position, which no move outlasts.
    fn prefer_real_defence(&mut self, iteration: Iteration) -> Result<(), Stopped> {
        let moves = &mut self.root.moves;
        let delay = self.brain.idle_delay(moves[0].action);
        let Some(delay) = delay.filter(|_| self.task.lines == 1) else {
            return Ok(());
        };
        let is_defence = |it: &&RootMove<_>| self.brain.idle_delay(it.action).is_none();
        let mut defences: Vec<_> = moves.iter().filter(is_defence).cloned().collect();
        if defences.is_empty() {
            return Ok(());
        }
        RootSearch {
            brain: self.brain,
            common: self.task.common,
            moves: &mut defences,
            iteration,
            meter: &mut self.meter,
        }
        .find_best()?;
        let (best, value) = (defences.swap_remove(0), moves[0].value);
        if best.value.score + delay >= value.score
            && let Some(index) = moves.iter().position(|it| it.action == best.action)
        {
            moves[..=index].rotate_right(1);
            moves[0] = RootMove { value, ..best };
        }
        Ok(())
    }

    /// In play the last thread solves for all, while the others search on. For a proof all do.
    pub fn consult_solver(&mut self) -> Result<(), Stopped> {
        let (control, score) = (self.meter.control, self.root.moves[0].value.score);
        if !control.selective || is_loss(score) {
            return Ok(());
        }
        let searched = match () {
            () if is_win(score) && control.ends_at_a_proof() => 0,
            () if control.exact => self.searched,
            () if self.meter.thread + 1 == control.threads => {
                self.searched * control.threads as u64
            }
            () => 0,
        };
        let actions: Vec<_> = self.root.moves.iter().map(|it| it.action).collect();
        let proven = self.until(self.root.edition.revised().number(), |this| {
            let common = this.task.common;
            (this.brain).prove(common, &actions, score, searched, &mut this.meter)
        })?;
        if let Some(win) = proven.flatten() {
            self.revise(|moves| take_in(moves, &win));
        }
        self.catch_up();
        Ok(())
    }
}

/// Brings a solver's win to the front, unless a quicker one stands there.
fn take_in<A: Copy + Eq>(moves: &mut [RootMove<A>], win: &Win<A>) -> bool {
    let (value, depth) = (Value::proven(win_at(win.plies)), moves[0].depth);
    let starts_it = |it: &RootMove<A>| win.line.first() == Some(&it.action);
    let found = moves.iter().position(starts_it);
    let Some(index) = found.filter(|_| value.score > moves[0].value.score) else {
        return false;
    };
    moves[..=index].rotate_right(1);
    let front = &mut moves[0];
    (front.value, front.depth) = (value, depth);
    front.continuation = win.line[1..].to_vec();
    true
}
