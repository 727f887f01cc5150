//! Reading one game of SGF, with all its variations.

use super::{
    points::parse_point,
    vocabulary::{CURRENT_PLY, FILE_KEYS, TAGS, mark_property},
};
use crate::{
    error::{Error, Result, quoted},
    record::{
        Mark,
        brackets::{Game, Item, side_of, unescaped},
        draft::{Declared, Draft, parse_size},
        tags::{RESULT, TERMINATION},
        tree::{NodeId, ROOT},
    },
    rules::{GameSpec, Move, Point, Side},
    wire::gomocup::rule_of_bits,
};

/// A rectangle sets up hundreds of points in a few bytes.
const MOST_SETUP_POINTS: usize = 500_000;

#[derive(Default)]
struct Reader {
    draft: Draft,
    /// The node that each open variation starts from.
    forks: Vec<NodeId>,
    /// A `;` has passed. Its node is made by its first property, so that empty ones vanish.
    is_node_due: bool,
    has_left_main_line: bool,
    moves: usize,
    setup_points: usize,
    /// Whether points are as Edax writes them, `d3`, and not two letters.
    has_digits: bool,
    resigner: Option<Side>,
}

pub(in crate::record) fn read(game: Game) -> Result<Draft> {
    let mut reader = Reader::default();
    declare(game, &mut reader.draft)?;
    let mut is_root = true;
    for item in game.items() {
        match item {
            Item::Open => reader.forks.push(reader.draft.at),
            Item::Node => reader.is_node_due = !std::mem::take(&mut is_root),
            Item::Property(key, value) => reader.read_property(&key, value)?,
            Item::Close => reader.close()?,
        }
    }
    Ok(reader.finish())
}

fn declare(game: Game, draft: &mut Draft) -> Result<()> {
    draft.size = game.get("SZ").map(|it| parse_size("SZ", it)).transpose()?;
    draft.current_ply = game.get(CURRENT_PLY).and_then(|it| it.parse().ok());
    draft.game = match (game.get("GM"), draft.size) {
        (Some("2"), None | Some(8)) => Declared::Exactly(GameSpec::Reversi),
        (Some("2"), Some(size)) => {
            let message = format!("Reversi is played on 8x8, not {size}x{size}");
            return Err(Error::File(message));
        }
        (Some("4"), _) => Declared::Gomoku,
        (Some("1"), _) => Declared::GomokuOrGo(1),
        (Some("5"), _) => Declared::GomokuOrGo(5),
        (Some(other), _) => {
            let message = format!("GM {} is neither Gomoku (4) nor Reversi (2)", quoted(other));
            return Err(Error::File(message));
        }
        (None, _) => Declared::SquareBoard,
    };
    match game.get("RU").map(|it| (it, it.parse())) {
        None | Some(("", _)) => {}
        Some((_, Ok(_))) if matches!(draft.game, Declared::Exactly(_)) => {}
        Some((_, Ok(bits))) => draft.rule = Some(rule_of_bits(bits)?),
        Some((name, Err(_))) => draft.name_rule(&unescaped(name)),
    }
    Ok(())
}

impl Reader {
    fn close(&mut self) -> Result<()> {
        let fork = self.forks.pop().unwrap_or(ROOT);
        // An empty first branch ends its line, and the next one must not go on with it.
        if self.draft.at == fork
            && !self.forks.is_empty()
            && self.draft.tree.first_child(fork).is_none()
        {
            self.draft.add(None, None)?;
        }
        (self.draft.at, self.has_left_main_line) = (fork, true);
        Ok(())
    }

    fn read_property(&mut self, key: &str, raw: &str) -> Result<()> {
        if let Some(side) = side_of(key) {
            return self.read_move(side, raw.trim());
        }
        let is_game_info = self.moves == 0 && !self.has_left_main_line;
        let value = unescaped(raw);
        let draft = &mut self.draft;
        // Game information may stand anywhere on the main line, though it belongs in the root.
        match (key, TAGS.tag(key).filter(|_| !self.has_left_main_line)) {
            ("RU", _) => {}
            _ if FILE_KEYS.contains(&key) => {}
            (_, Some(tag)) => draft.tags.add(tag, &value),
            ("PB", _) if !self.has_left_main_line => draft.names[0] = value,
            ("PW", _) if !self.has_left_main_line => draft.names[1] = value,
            // c-gomoku-cli's own use of the key.
            ("TE", _) if is_game_info => draft.tags.add(TERMINATION, &value),
            _ => return self.read_annotation(key, value, is_game_info),
        }
        Ok(())
    }

