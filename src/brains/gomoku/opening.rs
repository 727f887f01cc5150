//! Plays the steps of an opening rule, and finds stones that balance a position.
//!
//! Whoever places the last stone before a choice can at best make the colours equal. So a player
//! who can choose who does that next leaves it to the other.

use std::time::Duration;

use super::{
    GomokuBrain,
    weighing::{Branch, Plan, Weighing, Worth, bounded},
};
use crate::{
    rules::{
        Colour, Decision, Game, History, Move, Side,
        gomoku::{Action, Board, Contest, Opening, Square, Step},
    },
    search::{Balance, Budget, Event, Limits, Line, Request, Score, Table, Team},
};

/// What it is worth that the other player has to level the position. It outweighs `Seed`'s noise.
const CHOOSERS_EDGE: i32 = 15;
/// How many ways to place several stones are weighed.
const SAMPLES: usize = 256;
/// Each of those stones lies this near to the one before, as in real games.
const NEAR: u8 = 3;
/// The part of the clock for a step that settles the colours' chances, and for one that prepares it.
const DECIDING_SHARE: f64 = 1.0 / 12.0;
const PREPARING_SHARE: f64 = 1.0 / 100.0;
/// Offers come up to ten in a row, so each is searched as if the clock were this many times shorter.
const OFFERS_A_MOVE: u32 = 5;

pub(crate) fn search(
    team: &mut Team<GomokuBrain>,
    history: &History<Contest>,
    table: &mut Table,
    request: &Request,
) -> Line {
    let (contest, limits) = (history.board(), request.limits);
    let (board, player) = (contest.board(), contest.turn().index());
    let mut actions = contest.actions();
    if !limits.search_moves.is_empty() {
        actions.retain(|&it| limits.search_moves.contains(&it.into()));
    }
    let Some(step) = contest.step().filter(|&it| it != Step::Offer) else {
        let is_offer = contest.step().is_some();
        let parts = if is_offer { OFFERS_A_MOVE } else { 1 };
        let limits = &Limits {
            time_left: [limits.time_left[player].map(|it| it / parts); 2],
            increment: [limits.increment[player]; 2],
            search_moves: actions.into_iter().map(Move::from).collect(),
            ..limits.clone()
        };
        let finish = |line| if is_offer { as_offer(line) } else { line };
        let report = &|event| match event {
            Event::Line(line) => (request.report)(Event::Line(finish(line))),
            other => (request.report)(other),
        };
        let request = Request {
            limits,
            report,
            ..*request
        };
        return finish(search_stones(team, &history.stones(), table, &request));
    };
    let mut random = fastrand::Rng::with_seed(request.seed);
    random.shuffle(&mut actions);
    if request.level() == 0 {
        actions.truncate(1);
    }
    let branches = match step {
        Step::Place => placements(contest, &actions, &mut random),
        Step::Pick => stones(&actions)
            .map(|it| branch(vec![it], Worth::Holds(Colour::White, 0)))
            .collect(),
        _ => vec![Branch {
            stones: Vec::new(),
            plans: actions.iter().map(|&it| decision(contest, it)).collect(),
        }],
    };
    let is_preparing = branches[0].stones.len() > 1;
    let share = if is_preparing {
        PREPARING_SHARE
    } else {
        DECIDING_SHARE
    };
    let mut budget = Budget::new(limits, contest.turn(), &request.style, share);
    if actions.len() == 1 && budget.deadline().is_some() {
        budget.target = budget
            .deadline()
            .map(|it| (it / 16).min(Duration::from_millis(50)));
    }
    Weighing {
        team,
        table,
        request,
        board,
        budget,
    }
    .choose(branches)
}

/// Searches a game with no opening rule, for its best move or for a [`Balance`].
pub(crate) fn search_stones(
    team: &mut Team<GomokuBrain>,
    history: &History<Board>,
    table: &mut Table,
    request: &Request,
) -> Line {
    let (board, limits) = (history.board(), request.limits);
    let Some(Balance { score, stones }) = limits.balance else {
        return team.search(history, table, request, None);
    };
    let mut firsts = board.actions();
    firsts.retain(|&it| limits.search_moves.is_empty() || limits.search_moves.contains(&it.into()));
    let mut random = fastrand::Rng::with_seed(request.seed);
    let worth = Worth::Nears(board.mover(), score);
    let branches = ways(board, &firsts, stones, &mut random)
        .map(|it| branch(it, worth))
        .collect();
    let budget = Budget::new(limits, board.turn(), &request.style, DECIDING_SHARE);
    Weighing {
        team,
        table,
        request,
        board,
        budget,
    }
    .choose(branches)
}

