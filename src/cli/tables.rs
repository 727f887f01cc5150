//! `tristone tables`: builds, checks and counts the mill games' tables.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{DecimalBytes, HumanDuration, ProgressBar, ProgressStyle};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::thread_count;
use crate::{
    engine::{STACK_BYTES, default_threads},
    rules::{
        GameSpec,
        chengsan::{Board, Rule},
    },
    search::Verdict,
    solve::{Material, Step, Table, Tables},
    system,
};

/// Build, check or count the tables that hold the result of every sliding position in Cheng San Qi
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Build the tables that are missing or damaged. After a stop, run it again to go on
    Build {
        #[command(flatten)]
        place: Place,
        /// Only the tables with at most this many pieces a side [default: all]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(3..=12))]
        pieces: Option<u8>,
    },
    /// Check every byte of the tables against its checksum
    Verify {
        #[command(flatten)]
        place: Place,
    },
    /// Print how many positions each table has won, drawn and lost
    Stats {
        #[command(flatten)]
        place: Place,
    },
}

/// Which tables, where, and the threads to work on.
#[derive(clap::Args)]
pub(super) struct Place {
    /// The game, as after newgame: "chengsan rule nine"
    #[arg(long, default_value = "chengsan", value_parser = mill_rule)]
    pub game: Rule,
    /// The tables' folder [default: tristone/tables in the platform's data folder]
    #[arg(long, visible_alias = "tables", value_name = "FOLDER")]
    dir: Option<PathBuf>,
    /// The threads to work on [default: the cores available]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<usize>,
}

impl Place {
    pub fn folder(&self) -> Result<PathBuf> {
        let folder = self.dir.clone().or_else(system::tables_folder);
        folder.context("this system has no data folder: name one with --dir")
    }

    pub fn pool(&self) -> Result<ThreadPool> {
        let threads = self.threads.unwrap_or_else(default_threads);
        let builder = ThreadPoolBuilder::new().stack_size(STACK_BYTES);
        Ok(builder.num_threads(threads).build()?)
    }

    /// The tables that have a file, whatever its state.
    fn present(&self) -> Result<Vec<Material>> {
        let (folder, rule) = (self.folder()?, self.game.name());
        let mut materials = Material::up_to(self.game, usize::MAX);
        materials.retain(|it| it.path(&folder).exists());
        ensure!(
            !materials.is_empty(),
            "{folder:?} has no tables for {rule}: tristone tables build makes them"
        );
        Ok(materials)
    }
}

/// Opens the tables, which must hold all that can come of `board`.
pub(super) fn covering(folder: &Path, board: &Board) -> Result<Tables> {
    let (tables, name) = (Tables::open(folder, board.rule())?, board.rule().name());
    ensure!(
        tables.cover(board),
        "{folder:?} lacks tables for {name}: tristone tables build makes them"
    );
    Ok(tables)
}

fn mill_rule(text: &str) -> Result<Rule> {
    match text.parse()? {
        GameSpec::Chengsan { rule } => Ok(rule),
        _ => bail!("only chengsan has tables"),
    }
}

pub(super) fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Build { place, pieces } => {
            let (folder, pieces) = (place.folder()?, pieces.map_or(usize::MAX, usize::from));
            place.pool()?.install(|| build(&folder, place.game, pieces))
        }
        Command::Verify { place } => verify(&place),
        Command::Stats { place } => stats(&place),
    }
}

fn build(folder: &Path, rule: Rule, pieces: usize) -> Result<()> {
    let name = rule.name();
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {folder:?}"))?;
    let _lock = system::lock(&folder.join(format!("{name}.lock")))?;
    let steps = Step::missing(folder, rule, pieces);
    if !steps.is_empty() {
        check_room(folder, &steps)?;
    }
    let (started, work) = (Instant::now(), steps.iter().map(|it| it.work()).sum());
    let style = ProgressStyle::with_template("{wide_bar} {percent}% {elapsed}")?;
    let bar = ProgressBar::new(work).with_style(style);
    bar.enable_steady_tick(Duration::from_secs(1));
    for step in steps {
        step.build(folder)?;
        bar.inc(step.work());
        let done = bar.position() as f64 / work as f64;
        let left = HumanDuration(started.elapsed().mul_f64(1.0 / done - 1.0));
        let (material, percent) = (step.material, 100.0 * done);
        bar.suspend(|| eprintln!("{name} {material}: {percent:.0}% done, about {left} left"));
    }
    bar.finish_and_clear();
    let count = Material::up_to(rule, pieces).len();
    Ok(writeln!(
        io::stdout(),
        "{name}: {count} tables are ready in {folder:?}"
    )?)
}

fn check_room(folder: &Path, steps: &[Step]) -> Result<()> {
    let disk = steps.iter().map(|step| step.most_disk()).sum();
    let memory = steps.iter().map(|step| step.most_memory()).max();
    let needs = [
        ("disk", disk, system::free_disk(folder)),
        ("memory", memory.unwrap_or(0), system::free_memory()),
    ];
    for (what, needed, free) in needs {
        let need = format!("the build needs up to {} of {what}", DecimalBytes(needed));
        if let Some(free) = free.filter(|&free| free < needed) {
            let free = DecimalBytes(free);
            bail!("{need}, and {free} is free; a smaller --pieces needs less");
        }
        eprintln!("{need}");
    }
    Ok(())
}

fn verify(place: &Place) -> Result<()> {
    let (folder, materials) = (place.folder()?, place.present()?);
    let (mut whole, mut size, mut damaged) = (crc32fast::Hasher::new(), 0, 0);
    for &material in &materials {
        match Table::open(&folder, material).and_then(|it| Ok((it.verify()?, it.size()))) {
            Ok((checksum, bytes)) => {
                writeln!(io::stdout(), "{material}\t{checksum:08x}")?;
                whole.update(&checksum.to_le_bytes());
                size += bytes as u64;
            }
            Err(error) => {
                eprintln!("{error}");
                damaged += 1;
            }
        }
    }
    let (found, all) = (materials.len(), Material::up_to(place.game, usize::MAX));
    ensure!(
        damaged == 0,
        "{damaged} of {found} tables cannot be used: tristone tables build replaces them"
    );
    Ok(writeln!(
        io::stdout(),
        "{}: {found} of {} tables, all whole, {}, checksum {:08x}",
        place.game.name(),
        all.len(),
        DecimalBytes(size),
        whole.finalize()
    )?)
}

fn stats(place: &Place) -> Result<()> {
    let (folder, materials, mut out) = (place.folder()?, place.present()?, io::stdout());
    writeln!(out, "pieces\twon\tdrawn\tlost\tlongest win\tlongest loss")?;
    for material in materials {
        let counts = Table::open(&folder, material)?.counts;
        let [lost, drawn, won] = counts.positions;
        let [win, loss] = [Verdict::Win, Verdict::Loss].map(|it| counts.longest[it as usize]);
        writeln!(out, "{material}\t{won}\t{drawn}\t{lost}\t{win}\t{loss}")?;
    }
    Ok(())
}
