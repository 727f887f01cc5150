//! Writing our own format.

use serde_json::Value;

use super::HEADER;
use crate::{
    record::{
        Record,
        annotation::Annotation,
        tags::{RESULT, TERMINATION},
        text::one_line,
        tree::{ROOT, Step},
        verdict::{Style, Verdict},
    },
    rules::{Cell, GameSpec, Move, gomoku::Rule},
};

const MOVES_PER_LINE: usize = 20;

#[derive(Default)]
struct Lines {
    lines: Vec<String>,
    needs_version_2: bool,
    /// The key of the last line and its number of moves, while more may join it.
    row: Option<(&'static str, usize)>,
}

impl Lines {
    fn add_new(&mut self, line: String) {
        self.lines.push(line);
        (self.needs_version_2, self.row) = (true, None);
    }

    fn add_move(&mut self, key: &'static str, played: Move) {
        match (&mut self.row, self.lines.last_mut()) {
            (Some((open, count @ ..MOVES_PER_LINE)), Some(line)) if *open == key => {
                *line += &format!(" {played}");
                *count += 1;
            }
            _ => {
                self.lines.push(format!("{key} {played}"));
                self.row = Some((key, 1));
            }
        }
    }

    fn add_annotation(&mut self, annotation: &Annotation) {
        if let Some(edit) = &annotation.edit {
            let turn = edit.turn.map(|side| format!(" {side}"));
            let stones = edit.stones.iter().map(|&(point, owner)| {
                format!(
                    " {}{point}",
                    owner.map_or(Cell::Empty, Cell::Piece).symbol()
                )
            });
            self.add_new(format!("setup{}", stones.chain(turn).collect::<String>()));
        }
        if let Some(mark) = annotation.mark {
            self.add_new(format!("mark {}", mark.sign()));
        }
        for (key, value) in &annotation.properties {
            self.add_new(format!("property {key} {}", json(value)));
        }
        if !annotation.comment.is_empty() {
            self.add_new(format!("comment {}", json(&annotation.comment)));
        }
    }
}

fn json(text: &str) -> Value {
    text.into()
}

pub fn write(record: &Record) -> String {
    let mut out = Lines::default();
    out.lines.push(format!("game {}", record.position.spec()));
    out.lines.extend(
        record
            .named_sides()
            .map(|(side, it)| format!("{side} {it}")),
    );
    let result = result_line(record);
    let is_in_result =
        |key: &str| result.as_ref().is_some_and(|it| it.1) && [RESULT, TERMINATION].contains(&key);
    for (key, value) in record.tags.iter().filter(|it| !is_in_result(it.0)) {
        out.add_new(format!("tag {key} {}", json(value)));
    }
    out.lines
        .extend(record.set_up.as_ref().map(|it| format!("fen {}", it.fen())));
    write_tree(record, &mut out);
    out.lines.extend(result.map(|it| it.0));
    let version = match record.position.spec() {
        GameSpec::Gomoku {
            rule: Rule::Caro | Rule::Caro6,
            ..
        }
        | GameSpec::Gomoku {
            opening: Some(_), ..
        } => 3,
        _ => 1 + u8::from(out.needs_version_2),
    };
    format!("{HEADER} {version}\n{}", out.lines.join("\n"))
}

/// The line, and whether it stands in for the tags of a referee's verdict.
fn result_line(record: &Record) -> Option<(String, bool)> {
    if let Some(outcome) = record.position.outcome() {
        return Some((
            format!("result {} {}", outcome.result_word(), outcome.reason),
            false,
        ));
    }
    let verdict =
        Verdict::parse(record.tags.get(RESULT)?).filter(|it| it.style == Style::Native)?;
    let reason = one_line(record.tags.get(TERMINATION).unwrap_or_default());
    Some((
        format!("result {} {reason}", verdict.word())
            .trim_end()
            .into(),
        true,
    ))
}

fn write_tree(record: &Record, out: &mut Lines) {
    let (mut key, mut steps_back) = ("moves", 0);
    for step in record.tree.tour(ROOT) {
        let Step::Enter(id) = step else {
            (key, steps_back) = ("moves", steps_back + 1);
            continue;
        };
        if steps_back > 0 {
            out.add_new(format!("back {}", std::mem::take(&mut steps_back)));
        }
        let node = &record.tree[id];
        match node.mover.zip(node.played) {
            Some((_, played)) if node.is_legal => out.add_move(key, played),
            Some((mover, played)) => out.add_new(format!("unplayed {mover} {played}")),
            None if id == ROOT => {}
            None => out.add_new("node".into()),
        }
        out.add_annotation(node.annotation());
        if id == record.current {
            key = "redo";
        }
    }
}
