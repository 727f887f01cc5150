//! Checks the tables, the prover and the checker against the rules core.
//!
//! The ignored tests do the same at full size, on the tables in the folder `TRISTONE_TABLES`.

mod play;
mod proofs;

use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use fastrand::Rng;
use rayon::prelude::*;

use super::{index::INDEX, index::minors, *};
use crate::{
    Engine, Limits, Position,
    brains::chengsan::{BOOK, ProofGuide},
    rules::{
        Game, Side,
        chengsan::{Board, QUIET_PLY_LIMIT, Rule},
    },
    search::{self, Bounds, Control, Meter},
};

const SMALL: usize = 4;

/// Statics are never dropped, so the tables go where the next run replaces them.
fn small_folder(rule: Rule) -> &'static Path {
    static FOLDERS: [OnceLock<PathBuf>; 3] = [const { OnceLock::new() }; 3];
    FOLDERS[rule as usize].get_or_init(|| {
        let folder = env::current_exe().unwrap().with_extension(rule.name());
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).unwrap();
        for step in Step::missing(&folder, rule, SMALL) {
            step.build(&folder).unwrap();
        }
        folder
    })
}

fn full_folder() -> PathBuf {
    env::var_os("TRISTONE_TABLES")
        .expect("TRISTONE_TABLES")
        .into()
}

fn fixture(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/mills");
    fs::read_to_string(folder.join(name)).unwrap()
}

fn scattered(counts: [usize; 2], random: &mut Rng) -> [u32; 2] {
    let mut points: Vec<u32> = (0..24).map(|bit| 1 << bit).collect();
    random.shuffle(&mut points);
    let (first, rest) = points.split_at(counts[0]);
    [first.iter().sum(), rest[..counts[1]].iter().sum()]
}

fn random_slide(rule: Rule, pieces: usize, random: &mut Rng) -> Board {
    let material = random.choice(Material::up_to(rule, pieces)).unwrap();
    Board::set_up(
        rule,
        scattered([material.mover, material.other], random),
        [0; 2],
        0,
    )
}

/// The verdict and the distance that the rules give a position, from those of its successors.
fn backed_up(tables: &Tables, board: &Board) -> (Verdict, Option<u8>) {
    let value = |action| {
        let next = board.after(action);
        let verdict = -tables.verdict(&next).unwrap();
        let plies = match action {
            _ if verdict == Verdict::Draw => 0,
            action if action.is_capture() => 1,
            _ => 1 + i32::from(tables.distance(&next).unwrap()),
        };
        match verdict {
            _ if plies > QUIET_PLY_LIMIT.into() => (Verdict::Draw, 0),
            Verdict::Win => (verdict, -plies),
            _ => (verdict, plies),
        }
    };
    let best = board.actions().into_iter().map(value).max();
    let (verdict, plies) = best.unwrap_or((Verdict::Loss, 0));
    (
        verdict,
        (verdict != Verdict::Draw).then_some(plies.unsigned_abs() as u8),
    )
}

fn check_samples(folder: &Path, rule: Rule, pieces: usize, samples: u64) {
    let tables = Tables::open(folder, rule).unwrap();
    let mut boards: Vec<_> = (0..samples)
        .map(|seed| random_slide(rule, pieces, &mut Rng::with_seed(seed)))
        .collect();
    boards.sort_by_key(|board| Side::BOTH.map(|side| board.material(side)));
    boards.par_iter().enumerate().for_each(|(nth, board)| {
        let verdict = tables.verdict(board).unwrap();
        let successors = board
            .actions()
            .into_iter()
            .map(|it| -tables.verdict(&board.after(it)).unwrap());
        // Distances are dear, so most entries need them only where the quiet count makes a draw.
        if nth % 20 == 0 || verdict != successors.max().unwrap_or(Verdict::Loss) {
            let stored = (verdict, tables.distance(board));
            assert_eq!(stored, backed_up(&tables, board), "{}", board.fen());
        }
    });
}

#[test]
fn sampled_entries_agree_with_their_successors() {
    for rule in Rule::ALL {
        check_samples(small_folder(rule), rule, SMALL, 4000);
    }
}

#[test]
#[ignore = "needs all tables"]
fn full_a_million_entries_of_each_rule_agree_with_their_successors() {
    for rule in Rule::ALL {
        check_samples(&full_folder(), rule, usize::MAX, 1_000_000);
    }
}

fn check_counts(folder: &Path, pieces: usize) {
    let known = fixture("twelve-counts.tsv");
    for material in Material::up_to(Rule::Twelve, pieces) {
        let counts = Table::open(folder, material).unwrap().counts;
        let ([lost, drawn, won], [loss, _, win]) = (counts.positions, counts.longest);
        let row = format!("{material}\t{won}\t{drawn}\t{lost}\t{win}\t{loss}");
        assert!(known.lines().any(|it| it == row), "{row}");
    }
}

#[test]
fn the_counts_are_those_of_another_solver() {
    check_counts(small_folder(Rule::Twelve), SMALL);
}

#[test]
#[ignore = "needs all tables"]
fn full_counts_and_positions_are_those_of_another_solver() {
    check_counts(&full_folder(), usize::MAX);
    let tables = Tables::open(&full_folder(), Rule::Twelve).unwrap();
    let lines = |name| -> Vec<serde_json::Value> {
        fixture(name)
            .lines()
            .map(|it| it.parse().unwrap())
            .collect()
    };
    for known in lines("twelve-sliding.jsonl") {
        let board = Board::new(Rule::Twelve)
            .with_fen(known["fen"].as_str().unwrap())
            .unwrap();
        assert_eq!(
            tables.verdict(&board).unwrap().to_string(),
            known["result"],
            "{known}"
        );
        assert_eq!(
            tables.distance(&board).map(u64::from),
            known["plies"].as_u64(),
            "{known}"
        );
    }
    let mut engine = engine_with(&full_folder());
    engine.set_option("Hash", "256").unwrap();
    for known in lines("twelve-placing.jsonl") {
        let mut position = Position::new("chengsan").unwrap();
        let moves = |key: &str| {
            known[key]
                .as_str()
                .unwrap()
                .split(' ')
                .map(|it| it.parse().unwrap())
        };
        moves("moves").for_each(|it| position.play(it).unwrap());
        *engine.position_mut() = position.clone();
        let exact = Limits {
            exact: true,
            ..Limits::default()
        };
        let proven = engine.search(&exact).unwrap().proven.unwrap();
        assert_eq!(proven.to_string(), known["result"], "{known}");
        // The earliest positions come without their best moves.
        for choice in position
            .legal_moves()
            .into_iter()
            .filter(|_| known["best"].is_string())
        {
            let limits = Limits {
                exact: true,
                search_moves: vec![choice],
                ..Limits::default()
            };
            let keeps =
                engine.search(&limits).unwrap().proven.unwrap().to_string() == known["result"];
            assert_eq!(
                keeps,
                moves("best").any(|it| it == choice),
                "{choice} in {known}"
            );
        }
    }
}

fn engine_with(folder: &Path) -> Engine {
    let mut engine = Engine::with_resources(1, 1).unwrap();
    engine
        .set_option("Tables", folder.to_str().unwrap())
        .unwrap();
    engine
}
