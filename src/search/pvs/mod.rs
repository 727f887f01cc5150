//! One principal-variation search, whose policy comes from a [`Tree`].

mod record;
mod tree;

use arrayvec::ArrayVec;
use record::Bound;
pub(crate) use record::Record;
pub(crate) use tree::{Node, Plan, Prune, Singularity, Tree};

use super::{Certainty, Meter, Stopped, Value, Window, loss_at, vector, win_at};
use crate::rules::mix;

/// One ply of depth. Depths are finer than plies, so that moves can cost a part of one.
pub(crate) const PLY: i32 = 16;
/// No node is searched further from the root than this.
pub(crate) const MAX_PLY: usize = 240;

/// The score of a node where every move tried loses, but some were pruned. Once a window reaches
/// this far, those moves are searched too, and the estimate becomes a proof or falls.
pub(crate) const HOPELESS: i32 = -20_000;

/// From this depth, a thread leaves for last the moves that others are searching.
const FIRST_CLAIMED_DEPTH: i32 = 3 * PLY;
/// How many moves of a node may wait for the threads that have claimed them.
const MOST_PUT_OFF: usize = 16;

type Searched = Result<Value, Stopped>;

/// A float's bits are nearly its logarithm, and the same on every machine.
#[inline(always)]
pub(crate) fn ln_in_16ths(value: f32) -> i32 {
    ((value.to_bits() as i32 - 1_f32.to_bits() as i32) >> 15) * 11 / 256
}

/// The logarithm of the depth times that of the move's rank, in 256ths: the usual measure of how
/// far a late move can be reduced.
#[inline(always)]
pub(crate) fn late_move_logs(node: &Node) -> i32 {
    ln_in_16ths(node.depth.max(PLY) as f32 / PLY as f32) * ln_in_16ths((node.tried + 1) as f32)
}

pub(crate) struct Pvs<T: Tree> {
    pub tree: T,
    /// For each ply, the best line from the node there.
    lines: Vec<Vec<T::Action>>,
}

impl<T: Tree + Default> Default for Pvs<T> {
    fn default() -> Self {
        Pvs {
            tree: T::default(),
            lines: vec![Vec::new(); MAX_PLY + 2],
        }
    }
}

impl<T: Tree> Pvs<T> {
    /// Searches one move of the root, which is tried `rank`th.
    #[inline(always)]
    pub fn search_root_move(
        &mut self,
        action: T::Action,
        rank: usize,
        depth: u32,
        window: Window,
        meter: &mut Meter,
    ) -> Searched {
        let mut node = Node::new(0, depth as i32 * PLY, window, false);
        node.eval = self.tree.evaluate();
        node.has_hint = true;
        self.lines[1].clear();
        // The driver tries late moves with a null window itself, before it asks for their score.
        if window.is_null() {
            (node.tried, node.best) = (rank, window.alpha);
            let may_prune = meter.control.selective && node.may_prune();
            if may_prune && self.tree.prune(&node, action) != Prune::Keep {
                return Ok(Value::estimate(window.alpha));
            }
        }
        let plan = self.plan(&node, action, meter.control.selective);
        self.search_move(&node, action, plan, meter)
    }

    /// The line expected after the root move that was searched last.
    pub fn continuation(&self) -> Vec<T::Action> {
        self.lines[1].clone()
    }

    #[inline(always)]
    fn search(&mut self, node: Node, meter: &mut Meter) -> Searched {
        vector::fastest(
            #[inline(always)]
            || self.search_node(node, meter),
        )
    }

