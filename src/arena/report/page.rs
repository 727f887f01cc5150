//! The report as one self-contained web page.
//!
//! Users' text reaches the page only inside JSON, and the script writes it only as text.

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::{
    merge::{Entry, Merged},
    summary::Summary,
    text,
};
use crate::{
    arena::game::Moves,
    page::{BOARD_SCRIPT, STYLE, board::Board},
    rules::{Colour, GameSpec, Point, Position, Side},
};

/// The script parses a block of games only when one of them is shown, so a long run opens quickly.
const GAMES_IN_A_BLOCK: usize = 250;
const PLOTTED_POINTS: usize = 200;
const SCRIPTS: [&str; 5] = [
    BOARD_SCRIPT,
    include_str!("page/replay.js"),
    include_str!("page/board.js"),
    include_str!("page/charts.js"),
    include_str!("page/main.js"),
];

pub(super) fn render(merged: &Merged, summary: &Summary) -> Result<String> {
    let names: Vec<&String> = summary.engines.iter().map(|it| &it.name).collect();
    let index = |name: &String| names.iter().position(|it| *it == name);
    let games: Vec<_> = (merged.entries.iter().map(|it| &it.game))
        .map(|it| {
            (
                it.id,
                index(&it.p1),
                index(&it.p2),
                it.result,
                &it.reason,
                it.moves.split_whitespace().count(),
            )
        })
        .collect();
    let rule = match merged.game {
        GameSpec::Chengsan { rule } => json!({
            "markers": rule.has_markers(),
            "firstSlider": rule.first_slider().index(),
        }),
        _ => json!({}),
    };
    let overview = json!({
        "headline": text::headline(summary),
        "standings": text::standings(summary, merged.game),
        "crosstable": text::crosstable(summary),
        "findings": text::findings(summary),
        "notes": summary.notes,
        "names": names,
        "history": elo_history(merged),
        "game": merged.game.name(),
        "rule": rule,
        "sides": Side::BOTH.map(|side| merged.game.side_name(side)),
        "start": Position::start(merged.game).fen(),
        "gamesInABlock": GAMES_IN_A_BLOCK,
    });
    let blocks = (merged.entries.par_chunks(GAMES_IN_A_BLOCK).enumerate())
        .map(|(number, entries)| {
            let replays: Vec<_> = entries.iter().map(|it| replay(it, merged.game)).collect();
            data_block(&format!("block-{number}"), &replays)
        })
        .collect::<Result<String>>()?;
    let data = data_block("overview", &overview)? + &data_block("index", &games)? + &blocks;
    let page = include_str!("page/page.html")
        .replace(
            "/* style */",
            &[STYLE, include_str!("page/page.css")].concat(),
        )
        .replace("<!-- board -->", &Board::new(merged.game).empty())
        .replace("/* script */", &SCRIPTS.join("\n"));
    let (before, after) = page.split_once("<!-- data -->").unwrap_or((&page, ""));
    Ok([before, &data, after].concat())
}

fn replay<'a>(entry: &'a Entry, spec: GameSpec) -> impl Serialize + 'a {
    let game = &entry.game;
    let Moves { times, scores } = serde_json::from_slice(entry.line).unwrap_or_default();
    let tenths = |ms: Option<f64>| (ms.unwrap_or_default() * 10.0).round() as u64;
    let times: Vec<u64> = times.into_iter().map(tenths).collect();
    (
        &game.fen,
        &game.moves,
        game.opening_plies,
        &game.detail,
        scores,
        times,
        spec.opening()
            .filter(|_| game.fen.is_none())
            .map(|_| opening(spec, &game.moves)),
    )
}

/// What the script cannot tell from the moves of an opening rule: for each, its mover and the
/// offers that then stand; and who has Black at the end.
fn opening(spec: GameSpec, moves: &str) -> impl Serialize + use<> {
    let (mut position, mut steps) = (Position::start(spec), Vec::new());
    for text in moves.split_whitespace() {
        let mover = position.turn().index();
        if position.step().is_none() || text.parse().and_then(|it| position.play(it)).is_err() {
            break;
        }
        let offers: Vec<String> = position.offers().iter().map(Point::to_string).collect();
        steps.push((mover, offers));
    }
    json!({ "steps": steps, "black": position.player(Colour::Black).index() })
}

/// After every so many games: their number, and each engine's Elo with its interval.
fn elo_history(merged: &Merged) -> Vec<impl Serialize> {
    let stride = merged
        .entries
        .len()
        .div_ceil(PLOTTED_POINTS)
        .max(1)
        .next_multiple_of(2);
    let mut standings = merged.blank_standings();
    let point = |entries: &[Entry]| {
        entries
            .iter()
            .for_each(|it| standings.add(it.run, &it.game));
        let ratings = standings.ratings().into_iter();
        let figures = ratings.map(|it| {
            [it.elo, it.elo_low, it.elo_high].map(|it| it.map(|it| (it * 10.0).round() / 10.0))
        });
        (standings.games, figures.collect::<Vec<_>>())
    };
    merged.entries.chunks(stride).map(point).collect()
}

/// With every `<` escaped, no name can close the element.
fn data_block(id: &str, data: &impl Serialize) -> Result<String> {
    let json = serde_json::to_string(data)?
        .replace('<', "\\u003c")
        .replace('>', "\\u003e");
    Ok(format!(
        "<script type=\"application/json\" id=\"{id}\">{json}</script>\n"
    ))
}
