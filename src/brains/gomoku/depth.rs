//! What a move of Gomoku costs in depth, and what the position after it adds.

use super::{pattern::Threat, tree::GomokuTree};
use crate::{
    brains::tunable::tunables,
    rules::gomoku::Square,
    search::pvs::{Node, PLY, Plan, late_move_logs, ln_in_16ths},
};

// Depths are in sixteenths of a ply.
tunables! {
    four_cost = 13;
    three_cost = 10;
    defence_cost = 8;
    late_reduction = 7;
    gap_reduction = 30;
    cutoff_reduction = 14;
    pv_relief = 20;
    delaying_four_reduction = 16;
    worsening_reduction = 4;
    threat_relief = 15;
    defence_relief = 2;
    /// What swings e times as large as the usual add.
    swing_extension = 5;
    usual_swing = 180;
    /// What a lead as large as the fall takes.
    lead_reduction = 5;
    /// A node this little past the horizon is still searched if its score is near beta: within so
    /// many sixteenths of what its swing has beyond a quiet one.
    horizon_depth = 5;
    horizon_share = 3;
    quiet_swing = 115;
}

/// Less than any move costs that is not forced, so that every line ends.
const LARGEST_EXTENSION: i32 = 6;

impl GomokuTree {
    /// Sharp positions are searched deeper, and quiet or comfortable ones less deep.
    #[inline(always)]
    pub(super) fn depth_by_swings(&mut self, node: &Node) -> i32 {
        let (score, outlook) = self.corrected_outlook();
        let (fall, rise) = (outlook.fall(), outlook.rise());
        let sharpness = ln_in_16ths((fall * rise) as f32 / usual_swing().pow(2) as f32);
        let depth = node.depth + (swing_extension() * sharpness / 32).min(LARGEST_EXTENSION);
        if node.is_pv {
            return depth;
        }
        let lead = score - node.window.beta;
        let depth = depth - (lead_reduction() * lead / fall).clamp(0, 2 * PLY);
        let swing = if lead >= 0 { fall } else { rise };
        let is_open = 16 * lead.abs() < horizon_share() * (swing - quiet_swing());
        if is_open && node.depth > -horizon_depth() {
            depth.max(1)
        } else {
            depth
        }
    }

    #[inline(always)]
    pub(super) fn plan_move(&self, node: &Node, square: Square) -> Plan {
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
}
