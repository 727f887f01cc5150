//! Wins by fours on crowded boards, played out on the rules alone.

use super::after;
use crate::{
    engine::Searcher,
    rules::Position,
    search::{Limits, Score},
};

/// The engine attacks, and must keep its promise against a defender who blocks each four.
fn assert_wins(mut position: Position) {
    let (attacker, mut searcher) = (position.turn(), Searcher::new(4).unwrap());
    let limits = Limits {
        nodes: Some(1_000_000),
        exact: true,
        ..Limits::default()
    };
    let mut promised = i32::MAX;
    while position.outcome().is_none() {
        let best = searcher.search_alone(&position, &limits);
        let is_kept = matches!(best.score, Score::Mate(plies) if (1..=promised).contains(&plies));
        assert!(is_kept, "{:?} in {}", best.score, position.fen());
        if let Score::Mate(plies) = best.score {
            promised = plies - 2;
        }
        position = after(&position, best.moves[0]);
        if position.outcome().is_none() {
            let quick = Limits {
                nodes: Some(100),
                ..Limits::default()
            };
            position = after(
                &position,
                Searcher::new(1)
                    .unwrap()
                    .search_alone(&position, &quick)
                    .moves[0],
            );
        }
    }
    assert_eq!(position.outcome().unwrap().winner, Some(attacker));
}

#[test]
fn confirmed_compositions_are_won() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../shared/data/gomoku/renju-hard.jsonl"
    );
    let Ok(lines) = std::fs::read_to_string(path) else {
        return eprintln!("skipped: there is no ../shared");
    };
    let puzzles = lines
        .lines()
        .map(|it| serde_json::from_str::<serde_json::Value>(it).unwrap());
    let confirmed: Vec<_> = puzzles.filter(|it| it["confirmed"] == true).collect();
    assert!(!confirmed.is_empty());
    for puzzle in confirmed {
        let empty = Position::new("gomoku rule renju").unwrap();
        assert_wins(empty.with_fen(puzzle["fen"].as_str().unwrap()).unwrap());
    }
}
