//! Distillation: a large network learns from its own search, and the engine's from each of the
//! large one's answers on the way.

mod halving;
mod player;
mod teacher;
mod tree;

use std::{
    sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

use super::{
    fit::{Learner, describe},
    pass::Loss,
    samples::Sample,
};
use crate::{
    brains::gomoku::network::weights::weights,
    engine::STACK_BYTES,
    rules::{GameSpec, gomoku::Rule},
    train::optimiser::schedule,
};
use player::Player;
pub(crate) use teacher::Teacher;

/// The teacher is asked about all the games of a flock at once, while the other flocks move.
/// Each has a size of board, and so many games of each rule.
const FLOCKS: [(u8, &[(Rule, usize)]); 5] = [
    (15, &[(Rule::Freestyle, 1024)]),
    (15, &[(Rule::Freestyle, 1024)]),
    (15, &[(Rule::Renju, 1024)]),
    (
        15,
        &[(Rule::Standard, 704), (Rule::Caro, 160), (Rule::Caro6, 160)],
    ),
    (20, &[(Rule::Freestyle, 640)]),
];
/// Examples are sent in lots of at least this many.
const LOT: usize = 512;
/// The small network is so quick that it can search this much longer and keep the teacher busy.
const STUDY_EFFORT: usize = 2;
const BATCH: usize = 8192;
/// The samples of so many answers are shuffled together, in 1.5 GB, while as many more gather.
const ANSWERS_AT_A_TIME: usize = 400;
const REPORTS: u32 = 10;

fn pool(threads: usize) -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new().stack_size(STACK_BYTES);
    Ok(builder.num_threads(threads).build()?)
}

/// Each flock's size of board, and the game of each of its players.
fn flocks() -> [(u8, Vec<GameSpec>); FLOCKS.len()] {
    FLOCKS.map(|(size, rules)| {
        let spec = |rule| GameSpec::Gomoku {
            rule,
            size,
            opening: None,
        };
        let specs = rules
            .iter()
            .flat_map(|&(rule, games)| vec![spec(rule); games]);
        (size, specs.collect())
    })
}

/// Gives a new teacher a start: for `time`, it learns from searches with the engine's network.
pub(crate) fn study(
    teacher: &Teacher,
    time: Duration,
    threads: usize,
    random: &mut fastrand::Rng,
) -> Result<()> {
    let (flocks, started) = (flocks(), Instant::now());
    let rehearse = |mut random: fastrand::Rng| {
        while started.elapsed() < time {
            let (size, specs) = &flocks[random.usize(..flocks.len())];
            let spec = specs[random.usize(..specs.len())];
            let mut player = Player::new(spec, STUDY_EFFORT, random.fork());
            while player.examples.len() < LOT {
                player.rehearse();
            }
            teacher.teach(*size, &player.examples)?;
        }
        Ok(())
    };
    let randoms: Vec<_> = (0..threads).map(|_| random.fork()).collect();
    pool(threads)?.install(|| randoms.into_par_iter().try_for_each(rehearse))
}

/// Lets the teacher play for `time`, and gives the file of the weights that are fitted meanwhile.
pub(crate) fn distil(
    teacher: &Teacher,
    time: Duration,
    threads: usize,
    random: &mut fastrand::Rng,
) -> Result<Vec<u8>> {
    let (playing, fitting) = (&pool(threads.div_ceil(2))?, pool(threads.div_ceil(2))?);
    let started = Instant::now();
    let progress = move || started.elapsed().div_duration_f32(time).min(1.0);
    let (sender, samples) = sync_channel(ANSWERS_AT_A_TIME);
    thread::scope(|scope| {
        let flocks = flocks().map(|(size, specs)| {
            let (sender, mut random) = (sender.clone(), random.fork());
            scope.spawn(move || {
                let player = |spec| Player::new(spec, 1, random.fork());
                let mut players: Vec<_> = specs.into_iter().map(player).collect();
                play(teacher, size, &mut players, playing, &sender, progress)
            })
        });
        drop(sender);
        let weights = fitting.install(move || fit(&samples, progress, random));
        for flock in flocks {
            flock.join().map_err(|_| anyhow!("a game failed"))??;
        }
        Ok(weights)
    })
}

fn play(
    teacher: &Teacher,
    size: u8,
    players: &mut [Player],
    pool: &ThreadPool,
    samples: &SyncSender<Vec<Sample>>,
    progress: impl Fn() -> f32,
) -> Result<()> {
    let mut questions: Vec<_> = players.iter_mut().map(Player::ask).collect();
    let (mut examples, mut unsent) = (Vec::new(), None);
    loop {
        let answers = teacher.ask(size, &questions)?;
        // No more samples are made until the fit has room for the last ones.
        let is_wanted = unsent.is_none();
        let answers = answers.par_chunks(answers.len() / players.len());
        let turns = players.par_iter_mut().zip(&mut questions).zip(answers);
        let made = turns.filter_map(|((player, question), answer)| {
            let sample = player.hear(answer, is_wanted);
            *question = player.ask();
            sample
        });
        let made = pool.install(|| made.collect());
        if let Err(TrySendError::Full(kept)) = samples.try_send(unsent.take().unwrap_or(made)) {
            unsent = Some(kept);
        }
        players
            .iter_mut()
            .for_each(|it| examples.append(&mut it.examples));
        if examples.len() >= LOT {
            teacher.teach(size, &std::mem::take(&mut examples))?;
        }
        if progress() >= 1.0 {
            return Ok(());
        }
    }
}

fn fit(
    source: &Receiver<Vec<Sample>>,
    progress: impl Fn() -> f32,
    random: &mut fastrand::Rng,
) -> Vec<u8> {
    let mut learner = Learner::new(random);
    learner.start_from(weights());
    let (mut seen, mut reports) = (Loss::default(), 0);
    loop {
        let mut samples: Vec<_> = source.iter().take(ANSWERS_AT_A_TIME).flatten().collect();
        if samples.is_empty() {
            return bytemuck::bytes_of(&*learner.model.quantised()).to_vec();
        }
        random.shuffle(&mut samples);
        for batch in samples.chunks(BATCH) {
            seen = seen + learner.learn(batch, schedule(progress()));
        }
        samples.into_par_iter().for_each(drop);
        let due = (progress() * REPORTS as f32) as u32;
        if std::mem::replace(&mut reports, due) < due {
            eprintln!("fitted: {}", describe(std::mem::take(&mut seen)));
        }
    }
}
