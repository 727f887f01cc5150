//! `tristone analyze`: a review of a recorded game, as a table or as JSON.

use std::{path::PathBuf, time::Duration};

use comfy_table::{Table, presets};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::review::{Judgement, Mark, judge_last_move};
use crate::{
    cli::Resources,
    error::Result,
    protocol::{say, scores::in_words, terminal::state_in_words},
    record::{self, Loaded},
    rules::{GameSpec, Move, Side},
    search::{Limits, Score},
};

const DEFAULT_MOVE_TIME: Duration = Duration::from_millis(200);
const JSON_VERSION: u32 = 1;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tristone analyze game.sgf
  tristone analyze wthor.pgn --number 12 --movetime 1000 --json")]
pub(in crate::cli) struct Arguments {
    /// A record in any format that `load` reads
    file: PathBuf,
    /// Which game of the file, from 1
    #[arg(long, value_name = "N", default_value_t = 1)]
    number: usize,
    /// The game and its settings, for a record that leaves them open
    #[arg(long, default_value = "gomoku")]
    game: GameSpec,
    /// Milliseconds for each search [default: 200, if there is no other limit]
    #[arg(long, value_name = "MS")]
    movetime: Option<u64>,
    /// The depth of each search
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// The nodes of each search
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    #[command(flatten)]
    resources: Resources,
    /// Print one JSON object in place of the table
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let loaded = record::load(&arguments.file, arguments.number, arguments.game)?;
    let mut engine = arguments.resources.engine()?;
    let mut limits = Limits {
        move_time: arguments.movetime.map(Duration::from_millis),
        depth: arguments.depth,
        nodes: arguments.nodes,
        ..Limits::default()
    };
    if !limits.has_fixed_limit() {
        limits.move_time = Some(DEFAULT_MOVE_TIME);
    }

    engine.new_game(loaded.record.position.clone());
    let plies = engine.position().ply() as u64;
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} moves, {eta} left");
    let bar = ProgressBar::new(plies).with_style(style.unwrap_or(ProgressStyle::default_bar()));
    let judged = (0..plies).map(|_| judge_last_move(&mut engine, &limits));
    let judged: Result<Vec<_>> = judged.inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    let mut judged = judged?;
    judged.reverse();

    say(&match arguments.json {
        true => as_json(&loaded, &judged).to_string(),
        false => as_table(&loaded, &judged),
    })?;
    Ok(())
}

fn as_table(Loaded { record, note }: &Loaded, judged: &[Judgement]) -> String {
    let spec = record.position.spec();
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(["Ply", "Side", "Move", "Score", "Best", "Best score", ""]);
    for (ply, it) in (1..).zip(judged) {
        let (sign, word) = match it.mark {
            None => ("", ""),
            Some(Mark::Mistake) => ("?", "mistake"),
            Some(Mark::Blunder) => ("??", "blunder"),
        };
        table.add_row([
            &ply.to_string(),
            spec.side_name(it.mover),
            &format!("{}{sign}", it.played),
            &in_words(it.score, spec),
            &it.best.moves[0].to_string(),
            &in_words(it.best.score, spec),
            word,
        ]);
    }
    let mut lines = vec![
        format!("{spec}; scores are for the side that moves"),
        format!("\n{}\n", table.trim_fmt()),
        state_in_words(&record.position),
    ];
    lines.extend(note.iter().map(|note| format!("Note: {note}.")));
    for side in Side::BOTH {
        let count = |mark| {
            let own = judged.iter().filter(|it| it.mover == side);
            own.filter(|it| it.mark == Some(mark)).count()
        };
        let player = match record.names[side.index()].as_str() {
            "" => spec.side_name(side).into(),
            name => format!("{} ({name})", spec.side_name(side)),
        };
        let (mistakes, blunders) = (count(Mark::Mistake), count(Mark::Blunder));
        lines.push(format!(
            "{player}: mistakes {mistakes}, blunders {blunders}"
        ));
    }
    lines.join("\n")
}

fn as_json(Loaded { record, note }: &Loaded, judged: &[Judgement]) -> Value {
    let score = |score| match score {
        Score::Estimate(units) => json!({ "cp": units }),
        Score::Exact(units) => json!({ "cp": units, "exact": true }),
        Score::Mate(plies) => json!({ "mate": plies }),
    };
    let entry = |(ply, it): (usize, &Judgement)| {
        json!({
            "ply": ply,
            "side": it.mover.to_string(),
            "move": it.played.to_string(),
            "score": score(it.score),
            "best": it.best.moves[0].to_string(),
            "best_score": score(it.best.score),
            "pv": it.best.moves.iter().map(Move::to_string).collect::<Vec<_>>(),
            "mark": it.mark,
        })
    };
    let position = &record.position;
    json!({
        "version": JSON_VERSION,
        "game": position.spec().to_string(),
        "p1": record.names[0],
        "p2": record.names[1],
        "fen": position.start_fen(),
        "result": position.outcome().map_or("none", |it| it.result_word()),
        "note": note,
        "moves": (1..).zip(judged).map(entry).collect::<Vec<_>>(),
    })
}
