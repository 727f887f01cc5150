//! Gomoku as the shared search sees it.

use super::{
    field::Field,
    network::{Evaluator, Outlook},
    pattern::Threat,
    picker::{Moves, Picker, Standing},
    threats::Danger,
    vcf::win_by_fours,
};
use crate::{
    brains::tunable::tunables,
    rules::{
        Side,
        gomoku::{Board, Rule, Square},
    },
    search::{
        Certainty, Meter, Stopped, Value, is_loss, loss_at,
        pvs::{HOPELESS, MAX_PLY, Node, PLY, Plan, Prune, Singularity, Tree},
        vector, win_at,
    },
};

// Depths are in sixteenths of a ply.
tunables! {
    unhinted_reduction = 9;
    /// A reduced move that beats the best by this much gains depth for its second look.
    surprise_margin = 60;
    surprise_extension = 12;
    /// At this depth, a cut-off passes on half of its lead.
    half_trusted_depth = 24;
    singular_depth = 110;
    /// In quarters of a point for each ply.
    singular_margin = 22;
    singular_extension = 15;
    /// How many moves threads try together where the score promises a cut-off.
    moves_before_parting = 4;
}

pub(crate) struct GomokuTree {
    pub(super) field: Box<Field>,
    pub(super) evaluator: Evaluator,
    pub(super) picker: Picker,
    /// The static score at each ply of the current line.
    evals: [i32; MAX_PLY + 1],
    pub(super) outlooks: [Outlook; MAX_PLY + 1],
    /// [`GomokuTree::corrected_outlook`] until the next move or undo, since a node asks repeatedly.
    corrected: Option<(i32, Outlook)>,
    /// The root's moves come from the driver, so the picker knows nothing about them.
    pub(super) root_standings: Box<[Standing; Square::COUNT]>,
}

impl Default for GomokuTree {
    fn default() -> GomokuTree {
        GomokuTree {
            field: Field::new(&Board::new(Rule::Freestyle, 5)),
            evaluator: Evaluator::default(),
            picker: Picker::default(),
            evals: [0; MAX_PLY + 1],
            outlooks: [Outlook::default(); MAX_PLY + 1],
            corrected: None,
            root_standings: Box::new([Standing::default(); Square::COUNT]),
        }
    }
}

impl GomokuTree {
    pub fn set_root(&mut self, field: Box<Field>) {
        (self.field, self.corrected) = (field, None);
        self.evaluator.forget_root();
        self.outlooks[0] = self.evaluator.outlook(&mut self.field);
        self.evals[0] = self.outlooks[0].score();
    }

    #[inline(always)]
    pub(super) fn standing(&self, node: &Node, square: Square) -> Standing {
        if node.ply == 0 {
            self.root_standings[square.index()]
        } else {
            self.picker.standing(node.ply)
        }
    }

    #[inline(always)]
    pub(super) fn is_improving(&self, node: &Node) -> bool {
        node.ply < 2 || node.eval > self.evals[node.ply - 2]
    }

    /// With depth enough to fill the board nothing is pruned, so that a draw can be proven.
    #[inline(always)]
    pub(super) fn is_near_the_end(&self, node: &Node) -> bool {
        node.depth >= self.field.empty_count as i32 * PLY
    }

    /// Whether the network's opinion may cut the node short, which it may not in a proof.
    #[inline(always)]
    fn trusts_network(&self, node: &Node) -> bool {
        node.window.alpha.abs() < -HOPELESS - 1 && !self.is_near_the_end(node)
    }

    /// The network's answer, after its score as the search has learned to correct it.
    #[inline(always)]
    pub(super) fn corrected_outlook(&mut self) -> (i32, Outlook) {
        if let Some(known) = self.corrected {
            return known;
        }
        let correction = self.picker.history.correction(&self.field);
        let outlook = self.evaluator.outlook(&mut self.field);
        *self
            .corrected
            .insert((outlook.score() + correction.of(outlook), outlook))
    }

    /// Blocks a four at the horizon, where a static score would mean nothing.
    #[inline(always)]
    fn quiesce_blocks(
        &mut self,
        blocks: &[Square],
        node: &Node,
        meter: &mut Meter,
    ) -> Result<Value, Stopped> {
        let (mut best, mut certainty) = (loss_at(node.ply + 2), Certainty::Proven);
        for &block in blocks {
            meter.tick()?;
            self.play(block);
            let child = Node::new(node.ply + 1, 0, -node.window, false);
            let value = match self.result(child.ply).or_else(|| self.foresee(child.ply)) {
                Some(known) => Ok(known),
                None => self.quiesce(&child, meter),
            };
            self.undo(block);
            let value = -value?;
            if value.score >= node.window.beta && !is_loss(value.score) {
                return Ok(value);
            }
            (best, certainty) = (best.max(value.score), certainty.min(value.certainty));
        }
        Ok(Value {
            score: best,
            certainty,
        })
    }
}

impl Tree for GomokuTree {
    type Action = Square;
    type Moves = Moves;

    #[inline(always)]
    fn turn(&self) -> Side {
        self.field.turn().first_player()
    }

    #[inline(always)]
    fn play(&mut self, square: Square) {
        self.evaluator
            .answers
            .prefetch(self.field.key_after(square));
        self.field.play(square);
        self.corrected = None;
    }

    #[inline(always)]
    fn undo(&mut self, _: Square) {
        self.field.undo();
        self.corrected = None;
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        self.field.key()
    }

