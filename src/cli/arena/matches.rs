//! `tristone match`: checks the flags, runs the match, and prints its report.

use std::{env, fs, path::PathBuf, process::ExitCode, sync::Arc, time::SystemTime};

use anyhow::{Result, ensure};
use clap::value_parser;

use super::report::{Outputs, check_apart};
use crate::{
    arena::{
        Adjudication, Agreement, Ending, Entrant, Match, Model, Progress, Settings, Shard, Sprt,
        Watch, hash_text, openings::Openings,
    },
    error::quoted,
    rules::GameSpec,
};

pub(super) const HELP: &str = r#"Keys of --engine and --each, quoted as in a shell:
  name=TEXT          the name in the results
  cmd=PROGRAM        the program and its arguments [default: this binary]
  dir=FOLDER         its working directory
  proto=PROTOCOL     ugi, gomocup, gtp, nboard or sanmill [default: ugi]
  option.NAME=VALUE  an option of the engine
  tc=SECONDS+INC     a clock for the game, and its increment
  movetime=MS        time for each move [default, if there is no other limit: 100]
  depth=N, nodes=N   limits of the search
  margin=MS          overrun that is forgiven [default: 0 on a clock, 250 on a movetime]
  timeout=SECONDS    the most that a move without a clock may take [default: 60]

Examples:
  tristone match
  tristone match --game reversi --engine "name=deep depth=6" --engine "name=shallow depth=4"
  tristone match --game "gomoku rule renju" --engine "name=new" \
      --engine "name=rapfi cmd=./pbrain-rapfi proto=gomocup" --each "tc=10+0.1" \
      --games 200 --concurrency 2 --out run.jsonl
  tristone match --engine "name=new" --engine "name=old cmd=./old" --each "nodes=5000" --sprt 0,10

The same command again resumes a run that was stopped."#;

const DEFAULT_GAMES: u64 = 100;
const DEMONSTRATION_GAMES: u64 = 10;
const DEMONSTRATION: [&str; 2] = ["name=tristone", "name=blocker option.Level=0"];
const DEMONSTRATION_LIMIT: &str = "nodes=20000";
/// As shells report a process that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The game and its settings, as in "gomoku rule renju size 15"
    #[arg(long, default_value = "gomoku")]
    game: GameSpec,
    /// An engine; give two or more, or none for a demonstration
    #[arg(long, value_name = "KEYS")]
    engine: Vec<String>,
    /// Keys for all the engines; an engine's own keys win
    #[arg(long, value_name = "KEYS")]
    each: Vec<String>,
    /// Games for each pairing [default: 100; with --sprt, until it ends]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// Play only the first engine against each of the others
    #[arg(long)]
    gauntlet: bool,
    /// Games at the same time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// Move lists, fens or Gomocup offsets, one a line [default: generated from the seed, or the
    /// empty board under an opening rule]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Generates the openings, or shuffles those of a file; 0 keeps the file's order
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Stop once the first engine is shown to lead by ELO0, or by ELO1
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// The kind of Elo in the bounds of --sprt [default: normalized]
    #[arg(long, value_name = "MODEL", requires = "sprt")]
    sprt_model: Option<Model>,
    /// Call a game drawn once it has this many plies, those of its opening included
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_plies: Option<u32>,
    /// Call a game won once both engines, in their last MOVES moves each, have given one player
    /// a lead of SCORE or more; not before PLIES plies
    #[arg(long, value_name = "SCORE,MOVES[,PLIES]")]
    adjudicate_win: Option<Agreement>,
    /// Call a game drawn likewise, once their scores are within SCORE of 0
    #[arg(long, value_name = "SCORE,MOVES[,PLIES]")]
    adjudicate_draw: Option<Agreement>,
    /// Play only share I of N, from 1; `report` merges the journals
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The journal to write or resume [default: one in the user's state directory]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Append all traffic with the engines to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode> {
    let entrants = arguments.entrants()?;
    let (openings, warning) = match &arguments.openings {
        Some(path) => Openings::from_file(path, arguments.game, arguments.seed)?,
        None => (Openings::generated(arguments.game, arguments.seed), None),
    };
    let settings = arguments.settings(&entrants, &openings)?;
    let journal = match &arguments.out {
        Some(path) => path.clone(),
        None => default_journal(&settings, arguments.engine.is_empty())?,
    };
    let mut written = arguments.outputs.files();
    written.extend(arguments.log.clone());
    check_apart(&written, arguments.openings.as_slice(), Some(&journal))?;

    let watch = Arc::new(Watch::new(arguments.log.as_deref())?);
    for warning in warning.into_iter().chain(warnings(&settings, &openings)) {
        watch.warn(warning);
    }
    watch.stop_on_signals()?;
    let progress = Progress::new(arguments.outputs.json);
    if arguments.engine.is_empty() {
        progress
            .say("A demonstration against the blocker; --help shows how to play your own engines.");
    }
    let planned = Match {
        settings: &settings,
        entrants: &entrants,
        openings,
        journal: &journal,
        concurrency: arguments.concurrency.into(),
        watch,
        progress,
    };
    let ending = planned.run()?;
    if journal.exists() {
        let gap = if arguments.outputs.json { "" } else { "\n" };
        super::print(&format!("{gap}{}", arguments.outputs.report(&[journal])?))?;
    }
    if ending == Ending::Interrupted {
        Progress::new(true).say("Stopped. The same command resumes the run.");
        return Ok(ExitCode::from(INTERRUPTED));
    }
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    fn entrants(&self) -> Result<Vec<Entrant>> {
        ensure!(
            self.engine.len() != 1,
            "a match needs two engines; --engine name=tristone adds this binary"
        );
        if !self.engine.is_empty() {
            return Entrant::all(&self.each, &self.engine, self.game);
        }
        let limit = [DEMONSTRATION_LIMIT.into()];
        let each = if self.each.is_empty() {
            &limit
        } else {
            &self.each[..]
        };
        Entrant::all(each, &DEMONSTRATION.map(String::from), self.game)
    }

    fn settings(&self, entrants: &[Entrant], openings: &Openings) -> Result<Settings> {
        if self.sprt.is_some() {
            ensure!(entrants.len() == 2, "--sprt needs exactly two engines");
            ensure!(
                self.shard.is_none() || self.games.is_some(),
                "a shard cannot end an SPRT by itself: give --games, and `report` will judge all the shards"
            );
        }
        for config in entrants.iter().map(|it| &it.config) {
            ensure!(
                config.proto.takes_fens() || !openings.has_fens(),
                "proto={} cannot start from a fen; give the openings as moves",
                config.proto.name()
            );
            openings.check_steps(config.proto)?;
        }
        if let Some(win) = self.adjudicate_win {
            ensure!(
                win.score > self.adjudicate_draw.map_or(0, |draw| draw.score),
                "the score of --adjudicate-win must be above 0, and above that of --adjudicate-draw"
            );
        }
        let usual_games = match self.engine.is_empty() {
            true => DEMONSTRATION_GAMES,
            false => DEFAULT_GAMES,
        };
        let model = self.sprt_model.unwrap_or_default();
        let settings = Settings {
            game: self.game.to_string(),
            engines: entrants.iter().map(|it| it.config.clone()).collect(),
            games: (self.games.map(u64::from)).or(self.sprt.is_none().then_some(usual_games)),
            gauntlet: self.gauntlet,
            seed: self.seed,
            openings: openings.identity(),
            sprt: self.sprt.map(|test| Sprt { model, ..test }),
            shard: self.shard,
            adjudication: Adjudication {
                max_plies: self.max_plies,
                win: self.adjudicate_win,
                draw: self.adjudicate_draw,
            },
            ..Settings::default()
        };
        Ok(settings.versioned())
    }
}

