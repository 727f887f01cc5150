//! The XML database of renju.net: tables of rules, players and tournaments, and games that refer to them.

use std::{collections::HashMap, iter::once};

use roxmltree::{Document, Node, ParsingOptions};

use super::{
    draft::{Draft, Drafts, Tolerance},
    tags::{DATE, EVENT, RESULT, ROUND, RULES, Tags},
    text::{bounded, one_line},
};
use crate::{
    error::{Error, Result},
    rules::{gomoku::Rule, notation::parse_moves},
};

const OPENINGS: [&str; 2] = ["<?xml", "<database"];
const SIZE: u8 = 15;
/// Many times the whole database.
const MOST_ELEMENTS: u32 = 10_000_000;
/// The attributes of a game that are kept as they are, with their tags.
const PLAIN_ATTRIBUTES: [(&str, &str); 3] =
    [("round", ROUND), ("swap", "Swaps"), ("alt", "Alternatives")];

/// A game before its moves are parsed, so that a whole database stays small.
struct Entry {
    names: [String; 2],
    tags: Tags,
    rule: Option<Rule>,
    moves: String,
    info: String,
}

pub(super) fn is_opening(line: &str) -> bool {
    OPENINGS.iter().any(|it| line.starts_with(it))
}

pub(super) fn read(text: &str) -> Drafts<'_> {
    match entries(text) {
        Ok(entries) => Box::new(entries.into_iter().map(Entry::into_draft)),
        Err(error) => Box::new(once(Err(error))),
    }
}

fn entries(text: &str) -> Result<Vec<Entry>> {
    // Each use of an entity copies its text, so a small file could fill the memory.
    if text.contains("<!ENTITY") {
        return Err(Error::File("XML that defines entities is not read".into()));
    }
    let start = OPENINGS.iter().filter_map(|it| text.find(it)).min();
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: MOST_ELEMENTS,
        ..ParsingOptions::default()
    };
    let document = Document::parse_with_options(&text[start.unwrap_or(0)..], options);
    let faulty =
        |error: roxmltree::Error| Error::File(one_line(&error.to_string())).at("faulty XML");
    let document = document.map_err(faulty)?;
    let all = |name: &'static str| (document.descendants()).filter(move |it| it.has_tag_name(name));
    let table = |name| -> HashMap<&str, Node> {
        (all(name).filter_map(|it| Some((it.attribute("id")?, it)))).collect()
    };
    let (rules, players, tournaments) = (table("rule"), table("player"), table("tournament"));
    let entry = |game: Node| {
        let field = |table: &HashMap<&str, Node>, reference: &str, name: &str| {
            let row = game.attribute(reference).and_then(|id| table.get(id));
            clipped(row.and_then(|it| it.attribute(name)).unwrap_or_default())
        };
        let child = |name: &str| game.children().find(|it| it.has_tag_name(name));
        let content = |name| {
            child(name)
                .and_then(|it| it.text())
                .unwrap_or_default()
                .into()
        };
        let name = |side| {
            ["name", "surname"]
                .map(|it| field(&players, side, it))
                .join(" ")
        };
        let rule = field(&rules, "rule", "name");
        let mut tags = Tags::default();
        tags.add(EVENT, &field(&tournaments, "tournament", "name"));
        tags.add(DATE, &field(&tournaments, "tournament", "start"));
        tags.add(RESULT, result_of(game.attribute("bresult")));
        tags.add(RULES, &rule_name(&rule));
        for (attribute, tag) in PLAIN_ATTRIBUTES {
            tags.add(tag, game.attribute(attribute).unwrap_or_default());
        }
        Entry {
            names: ["black", "white"].map(name),
            rule: rule_of(&rule),
            tags,
            moves: content("move"),
            info: content("info"),
        }
    };
    Ok(all("game").map(entry).collect())
}

/// Every game may copy a table's text, so that must be short.
fn clipped(text: &str) -> String {
    const LONGEST: usize = 200;
    text.chars().take(LONGEST).collect()
}

fn result_of(points_of_black: Option<&str>) -> &'static str {
    match points_of_black.and_then(|it| it.trim().parse::<f64>().ok()) {
        Some(1.0) => "1-0",
        Some(0.5) => "1/2-1/2",
        Some(0.0) => "0-1",
        _ => "",
    }
}

/// The database's rules are opening rules: of Renju, or else of Gomoku with exactly five.
fn rule_of(name: &str) -> Option<Rule> {
    let is_gomoku = name.to_lowercase().contains("gomoku");
    (!name.is_empty()).then_some(if is_gomoku {
        Rule::Standard
    } else {
        Rule::Renju
    })
}

/// The name with our own beside it, so that the record says its rule in any format.
fn rule_name(name: &str) -> String {
    rule_of(name).map_or_else(String::new, |rule| format!("{name} ({})", rule.name()))
}

impl Entry {
    fn into_draft(self) -> Result<Draft> {
        let mut draft = Draft {
            names: self.names,
            tags: self.tags,
            rule: self.rule,
            tolerance: Tolerance::Any,
            ..Draft::gomoku(SIZE)
        };
        draft.annotate().add_comment(&self.info);
        for written in parse_moves(bounded(&self.moves)?)? {
            draft.play(written)?;
        }
        Ok(draft)
    }
}