    fn encode(&self, square: Square) -> u16 {
        square.0
    }

    fn decode(&self, code: u16) -> Square {
        Square(code)
    }

    #[inline(always)]
    fn result(&mut self, ply: usize) -> Option<Value> {
        if self.field.last_move_won() {
            return Some(Value::proven(loss_at(ply)));
        }
        (!self.field.has_legal_move()).then_some(Value::proven(0))
    }

    #[inline(always)]
    fn foresee(&mut self, ply: usize) -> Option<Value> {
        match self.field.plain_result() {
            Some(plies) => Some(Value::proven(
                win_at(ply + plies.unsigned_abs() as usize) * plies.signum(),
            )),
            None => self.field.is_dead().then_some(Value::proven(0)),
        }
    }

    #[inline(always)]
    fn evaluate(&mut self) -> i32 {
        self.evaluator.outlook(&mut self.field).score()
    }

    #[inline(always)]
    fn depth_for(&mut self, node: &Node) -> i32 {
        if self.field.enemy_has(Threat::Five) || !self.trusts_network(node) {
            return node.depth;
        }
        self.depth_by_swings(node)
    }

    /// A four must be blocked whatever the score, so the network is not asked.
    #[inline(always)]
    fn estimate(&mut self, ply: usize) -> i32 {
        (self.evals[ply], self.outlooks[ply]) = match self.field.enemy_has(Threat::Five) {
            true => (-self.evals[ply - 1], self.outlooks[ply - 1]),
            false => self.corrected_outlook(),
        };
        self.evals[ply]
    }

    #[inline(always)]
    fn correct(&mut self, node: &Node, score: i32) {
        if !self.field.enemy_has(Threat::Five) {
            let correction = self.picker.history.correction(&self.field);
            correction.learn(node.depth, score - node.eval);
        }
    }

    #[inline(always)]
    fn quiesce(&mut self, node: &Node, meter: &mut Meter) -> Result<Value, Stopped> {
        if self.field.threats_bind(self.field.turn())
            && let Some(blocks) = self.field.blocks()
        {
            return vector::fastest(
                #[inline(always)]
                || self.quiesce_blocks(&blocks, node, meter),
            );
        }
        let (eval, _) = self.corrected_outlook();
        if eval < node.window.beta
            && let Some(plies) = win_by_fours(&mut self.field, meter)?
        {
            return Ok(Value::proven(win_at(node.ply + plies)));
        }
        Ok(Value::estimate(eval))
    }

    #[inline(always)]
    fn assess(&mut self, node: &mut Node, meter: &mut Meter) -> Result<Option<Value>, Stopped> {
        if self.field.enemy_has(Threat::Five) {
            return Ok(None);
        }
        if !node.is_pv && self.trusts_network(node) {
            if let Some(score) = self.safe_lead(node) {
                return Ok(Some(Value::estimate(score)));
            }
            if self.is_out_of_reach(node) {
                return self.quiesce(node, meter).map(Some);
            }
        }
        if !node.has_hint {
            if let Some(plies) = win_by_fours(&mut self.field, meter)?
                && !node.is_pv
                && win_at(node.ply + plies) >= node.window.beta
            {
                return Ok(Some(Value::proven(win_at(node.ply + plies))));
            }
            if node.depth >= 4 * PLY {
                node.depth -= unhinted_reduction();
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn singularity(&self, node: &Node) -> Option<Singularity> {
        (node.depth >= singular_depth() && !self.field.enemy_has(Threat::Five)).then(|| {
            Singularity {
                margin: singular_margin() * node.depth / (4 * PLY),
                extension: singular_extension(),
            }
        })
    }

    #[inline(always)]
    fn moves(&mut self, _: &Node, hint: Option<Square>, selective: bool) -> Moves {
        Moves::new(
            if selective {
                self.field.danger()
            } else {
                Danger::None
            },
            hint,
        )
    }

    #[inline(always)]
    fn next_move(&mut self, moves: &mut Moves) -> Option<Square> {
        self.picker
            .next(moves, &mut self.field, &mut self.evaluator)
    }

    fn without_moves(&self, ply: usize, moves: &Moves) -> i32 {
        match moves.danger {
            Danger::None => 0,
            Danger::Four(_) => loss_at(ply + 2),
            Danger::Three(_) => loss_at(ply + 4),
        }
    }

    #[inline(always)]
    fn prune(&mut self, node: &Node, square: Square) -> Prune {
        self.prune_move(node, square)
    }

    #[inline(always)]
    fn plan(&mut self, node: &Node, square: Square) -> Plan {
        self.plan_move(node, square)
    }

    #[inline(always)]
    fn second_depth(node: &Node, plan: Plan, score: i32) -> i32 {
        let is_surprise = score > node.window.alpha + surprise_margin();
        node.depth
            .min(plan.depth + surprise_extension() * i32::from(is_surprise))
    }

    #[inline(always)]
    fn trusted_lead(node: &Node, lead: i32) -> i32 {
        lead * node.depth / (node.depth + half_trusted_depth())
    }

    #[inline(always)]
    fn lets_threads_part(&self, node: &Node) -> bool {
        node.expected <= node.window.alpha || node.tried as i32 >= moves_before_parting()
    }

    #[inline(always)]
    fn learn(&mut self, node: &Node, moves: &Moves, square: Square) {
        self.picker.learn(moves, &self.field, node.depth, square);
    }
}
