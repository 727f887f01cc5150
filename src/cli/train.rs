//! `tristone train`: self-play, then weights fitted to it.

use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::{
    engine::{STACK_BYTES, default_threads},
    record::output::{check_replaceable, write_atomically},
    rules::{GameSpec, chengsan::Board},
    train::{FitOptions, SelfPlay, generate, read_games, trainer},
};

/// Play self-play games, and fit a game's weights to them
#[derive(clap::Args)]
pub(super) struct Args {
    /// The game and its settings, as after newgame: gomoku rule renju
    #[arg(required = true)]
    game: Vec<String>,
    /// The file of games. It grows, and a run that was cut short resumes from it
    #[arg(long, value_name = "FILE")]
    data: PathBuf,
    /// How many games of these settings and this seed the file should hold
    #[arg(long, default_value_t = 0)]
    games: u64,
    /// The nodes searched for each move
    #[arg(long, default_value_t = 5000)]
    nodes: u64,
    /// In Gomoku, the short side lines that are searched from each position of a game
    #[arg(long, value_name = "N", default_value_t = 0)]
    detours: usize,
    /// Chooses the openings, and the order of fitting
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Fit weights to all of the file's games of this game, and write them here
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Fit only to the games of this seed and higher ones
    #[arg(long, value_name = "SEED", default_value_t = 0, requires = "out")]
    from_seed: u64,
    /// The passes over the games while fitting. For Reversi, 0 fits the built-in network's margins
    #[arg(long)]
    epochs: Option<u32>,
    /// Start the fit from the built-in weights, and keep what they know (not for Reversi)
    #[arg(long, requires = "out")]
    refine: bool,
    /// The size of a refining fit's steps, in percent of those of a fresh fit
    #[arg(
        long,
        value_name = "PERCENT",
        default_value_t = 40,
        requires = "refine"
    )]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=100))]
    pace: u8,
    /// In Gomoku, refine the value and the policy but keep the swings, to which the search is tuned
    #[arg(long, requires = "refine")]
    keep_swings: bool,
    /// Fit a chengsan rule to exact results, from the tables in this folder
    #[arg(long, value_name = "FOLDER", requires = "out")]
    tables: Option<PathBuf>,
    /// With --tables, the quick games that branch from each played one
    #[arg(long, value_name = "N", default_value_t = 100, requires = "tables")]
    branches: usize,
    /// The threads to play and fit on [default: the cores available]
    #[arg(long, value_parser = super::thread_count())]
    threads: Option<usize>,
}

pub(super) fn run(args: Args) -> Result<()> {
    let spec: GameSpec = args.game.join(" ").parse()?;
    if args.games == 0 && args.out.is_none() {
        bail!("nothing to do: give --games to play, --out to fit, or both");
    }
    if spec.opening().is_some() {
        bail!("the weights do not depend on an opening rule: leave it out");
    }
    if args.detours > 0 && !matches!(spec, GameSpec::Gomoku { .. }) {
        bail!("only gomoku has detours");
    }
    if args.keep_swings && !matches!(spec, GameSpec::Gomoku { .. }) {
        bail!("only gomoku has swings");
    }
    if args.refine && spec == GameSpec::Reversi {
        bail!("Reversi's weights are always fitted afresh: leave out --refine");
    }
    if args.out.as_ref().is_some_and(|out| {
        out.canonicalize().ok() == args.data.canonicalize().ok() && out.exists()
            || *out == args.data
    }) {
        bail!("--out would overwrite the games in --data");
    }
    args.out.iter().try_for_each(|out| check_replaceable(out))?;
    let tables = match (&args.tables, spec) {
        (Some(folder), GameSpec::Chengsan { rule }) => {
            Some(super::tables::covering(folder, &Board::new(rule))?)
        }
        (Some(_), _) => bail!("only chengsan has tables"),
        (None, _) => None,
    };
    let threads = args.threads.unwrap_or_else(default_threads);
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES)
        .build_global()?;
    if args.games > 0 {
        generate(
            SelfPlay {
                spec,
                seed: args.seed,
                games: args.games,
                nodes: args.nodes,
                detours: args.detours,
            },
            &args.data,
        )?;
    }
    let Some(out) = args.out else {
        return Ok(());
    };
    let (mut games, _) = read_games(&args.data)?;
    games.retain(|game| game.spec.name() == spec.name() && game.seed >= args.from_seed);
    if games.is_empty() {
        let (data, game) = (args.data.display(), spec.name());
        bail!(
            "{data} holds no {game} game of seed {} or higher",
            args.from_seed
        );
    }
    eprintln!("fitting to {} games", games.len());
    let weights = trainer(spec).fit(
        &games,
        &FitOptions {
            seed: args.seed,
            epochs: args.epochs,
            refine: args.refine,
            pace: f32::from(if args.refine { args.pace } else { 100 }) / 100.0,
            keep_swings: args.keep_swings,
            tables,
            branches: args.branches,
        },
    )?;
    Ok(write_atomically(&out, &weights)?)
}
