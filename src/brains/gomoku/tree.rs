//! Gomoku's search policy: what to prune, what to reduce, and what costs no depth.

use super::{
    field::Field,
    network::Evaluator,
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
        pvs::{HOPELESS, MAX_PLY, Node, PLY, Plan, Prune, Singularity, Tree, late_move_logs},
        vector, win_at,
    },
};

// Depths are in sixteenths of a ply, and margins are for each ply of depth.
tunables! {
    futility_margin = 73;
    futility_base = 39;
    /// What a three or a four-three of the enemy adds to that.
    threatened_margin = 60;
    razor_margin = 138;
    razor_base = 54;
    unhinted_reduction = 9;
    /// Sixteenths of a move: how many are tried at the horizon, and how many more for each ply.
    moves_base = 50;
    moves_linear = 19;
    moves_square = 3;
    /// How far a move's promise may lag the best before it is pruned.
    gap_base = 275;
    gap_linear = 75;
    /// What the main line and the root add to those.
    pv_moves = 32;
    pv_gap = 132;
    root_gap = 270;
    /// Sixteenths: what each point that the score falls short takes from that lag.
    shortfall_gap = 17;
    late_reduction = 9;
    gap_reduction = 26;
    cutoff_reduction = 14;
    pv_relief = 20;
    four_cost = 13;
    three_cost = 11;
    defence_cost = 8;
    delaying_four_reduction = 16;
    worsening_reduction = 4;
    threat_relief = 21;
    defence_relief = 2;
    /// A reduced move that beats the best by this much gains depth for its second look.
    surprise_margin = 60;
    surprise_extension = 12;
    /// At this depth, a cut-off passes on half of its lead.
    half_trusted_depth = 24;
    /// Sixteenths: how far the table's score replaces the static one.
    table_trust = 12;
    singular_depth = 110;
    /// In quarters of a point.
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
            root_standings: Box::new([Standing::default(); Square::COUNT]),
        }
    }
}

impl GomokuTree {
    pub fn set_root(&mut self, field: Box<Field>) {
        self.field = field;
        self.evaluator.forget_root();
        self.evals[0] = self.evaluate();
    }

    #[inline(always)]
    fn standing(&self, node: &Node, square: Square) -> Standing {
        if node.ply == 0 {
            self.root_standings[square.index()]
        } else {
            self.picker.standing(node.ply)
        }
    }

    #[inline(always)]
    fn is_improving(&self, node: &Node) -> bool {
        node.ply < 2 || node.eval > self.evals[node.ply - 2]
    }

    #[inline(always)]
    fn corrected_score(&mut self) -> i32 {
        self.evaluate() + self.picker.history.correction(&self.field)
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
        self.field.play(square);
    }

    #[inline(always)]
    fn undo(&mut self, _: Square) {
        self.field.undo();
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
        self.evaluator.evaluate(&mut self.field)
    }

    /// A four must be blocked whatever the score, so the network is not asked.
    #[inline(always)]
    fn estimate(&mut self, ply: usize) -> i32 {
        self.evals[ply] = match self.field.enemy_has(Threat::Five) {
            true => -self.evals[ply - 1],
            false => self.corrected_score(),
        };
        self.evals[ply]
    }

    #[inline(always)]
    fn correct(&mut self, node: &Node, score: i32) {
        if !self.field.enemy_has(Threat::Five) {
            self.picker
                .history
                .correct(&self.field, node.depth, score - node.eval);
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
        let eval = self.corrected_score();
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
        if !node.is_pv && node.window.alpha.abs() < -HOPELESS - 1 && !self.is_near_the_end(node) {
            let depth = node.depth - PLY / 2 * i32::from(self.is_improving(node));
            let score = node.eval + (node.expected - node.eval) * table_trust() / 16;
            let is_threatened =
                self.field.enemy_has(Threat::OpenFour) || self.field.enemy_has(Threat::FourThree);
            let margin = futility_base()
                + futility_margin() * depth.max(0) / PLY
                + threatened_margin() * i32::from(is_threatened);
            if score - margin >= node.window.beta {
                return Ok(Some(Value::estimate(score)));
            }
            if node.eval.max(score) + razor_base() + razor_margin() * node.depth / PLY
                <= node.window.alpha
            {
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
        let Standing { gap, is_far } = self.standing(node, square);
        if self.is_near_the_end(node) {
            return Prune::Keep;
        }
        if is_far {
            return Prune::Rest;
        }
        if node.is_desperate() {
            return Prune::Keep;
        }
        let depth = node.depth;
        let widest_gap = gap_base() + gap_linear() * depth / PLY;
        if node.ply == 0 {
            // The lowest levels must be free to choose a poor move.
            let is_unlikely =
                depth > 2 * PLY && gap > widest_gap + root_gap() && gap < Standing::UNRANKED;
            return if is_unlikely {
                Prune::This
            } else {
                Prune::Keep
            };
        }
        let mut sixteenths =
            moves_base() + (moves_linear() * depth + moves_square() * depth * depth / PLY) / PLY;
        if node.is_pv {
            sixteenths += pv_moves();
        } else if !self.is_improving(node) {
            sixteenths = sixteenths * 2 / 3;
        }
        let is_late = node.tried as i32 * 16 >= sixteenths;
        // The further the score falls short, the likelier a move must be to get a look.
        let shortfall = (node.window.alpha - node.eval).clamp(0, 400) * shortfall_gap() / 16;
        let allowance = if node.is_pv { pv_gap() } else { -shortfall };
        if is_late || gap > widest_gap + allowance {
            Prune::Rest
        } else {
            Prune::Keep
        }
    }

    #[inline(always)]
    fn plan(&mut self, node: &Node, square: Square) -> Plan {
        if self.field.enemy_has(Threat::Five) {
            return Plan {
                depth: node.depth,
                reduction: 0,
            };
        }
        let own = self.field.pattern(self.field.turn(), square);
        let (is_four, is_defending) = (
            own.reaches(Threat::Four),
            self.field.enemy_has(Threat::OpenFour),
        );
        let cost = match () {
            () if is_four => four_cost(),
            () if is_defending => defence_cost(),
            () if own.reaches(Threat::Three) => three_cost(),
            () => PLY,
        };
        let depth = node.depth - cost;
        if node.tried == 0 {
            return Plan {
                depth: node.depth.min(depth + node.extension),
                reduction: 0,
            };
        }
        if depth <= 0 {
            return Plan {
                depth,
                reduction: 0,
            };
        }
        let mut reduction = late_reduction() * late_move_logs(node) / 256;
        reduction += gap_reduction() * self.standing(node, square).gap.clamp(0, 1024) / 512;
        reduction += cutoff_reduction() * i32::from(node.expects_cutoff);
        reduction -= pv_relief() * i32::from(node.is_pv || node.ply == 0);
        reduction += worsening_reduction() * i32::from(!self.is_improving(node));
        if is_defending {
            reduction -= defence_relief();
        } else if own.reaches(Threat::Three) {
            reduction -= threat_relief();
        }
        if is_four
            && is_defending
            && !self
                .field
                .pattern(self.field.turn().other(), square)
                .reaches(Threat::Four)
        {
            reduction += delaying_four_reduction();
        }
        Plan {
            depth,
            reduction: reduction.min(depth),
        }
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

impl GomokuTree {
    /// With depth enough to fill the board nothing is pruned, so that a draw can be proven.
    #[inline(always)]
    fn is_near_the_end(&self, node: &Node) -> bool {
        node.depth >= self.field.empty_count as i32 * PLY
    }
}
