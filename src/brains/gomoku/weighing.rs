//! Chooses among a few plans by searching the positions that they lead to, the likeliest deepest.
//!
//! The usual search finds the best move. An opening also asks for the most even one, or for the
//! worth of the tenth best, so here each position gets a search of its own.

use std::{
    cmp::Reverse,
    sync::Mutex,
    time::{Duration, Instant},
};

use super::{Field, GomokuBrain, network::Network};
use crate::{
    brains::network::LARGEST_SCORE,
    rules::{
        Colour, Game, History, Move,
        gomoku::{Board, Square},
    },
    search::{Budget, Effort, Event, Limits, Line, MAX_LEVEL, Request, Score, Style, Table, Team},
};

/// A position's first search has this many nodes for each line, and each later one thrice the last.
const FIRST_NODES: u64 = 200;
/// A plan that is this much worse than another gets one search fewer.
const WORTH_A_SEARCH: i32 = 20;
/// In the end, a score that has stood one more search is preferred by this much.
const TRUST_A_SEARCH: i32 = 40;
const REPORT_EVERY: Duration = Duration::from_millis(400);

/// What a plan is worth to the player who follows it, from the scores of the best moves after it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Worth {
    /// Known without a search.
    Fixed(i32),
    /// It has this colour, and play goes on with the move of this rank, from 0.
    Holds(Colour, usize),
    /// The other player then takes the better colour, after one of the moves of these ranks.
    Cuts(usize, usize),
    /// The other player then takes the better of Black with ten offers and White with one.
    CutsTen,
    /// The sign, for it, of White's lead after the best fifth stone, or of this edge if that is less.
    FifthIsCut(i32, i32),
    /// It wants this colour's score to be as near as can be to this one.
    Nears(Colour, i32),
}

impl Worth {
    fn lines(self) -> usize {
        match self {
            Worth::Fixed(_) => 0,
            Worth::Holds(_, last) | Worth::Cuts(_, last) => last + 1,
            Worth::CutsTen => 10,
            Worth::FifthIsCut(..) | Worth::Nears(..) => 1,
        }
    }

    /// The merit by which plans are ranked, and the score to report.
    fn of(self, probe: &Probe) -> (i32, i32) {
        let seen_by = |colour: Colour, rank: usize| {
            let score = probe.scores[rank.min(probe.scores.len() - 1)];
            if colour == probe.mover { score } else { -score }
        };
        let black = |rank| seen_by(Colour::Black, rank);
        let score = match self {
            Worth::Fixed(score) => score,
            Worth::Holds(colour, rank) => seen_by(colour, rank),
            Worth::Cuts(first, last) => {
                (first..=last).map(|it| -black(it).abs()).max().unwrap_or(0)
            }
            Worth::CutsTen => {
                let margin = black(0).min(-black(9));
                return (margin, margin.min(0));
            }
            Worth::FifthIsCut(sign, edge) => sign * edge.max(-black(0)),
            Worth::Nears(colour, wanted) => {
                let score = seen_by(colour, 0);
                return (-score.saturating_sub(wanted).saturating_abs(), score);
            }
        };
        (score, score)
    }
}

pub(super) struct Plan {
    pub moves: Vec<Move>,
    pub worth: Worth,
}

/// A position to search, by the stones that lead to it, and the plans that its scores decide.
pub(super) struct Branch {
    pub stones: Vec<Square>,
    pub plans: Vec<Plan>,
}

struct Probe {
    branch: Branch,
    mover: Colour,
    /// Of the best moves, best first. At first only the static score.
    scores: Vec<i32>,
    searches: i32,
    depth: u32,
    /// More nodes would change nothing.
    is_done: bool,
    /// Added to the merit of each plan, to vary or to weaken the play.
    biases: Vec<i32>,
}

impl Probe {
    fn lines(&self) -> usize {
        let plans = self.branch.plans.iter();
        plans.map(|it| it.worth.lines()).max().unwrap_or(0)
    }

    /// Each plan with its merit.
    fn merits(&self) -> impl Iterator<Item = (i32, &Plan)> {
        let plans = self.branch.plans.iter().zip(&self.biases);
        plans.map(|(plan, bias)| (plan.worth.of(self).0.saturating_add(*bias), plan))
    }
}

pub(super) struct Weighing<'a> {
    pub team: &'a mut Team<GomokuBrain>,
    pub table: &'a mut Table,
    pub request: &'a Request<'a>,
    pub board: &'a Board,
    pub budget: Budget,
}

