//! The one property test that every game passes.

use proptest::{prelude::*, test_runner::RngSeed};

use super::{SPECS, after, negamax::check_against_negamax, random_game};
use crate::rules::{Move, Point, Position};

/// The legal moves, and many that look like them.
fn plausible_moves(position: &Position, random: &mut fastrand::Rng) -> Vec<Move> {
    let legal = position.legal_moves();
    let mut moves = vec![Move::PASS];
    moves.extend(
        (0..23 * 23).map(|index| Move::place(Point::new((index % 23) as u8, (index / 23) as u8))),
    );
    for &written in legal.iter().take(40) {
        let other = Some(Point::new(random.u8(..7), random.u8(..7)));
        moves.extend([
            Move {
                takes: None,
                ..written
            },
            Move {
                takes: other,
                ..written
            },
            Move {
                from: other,
                ..written
            },
            Move {
                to: other,
                ..written
            },
        ]);
    }
    moves.extend(legal);
    moves
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_game_keeps_the_contract(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        for spec in SPECS {
            let game = random_game(spec, &mut random);
            let mut walker = game[game.len() - 1].clone();
            for (ply, position) in game.iter().enumerate().rev() {
                prop_assert_eq!((walker.fen(), walker.key()), (position.fen(), position.key()), "undo");
                prop_assert_eq!(walker.undo(1).is_ok(), ply > 0);

                let set_up = position.with_fen(&position.fen()).unwrap();
                prop_assert_eq!(set_up.fen(), position.fen());
                prop_assert_eq!(set_up.key(), position.key(), "the incremental key");
                prop_assert_eq!(position.legal_moves().is_empty(), position.outcome().is_some());
            }
            walker.redo(game.len() - 1).unwrap();
            prop_assert_eq!(walker.outcome(), game[game.len() - 1].outcome());

            for position in random.choose_multiple(&game, 3) {
                let legal = position.legal_moves();
                for written in plausible_moves(position, &mut random) {
                    prop_assert_eq!(position.check(written).is_ok(), legal.contains(&written), "{}", written);
                    prop_assert_eq!(written.to_string().parse(), Ok(written));
                }
                // The search evaluates incrementally, and negamax from scratch.
                if let Some(first) = random.choice(legal) {
                    prop_assert_ne!(after(position, first).key(), position.key());
                    check_against_negamax(position, Some(first), 2, 1);
                }
            }
        }
    }
}