    #[inline(always)]
    fn search_node(&mut self, mut node: Node, meter: &mut Meter) -> Searched {
        meter.tick()?;
        if node.is_pv {
            self.lines[node.ply].clear();
            meter.deepest_ply = meter.deepest_ply.max(node.ply);
        }
        let selective = meter.control.selective;
        if let Some(value) = self.tree.result(node.ply) {
            return Ok(value);
        }
        if selective && let Some(value) = self.tree.foresee(node.ply) {
            return Ok(value);
        }
        if node.ply >= MAX_PLY || (node.depth <= 0 && !selective) {
            return Ok(Value::estimate(self.tree.evaluate()));
        }
        if selective {
            node.depth = self.tree.depth_for(&node);
        }
        if node.depth <= 0 && !node.is_pv {
            return self.tree.quiesce(&node, meter);
        }

        // No result from here can come sooner than the next ply.
        node.window.alpha = node.window.alpha.max(loss_at(node.ply + 1));
        node.window.beta = node.window.beta.min(win_at(node.ply + 1));
        if node.window.alpha >= node.window.beta {
            return Ok(Value::proven(node.window.alpha));
        }

        // Evaluating first gives the table's entry time to arrive from memory.
        node.eval = self.tree.estimate(node.ply);
        let (key, is_stored) = (
            self.tree.key(),
            node.is_pv || node.depth >= T::SHALLOWEST_STORED,
        );
        let record = if is_stored {
            self.recall(key, &node, meter)
        } else {
            None
        };
        let proof = record.filter(|it| selective && it.is_proof());
        if let Some(record) = record
            && record.settles(&node, meter.control)
        {
            return Ok(record.recalled_value());
        }
        if node.depth <= 0 {
            return match proof {
                Some(proof) => Ok(proof.value()),
                None => self.tree.quiesce(&node, meter),
            };
        }
        let hint = record
            .and_then(|it| it.action)
            .map(|code| self.tree.decode(code));
        node.has_hint = hint.is_some();
        node.expected = record.map_or(node.eval, |it| it.corrected(node.eval));
        if selective
            && proof.is_none()
            && let Some(value) = self.tree.assess(&mut node, meter)?
        {
            return Ok(value);
        }
        if selective
            && let Some(test) = self.tree.singularity(&node)
            && let Some(record) = record.filter(|it| node.has_hint && it.vouches_at(node.depth))
        {
            let bar = record.score - test.margin;
            if !self.has_rival(&node, hint, bar, meter)? {
                node.extension = test.extension;
            } else if bar >= node.window.beta && !node.is_pv {
                // Two moves look good enough, and one will do.
                return Ok(Value::estimate(bar));
            }
        }

        let mut found = self.search_moves(&mut node, hint, None, meter)?;
        if let Some(proof) = proof {
            found = found.or_proof(proof);
        }
        self.tree.correct(&node, found.corrected(node.eval));
        if is_stored {
            meter.control.table.store(key, found.seen_from(node.ply));
        }
        Ok(found.value())
    }

    /// Whether a move other than `hint` reaches `bar` at half the depth.
    #[inline(never)]
    fn has_rival(
        &mut self,
        node: &Node,
        hint: Option<T::Action>,
        bar: i32,
        meter: &mut Meter,
    ) -> Result<bool, Stopped> {
        let mut trial = Node {
            depth: node.depth / 2,
            window: Window::above(bar - 1),
            is_pv: false,
            ..*node
        };
        vector::fastest(
            #[inline(always)]
            || self.search_moves(&mut trial, hint, hint, meter),
        )
        .map(|found| found.score >= bar)
    }

    #[inline(always)]
    fn recall(&self, key: u64, node: &Node, meter: &Meter) -> Option<Record> {
        let mut record = meter.control.table.probe::<Record>(key)?;
        if record
            .plies_to_end()
            .is_some_and(|plies| !self.tree.has_time_for(plies))
        {
            record.bound = Bound::None;
        }
        Some(record.seen_from_root(node.ply))
    }

