//! The mill games' search policy, with their draws by repetition and by the no-capture count.

use super::{
    eval::cached,
    horizon::{Horizon, PATH_DRAW, shown_result},
    picker::{Moves, Picker},
};
use crate::{
    brains::{cache::ScoreCache, tunable::tunables},
    rules::{
        Game, History, Side,
        chengsan::{Action, Board, QUIET_PLY_LIMIT, Rule, Symmetry},
        mix,
    },
    search::{
        Meter, Stopped, Value, is_win, loss_at,
        pvs::{HOPELESS, MAX_PLY, Node, PLY, Plan, Prune, Tree, late_move_logs},
    },
};

// Depths are in sixteenths of a ply, and margins are for each ply of depth.
tunables! {
    mill_futility_margin = 60;
    mill_futility_base = 30;
    mill_moves_base = 3;
    mill_late_reduction = 9;
    mill_cutoff_reduction = 6;
}

/// The cost of a move by how many there are to choose from, so that narrow lines go deep.
const COST_BY_CHOICE: [i32; 6] = [PLY, 3, 9, 12, 14, 15];
/// Futility and move counts prune only this near the horizon.
const DEEPEST_PRUNING: i32 = 8 * PLY;
/// With more pieces than this, a position is too seldom reached in two orientations to share a key.
const MOST_FOLDED: u32 = 5;

#[derive(Clone, Copy)]
struct Frame {
    board: Board,
    key: u64,
    to_stored: Symmetry,
}

pub(crate) struct ChengsanTree {
    frames: Box<[Frame; MAX_PLY + 1]>,
    ply: usize,
    /// The keys of the positions before the root that could stand again, oldest first.
    earlier: Vec<u64>,
    /// Stands for the positions that have stood twice. Until the next capture it is part of the
    /// table's key, since a win that was proven earlier may now run into a third repetition.
    repeated: u64,
    pub(super) picker: Picker,
    pub(super) scores: ScoreCache,
}

impl Frame {
    #[inline(always)]
    fn new(board: Board) -> Frame {
        let stones = board.pieces(Side::P1) | board.pieces(Side::P2);
        let (key, to_stored) = if board.is_placing() && stones.count_ones() <= MOST_FOLDED {
            let (code, to_stored) = board.oriented_code();
            (mix(code), to_stored)
        } else {
            (board.key(), Symmetry::default())
        };
        Frame {
            board,
            key,
            to_stored,
        }
    }
}

impl Default for ChengsanTree {
    fn default() -> ChengsanTree {
        let frames = Box::new([Frame::new(Board::new(Rule::Twelve)); MAX_PLY + 1]);
        ChengsanTree {
            frames,
            ply: 0,
            earlier: Vec::new(),
            repeated: 0,
            picker: Picker::default(),
            scores: ScoreCache::default(),
        }
    }
}

impl ChengsanTree {
    pub fn set_root(&mut self, history: &History<Board>) {
        (self.frames[0], self.ply) = (Frame::new(*history.board()), 0);
        self.earlier = history.repeatable_keys().collect();
        let mut keys = self.earlier.clone();
        keys.push(history.board().key());
        keys.sort_unstable();
        self.repeated = keys
            .windows(2)
            .filter(|pair| pair[0] == pair[1])
            .fold(0, |sum, pair| sum ^ mix(pair[0]));
    }

    #[inline(always)]
    fn board(&self) -> &Board {
        &self.frames[self.ply].board
    }

    /// A third repetition is a draw. So is a second within the search: who chose it can repeat it.
    #[inline(always)]
    fn is_repetition(&self) -> bool {
        let (key, mut has_stood) = (self.frames[self.ply].key, false);
        let furthest = self
            .board()
            .reversible_plies()
            .min(self.ply + self.earlier.len());
        let mut back = 4;
        while back <= furthest {
            let earlier = match self.ply.checked_sub(back) {
                Some(ply) => self.frames[ply].key,
                None => self.earlier[self.earlier.len() + self.ply - back],
            };
            if earlier == key && (back < self.ply || std::mem::replace(&mut has_stood, true)) {
                return true;
            }
            back += 2;
        }
        false
    }
}

impl Tree for ChengsanTree {
    type Action = Action;
    type Moves = Moves;

    const SHALLOWEST_STORED: i32 = PLY + 1;

    #[inline(always)]
    fn turn(&self) -> Side {
        self.board().turn()
    }