fn warnings(settings: &Settings, openings: &Openings) -> Vec<String> {
    let mut warnings = Vec::new();
    for engine in &settings.engines {
        let (name, proto) = (quoted(&engine.name), engine.proto.name());
        let unspoken = engine.unspoken_limits().into_iter();
        warnings.extend(unspoken.map(|key| format!("proto={proto} cannot tell {name} its {key}")));
        if settings.adjudication.needs_scores() && !engine.proto.gives_scores() {
            warnings.push(format!(
                "proto={proto} has no scores, so no game of {name} is adjudicated by them"
            ));
        }
    }
    if settings.games.is_some_and(|games| games % 2 == 1) {
        warnings.push("--games is odd, so the last opening is played with one colour only".into());
    }
    if let Some(count) = openings.count()
        && settings.games.is_none_or(|games| games > 2 * count)
    {
        let games = 2 * count;
        warnings.push(format!(
            "the openings repeat after {games} games of a pairing"
        ));
    }
    warnings
}

/// Named after the settings, so that the same command finds it again. A demonstration is always
/// played afresh.
fn default_journal(settings: &Settings, is_demonstration: bool) -> Result<PathBuf> {
    const NAME_LENGTH: usize = 12;
    let folder_in = |variable| {
        env::var_os(variable)
            .map(PathBuf::from)
            .filter(|it| it.is_absolute())
    };
    let state = folder_in("XDG_STATE_HOME")
        .or_else(|| folder_in("LOCALAPPDATA"))
        .or_else(|| Some(folder_in("HOME")?.join(".local/state")))
        .map(|state| state.join("tristone"))
        .filter(|folder| !is_demonstration && fs::create_dir_all(folder).is_ok());
    let mut identity = settings.to_line()?;
    if is_demonstration {
        identity += &format!("{:?}", SystemTime::now());
    }
    let name = format!(
        "tristone-match-{}.jsonl",
        &hash_text(&identity)[..NAME_LENGTH]
    );
    Ok(state.unwrap_or_else(env::temp_dir).join(name))
}
