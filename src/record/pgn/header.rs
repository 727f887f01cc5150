//! The tags that say which game a PGN record is, and from which position.

use crate::{
    error::{Error, Result},
    record::{
        draft::{Declared, Draft, parse_size, rule_named_in},
        setup::with_counts,
        tags::RULES,
        text::one_line,
    },
    rules::{
        GameSpec,
        chengsan::{Rule, geometry},
    },
};

/// The property that carries a glyph which is no mark of a move, such as `$14`.
pub const GLYPH: &str = "NAG";
pub const VARIANT: &str = "Variant";
pub const SIZE: &str = "Size";
pub const FEN: &str = "FEN";
pub const SET_UP: &str = "SetUp";
/// Our own: the number of moves played, where the main line goes on.
pub const CURRENT_PLY: &str = "CurrentPly";
pub const COLOURS: [&str; 2] = ["Black", "White"];

/// Sanmill's names, for the mill games.
pub fn variant_name(spec: GameSpec) -> &'static str {
    match spec {
        GameSpec::Gomoku { .. } => "Gomoku",
        GameSpec::Reversi => "Othello",
        GameSpec::Chengsan { rule: Rule::Twelve } => "Da San Qi",
        GameSpec::Chengsan { rule: Rule::Nine } => "Cheng San Qi",
        GameSpec::Chengsan { rule: Rule::Morris } => "Nine Men's Morris",
    }
}

/// Whether the site PlayOK wrote the moves its own way.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Plain,
    /// Choices of colour stand among the moves.
    PlayOkGomoku,
    /// The points are numbered.
    PlayOkMills,
}

/// Moves the tags that declare the game out of the draft's tags, and into its declarations.
pub(super) fn declare(draft: &mut Draft) -> Result<Dialect> {
    let tags = &mut draft.tags;
    // Chess puts White first, and so do the mill games.
    let is_colour = |key: &&str| COLOURS.iter().any(|it| it.eq_ignore_ascii_case(key));
    let first_colour = tags.iter().map(|it| it.0).find(is_colour);
    if !first_colour.is_some_and(|it| it.eq_ignore_ascii_case(COLOURS[1])) {
        draft.game = Declared::ReversiStyle;
    }
    draft.names = COLOURS.map(|it| tags.take(it).unwrap_or_default());
    draft.names_go_by_colour = true;
    draft.current_ply = tags.take(CURRENT_PLY).and_then(|it| it.parse().ok());
    draft.size = tags
        .take(SIZE)
        .map(|it| parse_size(SIZE, &it))
        .transpose()?;
    // Play would make these two wrong.
    let _ = [SET_UP, "PlyCount"].map(|it| tags.take(it));
    let (fen, rules, variant) = (tags.take(FEN), tags.take(RULES), tags.take(VARIANT));
    let game_type = one_line(&tags.take("GameType").unwrap_or_default());
    if let Some(fen) = fen {
        declare_position(&fen, draft)?;
    }
    let mut dialect = Dialect::Plain;
    match game_type.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        ["61", size, ..] => {
            if draft.size.is_none() {
                draft.size = Some(parse_size("GameType's size", size)?);
            }
            (draft.game, dialect) = (Declared::Gomoku, Dialect::PlayOkGomoku);
        }
        ["70", ..] => {
            draft.game = Declared::Exactly(GameSpec::Chengsan { rule: Rule::Morris });
            dialect = Dialect::PlayOkMills;
        }
        _ => draft.tags.add("GameType", &game_type),
    }
    variant.inspect(|it| declare_variant(it, draft));
    match rules {
        Some(name) if draft.game == Declared::Gomoku => draft.name_rule(&name),
        Some(name) => {
            // The moves may yet show that the game is Gomoku.
            draft.rule = rule_named_in(&name);
            draft.tags.add(RULES, &name);
        }
        None => {}
    }
    Ok(dialect)
}

