//! With pruning off, the search must equal plain negamax.

use super::{SPECS, after, random_game, search, to_depth};
use crate::{
    brains::evaluate,
    engine::Searcher,
    rules::{Move, Position},
    search::{Limits, Score, Style, win_at},
};

/// The score of `written` for its mover, who stands `ply` plies from the root.
fn score_of(position: &Position, written: Move, depth: u32, ply: usize) -> i32 {
    let (next, mover) = (after(position, written), position.turn());
    let sign = if next.turn() == mover { 1 } else { -1 };
    match (next.outcome(), next.reversi()) {
        (Some(_), Some(board)) => 100 * board.margin(mover),
        (Some(outcome), None) => outcome
            .winner
            .map_or(0, |it| win_at(ply + 1) * if it == mover { 1 } else { -1 }),
        (None, _) if depth == 1 => sign * evaluate(&next),
        (None, _) => {
            sign * next
                .legal_moves()
                .into_iter()
                .map(|it| score_of(&next, it, depth - 1, ply + 1))
                .max()
                .unwrap()
        }
    }
}

pub(super) fn check_against_negamax(
    position: &Position,
    only: Option<Move>,
    depth: u32,
    threads: usize,
) {
    let moves = only.map_or(position.legal_moves(), |written| vec![written]);
    let expected = moves
        .iter()
        .map(|&it| score_of(position, it, depth, 0))
        .max()
        .unwrap();
    let limits = Limits {
        search_moves: moves,
        ..to_depth(depth)
    };
    let style = Style {
        threads,
        selective: false,
        ..Style::default()
    };
    let best = search(&mut Searcher::new(1).unwrap(), position, &limits, style);
    let found = match best.score {
        Score::Estimate(score) | Score::Exact(score) => score,
        Score::Mate(plies) => win_at(plies.unsigned_abs() as usize) * plies.signum(),
    };
    let context = format!(
        "{}: {} at depth {depth} on {threads}",
        position.spec(),
        position.fen()
    );
    assert_eq!(found, expected, "{context}");
    assert_eq!(
        score_of(position, best.moves[0], depth, 0),
        expected,
        "{context}"
    );
}

#[test]
fn without_pruning_the_search_equals_negamax() {
    const MOST_LEAVES: u64 = 12_000;
    let mut random = fastrand::Rng::with_seed(3);
    for spec in SPECS.into_iter().filter(|spec| !spec.ends_with("22")) {
        for round in 0..10 {
            let game = random_game(spec, &mut random);
            // Half of the positions are near the end, where results and passes come into the tree.
            let back = random.usize(2..=if round < 5 { 5 } else { game.len() });
            let position = &game[game.len() - back];
            let is_small = |&depth: &u32| position.perft(depth, &|| false).unwrap() <= MOST_LEAVES;
            // The search calls a second repetition a draw, which takes five plies to show.
            let deepest = if spec.starts_with("chengsan") { 4 } else { 6 };
            let depth = (1..=deepest).take_while(is_small).last().unwrap();
            check_against_negamax(position, None, depth, 1 + round % 2);
        }
    }
}
