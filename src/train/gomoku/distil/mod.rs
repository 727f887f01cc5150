//! Distillation: a large network learns from its own search, and the engine's from its answers.

mod halving;
mod player;
mod teacher;
mod tree;
mod walker;

use std::{
    sync::mpsc::{Receiver, sync_channel},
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
use teacher::{Opinion, Picture};
use walker::Walker;

/// The teacher is asked about all the games of a flock at once, while the other flocks move.
/// Each has a size of board, and so many games of each rule.
const FLOCKS: [(u8, &[(Rule, usize)]); 6] = [
    (15, &[(Rule::Freestyle, 1024)]),
    (15, &[(Rule::Freestyle, 1024)]),
    (15, &[(Rule::Freestyle, 1024)]),
    (15, &[(Rule::Renju, 1024)]),
    (
        15,
        &[(Rule::Standard, 704), (Rule::Caro, 160), (Rule::Caro6, 160)],
    ),
    (20, &[(Rule::Freestyle, 512)]),
];
/// What the games make is handed on in lots of at least this many.
const LOT: usize = 512;
/// The small network is so quick that it can search this much longer and keep the teacher busy.
const STUDY_EFFORT: usize = 2;
const BATCH: usize = 4096;
/// The samples of so many lots are shuffled together, in 1.5 GB, while as many more gather.
const LOTS_AT_A_TIME: usize = 400;
const REPORTS: u32 = 10;

/// Plays one game after another, and pauses whenever it has a question for the teacher.
trait Asker: Send {
    type Made: Send;

    /// Plays on to the next position that needs an opinion. [`Asker::hear`] must follow.
    fn ask(&mut self) -> Picture;
    fn hear(&mut self, opinion: Opinion) -> Vec<Self::Made>;
}

fn pool(threads: usize) -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new().stack_size(STACK_BYTES);
    Ok(builder.num_threads(threads).build()?)
}

/// Each flock's size of board, and its games.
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
            let (mut player, mut examples) =
                (Player::new(spec, STUDY_EFFORT, random.fork()), Vec::new());
            while examples.len() < LOT {
                examples.append(&mut player.rehearse());
            }
            teacher.teach(*size, &examples)?;
        }
        Ok(())
    };
    let randoms: Vec<_> = (0..threads).map(|_| random.fork()).collect();
    pool(threads)?.install(|| randoms.into_par_iter().try_for_each(rehearse))
}

/// For `time`, the teacher learns from its own games.
pub(crate) fn play(
    teacher: &Teacher,
    time: Duration,
    threads: usize,
    random: &mut fastrand::Rng,
) -> Result<()> {
    let player = |spec, random| Player::new(spec, 1, random);
    let teach = |size, examples: Vec<_>| teacher.teach(size, &examples);
    consult(teacher, time, threads, random, player, teach)
}

/// Gives the file of weights that are fitted to the teacher's answers for `time`.
pub(crate) fn distil(
    teacher: &Teacher,
    time: Duration,
    threads: usize,
    random: &mut fastrand::Rng,
) -> Result<Vec<u8>> {
    let (fitting, mut order) = (pool(threads - threads / 3)?, random.fork());
    let (sender, samples) = sync_channel(LOTS_AT_A_TIME);
    thread::scope(|scope| {
        let walking = scope.spawn(move || {
            let send = |_, lot| sender.send(lot).map_err(|_| anyhow!("the fit failed"));
            consult(
                teacher,
                time,
                threads.div_ceil(2),
                random,
                Walker::new,
                send,
            )
        });
        let weights = fitting.install(move || fit(&samples, time, &mut order));
        walking.join().map_err(|_| anyhow!("a game failed"))??;
        Ok(weights)
    })
}

/// Lets all the flocks play for `time`, and hands on what they make, with the size of its board.
fn consult<A: Asker>(
    teacher: &Teacher,
    time: Duration,
    threads: usize,
    random: &mut fastrand::Rng,
    asker: impl Fn(GameSpec, fastrand::Rng) -> A + Sync,
    hand_on: impl Fn(u8, Vec<A::Made>) -> Result<()> + Sync,
) -> Result<()> {
    if time.is_zero() {
        return Ok(());
    }
    let (pool, started) = (pool(threads)?, Instant::now());
    let run = |size, specs: Vec<_>, mut random: fastrand::Rng| {
        let mut askers: Vec<_> = specs
            .into_iter()
            .map(|it| asker(it, random.fork()))
            .collect();
        let (mut questions, mut lot): (Vec<_>, _) =
            (askers.iter_mut().map(A::ask).collect(), Vec::new());
        loop {
            let answers = teacher.ask(size, &questions)?;
            let answers = answers.par_chunks(answers.len() / askers.len());
            let turns = askers.par_iter_mut().zip(&mut questions).zip(answers);
            let made = turns.flat_map_iter(|((asker, question), numbers)| {
                let made = asker.hear(Opinion { size, numbers });
                *question = asker.ask();
                made
            });
            pool.install(|| lot.par_extend(made));
            if lot.len() >= LOT {
                hand_on(size, std::mem::take(&mut lot))?;
            }
            if started.elapsed() >= time {
                return Ok(());
            }
        }
    };
    thread::scope(|scope| {
        let flocks = flocks().map(|(size, specs)| {
            let random = random.fork();
            scope.spawn(move || run(size, specs, random))
        });
        flocks
            .into_iter()
            .try_for_each(|it| it.join().map_err(|_| anyhow!("a game failed"))?)
    })
}

fn fit(source: &Receiver<Vec<Sample>>, time: Duration, random: &mut fastrand::Rng) -> Vec<u8> {
    let started = Instant::now();
    let progress = || started.elapsed().div_duration_f32(time).min(1.0);
    let mut learner = Learner::new(random);
    learner.start_from(weights());
    let (mut seen, mut reports) = (Loss::default(), 0);
    loop {
        let mut samples: Vec<_> = source.iter().take(LOTS_AT_A_TIME).flatten().collect();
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
