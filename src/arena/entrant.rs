//! An engine that is entered for a match: its program found on disk, hashed and named.

use std::{
    env,
    fs::{self, File},
    io::{self, Read},
    path::{self, Path, PathBuf},
    process::Command,
    time::SystemTime,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use sha2::{Digest, Sha256};

use super::config::{self, EngineConfig, Protocol};
use crate::{error::quoted, rules::GameSpec};

/// Programs whose first file argument is the real engine.
const INTERPRETERS: [&str; 11] = [
    "py", "python", "pypy", "sh", "bash", "dash", "node", "perl", "ruby", "java", "wine",
];

#[derive(Clone)]
pub(crate) struct Entrant {
    pub config: EngineConfig,
    pub game: GameSpec,
    program: PathBuf,
    arguments: Vec<String>,
    /// The program, and the script if it runs one.
    files: Vec<PathBuf>,
    stamps: Vec<Option<(u64, SystemTime)>>,
}

impl Entrant {
    /// One entrant for each `--engine`, no two with the same name.
    pub fn all(each: &[String], engines: &[String], game: GameSpec) -> Result<Vec<Entrant>> {
        let mut entrants = (engines.iter())
            .map(|own| Entrant::find(EngineConfig::parse(each, own, game)?, game))
            .collect::<Result<Vec<_>>>()?;
        let mut names: Vec<String> = entrants.iter().map(|it| it.config.name.clone()).collect();
        for (index, entrant) in entrants.iter_mut().enumerate() {
            if entrant.config.name.is_empty() {
                let stem = entrant.default_name();
                let mut candidates = (2..).map(|number| format!("{stem}-{number}"));
                let mut name = stem.clone();
                while names.contains(&name) {
                    name = candidates.next().unwrap_or_default();
                }
                (names[index], entrant.config.name) = (name.clone(), name);
            } else if names[..index].contains(&names[index]) {
                bail!("two engines are named {}", quoted(&names[index]));
            }
        }
        Ok(entrants)
    }

    fn find(mut config: EngineConfig, game: GameSpec) -> Result<Entrant> {
        let dir = config.dir.clone();
        if let Some(dir) = &dir {
            ensure!(dir.is_dir(), "dir={} is not a directory", dir.display());
        }
        // A path with spaces in it needs no second pair of quotes.
        if let [line] = &config.cmd[..]
            && locate(line, dir.as_deref()).is_none()
        {
            config.cmd = config::split(line)?;
            ensure!(!config.cmd.is_empty(), "cmd needs a value");
        }
        let this_binary = env::current_exe().context("cannot find this program's own file");
        let (program, mut arguments, is_own) = match config.cmd.split_first() {
            None => (this_binary?, Vec::new(), true),
            Some((word, arguments)) => {
                let program = locate(word, dir.as_deref())
                    .ok_or_else(|| anyhow!("cannot start {word}: there is no such program"))?;
                let is_own = arguments.is_empty()
                    && program.canonicalize().ok()
                        == this_binary.ok().and_then(|it| it.canonicalize().ok());
                (program, arguments.to_vec(), is_own)
            }
        };
        // These protocols have no command for the threads, nor GTP for the rule.
        if is_own && matches!(config.proto, Protocol::Gtp | Protocol::Nboard) {
            let threads = config.option("Threads").unwrap_or("1");
            arguments = ["--game", &game.to_string(), "--threads", threads]
                .map(String::from)
                .into();
        }
        let script = script(&program, &arguments, dir.as_deref());
        let files: Vec<PathBuf> = [program.clone()].into_iter().chain(script).collect();
        let stamps = stamps(&files);
        config.sha256 = hash_files(&files)?;
        Ok(Entrant {
            config,
            game,
            program,
            arguments,
            files,
            stamps,
        })
    }

    fn default_name(&self) -> String {
        match self.files.last().and_then(|file| file.file_stem()) {
            Some(stem) if !self.config.cmd.is_empty() => stem.to_string_lossy().into(),
            _ => "tristone".into(),
        }
    }

    /// The options to send, without one that the command line already carries.
    pub fn options(&self) -> impl Iterator<Item = (&String, &String)> {
        let has_threads = self.config.cmd.len() < 2 && !self.arguments.is_empty();
        (self.config.options.iter())
            .filter(move |(name, _)| !(has_threads && name.eq_ignore_ascii_case("Threads")))
    }

    /// Fails if the program was rebuilt during the run: its games would carry the old hash.
    pub fn command(&self) -> Result<Command> {
        ensure!(
            stamps(&self.files) == self.stamps || hash_files(&self.files)? == self.config.sha256,
            "{} has changed during the run; play from a copy of it",
            self.program.display()
        );
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        if let Some(dir) = &self.config.dir {
            command.current_dir(dir);
        }
        Ok(command)
    }
}

/// Looks in `dir`, then on `PATH` for a bare name, then in the current directory.
fn locate(word: &str, dir: Option<&Path>) -> Option<PathBuf> {
    let search_path = env::var_os("PATH").filter(|_| !word.contains(path::is_separator));
    let places = (dir.map(Path::to_path_buf).into_iter())
        .chain(search_path.iter().flat_map(env::split_paths))
        .chain([PathBuf::new()]);
    places
        .flat_map(|place| {
            [env::consts::EXE_SUFFIX, ""].map(|end| place.join(word.to_owned() + end))
        })
        .find(|candidate| candidate.is_file())
        .and_then(|found| path::absolute(found).ok())
}

/// Only an interpreter's script is hashed: another argument may be a file that the engine writes.
fn script(program: &Path, arguments: &[String], dir: Option<&Path>) -> Option<PathBuf> {
    let stem = program.file_stem()?.to_str()?;
    if !INTERPRETERS.contains(&stem.trim_end_matches(|letter: char| !letter.is_alphabetic())) {
        return None;
    }
    let first = arguments.iter().find(|word| !word.starts_with('-'))?;
    Some(dir.unwrap_or(Path::new("")).join(first)).filter(|file| file.is_file())
}

fn stamps(files: &[PathBuf]) -> Vec<Option<(u64, SystemTime)>> {
    let stamp = |file| {
        let metadata = fs::metadata(file).ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    };
    files.iter().map(stamp).collect()
}

fn hash_files(files: &[PathBuf]) -> Result<String> {
    let mut hasher = Sha256::new();
    let mut block = vec![0; 1 << 16];
    for path in files {
        let mut absorb = || -> io::Result<()> {
            let mut file = File::open(path)?;
            while let count @ 1.. = file.read(&mut block)? {
                hasher.update(&block[..count]);
            }
            Ok(())
        };
        absorb().with_context(|| format!("cannot read {}", path.display()))?;
    }
    Ok(hex(&hasher.finalize()))
}

pub(crate) fn hash_text(text: &str) -> String {
    hex(&Sha256::digest(text))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
