//! Formats the replies of the native protocol.

use std::fmt::{Display, Write};

use crate::{
    error::Error,
    rules::{Move, Position},
    search::{Effort, Line, Score},
};

/// `head` and the items, with no space left over when there are none.
pub(crate) fn list(head: &str, items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().fold(head.to_owned(), |mut line, item| {
        let _ = write!(line, " {item}");
        line
    })
}

pub(crate) fn error(error: &Error) -> String {
    format!("error {}: {error}", error.code())
}

pub(crate) fn result_word(position: &Position) -> &'static str {
    position
        .outcome()
        .map_or("none", |outcome| outcome.result_word())
}

pub(crate) fn status(position: &Position) -> String {
    let mut pairs = vec![
        ("ply", position.ply().to_string()),
        ("turn", position.turn().to_string()),
    ];
    pairs.extend(position.last_move().map(|last| ("last", last.to_string())));
    pairs.push(("result", result_word(position).into()));
    pairs.extend(
        position
            .outcome()
            .map(|outcome| ("reason", outcome.reason.to_string())),
    );
    pairs.extend(position.details());
    let pairs = pairs.iter().map(|(key, value)| format!("{key} {value}"));
    list(&format!("status game {}", position.spec()), pairs)
}

pub(crate) fn fen(position: &Position) -> String {
    format!("fen {}", position.fen())
}

/// The diagram, with the last move in brackets, then the `fen` and the status line.
pub(crate) fn board(position: &Position) -> String {
    let last = position.stones().last().and_then(|last| last.to);
    let diagram = position.draw(&|point, cell| match last == Some(point) {
        true => format!("({})", cell.symbol()),
        false => format!(" {} ", cell.symbol()),
    });
    let rows: Vec<&str> = diagram.lines().map(str::trim_end).collect();
    format!(
        "{}\n{}\n{}",
        rows.join("\n"),
        fen(position),
        status(position)
    )
}

pub(crate) fn legal(position: &Position) -> String {
    let mut moves = position.legal_moves();
    moves.sort_by_key(|it: &Move| (it.from, it.to, it.takes, it.decision));
    list("legal", moves)
}

pub(crate) fn forbidden(position: &Position) -> String {
    let points = position.forbidden_points();
    list(
        "forbidden",
        points.iter().map(|(point, foul)| format!("{point}:{foul}")),
    )
}

pub(crate) fn history(position: &Position, all: bool) -> String {
    if !all {
        return list("history", position.moves());
    }
    let (played, undone) = (
        list("moves", position.moves()),
        list("redo", position.undone_moves()),
    );
    format!("history fen {} {played} {undone}", position.start_fen())
}

fn effort(effort: &Effort) -> String {
    let (speed, time) = (effort.nodes_per_second(), effort.time.as_millis());
    format!(
        "nodes {} nps {speed} hashfull {} time {time}",
        effort.nodes, effort.hash_full
    )
}

/// With `ponders`, it names the reply that is expected, if the engine is to move after that.
pub(crate) fn best_move(position: &Position, best: &Line, ponders: bool) -> String {
    let mut after = position.clone();
    let mut hands_over = |&written: &Move| {
        let mover = after.turn();
        after.play(written).is_ok() && after.outcome().is_none() && after.turn() != mover
    };
    match &best.moves[..] {
        [own, reply, ..] if ponders && hands_over(own) && hands_over(reply) => {
            format!("bestmove {own} ponder {reply}")
        }
        moves => format!("bestmove {}", moves[0]),
    }
}

pub(crate) fn progress(so_far: &Effort) -> String {
    format!("info {}", effort(so_far))
}

pub(crate) fn info(line: &Line) -> String {
    let (score, exact) = match line.score {
        Score::Estimate(score) => (format!("cp {score}"), ""),
        Score::Exact(score) => (format!("cp {score}"), " exact"),
        Score::Mate(plies) => (format!("mate {plies}"), ""),
    };
    let Line {
        depth,
        selective_depth,
        rank,
        ..
    } = line;
    let proven = line
        .proven
        .map_or(String::new(), |it| format!(" proven {it}"));
    let book = if line.is_from_book { " book" } else { "" };
    let (effort, moves) = (effort(&line.effort), list("pv", &line.moves));
    format!(
        "info depth {depth} seldepth {selective_depth} multipv {rank} score {score} {effort}{book}{proven}{exact} {moves}"
    )
}
