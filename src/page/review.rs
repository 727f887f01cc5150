//! A review as one self-contained page. It has no script: each move is a radio button, so the
//! arrow keys walk the game, and the style sheet shows the chosen move's board.

use html_escape::encode_text;

use super::{
    STYLE,
    board::{Board, Overlay},
    graph,
};
use crate::{
    record::Mark,
    rules::{GameSpec, Move, Position, Side},
};

pub(crate) struct Game {
    pub title: String,
    pub facts: Vec<String>,
    /// The first position, and the one after each move.
    pub frames: Vec<Frame>,
}

pub(crate) struct Frame {
    pub position: Position,
    /// The move in the list, and then its score and a better move.
    pub cells: [String; 3],
    pub mark: Option<Mark>,
    pub better: Option<Move>,
    /// The first player's, from 0 to 1.
    pub chances: f64,
    pub caption: String,
    /// The record's own.
    pub comment: String,
}

pub(crate) fn render(games: &[Game]) -> String {
    let (mut specs, mut sections) = (Vec::new(), String::new());
    for (number, game) in games.iter().enumerate() {
        if let Some(spec) = game.frames.first().map(|it| it.position.spec()) {
            sections += &section(number, game, spec);
            specs.extend((!specs.contains(&spec)).then_some(spec));
        }
    }
    let definitions: String = specs
        .iter()
        .map(|&it| Board::new(it).definitions())
        .collect();
    let title = match games {
        [game] => encode_text(&game.title).into_owned(),
        _ => format!("Review of {} games", games.len()),
    };
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{STYLE}{}</style>
</head>
<body>
<svg class="parts" aria-hidden="true">{definitions}</svg>
<main>
{sections}</main>
</body>
</html>
"#,
        include_str!("review.css")
    )
}

fn section(number: usize, game: &Game, spec: GameSpec) -> String {
    let (board, frames) = (Board::new(spec), &game.frames);
    let id = |ply: usize| format!("game{number}-ply{}", ply.min(frames.len() - 1));
    let class = |frame: &Frame| frame.mark.map_or("", Mark::word);
    let (mut rows, mut columns) = (String::new(), String::new());
    for (ply, frame) in frames.iter().enumerate() {
        let (own, class) = (id(ply), class(frame));
        let cells = frame
            .cells
            .each_ref()
            .map(|it| format!("<span>{}</span>", encode_text(it)));
        let overlay = Overlay {
            has_numbers: matches!(spec, GameSpec::Gomoku { .. }),
            better: frame.better,
        };
        let steps = [
            ("First", 0),
            ("Back", ply.saturating_sub(1)),
            ("Next", ply + 1),
            ("Last", usize::MAX),
        ];
        let steps = steps.map(|(word, to)| format!(r#"<label for="{}">{word}</label>"#, id(to)));
        columns += &format!(r#"<label for="{own}" class="{class}" title="{ply}"></label>"#);
        rows += &format!(
            r#"<label class="row {class}"><input type="radio" name="game{number}" id="{own}"{}>{}</label>
<div class="frame"><i style="left:{:.2}%"></i><div><svg viewBox="{}" role="img" aria-label="Board">{}</svg>
<nav>{}</nav><div class="words"><p>{}</p><p class="comment">{}</p></div></div></div>
"#,
            match (number, ply) {
                (0, 0) => " checked autofocus",
                (_, 0) => " checked",
                _ => "",
            },
            cells.concat(),
            100.0 * (ply as f64 + 0.5) / frames.len() as f64,
            board.view_box(),
            board.draw(&frame.position, overlay),
            steps.concat(),
            encode_text(&frame.caption),
            encode_text(&frame.comment),
        );
    }
    let facts = game
        .facts
        .iter()
        .map(|it| format!("<li>{}</li>", encode_text(it)));
    let chances: Vec<f64> = frames.iter().map(|it| it.chances).collect();
    format!(
        r#"<section class="card">
<h1>{}</h1>
<ul>{}</ul>
<div class="review"><div class="graph">{}<div>{columns}</div></div>
<div class="moves">
{rows}</div></div>
<p class="quiet">The dark part of the graph is the chances of {}. Scores are for the side that moves, and a blue dot is a better move. Click the graph or a move, or use the arrow keys.</p>
</section>
"#,
        encode_text(&game.title),
        facts.collect::<String>(),
        graph::chances(&chances),
        spec.side_name(Side::P1),
    )
}
