//! Checks the brain's fast code against the plain rules.

use std::time::Duration;

use proptest::prelude::*;

use super::{
    entry::{Bound, EXACT},
    last_squares::LastSquares,
    near_end::Solved,
    stability::stable_discs,
    *,
};
use crate::{
    engine::Engine,
    rules::{
        GameSpec, Move, Position,
        reversi::bits::{self, SYMMETRIES, square_image},
        set_bits,
    },
    search::{Entry, Event, Limits, Score, StopToken},
};

/// The positions of a random game, to its end.
fn random_game(seed: u64) -> Vec<Board> {
    let mut random = fastrand::Rng::with_seed(seed);
    let next = |board: &Board| {
        random
            .choice(board.actions())
            .map(|square| after(*board, square))
    };
    std::iter::successors(Some(Board::START), next).collect()
}

/// Discs strewn at random. The more lopsided they are, the more passes and wipe-outs follow.
fn strewn(seed: u64, empties: usize) -> Board {
    let mut random = fastrand::Rng::with_seed(seed);
    let share = [0.5, 0.5, 0.2, 0.8, 0.04, 0.96][random.usize(..6)];
    let mut squares = [0; 64].map(|_| if random.f32() < share { 'X' } else { 'O' });
    squares[..empties].fill('-');
    random.shuffle(&mut squares);
    Board::START
        .with_fen(&format!("{} X", String::from_iter(squares)))
        .unwrap()
}

fn played(seed: u64, empties: usize) -> Board {
    let game = random_game(seed);
    let found = game
        .iter()
        .find(|board| Discs::of(board).empties() <= empties as i32);
    *found.unwrap_or(&game[game.len() - 1])
}

/// Negamax by the rules alone. It stops at a move that reaches `enough`, which changes no result.
fn negamax(board: Board, mut best: i32, enough: i32) -> i32 {
    if board.outcome().is_some() {
        return board.margin(board.turn());
    }
    for square in board.actions() {
        if best < enough {
            best = best.max(-negamax(after(board, square), -enough, -best));
        }
    }
    best
}

/// The exact score of each move, best first.
fn true_scores(board: Board) -> Vec<(Move, Score)> {
    let margin = |square| (square, -negamax(after(board, square), -65, 65));
    let mut margins: Vec<_> = board.actions().into_iter().map(margin).collect();
    margins.sort_by_key(|it| -it.1);
    margins
        .into_iter()
        .map(|(square, margin)| (square.into(), Score::Exact(margin * DISC)))
        .collect()
}

fn engine_at(board: Board, threads: usize) -> Engine {
    let mut engine = Engine::with_resources(threads, 1).unwrap();
    engine.new_game(
        Position::start(GameSpec::Reversi)
            .with_fen(&board.fen())
            .unwrap(),
    );
    engine
}

fn exact() -> Limits {
    Limits {
        exact: true,
        ..Limits::default()
    }
}

/// Every line that a search reports.
fn reports(engine: &mut Engine, limits: &Limits) -> Vec<crate::Line> {
    let (send, receive) = std::sync::mpsc::channel();
    engine
        .go(limits, StopToken::new(), move |event| {
            send.send(event).unwrap()
        })
        .unwrap();
    let line = |event| {
        if let Event::Line(line) = event {
            Some(line)
        } else {
            None
        }
    };
    receive.into_iter().filter_map(line).collect()
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_solver_equals_negamax(seed: u64, empties in 1..=12usize, is_played: bool) {
        let board = if is_played { played(seed, empties) } else { strewn(seed, empties) };
        prop_assume!(board.outcome().is_none());
        let truth = true_scores(board);
        let best = engine_at(board, 1).search(&exact()).unwrap();
        prop_assert_eq!(best.score, truth[0].1, "{}", board.fen());
        prop_assert!(truth.contains(&(best.moves[0], best.score)), "{}", board.fen());
    }

    #[test]
    fn indices_kept_move_by_move_equal_fresh_ones(seed: u64) {
        let mut node = Node::new(Discs::of(&Board::START));
        for board in &random_game(seed)[1..] {
            let placed = node.discs.empty() ^ Discs::of(board).empty();
            node = match set_bits(placed).next() {
                Some(square) => node.after(square, Portable.flips(node.discs, square)),
                None => node.passed(),
            };
            prop_assert_eq!(node, Node::new(Discs::of(board)));
        }
    }

    #[test]
    fn the_evaluation_is_the_same_from_every_side(seed: u64, empties in 0..60usize) {
        let discs = Discs::of(&played(seed, empties));
        for symmetry in 0..SYMMETRIES {
            let turned = |bits| set_bits(bits).map(|it| 1u64 << square_image(it, symmetry)).sum();
            prop_assert_eq!(bits::image(discs.own, symmetry), turned(discs.own));
            let image = Discs { own: turned(discs.own), other: turned(discs.other) };
            prop_assert_eq!(Node::new(image).evaluate(Portable), Node::new(discs).evaluate(Portable));
        }
    }

    #[test]
    fn a_stable_disc_is_never_turned(seed: u64) {
        let mut stable = [0; 2];
        for board in random_game(seed) {
            for side in crate::Side::BOTH {
                prop_assert_eq!(stable[side.index()] & !board.discs(side), 0);
                stable[side.index()] = stable_discs(board.discs(side), Discs::of(&board).empty());
            }
        }
    }

    #[test]
    fn the_kernels_agree(seed: u64, empties in 1..64usize) {
        let discs = Discs::of(&strewn(seed, empties));
        with_fastest!(kernel => agrees(kernel, discs));
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = avx2::Avx2::detect() {
            agrees(kernel, discs);
        }
    }
}