    fn read_annotation(&mut self, key: &str, value: String, is_at_start: bool) -> Result<()> {
        if std::mem::take(&mut self.is_node_due) {
            self.draft.add(None, None)?;
        }
        let sets_up = is_at_start || self.draft.tree[self.draft.at].sets_up();
        let is_mark = |&mark: &Mark| match (mark_property(mark), value.trim()) {
            ((own_key, "1"), "") => own_key == key,
            (property, value) => property == (key, value),
        };
        match (key, Mark::ALL.into_iter().find(is_mark)) {
            ("AB" | "AW" | "AE", _) => self.read_stones(key, value.trim())?,
            ("PL", _) if sets_up => self.draft.edit()?.turn = Some(parse_turn(value.trim())?),
            ("C", _) => self.draft.annotate().add_comment(&value),
            (_, Some(mark)) => self.draft.annotate().mark = Some(mark),
            _ => self.draft.annotate().add_property(key, value),
        }
        Ok(())
    }

    fn read_move(&mut self, side: Side, value: &str) -> Result<()> {
        self.moves += 1;
        let written = match value.to_ascii_lowercase().as_str() {
            "" | "pass" => Move::PASS,
            // Edax's pass, which is a point on a larger board.
            "pa" if self.draft.game == Declared::Exactly(GameSpec::Reversi) => Move::PASS,
            "resign" => {
                self.resigner = self.resigner.or((!self.has_left_main_line).then_some(side));
                return Ok(());
            }
            point => match self.parse_point(point) {
                Ok(point) => Move::place(point),
                Err(error) => return self.skip(error.at(format_args!("move {}", self.moves))),
            },
        };
        // White may begin with no word of warning.
        if self.moves == 1 && side == Side::P2 && !self.draft.tree[ROOT].sets_up() {
            self.draft.tree[ROOT].annotate().edit = Some(Box::default());
        }
        let is_due = std::mem::take(&mut self.is_node_due);
        let node = &mut self.draft.tree[self.draft.at];
        // A comment may come before the move in its node.
        if !is_due && self.draft.at != ROOT && node.is_silent() {
            (node.mover, node.played) = (Some(side), Some(written));
            return Ok(());
        }
        self.draft.add(Some(side), Some(written))
    }

    /// One point, or all between two corners: `aa:cc`.
    fn read_stones(&mut self, key: &str, value: &str) -> Result<()> {
        if value.is_empty() {
            return Ok(());
        }
        let (first, last) = value.split_once(':').unwrap_or((value, value));
        let (first, last) = match (self.parse_point(first), self.parse_point(last)) {
            (Ok(first), Ok(last)) => (first, last),
            (Err(error), _) | (_, Err(error)) => return self.skip(error),
        };
        let between = |one: u8, other: u8| one.min(other)..=one.max(other);
        let (columns, rows) = (
            between(first.column, last.column),
            between(first.row, last.row),
        );
        self.setup_points += columns.len() * rows.len();
        if self.setup_points > MOST_SETUP_POINTS {
            let message = format!("a game sets up over {MOST_SETUP_POINTS} points");
            return Err(Error::Limit(message));
        }
        let owner = side_of(&key[1..]).map(Side::first_colour);
        let column = |it| rows.clone().map(move |row| (Point::new(it, row), owner));
        self.draft.edit()?.stones.extend(columns.flat_map(column));
        Ok(())
    }

    fn parse_point(&mut self, value: &str) -> Result<Point> {
        let lettered = parse_point(value).filter(|_| !self.has_digits);
        let numbered = || value.parse().ok().and_then(Move::placement);
        let point = lettered.or_else(|| numbered().filter(|_| !self.draft.has_sgf_rows));
        let point =
            point.ok_or_else(|| Error::File(format!("{} is not a point", quoted(value))))?;
        (self.draft.has_sgf_rows, self.has_digits) = (lettered.is_some(), lettered.is_none());
        Ok(point)
    }

    /// A fault in a variation does not spoil the game.
    fn skip(&mut self, error: Error) -> Result<()> {
        if !self.has_left_main_line {
            return Err(error);
        }
        self.draft.annotate().add_comment(&error.to_string());
        if self.draft.notes.is_empty() {
            let note = format!("what cannot be read in a variation becomes a comment: {error}");
            self.draft.notes.push(note);
        }
        Ok(())
    }

    fn finish(mut self) -> Draft {
        if let (Some(side), None) = (self.resigner, self.draft.tags.get(RESULT)) {
            self.draft.tags.add(RESULT, ["W+R", "B+R"][side.index()]);
        }
        self.draft
    }
}

fn parse_turn(value: &str) -> Result<Side> {
    match value {
        "1" => Ok(Side::P1),
        "2" => Ok(Side::P2),
        _ => side_of(value)
            .ok_or_else(|| Error::File(format!("PL is B or W, not {}", quoted(value)))),
    }
}
