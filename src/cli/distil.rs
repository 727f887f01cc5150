//! `tristone distil`: Gomoku's weights, fitted to a far larger network that learns by self-play.

use std::{ffi::OsString, path::PathBuf, time::Duration};

use anyhow::Result;

use crate::{
    engine::default_threads,
    record::output::{check_replaceable, write_atomically},
    train::{Teacher, distil, play, study},
};

/// Train a large Gomoku network in another program, and fit Gomoku's weights to its answers
#[derive(clap::Args)]
pub(super) struct Args {
    /// How long the teacher first learns from the built-in network, as a new one should
    #[arg(long, value_name = "SECONDS", default_value_t = 0)]
    study: u32,
    /// How long the teacher then learns from its own games
    #[arg(long, value_name = "SECONDS", default_value_t = 0)]
    play: u32,
    /// How long the built-in weights are then fitted to its answers
    #[arg(long, value_name = "SECONDS", requires = "out", value_parser = clap::value_parser!(u32).range(1..))]
    fit: Option<u32>,
    /// Where the fitted weights go
    #[arg(long, value_name = "FILE", requires = "fit")]
    out: Option<PathBuf>,
    /// Chooses the openings, and the order of fitting
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The threads to play and fit on [default: the cores available]
    #[arg(long, value_parser = super::thread_count())]
    threads: Option<usize>,
    /// The teacher's command: scripts/teacher teacher.pt
    #[arg(last = true, required = true)]
    teacher: Vec<OsString>,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.out.as_deref().map(check_replaceable).transpose()?;
    let teacher = Teacher::start(&args.teacher[0], &args.teacher[1..])?;
    let random = &mut fastrand::Rng::with_seed(args.seed);
    let threads = args.threads.unwrap_or_else(default_threads);
    let time = |seconds: u32| Duration::from_secs(seconds.into());
    study(&teacher, time(args.study), threads, random)?;
    play(&teacher, time(args.play), threads, random)?;
    if let Some((seconds, out)) = args.fit.zip(args.out) {
        write_atomically(&out, &distil(&teacher, time(seconds), threads, random)?)?;
    }
    teacher.finish()
}
