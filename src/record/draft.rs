//! What a reader found: a tree of moves, and what the file declares. Nothing is guessed or played.

use super::{
    annotation::{Annotation, Edit},
    tags::{RULES, Tags},
    tree::{NodeId, Tree},
};
use crate::{
    error::{Error, Result, quoted},
    rules::{GameSpec, Move, Side, gomoku::Rule},
};

/// A file of 256 MiB could otherwise ask for gigabytes.
const MOST_NODES: usize = 20_000_000;
const DEEPEST: usize = 10_000;

/// A file's games in order. One that cannot be read keeps its number.
pub(super) type Drafts<'a> = Box<dyn Iterator<Item = Result<Draft>> + 'a>;

/// How much a file says about its game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Declared {
    Exactly(GameSpec),
    /// With [`Draft::rule`] and [`Draft::size`], as far as they are given.
    Gomoku,
    /// SGF's number of Go, or of Chinese chess; Gomoku programs write them too.
    GomokuOrGo(u8),
    /// SGF with no `GM`.
    SquareBoard,
    Mills,
    /// No game is named, but the moves are written as Reversi players write them.
    ReversiStyle,
    #[default]
    Nothing,
}

/// Which illegal moves end the main line with a note, besides those that go past our rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tolerance {
    #[default]
    None,
    /// A referee records the move that lost.
    LastMove,
    /// A library or a database is of use whatever one line holds.
    Any,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    pub game: Declared,
    pub rule: Option<Rule>,
    pub size: Option<u8>,
    /// The name of a rule that we do not know.
    pub strange_rule: Option<String>,
    /// Whether rows are as SGF letters them, so that the way up is still to be settled.
    pub has_sgf_rows: bool,
    pub fen: Option<String>,
    pub names: [String; 2],
    /// Whether `names` are of Black and White, though White begins the mill games.
    pub names_go_by_colour: bool,
    pub tags: Tags,
    /// Whether the format leaves in doubt which side its result names.
    pub has_doubtful_result: bool,
    pub tree: Tree,
    /// Where the next move is added.
    pub at: NodeId,
    /// How many moves of the main line are played, if the others are there to be redone.
    pub current_ply: Option<usize>,
    pub tolerance: Tolerance,
    pub notes: Vec<String>,
    /// The first node of each line of the file, with the line's number.
    pub lines: Vec<(NodeId, usize)>,
}

impl Draft {
    pub fn of(game: Declared) -> Draft {
        Draft {
            game,
            ..Draft::default()
        }
    }

    pub fn reversi() -> Draft {
        Draft::of(Declared::Exactly(GameSpec::Reversi))
    }

    pub fn gomoku(size: u8) -> Draft {
        Draft {
            size: Some(size),
            ..Draft::of(Declared::Gomoku)
        }
    }

    /// Adds a node below the last. `mover` is given if the record names it.
    pub fn add(&mut self, mover: Option<Side>, played: Option<Move>) -> Result<()> {
        if self.tree.nodes().len() > MOST_NODES {
            return Err(Error::Limit(format!("a game has over {MOST_NODES} moves")));
        }
        self.at = self.tree.add(self.at, mover, played);
        Ok(())
    }

    pub fn play(&mut self, written: Move) -> Result<()> {
        self.add(None, Some(written))
    }

    pub fn annotate(&mut self) -> &mut Annotation {
        self.tree[self.at].annotate()
    }

    /// The set-up at this point. It never shares a node with a move.
    pub fn edit(&mut self) -> Result<&mut Edit> {
        if self.tree[self.at].played.is_some() {
            self.add(None, None)?;
        }
        Ok(self.annotate().edit.get_or_insert_default())
    }

    /// Says which line of the file the next moves stand on, for errors to name.
    pub fn begin_line(&mut self, number: usize) {
        if self.lines.last().is_none_or(|last| last.1 != number) {
            self.lines.push((self.tree.next_id(), number));
        }
    }

    pub fn line_of(&self, id: NodeId) -> Option<usize> {
        let later = self.lines.partition_point(|line| line.0 <= id);
        Some(self.lines[later.checked_sub(1)?].1)
    }

    /// Takes a Gomoku rule by any name that players have for it, and keeps the name.
    pub fn name_rule(&mut self, name: &str) {
        self.rule = rule_named_in(name);
        match self.rule {
            Some(rule) if name.eq_ignore_ascii_case(rule.name()) => return,
            Some(_) => {}
            None => self.strange_rule = Some(name.into()),
        }
        self.tags.add(RULES, name);
    }
}

/// Renju's opening rules all lead to the same game.
pub(super) fn rule_named_in(text: &str) -> Option<Rule> {
    #[rustfmt::skip]
    const NAMES: [(Rule, &[&str]); 4] = [
        (Rule::Caro6, &["caro6"]),
        (Rule::Freestyle, &["freestyle", "free-style", "free style", "fastgame", "无禁", "無禁"]),
        (Rule::Renju, &[
            "renju", "yamaguchi", "soosyrv", "soosorv", "soosõrv", "taraguchi", "tarannikov",
            "sakata", "连珠", "連珠", "有禁",
        ]),
        (Rule::Standard, &["standard"]),
    ];
    let text = text.to_lowercase();
    let named = (NAMES.iter()).find(|it| it.1.iter().any(|name| text.contains(name)));
    // These two are also parts of other words. Caro is often called standard, or free.
    let has_word = |word| {
        text.split(|it: char| !it.is_alphabetic())
            .any(|it| it == word)
    };
    match named.map(|it| it.0) {
        named if named != Some(Rule::Caro6) && has_word("caro") => Some(Rule::Caro),
        named => named.or(has_word("rif").then_some(Rule::Renju)),
    }
}

/// The value of `key`: `15`, `15:15` or `15x15`.
pub(super) fn parse_size(key: &str, value: &str) -> Result<u8> {
    let (columns, rows) = value.split_once([':', 'x', 'X']).unwrap_or((value, value));
    let size = columns.parse().ok().filter(|_| columns == rows);
    size.ok_or_else(|| Error::File(format!("{key} {} is not a square board", quoted(value))))
}

pub(super) fn check_depth(depth: usize) -> Result<()> {
    if depth > DEEPEST {
        return Err(Error::Limit(format!("it is nested over {DEEPEST} deep")));
    }
    Ok(())
}
