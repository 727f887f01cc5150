//! Proves wins by continuous fours or continuous threats, with depth-first proof-number search.
//!
//! The attacker tries only threatening moves. The defender tries every move that is not already
//! known to lose, so what it proves is true, and what it fails to prove may still be a win.

use std::time::Duration;

use super::{
    dive::Dive,
    field::Field,
    network::{Evaluator, RankedList},
    pattern::Threat,
    proof::{Proof, UNREACHABLE},
    threats::Danger,
    vcf::win_by_fours,
};
use crate::{
    rules::{Colour, gomoku::Square, mix},
    search::{Control, Meter, Stopped, Table, Win, pvs::MAX_PLY, vector},
};

const TABLE_BYTES: usize = 16 << 20;
/// How far a move that is no favourite is taken to lag the last that is.
const UNFAVOURED: i32 = 128;
/// Proof numbers find the shorter win, and nearly always find it sooner than this.
const NODES_BEFORE_DIVING: u64 = 5000;
/// The most that a helper adds to how far a move lags.
const LARGEST_WHIM: u64 = 256;
const BRIEF_SEARCH: Duration = Duration::from_secs(1);

/// The weakest move that the attacker may make, for each stage. Fours alone are far cheaper.
const STAGES: [Threat; 2] = [Threat::Four, Threat::DoubleTwo];

/// The table that all threads' solvers share. It is kept between moves, so that a win stays proven
/// while it is played out.
#[derive(Default)]
pub(crate) struct Proofs(Option<Table>);

/// One thread's progress at one root.
#[derive(Default)]
pub(super) struct Solver {
    /// The stages before this one have failed.
    stage: usize,
    pub nodes: u64,
}

struct Child {
    square: Square,
    proof: Proof,
}

struct Attempt<'a, 'b> {
    field: &'a mut Field,
    evaluator: &'a mut Evaluator,
    table: &'a Table,
    meter: &'a mut Meter<'b>,
    attacker: Colour,
    weakest: Threat,
    root_moves: &'a [Square],
    /// The reading of the meter at which to break off.
    last_node: u64,
}

/// A refutation holds only for its own stage and attacker, so each has keys of its own.
#[inline(always)]
fn stage_key(position: u64, weakest: Threat, attacker: Colour) -> u64 {
    position ^ mix((weakest as u64) << 33 | (attacker as u64) << 40)
}

impl Proofs {
    /// In play the solver has a small share of the nodes, and the least part of its table will do.
    pub fn begin_search(&mut self, control: &Control) {
        let deadline = control.budget.deadline();
        let is_brief = !control.exact && deadline.is_some_and(|it| it < BRIEF_SEARCH);
        self.0 = self.0.take().or_else(|| Table::new(TABLE_BYTES).ok());
        if let Some(table) = &mut self.0 {
            table.begin_search(if is_brief { 0 } else { TABLE_BYTES });
        }
    }
}

impl Solver {
    /// Whether an earlier search has proven the root, in a stage that is yet to be tried.
    pub fn recalls_a_win(&mut self, Proofs(table): &Proofs, root: &Field) -> bool {
        let is_proven = |&stage: &usize| {
            let key = stage_key(root.key(), STAGES[stage], root.turn());
            let known = table.as_ref().and_then(|table| table.probe::<Proof>(key));
            known.is_some_and(|proof| proof.to_prove == 0)
        };
        let proven = (self.stage..STAGES.len()).find(is_proven);
        self.stage = proven.unwrap_or(self.stage);
        proven.is_some()
    }

    /// Whether it has yet to settle if fours alone win.
    pub fn is_trying_fours(&self) -> bool {
        self.stage == 0
    }

    /// Works for about `budget` more nodes.
    pub fn advance(
        &mut self,
        Proofs(table): &Proofs,
        field: &mut Field,
        evaluator: &mut Evaluator,
        root_moves: &[Square],
        budget: u64,
        meter: &mut Meter,
    ) -> Result<Option<Win<Square>>, Stopped> {
        let first_node = meter.total();
        while let (Some(table), Some(&weakest)) = (table, STAGES.get(self.stage)) {
            let (attacker, last_node) = (field.turn(), first_node + budget);
            if weakest == Threat::Four && self.nodes >= NODES_BEFORE_DIVING {
                let stage_key = stage_key(0, weakest, attacker);
                Dive {
                    field,
                    table,
                    stage_key,
                    meter,
                    root_moves,
                }
                .repeat(first_node + budget * 3 / 4)?;
            }
            let mut attempt = Attempt {
                field,
                evaluator,
                table,
                meter,
                attacker,
                weakest,
                root_moves,
                last_node,
            };
            let root = attempt.search(UNREACHABLE, UNREACHABLE)?;
            if root.to_prove == 0 {
                self.stage = STAGES.len();
                return Ok(Some(Win {
                    plies: root.plies,
                    line: attempt.line(root),
                }));
            }
            if root.to_refute > 0 {
                break;
            }
            self.stage += 1;
        }
        self.nodes += meter.total() - first_node;
        Ok(None)
    }
}

