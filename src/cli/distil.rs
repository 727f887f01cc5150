//! `tristone distil`: Gomoku's weights, fitted to a far larger network while that one learns.

use std::{ffi::OsString, path::PathBuf, time::Duration};

use anyhow::Result;

use crate::{
    engine::default_threads,
    record::output::{check_replaceable, write_atomically},
    train::{Teacher, distil, study},
};

/// Train a large Gomoku network in another program, and fit Gomoku's weights to its answers
#[derive(clap::Args)]
pub(super) struct Args {
    /// Where the fitted weights go
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How long the teacher first learns from the built-in network, as a new one should
    #[arg(long, value_name = "SECONDS", default_value_t = 0)]
    study: u32,
    /// How long the teacher plays
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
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
    check_replaceable(&args.out)?;
    let teacher = Teacher::start(&args.teacher[0], &args.teacher[1..])?;
    let mut random = fastrand::Rng::with_seed(args.seed);
    let threads = args.threads.unwrap_or_else(default_threads);
    let [studying, playing] = [args.study, args.seconds].map(|it| Duration::from_secs(it.into()));
    study(&teacher, studying, threads, &mut random)?;
    write_atomically(&args.out, &distil(&teacher, playing, threads, &mut random)?)?;
    teacher.finish()
}
