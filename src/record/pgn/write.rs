//! Writing PGN.

use super::header::{COLOURS, CURRENT_PLY, FEN, GLYPH, SET_UP, SIZE, VARIANT, variant_name};
use crate::{
    record::{
        Mark, Record,
        setup::first_position,
        tags::{DATE, EVENT, RESULT, ROUND, RULES, SITE, TERMINATION, date_with},
        text::one_line,
        tree::{NodeId, ROOT, Tree},
        verdict::{ALL_DISCS, Style, Verdict},
    },
    rules::{GameSpec, Move},
};

/// The tags that every game has, each with its value when unknown.
const ROSTER: [(&str, &str); 4] = [
    (EVENT, "?"),
    (SITE, "?"),
    (DATE, "????.??.??"),
    (ROUND, "?"),
];

pub fn write(record: &Record) -> String {
    let result = record
        .result_in(Style::Pgn, write_result)
        .unwrap_or("*".into());
    let tag = |(key, value): &(&str, String)| {
        let value = one_line(value).replace('\\', "\\\\").replace('"', "\\\"");
        format!("[{key} \"{value}\"]\n")
    };
    let tags: String = tags_of(record, &result).iter().map(tag).collect();
    let is_score = Verdict::parse(&result).is_some() && !result.contains(' ');
    let ending = if is_score { &result } else { "*" };
    tags + &movetext(record) + ending
}

fn write_result(verdict: Verdict) -> String {
    match (verdict.margin.filter(|it| it % 2 == 0), verdict.winner) {
        (Some(margin), _) => format!("{}-{}", (ALL_DISCS + margin) / 2, (ALL_DISCS - margin) / 2),
        (None, Some(side)) => ["1-0", "0-1"][side.index()].into(),
        (None, None) => "1/2-1/2".into(),
    }
}

fn tags_of<'a>(record: &'a Record, result: &str) -> Vec<(&'a str, String)> {
    let (position, spec) = (&record.position, record.position.spec());
    let known = |(key, unknown)| (key, record.tags.get(key).unwrap_or(unknown).to_owned());
    let mut tags: Vec<(&str, String)> = ROSTER.map(known).into();
    for (_, date) in tags.iter_mut().filter(|it| it.0 == DATE) {
        *date = date_with(date, '.');
    }
    let mut colours = COLOURS;
    if matches!(spec, GameSpec::Chengsan { .. }) {
        colours.reverse();
    }
    let names = record
        .names
        .iter()
        .map(|it| if it.is_empty() { "?" } else { it }.into());
    tags.extend(colours.into_iter().zip(names));
    tags.extend([
        (RESULT, result.into()),
        (VARIANT, variant_name(spec).into()),
    ]);
    if let GameSpec::Gomoku { rule, size, .. } = spec {
        let name = record.rule_name().unwrap_or(rule.name());
        tags.extend([(RULES, name.into()), (SIZE, size.to_string())]);
    }
    if position.is_set_up() {
        tags.extend([(SET_UP, "1".into()), (FEN, position.start_fen())]);
    }
    if record.goes_on() {
        tags.push((CURRENT_PLY, position.ply().to_string()));
    }
    let own: Vec<&str> = tags
        .iter()
        .map(|it| it.0)
        .chain([FEN, CURRENT_PLY])
        .collect();
    let is_own = |key: &str| own.iter().any(|it| it.eq_ignore_ascii_case(key));
    let others = record.tags.iter().filter(|it| !is_own(it.0));
    tags.extend(others.map(|(key, value)| (key, value.into())));
    // SGF and GGF give the reason inside the result.
    let reason = record
        .verdict()
        .map(|it| it.reason)
        .filter(|it| !it.is_empty());
    let unsaid = reason.filter(|_| record.tags.get(TERMINATION).is_none());
    tags.extend(unsaid.map(|it| (TERMINATION, it)));
    tags
}

