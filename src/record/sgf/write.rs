//! Writing SGF.

use super::{
    vocabulary::{CURRENT_PLY, GAME_COMMENT, TAGS, mark_property},
    write_point,
};
use crate::{
    error::Result,
    record::{
        Record,
        annotation::Edit,
        brackets::colour,
        output::unfit,
        setup::{Setup, rows_from_top},
        tags::{DATE, RESULT, RULES, TERMINATION, date_with},
        tree::{Node, ROOT, Step, Tree},
        verdict::{Style, Verdict},
    },
    rules::{Colour, GameSpec, Position, Side},
    wire::gomocup::rule_bits,
};

const NODES_PER_LINE: usize = 10;

fn value(text: &str) -> String {
    format!("[{}]", text.replace('\\', "\\\\").replace(']', "\\]"))
}

pub fn write(record: &Record) -> Result<String> {
    let (tree, spec) = (&record.tree, record.position.spec());
    let mut text = write_game_info(record)?;
    if let Some(position) = &record.set_up {
        text += &format!("\n{}", write_edit(&edit_to_reach(position), spec));
    } else if !tree[ROOT].sets_up() && first_mover(tree) == Some(Side::P2) {
        // That move alone would say that White begins.
        text += "PL[B]";
    }
    let mut on_this_line = NODES_PER_LINE;
    for step in tree.tour(ROOT) {
        match step {
            Step::Enter(ROOT) => text += &write_node(&tree[ROOT], spec),
            Step::Enter(id) => {
                if on_this_line == NODES_PER_LINE || tree.has_siblings(id) {
                    text += if tree.has_siblings(id) { "\n(" } else { "\n" };
                    on_this_line = 0;
                }
                text += &format!(";{}", write_node(&tree[id], spec));
                on_this_line += 1;
            }
            Step::Leave(id) if id == ROOT || tree.has_siblings(id) => text.push(')'),
            Step::Leave(_) => {}
        }
    }
    Ok(text)
}

fn first_mover(tree: &Tree) -> Option<Side> {
    tree.subtree(ROOT)
        .find_map(|id| tree[id].played.and(tree[id].mover))
}

fn write_game_info(record: &Record) -> Result<String> {
    let tags = &record.tags;
    let game = match record.position.spec() {
        GameSpec::Gomoku { size, .. } if record.rule_name().is_some() => format!("GM[4]SZ[{size}]"),
        GameSpec::Gomoku { rule, size, .. } => format!("GM[4]SZ[{size}]RU[{}]", rule_bits(rule)),
        GameSpec::Reversi => "GM[2]SZ[8]".into(),
        GameSpec::Chengsan { .. } => return Err(unfit(".sgf", "only Gomoku and Reversi")),
    };
    let version = env!("CARGO_PKG_VERSION");
    let mut text = format!("(;FF[4]CA[UTF-8]AP[Tristone:{version}]{game}");
    for (side, name) in record.named_sides() {
        text += &format!("P{}{}", colour(side), value(&name));
    }
    let remarks = [TERMINATION, GAME_COMMENT].map(|tag| tags.get(tag));
    let remarks: Vec<&str> = remarks.into_iter().flatten().collect();
    for &(tag, key) in TAGS.0 {
        let found = match tag {
            RESULT => record.result_in(Style::Sgf, write_result),
            GAME_COMMENT => Some(remarks.join("\n")).filter(|it| !it.is_empty()),
            RULES => record.rule_name().map(String::from),
            DATE => tags.get(tag).map(|it| date_with(it, '-')),
            _ => tags.get(tag).map(String::from),
        };
        text.extend(found.map(|it| format!("{key}{}", value(&it))));
    }
    if record.goes_on() {
        let above = record.tree.ancestry(record.current);
        let plies = above.filter(|&id| record.tree[id].played.is_some()).count();
        text += &format!("{CURRENT_PLY}[{plies}]");
    }
    Ok(text)
}

fn write_result(verdict: Verdict) -> String {
    let Some(winner) = verdict.winner else {
        return "0".into();
    };
    let reason = verdict.reason.to_lowercase();
    let how = match verdict.margin {
        Some(margin) => margin.abs().to_string(),
        None if verdict.is_on_time() => "T".into(),
        None if reason.contains("resign") => "R".into(),
        None if matches!(reason.as_str(), "" | "normal") => String::new(),
        None => "F".into(),
    };
    format!("{}+{how}", colour(winner))
}

fn write_node(node: &Node, spec: GameSpec) -> String {
    let (annotation, mut text) = (node.annotation(), String::new());
    if let Some((mover, written)) = node.mover.zip(node.played) {
        let point = written.to.map(|point| write_point(point, spec));
        text = format!("{}[{}]", colour(mover), point.unwrap_or_default());
    }
    text.extend(annotation.edit.as_ref().map(|edit| write_edit(edit, spec)));
    if let Some((key, degree)) = annotation.mark.map(mark_property) {
        text += &format!("{key}[{degree}]");
    }
    // A node has each key once, with all its values.
    let mut properties: Vec<_> = annotation.properties.iter().collect();
    properties.sort_by_key(|it| it.0);
    for alike in properties.chunk_by(|one, other| one.0 == other.0) {
        text += &alike[0].0;
        text.extend(alike.iter().map(|it| value(&it.1)));
    }
    if !annotation.comment.is_empty() {
        text += &format!("C{}", value(&annotation.comment));
    }
    text
}

/// What turns the usual start into this position.
fn edit_to_reach(position: &Position) -> Edit {
    let spec = position.spec();
    let (setup, usual) = (Setup::of(position), Setup::of(&Position::start(spec)));
    let points = rows_from_top(spec).concat().into_iter();
    let touched = points.filter(|&it| setup.owner(it).or(usual.owner(it)).is_some());
    let mut stones: Vec<_> = touched.map(|it| (it, setup.owner(it))).collect();
    stones.sort_by_key(|it| it.1.map_or(2, Colour::index));
    Edit {
        stones,
        turn: Some(position.turn()),
    }
}

fn write_edit(edit: &Edit, spec: GameSpec) -> String {
    let mut text = String::new();
    for alike in edit.stones.chunk_by(|one, other| one.1 == other.1) {
        text += &format!(
            "A{}",
            alike[0].1.map_or("E", |it| colour(it.first_player()))
        );
        text.extend(alike.iter().map(|it| value(&write_point(it.0, spec))));
    }
    text.extend(edit.turn.map(|turn| format!("PL[{}]", colour(turn))));
    text
}