/// A bound on the margin, and the nodes that it took.
fn solved_near_end(kernel: impl Kernel, discs: Discs) -> (i32, u64) {
    let mut solver = LastSquares { kernel, nodes: 0 };
    let margin = solver.solve_ordered(&mut Solved::default(), discs, kernel.moves(discs), 1);
    (margin, solver.nodes)
}

fn agrees(kernel: impl Kernel, discs: Discs) {
    if (4..=12).contains(&discs.empties()) {
        assert_eq!(
            solved_near_end(kernel, discs),
            solved_near_end(Portable, discs)
        );
    }
    assert_eq!(kernel.moves(discs), Portable.moves(discs));
    let node = Node::new(discs);
    assert_eq!(node.evaluate(kernel), node.evaluate(Portable));
    for square in set_bits(discs.empty()) {
        assert_eq!(kernel.flips(discs, square), Portable.flips(discs, square));
        assert_eq!(
            kernel.last_flip_count(discs.own, square),
            Portable.last_flip_count(discs.own, square)
        );
    }
}

#[test]
fn the_strewn_positions_include_passes_and_wipe_outs() {
    let boards: Vec<_> = (0..100)
        .map(|seed| strewn(seed, 6))
        .filter(|it| it.outcome().is_none())
        .collect();
    assert!(boards.iter().any(|board| board.forced_pass().is_some()));
    assert!(
        boards
            .iter()
            .any(|&board| true_scores(board)[0].1 == Score::Exact(64 * DISC))
    );
}

#[test]
fn multi_pv_scores_every_move_exactly() {
    for seed in 0..20 {
        let board = played(seed, 10);
        let mut engine = engine_at(board, 2);
        engine.set_option("MultiPV", "64").unwrap();
        let (truth, lines) = (true_scores(board), reports(&mut engine, &exact()));
        for (line, expected) in lines[lines.len() - truth.len()..].iter().zip(&truth) {
            assert_eq!(line.score, expected.1, "{}", board.fen());
            assert!(
                truth.contains(&(line.moves[0], line.score)),
                "{}",
                board.fen()
            );
        }
    }
}

/// With 17 empty squares the search is selective first, and is split among the threads.
#[test]
fn whatever_is_called_exact_is_the_true_score() {
    let timed = Limits {
        move_time: Some(Duration::from_secs(600)),
        ..Limits::default()
    };
    for seed in 0..12 {
        let board = played(seed, 17);
        let truth = engine_at(board, 1).search(&exact()).unwrap().score;
        let mut engine = engine_at(board, 3);
        let lines = reports(&mut engine, &timed);
        let (last, earlier) = lines.split_last().unwrap();
        assert_eq!(last.score, truth, "{}", board.fen());
        assert!(
            earlier
                .iter()
                .all(|line| matches!(line.score, Score::Estimate(_)))
        );

        // The line keeps the score, as far as it goes.
        for &written in &last.moves {
            engine.position_mut().play(written).unwrap();
        }
        let end = *engine.position().reversi().unwrap();
        let sign = if end.turn() == board.turn() { 1 } else { -1 };
        assert_eq!(
            Score::Exact(sign * DISC * negamax(end, -65, 65)),
            truth,
            "{}",
            board.fen()
        );
    }
}

#[test]
fn a_depth_limit_is_reached_and_starts_no_solve() {
    let limits = Limits {
        depth: Some(12),
        ..Limits::default()
    };
    let best = engine_at(played(1, 18), 1).search(&limits).unwrap();
    assert_eq!(best.depth, 12);
    assert!(matches!(best.score, Score::Estimate(_)));
}

#[test]
fn a_solve_that_is_cut_short_claims_no_proof() {
    for threads in [1, 2] {
        let limits = Limits {
            nodes: Some(300_000),
            ..exact()
        };
        let best = engine_at(played(2, 24), threads).search(&limits).unwrap();
        assert!(matches!(best.score, Score::Estimate(_)));
        assert!(best.effort.nodes < 400_000);
    }
}

#[test]
fn an_entry_survives_packing() {
    let bound = |score, care| Bound { score, care };
    let full = Knowledge {
        lower: bound(-6400, EXACT),
        upper: bound(6400, 1),
        depth: 64,
        best: 63,
    };
    for entry in [Knowledge::NONE, full] {
        assert_eq!(Knowledge::unpack(entry.pack()), entry);
    }
}