impl Attempt<'_, '_> {
    #[inline(always)]
    fn key(&self, position: u64) -> u64 {
        stage_key(position, self.weakest, self.attacker)
    }

    /// Helpers differ in their first guesses, so that they work on other lines than the leader.
    #[inline(always)]
    fn whim(&self, square: Square) -> i32 {
        match self.meter.thread {
            thread @ 1.. if self.meter.control.exact => {
                (mix(self.field.key_after(square) ^ thread as u64) % LARGEST_WHIM) as i32
            }
            _ => 0,
        }
    }

    fn line(&mut self, mut proof: Proof) -> Vec<Square> {
        let mut line = Vec::new();
        while proof.to_prove == 0
            && self.field.empty.contains(proof.best)
            && !self.field.last_move_won()
        {
            line.push(proof.best);
            self.field.play(proof.best);
            proof = self
                .table
                .probe(self.key(self.field.key()))
                .unwrap_or(Proof::REFUTED);
        }
        line.iter().for_each(|_| self.field.undo());
        line
    }

    /// Works on the position until one of its numbers reaches its limit.
    fn search(&mut self, prove_limit: u32, refute_limit: u32) -> Result<Proof, Stopped> {
        vector::fastest(
            #[inline(always)]
            || {
                self.meter.tick()?;
                let (first_node, key) = (self.meter.total(), self.key(self.field.key()));
                let mut proof = match self.settle()? {
                    Some(proof) => proof,
                    None => self.expand(prove_limit, refute_limit)?,
                };
                proof.add_work(self.meter.total() - first_node);
                // The root's moves may be only some of the legal ones.
                if self.field.height() > 0 {
                    self.table.store(key, proof);
                }
                Ok(proof)
            },
        )
    }

    /// The verdict, if there is one without trying the position's moves.
    #[inline(always)]
    fn settle(&mut self) -> Result<Option<Proof>, Stopped> {
        let is_attacking = self.field.turn() == self.attacker;
        if self.field.last_move_won() {
            return Ok(Some(if is_attacking {
                Proof::REFUTED
            } else {
                Proof::won(0)
            }));
        }
        if !self.field.threats_bind(self.attacker.other()) || self.field.height() >= MAX_PLY {
            return Ok(Some(Proof::REFUTED));
        }
        if self.field.height() == 0 {
            return Ok(None);
        }
        if let Some(plies) = self.field.plain_result() {
            let is_won = (plies > 0) == is_attacking;
            return Ok(Some(if is_won {
                Proof::won(plies.unsigned_abs() as usize)
            } else {
                Proof::REFUTED
            }));
        }
        if self.weakest == Threat::Four
            || self
                .table
                .probe::<Proof>(self.key(self.field.key()))
                .is_some()
        {
            return Ok(None);
        }
        if let Some(plies) = win_by_fours(self.field, self.meter)? {
            return Ok(Some(if is_attacking {
                Proof::won(plies)
            } else {
                Proof::REFUTED
            }));
        }
        if is_attacking || self.field.danger() != Danger::None {
            return Ok(None);
        }
        // With no four or three on the board, the attack goes on only if it threatens a win by fours.
        self.field.pass();
        let threat = self.quick_win();
        self.field.pass();
        Ok(threat?.is_none().then_some(Proof::REFUTED))
    }

    #[inline(always)]
    fn quick_win(&mut self) -> Result<Option<usize>, Stopped> {
        match self.field.plain_result() {
            Some(plies) => Ok(usize::try_from(plies).ok()),
            None => win_by_fours(self.field, self.meter),
        }
    }