fn declare_variant(name: &str, draft: &mut Draft) {
    let letters = |name: &str| {
        name.to_lowercase()
            .replace(|it: char| !it.is_alphanumeric(), "")
    };
    let mills = Rule::ALL.map(|rule| GameSpec::Chengsan { rule });
    let named = mills
        .into_iter()
        .find(|&it| letters(variant_name(it)) == letters(name));
    let is_gomoku = ["gomoku", "renju"]
        .iter()
        .any(|it| letters(name).contains(it))
        || matches!(letters(name).as_str(), "caro" | "caro6");
    match named.or(name.parse().ok()) {
        Some(spec) if name.contains(' ') || spec == GameSpec::Reversi => {
            draft.game = Declared::Exactly(spec)
        }
        Some(GameSpec::Chengsan { .. }) => draft.game = Declared::Mills,
        spec if spec.is_some() || is_gomoku => {
            (draft.game, draft.rule) = (Declared::Gomoku, rule_named_in(name))
        }
        _ => {
            if letters(name).contains("morris") {
                draft.game = Declared::Mills;
            }
            draft.strange_rule = Some(name.into());
            draft.tags.add("RecordedVariant", name);
        }
    }
}

fn declare_position(fen: &str, draft: &mut Draft) -> Result<()> {
    let words: Vec<&str> = fen.split_whitespace().collect();
    let rows = fen.matches('/').count() + 1;
    let (game, fen) = match words[..] {
        [_, "b" | "w", ..] if rows == 3 => (Declared::Mills, of_sanmill(&words)?),
        [board, side @ ("b" | "w"), ..] => {
            (Declared::Exactly(GameSpec::Reversi), of_edax(board, side))
        }
        [_, _, _, _, _] => (Declared::Mills, fen.into()),
        _ if [1, 8].contains(&rows) => (Declared::Exactly(GameSpec::Reversi), fen.into()),
        _ => (Declared::Gomoku, fen.into()),
    };
    (draft.game, draft.fen) = (game, Some(fen));
    Ok(())
}

/// Edax has row 8 first, `p` for Black and `P` for White.
fn of_edax(board: &str, side: &str) -> String {
    let rows: Vec<&str> = board.rsplit('/').collect();
    let board = rows.join("/").replace('p', "x").replace('P', "o");
    format!("{board} {}", if side == "b" { 'x' } else { 'o' })
}

/// Sanmill lists the squares from the inside out, each clockwise from the middle of its top.
fn of_sanmill(words: &[&str]) -> Result<String> {
    const QUIET_PLIES: usize = 15;
    let (board, side, hands) = match *words {
        [_, _, _, "r", ..] => {
            return Err(Error::File("its FEN stops in the middle of a turn".into()));
        }
        [board, side, _, _, _, first, _, second, ..] if board.len() == 26 => {
            (board, side, [first, second])
        }
        _ => return Err(Error::File("its FEN is not one of Sanmill's".into())),
    };
    let mut cells = Vec::new();
    for (square, symbols) in [2, 1, 0].into_iter().zip(board.split('/')) {
        let points = (1..=8).map(|step| geometry::point(8 * square + step % 8));
        cells.extend(points.zip(symbols.chars()));
    }
    cells.sort_by_key(|it| it.0);
    let row = |row: u8| -> String {
        let symbols = cells
            .iter()
            .filter(|it| it.0.row == row)
            .map(|it| match it.1 {
                'O' => 'x',
                '@' => 'o',
                'X' => '*',
                '*' => '.',
                _ => '?',
            });
        with_counts(&symbols.collect::<String>())
    };
    let rows: Vec<String> = (0..7).rev().map(row).collect();
    let (turn, quiet) = (
        if side == "w" { 'x' } else { 'o' },
        words.get(QUIET_PLIES).filter(|_| hands == ["0"; 2]),
    );
    Ok(format!(
        "{} {turn} {} {}",
        rows.join("/"),
        hands.join(" "),
        quiet.unwrap_or(&"0")
    ))
}
