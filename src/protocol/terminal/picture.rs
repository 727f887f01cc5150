//! The board for a person: in colour, with its marks, and the state of the game in words.

use std::io::{IsTerminal, stdout};

use anstyle::{Ansi256Color, Color, Style};

use crate::rules::{Cell, GameSpec, Move, Outcome, Point, Position, Reason, Side};

const fn on(ink: u8, paper: u8) -> Style {
    Style::new()
        .fg_color(Some(Color::Ansi256(Ansi256Color(ink))))
        .bg_color(Some(Color::Ansi256(Ansi256Color(paper))))
}

const PIECES: [Style; 2] = [on(231, 16).bold(), on(16, 231).bold()];
const LAST_PIECES: [Style; 2] = [on(226, 16).bold(), on(160, 231).bold()];
const WINNING: Style = on(231, 160).bold();
const WOOD: Style = on(94, 179);
const FORBIDDEN: Style = on(160, 179).bold();
const BAIZE: Style = on(22, 28);
const LEGAL: Style = on(226, 28).bold();

const LEGAL_MARK: char = '+';
const FORBIDDEN_MARK: char = '!';

fn wants_colour() -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    stdout().is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

/// The board, and under it a line on the game's state. Every mark reads without colour too.
pub(crate) fn picture(position: &Position) -> String {
    let is_running = position.outcome().is_none();
    let is_reversi = position.spec() == GameSpec::Reversi;
    let last = position.moves().iter().rev().find_map(|it| it.to);
    let winning = position
        .gomoku()
        .map(|it| it.winning_line())
        .unwrap_or_default();
    // Where any empty point will do, marking them all would say nothing.
    let moves = position.legal_moves().into_iter();
    let special = moves.filter(|it| is_reversi || it.from.is_some());
    let legal: Vec<Point> = special.filter_map(|it| it.to).collect();
    let forbidden = position.forbidden_points().into_iter().map(|it| it.0);
    let forbidden: Vec<Point> = forbidden.filter(|_| is_running).collect();

    let has_colour = wants_colour();
    let board = position.draw(&|point, cell| {
        let symbol = cell.symbol();
        let (style, text) = match cell {
            Cell::Piece(_) if winning.contains(&point) && last == Some(point) => {
                (WINNING, format!("({})", symbol.to_ascii_uppercase()))
            }
            Cell::Piece(_) if winning.contains(&point) => {
                (WINNING, format!(" {} ", symbol.to_ascii_uppercase()))
            }
            Cell::Piece(side) if last == Some(point) => {
                (LAST_PIECES[side.index()], format!("({symbol})"))
            }
            Cell::Piece(side) => (PIECES[side.index()], format!(" {symbol} ")),
            _ if legal.contains(&point) => (LEGAL, format!(" {LEGAL_MARK} ")),
            _ if forbidden.contains(&point) => (FORBIDDEN, format!(" {FORBIDDEN_MARK} ")),
            _ if is_reversi => (BAIZE, format!(" {symbol} ")),
            _ => (WOOD, format!(" {symbol} ")),
        };
        match has_colour {
            true => format!("{style}{text}{style:#}"),
            false => text,
        }
    });

    let mut words = vec![state_in_words(position)];
    if is_running {
        words.extend(counts(position));
    }
    if !forbidden.is_empty() {
        words.push(format!("{FORBIDDEN_MARK} is forbidden for Black."));
    }
    format!("{board}\n{}", words.join(" "))
}

/// Such as `Black (x)`.
pub(crate) fn side_label(spec: GameSpec, side: Side) -> String {
    format!(
        "{} ({})",
        spec.side_name(side),
        side.first_colour().symbol()
    )
}

fn detail(position: &Position, key: &str) -> Option<String> {
    let mut details = position.details().into_iter();
    details.find(|it| it.0 == key).map(|it| it.1)
}

fn counts(position: &Position) -> Option<String> {
    let both = |key| {
        let pair = detail(position, key)?;
        pair.split_once('-').map(|(x, o)| format!("x {x}, o {o}"))
    };
    match both("hand") {
        Some(hands) if detail(position, "phase")? == "placing" => {
            Some(format!("In hand: {hands}."))
        }
        Some(_) => Some(format!("Pieces: {}.", both("pieces")?)),
        None => Some(format!("Discs: {}.", both("discs")?)),
    }
}

/// Who is to move, or the result.
pub(crate) fn state_in_words(position: &Position) -> String {
    if let Some(outcome) = position.outcome() {
        return result_in_words(position, outcome);
    }
    let mover = side_label(position.spec(), position.turn());
    match position.legal_moves().first() {
        Some(&Move::PASS) => format!("{mover} has no move and must pass."),
        Some(Move { from: Some(_), .. }) => format!("{mover} to slide (FROM-TO)."),
        _ => format!("{mover} to move."),
    }
}

fn result_in_words(position: &Position, outcome: Outcome) -> String {
    let name = |side| position.spec().side_name(side);
    let loser = outcome.winner.map_or("", |side| name(side.other()));
    let detail = |key| detail(position, key).unwrap_or_default();
    let why = match outcome.reason {
        Reason::Five => format!("five in a row, {}", detail("line")),
        Reason::Discs => {
            let discs = detail("discs");
            let (black, white) = discs.split_once('-').unwrap_or_default();
            match outcome.winner {
                Some(Side::P2) => format!("{white} discs to {black}"),
                _ => format!("{black} discs to {white}"),
            }
        }
        Reason::TooFew => format!("{loser} has fewer than three pieces"),
        Reason::BoardFull => "no point is left to play".into(),
        Reason::Blocked => format!("{loser} cannot move"),
        Reason::Repetition => "the same position stands for the third time".into(),
        Reason::NoCapture => "a hundred slides took nothing".into(),
    };
    match outcome.winner {
        Some(side) => format!("{} wins: {why}.", name(side)),
        None => format!("The game is a draw: {why}."),
    }
}
