//! A claimed `mate` holds against every legal defence.

use std::collections::HashMap;

use super::{after, random_game, search};
use crate::{
    engine::Searcher,
    rules::{Position, Side},
    search::{Limits, Score, Style},
};

/// Brute force on the rules alone. The engine only suggests which attack to try.
struct Checker {
    searcher: Searcher,
    winner: Side,
    known: HashMap<(String, i32), bool>,
}

impl Checker {
    fn wins_within(&mut self, position: &Position, plies: i32) -> bool {
        if let Some(outcome) = position.outcome() {
            return outcome.winner == Some(self.winner);
        }
        if plies == 0 {
            return false;
        }
        let question = (position.fen(), plies);
        if let Some(&answer) = self.known.get(&question) {
            return answer;
        }
        let mut moves = position.legal_moves();
        let answer = if position.turn() == self.winner {
            if plies > 1 {
                let limits = Limits {
                    depth: Some(plies as u32),
                    nodes: Some(3000),
                    ..Limits::default()
                };
                moves.insert(0, self.searcher.search_alone(position, &limits).moves[0]);
            }
            moves
                .into_iter()
                .any(|it| self.wins_within(&after(position, it), plies - 1))
        } else {
            moves
                .into_iter()
                .all(|it| self.wins_within(&after(position, it), plies - 1))
        };
        self.known.insert(question, answer);
        answer
    }
}

/// Checks `wanted` claims of 3 to `longest` plies. The table is kept through each game.
fn check_claims(spec: &str, wanted: usize, longest: i32) {
    let mut random = fastrand::Rng::with_seed(4);
    let mut checked = 0;
    while checked < wanted {
        let mut searcher = Searcher::new(1).unwrap();
        let game = random_game(spec, &mut random);
        let mut last_claim = 0;
        for position in game.iter().rev().skip(1).take(30).rev() {
            let limits = Limits {
                nodes: Some(4000),
                exact: random.bool(),
                ..Limits::default()
            };
            let style = Style {
                threads: random.usize(1..=2),
                ..Style::default()
            };
            let best = search(&mut searcher, position, &limits, style);
            let Score::Mate(plies) = best.score else {
                continue;
            };
            if (3..=longest).contains(&plies.abs()) && plies != last_claim {
                let winner = if plies > 0 {
                    position.turn()
                } else {
                    position.turn().other()
                };
                let mut checker = Checker {
                    searcher: Searcher::new(1).unwrap(),
                    winner,
                    known: HashMap::new(),
                };
                let holds = match plies > 0 {
                    true => checker.wins_within(&after(position, best.moves[0]), plies - 1),
                    false => checker.wins_within(position, -plies),
                };
                assert!(holds, "{spec}: mate {plies} in {}", position.fen());
                (checked, last_claim) = (checked + 1, plies);
            }
        }
    }
}

const GOMOKU: [&str; 5] = [
    "gomoku size 7",
    "gomoku rule caro size 7",
    "gomoku rule caro6 size 8",
    "gomoku rule standard size 7",
    "gomoku rule renju size 7",
];
const MILLS: [&str; 3] = ["chengsan", "chengsan rule nine", "chengsan rule morris"];

#[test]
fn gomoku_mates_hold_against_every_defence() {
    GOMOKU
        .into_iter()
        .for_each(|spec| check_claims(spec, 25, 7));
}

#[test]
fn mill_mates_hold_against_every_defence() {
    MILLS.into_iter().for_each(|spec| check_claims(spec, 20, 7));
}

#[test]
#[ignore = "minutes of brute force: run it with --release"]
fn many_longer_gomoku_mates_hold_against_every_defence() {
    GOMOKU
        .into_iter()
        .for_each(|spec| check_claims(spec, 170, 9));
}

#[test]
#[ignore = "minutes of brute force: run it with --release"]
fn many_longer_mill_mates_hold_against_every_defence() {
    MILLS
        .into_iter()
        .for_each(|spec| check_claims(spec, 170, 9));
}
