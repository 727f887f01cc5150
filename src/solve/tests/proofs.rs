//! The prover, the checker and the book.

use super::*;

fn minimax(tables: &Tables, board: &Board) -> Verdict {
    let value = |action| {
        let next = board.after(action);
        minimax(tables, &next).seen_by(board.turn(), next.turn())
    };
    let best = || board.actions().into_iter().map(value).max().unwrap();
    tables.verdict(board).unwrap_or_else(best)
}

#[test]
fn the_prover_agrees_with_minimax_whatever_the_hands() {
    let (mut random, mut results) = (Rng::with_seed(3), [0; 3]);
    let memo = search::Table::new(1 << 20).unwrap();
    let control = Control::unlimited(&memo);
    for rule in Rule::ALL {
        let tables = Tables::open(small_folder(rule), rule).unwrap();
        let (guide, meter) = (&mut ProofGuide::default(), &mut Meter::new(&control));
        let mut prover = Prover::new(&tables, guide, meter);
        for hands in [[1, 1], [2, 2], [1, 2], [3, 1], [1, 3], [2, 0]].repeat(3) {
            let pieces = scattered(hands.map(|it| SMALL - usize::from(it)), &mut random);
            let board = Board::set_up(rule, pieces, hands, 0);
            let verdict = prover.solve(&board).unwrap();
            assert_eq!(verdict, minimax(&tables, &board), "{}", board.fen());
            results[verdict as usize] += 1;
        }
    }
    assert!(results.iter().all(|&count| count > 0), "{results:?}");
}

#[test]
fn the_checker_passes_a_proof_and_no_other_result() {
    for (rule, hands) in Rule::ALL.into_iter().zip([[4, 4], [4, 3], [3, 4]]) {
        let tables = Tables::open(small_folder(rule), rule).unwrap();
        let board = Board::set_up(rule, [0; 2], hands, 0);
        let (memo, path) = (
            search::Table::new(1 << 20).unwrap(),
            small_folder(rule).join("proof"),
        );
        let control = Control::unlimited(&memo);
        let proof = Proof::open(&tables, &control, &path, board, &|_, _| ()).unwrap();
        proof.solve::<ProofGuide>(&board).unwrap();
        let proof = Claims::read(&path).unwrap().0;
        assert!(proof.all().len() > 1);
        let mut checker = Checker::new(&tables, &proof);
        assert!(proof.all().iter().all(|&claim| checker.holds(claim)));
        for verdict in Verdict::ALL {
            let holds = checker.holds(Claim::new(&board, Bounds::exactly(verdict)));
            assert_eq!(holds, proof.of(&board).exact() == Some(verdict));
        }
    }
}

#[test]
fn the_book_has_a_result_for_each_rule_and_a_move_that_keeps_it() {
    for rule in Rule::ALL {
        let start = Board::new(rule);
        let results = start
            .actions()
            .into_iter()
            .map(|it| BOOK.of(&start.after(it)).exact());
        let best = results.map(|it| -it.unwrap()).max();
        assert_eq!(BOOK.of(&start).exact(), best, "{rule:?}");
    }
}

#[test]
#[ignore = "needs all tables"]
fn full_a_sample_of_the_book_passes_the_checker() {
    let (none, mut random) = (Claims::default(), Rng::with_seed(4));
    for rule in Rule::ALL {
        let tables = Tables::open(&full_folder(), rule).unwrap();
        let checker = Checker::new(&tables, &none);
        let is_late = |board: Board| {
            board.rule() == rule && board.placements_left() + 8 <= 2 * rule.pieces_each()
        };
        let late = BOOK
            .all()
            .iter()
            .filter(|it| it.board().is_some_and(is_late));
        let sample = random.choose_multiple(late, 30);
        assert!(
            sample
                .par_iter()
                .all(|&&claim| checker.clone().holds(claim))
        );
    }
}
