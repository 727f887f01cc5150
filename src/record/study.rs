//! A record whose game is settled: its tree, its tags, and the place that it stands at.

use std::path::PathBuf;

use super::{
    annotation::Annotation,
    draft::rule_named_in,
    setup::first_position,
    tags::{RESULT, RULES, TERMINATION, Tags},
    text::one_line,
    tree::{NodeId, ROOT, Tree},
    verdict::{Style, Verdict},
};
use crate::{
    error::Result,
    rules::{GameSpec, Move, Position, Side},
};

#[derive(Clone, Debug)]
pub(crate) struct Record {
    /// The main line from `base` to `current`. What follows can be redone.
    pub position: Position,
    /// The names of `p1` and `p2`; empty when unknown.
    pub names: [String; 2],
    pub tags: Tags,
    /// What was guessed or left out in reading it.
    pub notes: Vec<String>,
    pub(super) tree: Tree,
    /// What the root stands on, if not the usual start.
    pub(super) set_up: Option<Position>,
    /// The node of ply 0: the root, or SGF's last set-up on the main line.
    pub(super) base: NodeId,
    pub(super) current: NodeId,
    pub(super) origin: Option<Origin>,
}

/// Where a record was read, so that saving it there keeps the file's other games.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    /// Canonical.
    pub path: PathBuf,
    pub number: usize,
    pub current: GameSpec,
}

impl Record {
    pub fn new(position: &Position) -> Record {
        let first = first_position(position);
        let mut record = Record {
            set_up: position.is_set_up().then(|| first.clone()),
            position: first,
            names: Default::default(),
            tags: Tags::default(),
            notes: Vec::new(),
            tree: Tree::default(),
            base: ROOT,
            current: ROOT,
            origin: None,
        };
        record.tree[ROOT].is_legal = true;
        record.follow(position);
        record
    }

    /// Moves to a position that play reached from this record's. Its moves become the main line,
    /// and the old one stays as a variation.
    pub fn follow(&mut self, position: &Position) {
        let old_end = self.tree.line_after(ROOT).last().unwrap_or(ROOT);
        let first_new = self.tree.next_id();
        self.current = self.graft(self.base, &position.plies());
        self.position = position.clone();
        let is_played_out = self.current >= first_new && position.outcome().is_some();
        if self.tree.promote(self.current) || is_played_out {
            // The recorded result is the old line's.
            for key in [RESULT, TERMINATION] {
                if let Some(value) = self.tags.take(key) {
                    self.annotate(old_end)
                        .add_comment(&format!("{key}: {value}"));
                }
            }
        }
    }

    /// Puts the moves that could be redone on the main line too.
    pub(super) fn keep_redo(&mut self) -> Result<()> {
        let (here, mut end) = (self.position.clone(), self.position.clone());
        end.redo(here.undone_moves().len())?;
        self.follow(&end);
        self.follow(&here);
        Ok(())
    }

    /// Adds a legal line after a node, as far as it is new, and gives its last node.
    pub fn graft(&mut self, mut at: NodeId, plies: &[(Side, Move)]) -> NodeId {
        for &(mover, played) in plies {
            // A comment between two moves is no fork.
            while let Some(next) = self.tree.first_child(at)
                && self.tree[next].is_silent()
                && !self.tree.has_siblings(next)
            {
                at = next;
            }
            at = self.reply(at, played).unwrap_or_else(|| {
                let id = self.tree.add(at, Some(mover), Some(played));
                self.tree[id].is_legal = true;
                id
            });
        }
        at
    }

    fn reply(&self, at: NodeId, played: Move) -> Option<NodeId> {
        let mut pending = vec![at];
        while let Some(id) = pending.pop() {
            let node = &self.tree[id];
            if id == at || node.is_silent() {
                let elder_last = pending.len();
                pending.extend(self.tree.children(id));
                pending[elder_last..].reverse();
            } else if node.is_legal && node.played == Some(played) {
                return Some(id);
            }
        }
        None
    }

    /// The node of ply 0, and of each move up to the current one.
    pub fn path(&self) -> Vec<NodeId> {
        let above = self.tree.ancestry(self.current);
        let after_base = above.take_while(|&id| id != self.base);
        let moves = after_base.filter(|&id| self.tree[id].played.is_some());
        let mut path: Vec<NodeId> = moves.chain([self.base]).collect();
        path.reverse();
        path
    }

    pub fn annotation(&self, id: NodeId) -> &Annotation {
        self.tree[id].annotation()
    }

    pub fn annotate(&mut self, id: NodeId) -> &mut Annotation {
        self.tree[id].annotate()
    }

    /// All the notes on one line, if there are any.
    pub fn note(&self) -> Option<String> {
        (!self.notes.is_empty()).then(|| self.notes.join("; "))
    }

    /// Whether any move follows the current one.
    pub(super) fn goes_on(&self) -> bool {
        let mut later = self.tree.subtree(self.current).skip(1);
        later.any(|id| self.tree[id].played.is_some())
    }

    /// Whether the main line has legal moves after the current one.
    pub(super) fn is_taken_back(&self) -> bool {
        let mut later = self.tree.line_after(self.current).map(|id| &self.tree[id]);
        later.any(|node| node.is_legal && node.played.is_some())
    }

    /// The result as recorded, or else as the board shows it.
    pub(super) fn verdict(&self) -> Option<Verdict> {
        let shown = self.position.outcome().map(|outcome| Verdict {
            margin: self.position.reversi().map(|it| it.margin(Side::P1)),
            ..Verdict::new(outcome.winner, Style::Native)
        });
        let recorded = self.tags.get(RESULT).and_then(Verdict::parse);
        let mut verdict = match (recorded, shown) {
            (Some(recorded), Some(shown)) if recorded.winner == shown.winner => return Some(shown),
            (recorded, shown) => recorded.or(shown)?,
        };
        verdict.margin = verdict.margin.filter(|_| self.position.reversi().is_some());
        if let Some(reason) = self.tags.get(TERMINATION) {
            verdict.reason = reason.into();
        }
        Some(verdict)
    }

    /// The result for a format to write: as recorded if that is in its style, or in none we know.
    pub(super) fn result_in(
        &self,
        style: Style,
        write: impl FnOnce(Verdict) -> String,
    ) -> Option<String> {
        let is_kept = |text: &&str| Verdict::parse(text).is_none_or(|it| it.style == style);
        let kept = self.tags.get(RESULT).filter(is_kept).map(String::from);
        kept.or_else(|| self.verdict().map(write))
    }

    /// Each side that has a name, with the name on one line.
    pub(super) fn named_sides(&self) -> impl Iterator<Item = (Side, String)> {
        Side::BOTH
            .into_iter()
            .map(|side| (side, one_line(&self.names[side.index()])))
            .filter(|(_, name)| !name.is_empty())
    }

    /// The rule as the file named it, unless a copy with that name would be read under another rule.
    pub(super) fn rule_name(&self) -> Option<&str> {
        let name = self.tags.get(RULES)?;
        let Some(game) = self.position.gomoku() else {
            return Some(name);
        };
        // In SGF a number stands for Gomocup's rule bits.
        let is_a_name = name.contains(char::is_alphabetic);
        (is_a_name && rule_named_in(name).is_none_or(|it| it == game.rule())).then_some(name)
    }
}