    #[inline(always)]
    fn expand(&mut self, prove_limit: u32, refute_limit: u32) -> Result<Proof, Stopped> {
        let (is_attacking, danger) = (self.field.turn() == self.attacker, self.field.danger());
        let mut children = self.children(&danger);
        // Defences that are not listed lose within this many plies, once that has been shown.
        let mut unlisted = match danger {
            Danger::None => None,
            Danger::Four(_) => Some(2),
            Danger::Three(_) => Some(4),
        };
        loop {
            let proofs = children.iter().map(|child| (child.square, child.proof));
            let (mut proof, chosen, runner_up) = Proof::combine(proofs, is_attacking);
            if !is_attacking && proof.to_prove == 0 {
                match unlisted {
                    Some(plies) => proof.plies = proof.plies.max(plies),
                    None => {
                        unlisted = Some(self.add_remaining_defences(&mut children)?);
                        continue;
                    }
                }
            }
            if proof.is_settled()
                || proof.to_prove >= prove_limit
                || proof.to_refute >= refute_limit
                || self.meter.total() > self.last_node
            {
                return Ok(proof);
            }
            // Staying a quarter past the runner-up saves switching back and forth.
            let (child, stay) = (&mut children[chosen], runner_up + runner_up / 4 + 1);
            let (prove_limit, refute_limit) = match is_attacking {
                true => (
                    prove_limit.min(stay),
                    refute_limit - proof.to_refute + child.proof.to_refute,
                ),
                false => (
                    prove_limit - proof.to_prove + child.proof.to_prove,
                    refute_limit.min(stay),
                ),
            };
            self.field.play(child.square);
            let searched = self.search(prove_limit, refute_limit);
            self.field.undo();
            child.proof = searched?;
            if self.meter.control.threads > 1 {
                self.refresh(&mut children);
            }
        }
    }

    /// Takes in what other threads have found.
    fn refresh(&self, children: &mut [Child]) {
        for child in children.iter_mut().filter(|it| !it.proof.is_settled()) {
            let key = self.key(self.field.key_after(child.square));
            child.proof = self.table.probe(key).unwrap_or(child.proof);
        }
    }

    /// The attacks, or the likely defences.
    #[inline(always)]
    fn children(&mut self, danger: &Danger) -> Vec<Child> {
        let mut favourites = RankedList::new();
        if self.weakest < Threat::Four {
            self.evaluator
                .favourites(self.field, danger, &mut favourites);
        }
        let promise = |square: Square| match favourites.iter().find(|it| it.square() == square) {
            Some(favourite) => favourite.promise(),
            None => favourites.last().map_or(0, |it| it.promise() - UNFAVOURED),
        };
        let field = &*self.field;
        let (mover, is_attacking) = (field.turn(), field.turn() == self.attacker);
        let mut moves = Vec::with_capacity(32);
        field.for_each_candidate(danger, |square| {
            let own = field.pattern(mover, square);
            let is_wanted = match danger {
                Danger::Four(_) if is_attacking => {
                    self.weakest < Threat::Four || own.reaches(Threat::Four)
                }
                Danger::Three(_) if is_attacking => {
                    own.reaches(self.weakest) || self.weakest < Threat::Four
                }
                // A win may start with a quiet move, and the root can afford to try them all.
                Danger::None if is_attacking => {
                    own.reaches(self.weakest)
                        || (field.height() == 0 && self.weakest < Threat::Four)
                }
                Danger::None => {
                    own.reaches(Threat::Four)
                        || field.pattern(self.attacker, square).reaches(Threat::Four)
                }
                _ => true,
            };
            if is_wanted && (field.height() > 0 || self.root_moves.contains(&square)) {
                moves.push((square, promise(square)));
            }
        });
        let top = moves.iter().map(|&(_, promise)| promise).max().unwrap_or(0);
        moves.retain(|&(square, _)| self.field.allows(mover, square));
        let child = |(square, promise): (Square, i32)| {
            let known = self.table.probe(self.key(self.field.key_after(square)));
            let guess = || {
                Proof::guess(
                    self.field.pattern(mover, square),
                    top - promise + self.whim(square),
                    self.field.height(),
                    is_attacking,
                )
            };
            Child {
                square,
                proof: known.unwrap_or_else(guess),
            }
        };
        moves.into_iter().map(child).collect()
    }

    /// Tries every other legal move, and adds those that stop the threat. Gives the plies in which
    /// the rest lose.
    #[inline(always)]
    fn add_remaining_defences(&mut self, children: &mut Vec<Child>) -> Result<usize, Stopped> {
        let mut squares = self.field.empty_squares();
        squares.retain(|&mut square| children.iter().all(|child| child.square != square));
        let mut longest = 0;
        for square in squares {
            if !self.field.allows(self.attacker.other(), square) {
                continue;
            }
            if let Some(proof) = self.table.probe(self.key(self.field.key_after(square))) {
                children.push(Child { square, proof });
                continue;
            }
            self.meter.tick()?;
            self.field.play(square);
            let win = self.quick_win();
            self.field.undo();
            match win? {
                Some(plies) => longest = longest.max(plies + 1),
                None => children.push(Child {
                    square,
                    proof: Proof::UNKNOWN,
                }),
            }
        }
        Ok(longest)
    }
}