/// An offer's own score, which the other player need not pick, and no line.
fn as_offer(mut line: Line) -> Line {
    line.moves.truncate(1);
    Line {
        score: Score::Estimate(bounded(line.score)),
        proven: None,
        ..line
    }
}

fn stones(actions: &[Action]) -> impl Iterator<Item = Square> {
    actions.iter().filter_map(|action| match *action {
        Action::Stone(square) => Some(square),
        _ => None,
    })
}

fn branch(stones: Vec<Square>, worth: Worth) -> Branch {
    let moves = stones.iter().map(|&it| it.into()).collect();
    Branch {
        stones,
        plans: vec![Plan { moves, worth }],
    }
}

fn placements(contest: &Contest, actions: &[Action], random: &mut fastrand::Rng) -> Vec<Branch> {
    let (count, worth) = match (contest.opening(), contest.placed()) {
        (Opening::Swap2, placed @ ..3) => (3 - placed, Worth::Cuts(0, 0)),
        (Opening::Swap2, placed) => (5 - placed, Worth::Cuts(0, 0)),
        // Whatever these are, the fourth stone and the offers can level them.
        (_, ..3) => (1, Worth::Fixed(0)),
        (Opening::Soosyrv8, _) => (1, Worth::Cuts(0, usize::from(Opening::MOST_DECLARED) - 1)),
        (_, 3) => (1, Worth::CutsTen),
        _ => (1, Worth::Cuts(0, 0)),
    };
    let firsts: Vec<_> = stones(actions).collect();
    ways(contest.board(), &firsts, count, random)
        .map(|it| branch(it, worth))
        .collect()
}

/// Ways to place `count` stones, beginning with one of `firsts`: all of them for one stone, and a
/// sample for more. A way stops short where the game ends.
fn ways(
    board: &Board,
    firsts: &[Square],
    count: u8,
    random: &mut fastrand::Rng,
) -> impl Iterator<Item = Vec<Square>> {
    let tries = if count > 1 { SAMPLES } else { firsts.len() };
    let mut firsts = firsts.to_vec();
    random.shuffle(&mut firsts);
    firsts.into_iter().cycle().take(tries).map(move |first| {
        let (mut way, mut board) = (vec![first], board.clone());
        for placed in 1..usize::from(count) {
            board.play(way[placed - 1]);
            let last = way[placed - 1].point();
            let mut near = board.actions();
            near.retain(|it| {
                it.point()
                    .column
                    .abs_diff(last.column)
                    .max(it.point().row.abs_diff(last.row))
                    <= NEAR
            });
            let Some(next) = random.choice(near) else {
                break;
            };
            way.push(next);
        }
        way
    })
}

/// A choice or a declaration, with its worth to the player who makes it.
fn decision(contest: &Contest, action: Action) -> Plan {
    let (player, mut after) = (contest.turn(), contest.clone());
    after.play(action);
    let last_offer = usize::from(after.offers_due()).saturating_sub(1);
    let edge_for = |placer: Side| if placer == player { -1 } else { 1 };
    let worth = match (after.step(), after.placed()) {
        (None | Some(Step::Offer), _) => Worth::Holds(after.colour(player), last_offer),
        (Some(Step::Choose), _) => Worth::Cuts(last_offer, last_offer),
        _ if action == Action::Decide(Decision::Add) => Worth::Fixed(-CHOOSERS_EDGE),
        (_, ..3) => Worth::Fixed(0),
        (_, 3) => Worth::Fixed(edge_for(after.turn()) * CHOOSERS_EDGE),
        _ => Worth::FifthIsCut(edge_for(after.turn()), CHOOSERS_EDGE),
    };
    Plan {
        moves: vec![action.into()],
        worth,
    }
}
