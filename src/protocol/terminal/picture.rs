//! The board for a person: in colour, with its marks, and the state of the game in words.

use std::io::{IsTerminal, stdout};

use anstyle::{Ansi256Color, Color, Style};

use crate::rules::{
    Cell, Colour, Decision, GameSpec, Move, Outcome, Point, Position, Reason, Side, gomoku::Step,
};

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
const OFFER_MARK: char = '?';
const FORBIDDEN_MARK: char = '!';

fn wants_colour() -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    stdout().is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

/// The board, and under it a line on the game's state. Every mark reads without colour too.
pub(crate) fn picture(position: &Position) -> String {
    let is_running = position.outcome().is_none();
    let is_reversi = position.spec() == GameSpec::Reversi;
    let last = position.stones().iter().rev().find_map(|it| it.to);
    let winning = position
        .gomoku()
        .map(|it| it.winning_line())
        .unwrap_or_default();
    // Where any empty point will do, marking them all would say nothing.
    let moves = position.legal_moves();
    let offers = position.offers();
    let is_confined = position.step() == Some(Step::Place)
        && moves.len() + position.stones().len() < position.points().len();
    let special = (moves.into_iter()).filter(|it| is_reversi || is_confined || it.from.is_some());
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
            _ if offers.contains(&point) => (FORBIDDEN, format!(" {OFFER_MARK} ")),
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

/// Such as `Black (x)`, or under an opening rule `Player 2 (Black, x)`.
pub(crate) fn side_label(position: &Position, side: Side) -> String {
    let (spec, colour) = (position.spec(), position.colour(side));
    let (name, symbol) = (spec.side_name(side), colour.symbol());
    match spec.opening() {
        Some(_) => format!("{name} ({}, {symbol})", spec.colour_name(colour)),
        None => format!("{name} ({symbol})"),
    }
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
    let mover = side_label(position, position.turn());
    if let Some(step) = position.step() {
        return format!("{mover} to {}.", opening_task(position, step));
    }
    match position.legal_moves().first() {
        Some(&Move::PASS) => format!("{mover} has no move and must pass."),
        Some(Move { from: Some(_), .. }) => format!("{mover} to slide (FROM-TO)."),
        _ => format!("{mover} to move."),
    }
}

fn opening_task(position: &Position, step: Step) -> String {
    let name = |colour| position.spec().colour_name(colour);
    let own = position.colour(position.turn());
    let meaning = |written: Move| match written.decision? {
        Decision::Swap => Some(format!("swap (take {})", name(own.other()))),
        Decision::Stay => Some(format!("stay (keep {})", name(own))),
        Decision::Add => Some("add (place two more stones)".into()),
        Decision::Ten => Some("ten (offer ten fifth stones)".into()),
        Decision::Declare(_) => None,
    };
    match step {
        Step::Place => {
            let placed = position.stones().len();
            let colour = name(Colour::BOTH[placed % 2]);
            format!("place stone {}, for {colour}", placed + 1)
        }
        Step::Choose => {
            let choices = position.legal_moves().into_iter().filter_map(meaning);
            format!("choose: {}", choices.collect::<Vec<_>>().join(", "))
        }
        Step::Declare => "say how many fifth stones to offer: declare=1 to declare=8".into(),
        Step::Offer => {
            let due = position
                .moves()
                .iter()
                .find_map(offers_due)
                .unwrap_or_default();
            format!("offer fifth stone {} of {due}", position.offers().len() + 1)
        }
        Step::Pick => format!("pick one of the offers, marked {OFFER_MARK}"),
    }
}

fn offers_due(written: &Move) -> Option<u8> {
    match written.decision? {
        Decision::Declare(offers) => Some(offers),
        Decision::Ten => Some(10),
        _ => None,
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