impl Weighing<'_> {
    /// The best plan of `branches`, which hold at least one.
    pub fn choose(mut self, branches: Vec<Branch>) -> Line {
        let Request {
            limits,
            started,
            stop,
            ..
        } = *self.request;
        let handicap = self.request.handicap::<GomokuBrain>();
        let node_limit = limits
            .nodes
            .into_iter()
            .chain(handicap.map(|it| it.nodes))
            .min();
        let mut probes = self.probes(branches);
        let (mut nodes, mut reported) = (0, Instant::now());
        loop {
            let urgency = |it: &Probe| {
                it.merits()
                    .map(|it| it.0)
                    .max()
                    .map(|merit| merit.saturating_sub(WORTH_A_SEARCH * it.searches))
            };
            let Some(probe) = probes.iter_mut().max_by_key(|it| urgency(it)) else {
                break;
            };
            let left = node_limit.map_or(u64::MAX, |limit| limit.saturating_sub(nodes));
            let time = self
                .budget
                .target
                .into_iter()
                .chain(self.budget.deadline())
                .min();
            let time = time.map(|it| it.saturating_sub(started.elapsed()));
            if probe.is_done || left == 0 || time == Some(Duration::ZERO) || stop.is_stopped() {
                break;
            }
            nodes += self.deepen(probe, nodes, left, time);
            if reported.elapsed() > REPORT_EVERY {
                self.report(&probes, nodes);
                reported = Instant::now();
            }
        }
        self.report(&probes, nodes)
    }

    fn probes(&self, branches: Vec<Branch>) -> Vec<Probe> {
        let mut random = fastrand::Rng::with_seed(self.request.seed);
        let noise = self.request.noise::<GomokuBrain>();
        let (mut field, mut network) = (Field::new(self.board), Network::default());
        let probe = |branch: Branch| {
            branch.stones.iter().for_each(|&it| field.play(it));
            let (mover, score) = (field.turn(), network.look(&mut field, &mut []));
            branch.stones.iter().for_each(|_| field.undo());
            Probe {
                mover,
                scores: vec![score],
                searches: 0,
                depth: 1,
                is_done: branch.plans.iter().all(|it| it.worth.lines() == 0),
                biases: branch.plans.iter().map(|_| random.i32(0..=noise)).collect(),
                branch,
            }
        };
        branches.into_iter().map(probe).collect()
    }

    /// Searches a position again with more nodes, at most `left`, and tells how many it took.
    fn deepen(&mut self, probe: &mut Probe, spent: u64, left: u64, time: Option<Duration>) -> u64 {
        let mut board = self.board.clone();
        probe.branch.stones.iter().for_each(|&it| board.play(it));
        if let Some(outcome) = board.outcome() {
            probe.scores = vec![outcome.winner.map_or(0, |_| -LARGEST_SCORE)];
            probe.is_done = true;
            return 0;
        }
        // Offers that are alike count as one.
        let (symmetries, mut distinct) = (board.symmetries(), board.actions());
        distinct.retain(|&it| symmetries.iter().all(|&by| board.image(it, by).0 >= it.0));
        let (outer, lines) = (self.request, probe.lines());
        let wanted = 3_u64
            .saturating_pow(probe.searches as u32)
            .saturating_mul(FIRST_NODES * lines as u64);
        let limits = Limits {
            nodes: Some(wanted.min(left)),
            depth: outer.limits.depth,
            move_time: time,
            search_moves: distinct.into_iter().map(Move::from).collect(),
            ..Limits::default()
        };
        let found = Mutex::new(Vec::new());
        let report = |event| match event {
            Event::Line(line) => {
                let mut found = found.lock().unwrap_or_else(|it| it.into_inner());
                match found.get_mut(line.rank - 1) {
                    Some(old) => *old = line.score,
                    None => found.push(line.score),
                }
            }
            Event::Progress(effort) => (outer.report)(Event::Progress(Effort {
                nodes: spent + effort.nodes,
                time: outer.started.elapsed(),
                ..effort
            })),
            _ => {}
        };
        let request = Request {
            limits: &limits,
            style: Style {
                multi_pv: lines,
                move_overhead: Duration::ZERO,
                level: MAX_LEVEL,
                varies: false,
                plays_out: false,
                ..outer.style
            },
            started: Instant::now(),
            report: &report,
            ..*outer
        };
        let best = self
            .team
            .search(&History::new(board), self.table, &request, None);
        let found = found.into_inner().unwrap_or_else(|it| it.into_inner());
        let nodes = best.effort.nodes;
        // A search that was cut short may know less than the one before it.
        if nodes >= wanted / 3 || best.depth >= probe.depth {
            probe.scores = found.iter().map(|&it| bounded(it)).collect();
            probe.scores.sort_by_key(|&it| Reverse(it));
            probe.depth = best.depth;
            probe.searches += i32::from(nodes >= wanted / 2);
        }
        probe.is_done = nodes < wanted.min(left) || found.iter().all(|it| it.verdict().is_some());
        nodes
    }

    /// Reports the best plans, and gives the first.
    fn report(&self, probes: &[Probe], nodes: u64) -> Line {
        let effort = Effort {
            nodes,
            time: self.request.started.elapsed(),
            hash_full: self.table.fullness(),
        };
        let most = probes.iter().map(|it| it.searches).max().unwrap_or(0);
        let mut plans = Vec::new();
        for probe in probes {
            let trust = TRUST_A_SEARCH * if probe.is_done { most } else { probe.searches };
            plans.extend(
                probe
                    .merits()
                    .map(|(merit, plan)| (merit.saturating_add(trust), plan, probe)),
            );
        }
        plans.sort_by_key(|it| Reverse(it.0));
        let mut lines: Vec<Line> = Vec::new();
        for (_, plan, probe) in plans {
            if lines.len() < self.request.style.multi_pv
                && lines.iter().all(|it| it.moves[0] != plan.moves[0])
            {
                lines.push(Line {
                    rank: lines.len() + 1,
                    depth: probe.depth,
                    selective_depth: probe.depth,
                    score: Score::Estimate(plan.worth.of(probe).1),
                    proven: None,
                    is_from_book: false,
                    moves: plan.moves.clone(),
                    effort,
                });
            }
        }
        lines
            .iter()
            .for_each(|it| (self.request.report)(Event::Line(it.clone())));
        lines.swap_remove(0)
    }
}

/// A score as an estimate. With decisions still to come, a mate on the board is no player's yet.
pub(super) fn bounded(score: Score) -> i32 {
    match score {
        Score::Estimate(score) | Score::Exact(score) => score.clamp(-LARGEST_SCORE, LARGEST_SCORE),
        Score::Mate(plies) => LARGEST_SCORE * plies.signum(),
    }
}