/// The tree from ply 0 as PGN can hold it. A node with no move stays only to open a variation with
/// a comment, and a forced pass only where it says something: Edax cannot read one.
fn printable(record: &Record) -> Tree {
    let (source, mut tree) = (&record.tree, Tree::default());
    let mut opening: Vec<NodeId> = source.ancestry(record.base).skip(1).collect();
    while let Some(id) = opening.pop() {
        tree[ROOT]
            .annotate()
            .add_comment(&source[id].annotation().comment);
    }
    let mut pending = vec![(record.base, ROOT)];
    while let Some((id, mut copy)) = pending.pop() {
        let (node, annotation) = (&source[id], source[id].annotation());
        if node.sets_up() && id != record.base {
            continue;
        }
        let next = source.first_child(id);
        let leads_to_move =
            next.is_some_and(|it| source[it].played.is_some_and(|it| it != Move::PASS));
        let is_implied =
            node.is_legal && leads_to_move && annotation.is_empty() && !source.has_siblings(id);
        let is_preface = leads_to_move
            && !annotation.comment.is_empty()
            && tree.first_child(copy).is_some()
            && next.is_some_and(|it| !source.has_siblings(it));
        match node.played {
            Some(Move::PASS) if is_implied => {}
            None if !is_preface => tree[copy].annotate().add_comment(&annotation.comment),
            _ => {
                copy = tree.add(copy, node.mover, node.played);
                tree[copy].annotation = node.annotation.clone();
            }
        }
        let elder_last = pending.len();
        pending.extend(source.children(id).map(|child| (child, copy)));
        pending[elder_last..].reverse();
    }
    tree
}

enum Task {
    /// A node and the line after it, with the number of moves before it.
    Line(NodeId, usize),
    Open,
    Close,
}

fn movetext(record: &Record) -> String {
    let tree = printable(record);
    let is_reversi = record.position.spec() == GameSpec::Reversi;
    let mut text = format!("\n{}", write_comment(&tree[ROOT].annotation().comment));
    let first = tree
        .first_child(ROOT)
        .map(|id| Task::Line(id, first_position(&record.position).turn().index()));
    let mut tasks: Vec<Task> = first.into_iter().collect();
    // The second move of a pair repeats its number after anything but the first.
    let (mut depth, mut follows_move) = (0, false);
    while let Some(task) = tasks.pop() {
        let Task::Line(id, before) = task else {
            if matches!(task, Task::Open) {
                (text, depth) = (text + "(", depth + 1);
            } else {
                text.truncate(text.trim_end_matches(' ').len());
                (text, depth) = (text + ") ", depth - 1);
            }
            follows_move = false;
            continue;
        };
        let (node, annotation) = (&tree[id], tree[id].annotation());
        if let Some(played) = node.played {
            if before % 2 == 0 && depth == 0 && text.ends_with(' ') {
                text.replace_range(text.len() - 1.., "\n");
            }
            if before % 2 == 0 || !follows_move {
                text += &format!("{}{} ", before / 2 + 1, [".", "..."][before % 2]);
            }
            let played = played.to_string();
            text += &if is_reversi {
                played.to_uppercase()
            } else {
                played
            };
            text += &format!("{} ", annotation.mark.map_or("", Mark::sign));
            let glyphs = annotation
                .values(GLYPH)
                .filter_map(|it| it.parse::<u8>().ok());
            text.extend(glyphs.map(|it| format!("${it} ")));
        }
        text += &write_comment(&annotation.comment);
        follows_move = annotation.comment.is_empty();
        let after = before + usize::from(node.played.is_some());
        tasks.extend(tree.first_child(id).map(|next| Task::Line(next, after)));
        if let Some(parent) = tree
            .parent(id)
            .filter(|&it| tree.first_child(it) == Some(id))
        {
            let variations: Vec<NodeId> = tree.children(parent).skip(1).collect();
            let tasks_of = |id| [Task::Close, Task::Line(id, before), Task::Open];
            tasks.extend(variations.into_iter().rev().flat_map(tasks_of));
        }
    }
    text
}

/// Braces cannot hold a `}`, but comments to the end of a line can.
fn write_comment(comment: &str) -> String {
    match comment {
        "" => String::new(),
        _ if comment.contains('}') => comment
            .split('\n')
            .map(|line| format!("; {line}\n"))
            .collect(),
        _ => format!("{{{comment}}} "),
    }
}