    #[inline(always)]
    fn search_moves(
        &mut self,
        node: &mut Node,
        hint: Option<T::Action>,
        left_out: Option<T::Action>,
        meter: &mut Meter,
    ) -> Result<Record, Stopped> {
        let selective = meter.control.selective;
        let mut moves = self.tree.moves(node, hint, selective);
        let mut best_action = None;
        let (mut bound, mut certainty) = (Bound::Upper, Certainty::Proven);
        let claims = meter.control.claims.as_ref();
        let claims = claims.filter(|_| node.depth >= FIRST_CLAIMED_DEPTH);
        let (mut put_off, mut has_fresh) = (ArrayVec::<_, MOST_PUT_OFF>::new(), true);
        loop {
            let fresh = has_fresh.then(|| self.tree.next_move(&mut moves));
            let (action, plan, _claim) = if let Some(action) = fresh.flatten() {
                if Some(action) == left_out {
                    continue;
                }
                if selective && node.may_prune() {
                    let verdict = self.tree.prune(node, action);
                    if verdict != Prune::Keep {
                        // A move that was not tried may hold. This is what makes a loss a proof.
                        (node.best, certainty) = (node.best.max(HOPELESS), Certainty::Estimate);
                        has_fresh = verdict != Prune::Rest;
                        continue;
                    }
                }
                let plan = self.plan(node, action, selective);
                let claims = claims.filter(|_| {
                    node.tried > 0 && !put_off.is_full() && self.tree.lets_threads_part(node)
                });
                let code = || mix(self.tree.key() ^ u64::from(self.tree.encode(action)));
                let claim = claims.map(|it| it.take(code()));
                if let Some(None) = claim {
                    put_off.push((action, plan));
                    node.tried += 1;
                    continue;
                }
                (action, plan, claim)
            } else if let Some((action, plan)) = put_off.pop_at(0) {
                has_fresh = false;
                (action, plan, None)
            } else {
                break;
            };
            let value = self.search_move(node, action, plan, meter)?;
            node.tried += 1;
            certainty = certainty.min(value.certainty);
            node.best = node.best.max(value.score);
            if value.score > node.window.alpha {
                (best_action, bound) = (Some(action), Bound::Exact);
                if node.is_pv {
                    self.extend_line(node.ply, action);
                }
                if value.score >= node.window.beta {
                    (bound, certainty) = (Bound::Lower, value.certainty);
                    self.tree.learn(node, &moves, action);
                    let beta = node.window.beta;
                    if certainty == Certainty::Estimate
                        && HOPELESS + 1 < beta
                        && value.score < -HOPELESS
                    {
                        node.best = beta + T::trusted_lead(node, value.score - beta);
                    }
                    break;
                }
                node.window.alpha = value.score;
            }
        }
        if node.tried == 0 {
            (node.best, bound) = (self.tree.without_moves(node.ply, &moves), Bound::Exact);
        }
        let action = best_action.map(|it| self.tree.encode(it));
        Ok(Record {
            action,
            score: node.best,
            depth: node.depth,
            bound,
            certainty,
        })
    }

    #[inline(always)]
    fn plan(&mut self, node: &Node, action: T::Action, selective: bool) -> Plan {
        match selective {
            true => self.tree.plan(node, action),
            false => Plan {
                depth: node.depth - PLY,
                reduction: 0,
            },
        }
    }

    /// Searches a move with as little effort as will show that it is no better than the best.
    #[inline(always)]
    fn search_move(
        &mut self,
        node: &Node,
        action: T::Action,
        plan: Plan,
        meter: &mut Meter,
    ) -> Searched {
        let mover = self.tree.turn();
        self.tree.play(action);
        if plan.depth >= T::SHALLOWEST_STORED {
            meter.control.table.prefetch(self.tree.key());
        }
        let moves_again = self.tree.turn() == mover;
        let searched = self.search_child(node, plan, moves_again, meter);
        if node.is_pv && node.window.is_null() {
            self.lines[node.ply + 1].clear();
        }
        self.tree.undo(action);
        searched
    }

    /// Looks at a reduced depth, then with a null window, then in full, while the move holds up.
    #[inline(always)]
    fn search_child(
        &mut self,
        node: &Node,
        mut plan: Plan,
        moves_again: bool,
        meter: &mut Meter,
    ) -> Searched {
        let is_late = node.tried > 0;
        let mut reduction = if is_late { plan.reduction.max(0) } else { 0 };
        let mut is_scout = is_late || !node.is_pv;
        loop {
            let window = if is_scout {
                Window::above(node.window.alpha)
            } else {
                node.window
            };
            let refutes = is_scout && (reduction > 0 || !node.expects_cutoff);
            let window = if moves_again { window } else { -window };
            let child = Node::new(
                node.ply + 1,
                plan.depth - reduction,
                window,
                refutes != moves_again,
            );
            let value = self.search(child, meter)?;
            let value = if moves_again { value } else { -value };
            if value.score <= node.window.alpha || !is_scout || (reduction == 0 && !node.is_pv) {
                return Ok(value);
            }
            if reduction > 0 {
                plan.depth = T::second_depth(node, plan, value.score);
            }
            (is_scout, reduction) = (reduction > 0, 0);
        }
    }

    fn extend_line(&mut self, ply: usize, action: T::Action) {
        let (here, deeper) = self.lines.split_at_mut(ply + 1);
        here[ply].clear();
        here[ply].push(action);
        here[ply].extend_from_slice(&deeper[0]);
    }
}