    #[inline(always)]
    fn play(&mut self, action: Action) {
        self.ply += 1;
        self.frames[self.ply] = Frame::new(self.frames[self.ply - 1].board.after(action));
    }

    #[inline(always)]
    fn undo(&mut self, _: Action) {
        self.ply -= 1;
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        let has_captured = self.board().reversible_plies() < self.ply;
        self.frames[self.ply].key ^ if has_captured { 0 } else { self.repeated }
    }

    #[inline(always)]
    fn encode(&self, action: Action) -> u16 {
        self.frames[self.ply].to_stored.action(action).0
    }

    #[inline(always)]
    fn decode(&self, code: u16) -> Action {
        self.frames[self.ply]
            .to_stored
            .inverse()
            .action(Action(code))
    }

    #[inline(always)]
    fn has_time_for(&self, plies: i32) -> bool {
        self.board().reversible_plies() as i32 + plies <= i32::from(QUIET_PLY_LIMIT)
    }

    #[inline(always)]
    fn result(&mut self, ply: usize) -> Option<Value> {
        if self.is_repetition() {
            Some(PATH_DRAW)
        } else {
            shown_result(self.board(), ply)
        }
    }

    #[inline(always)]
    fn evaluate(&mut self) -> i32 {
        cached(&self.scores, &self.frames[self.ply].board)
    }

    #[inline(always)]
    fn quiesce(&mut self, node: &Node, meter: &mut Meter) -> Result<Value, Stopped> {
        let score = Horizon {
            scores: &self.scores,
            meter,
        }
        .search(&self.frames[self.ply].board, node.ply, node.window)?;
        Ok(if is_win(score) {
            Value::proven(score)
        } else {
            Value::estimate(score)
        })
    }

    #[inline(always)]
    fn assess(&mut self, node: &mut Node, _: &mut Meter) -> Result<Option<Value>, Stopped> {
        if !node.has_hint && node.depth >= 4 * PLY {
            node.depth -= PLY / 2;
        }
        if node.is_pv || node.depth > DEEPEST_PRUNING || node.window.beta.abs() >= -HOPELESS {
            return Ok(None);
        }
        let margin = mill_futility_base() + mill_futility_margin() * node.depth / PLY;
        Ok((node.eval - margin >= node.window.beta)
            .then_some(Value::estimate(node.eval - margin / 2)))
    }

    #[inline(always)]
    fn moves(&mut self, node: &Node, hint: Option<Action>, _: bool) -> Moves {
        self.picker
            .generate(&self.frames[self.ply].board, node.ply, hint)
    }

    #[inline(always)]
    fn next_move(&mut self, moves: &mut Moves) -> Option<Action> {
        self.picker
            .next(moves, &self.frames[self.ply].board, self.ply)
    }

    fn without_moves(&self, ply: usize, _: &Moves) -> i32 {
        loss_at(ply)
    }

    #[inline(always)]
    fn prune(&mut self, node: &Node, action: Action) -> Prune {
        let may_prune =
            node.ply > 0 && !node.is_pv && node.depth <= DEEPEST_PRUNING && !node.is_desperate();
        let is_late =
            node.tried as i32 >= mill_moves_base() + node.depth * node.depth / (PLY * PLY);
        match may_prune && is_late {
            true if self.picker.is_quiet(node.ply, action) => Prune::Rest,
            true if action.is_capture() => Prune::This,
            _ => Prune::Keep,
        }
    }

    #[inline(always)]
    fn plan(&mut self, node: &Node, action: Action) -> Plan {
        let depth = node.depth
            - COST_BY_CHOICE
                .get(self.picker.choice(node.ply))
                .copied()
                .unwrap_or(PLY);
        if node.tried == 0 || depth <= PLY {
            return Plan {
                depth,
                reduction: 0,
            };
        }
        let mut reduction = mill_late_reduction() * late_move_logs(node) / 256;
        reduction += mill_cutoff_reduction() * i32::from(node.expects_cutoff);
        reduction -=
            PLY / 2 * (i32::from(node.is_pv || node.ply == 0) + i32::from(action.is_capture()));
        Plan {
            depth,
            reduction: reduction.min(depth - PLY),
        }
    }

    #[inline(always)]
    fn learn(&mut self, node: &Node, moves: &Moves, action: Action) {
        self.picker.learn(
            moves,
            &self.frames[self.ply].board,
            node.ply,
            node.depth,
            action,
        );
    }
}
