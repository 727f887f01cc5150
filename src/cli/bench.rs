//! `tristone bench`: fixed searches, whose node count on one thread is a signature of the engine.

use std::{
    io::{self, Write},
    time::Duration,
};

use anyhow::Result;

use crate::{
    brains::vector,
    engine::{DEFAULT_HASH_MIB, Engine},
    rules::{GameSpec, Passes, Position, notation::parse_moves},
    search::{Effort, Limits},
};

/// Search fixed positions, and print the nodes and the speed
#[derive(clap::Args)]
pub(super) struct Args {
    /// Only this game: gomoku, reversi or chengsan
    #[arg(long)]
    game: Option<GameSpec>,
    /// With one thread the node count is the same on every run and every machine
    #[arg(long, default_value_t = 1, value_parser = super::thread_count())]
    threads: usize,
}

/// One thread stays below this. Several may wander far above, and let one position fill the run.
const MOST_NODES_A_SEARCH: u64 = 4_000_000;

/// Each search's game, depth and moves.
#[rustfmt::skip]
const SEARCHES: &[(&str, u32, &str)] = &[
    ("gomoku", 14, "h10 k10 h12 h9 k11"),
    ("gomoku", 14, "c4 e5 d7 f7 g4 d5"),
    ("gomoku size 20", 14, "b10 d11 c13 e9 e12"),
    ("gomoku rule standard", 12, "l12 k10 m9 j11 j13 l9"),
    ("gomoku rule renju", 14, "h8 h9 j6 i8 g10 j7"),
    ("reversi", 26, "f5 d6 c3 d3 c4 f4 f6 f3 e6 e7"),
    ("reversi", 26, "f5 f6 e6 f4 e3 c5 c4 d3 c3 e2 f3 d6"),
    ("reversi", 26, "d3 c3 b3 e3 f3 c5 f6 g2 b5 c6 f4 a5 h1 f5 d6 e7 d7 e6 d8 c4"),
    ("chengsan", 18, "d6 f4 b4 d2"),
    ("chengsan", 26, "e3 c5 b4 a7 b6 b2 f6 d6 f2 g1 e5 g7 f4xg7 e4 c3 d3 d7 d1 a1 d2xa1 a4 c4 d5 g4"),
    ("chengsan rule nine", 18, "d6 f4 b4 d2 d7 d5"),
    ("chengsan rule morris", 18, "d3 g1 e4 f4 c3 d1 d7 a1xd3 b6 d6 e5 d2 d5 b4 g7 e3 a7xf4 d3xb6"),
];

pub(super) fn run(args: Args) -> Result<()> {
    let mut engine = Engine::with_resources(args.threads, DEFAULT_HASH_MIB)?;
    engine.warm_up();
    let mut out = io::stdout();
    writeln!(
        out,
        "vector {} threads {}",
        vector::path_name(),
        args.threads
    )?;
    let mut total = Effort::default();
    for name in GameSpec::ALL.map(GameSpec::name) {
        if args.game.is_none_or(|wanted| wanted.name() == name) {
            let effort = search_all(&mut engine, name)?;
            writeln!(out, "{}", row(name, &effort))?;
            (total.nodes, total.time) = (total.nodes + effort.nodes, total.time + effort.time);
        }
    }
    Ok(writeln!(out, "{}", row("total", &total))?)
}

fn search_all(engine: &mut Engine, name: &str) -> Result<Effort> {
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for &(game, depth, moves) in SEARCHES.iter().filter(|search| search.0.starts_with(name)) {
        let mut position = Position::new(game)?;
        position.play_all(&parse_moves(moves)?, Passes::Implied)?;
        engine.new_game(position);
        let effort = engine
            .search(&Limits {
                depth: Some(depth),
                nodes: Some(MOST_NODES_A_SEARCH),
                ..Limits::default()
            })?
            .effort;
        (nodes, time) = (nodes + effort.nodes, time + effort.time);
    }
    Ok(Effort {
        nodes,
        time,
        hash_full: 0,
    })
}

fn row(name: &str, effort: &Effort) -> String {
    let (time, speed) = (effort.time.as_millis(), effort.nodes_per_second());
    format!("{name:<8} nodes {} time {time} nps {speed}", effort.nodes)
}
