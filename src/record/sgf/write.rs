//! Writing SGF, with rows counted from the top as Quarry and c-gomoku-cli count them.

use crate::{
    error::Result,
    record::{
        Record,
        format::unfit,
        setup::{Setup, first_position, is_set_up, rows_from_top},
        text::one_line,
        tree::{colour, escaped},
    },
    rules::{GameSpec, Point, Position, Side},
    wire::gomocup::rule_bits,
};

const MOVES_PER_LINE: usize = 10;

fn write_point(point: Point, spec: GameSpec) -> String {
    let from_top = match spec {
        GameSpec::Gomoku { size, .. } => size - 1 - point.row,
        _ => point.row,
    };
    [point.column, from_top]
        .map(|index| char::from(b'a' + index))
        .iter()
        .collect()
}

pub fn write(record: &Record) -> Result<String> {
    let (position, spec) = (&record.position, record.position.spec());
    let game = match spec {
        GameSpec::Gomoku { rule, size } => format!("GM[4]SZ[{size}]RU[{}]", rule_bits(rule)),
        GameSpec::Reversi => "GM[2]SZ[8]".into(),
        GameSpec::Chengsan { .. } => {
            return Err(unfit("a .sgf file holds only Gomoku and Reversi"));
        }
    };
    let version = env!("CARGO_PKG_VERSION");
    let mut text = format!("(;FF[4]CA[UTF-8]AP[Tristone:{version}]{game}");
    for (side, name) in record.named_sides() {
        text += &format!("P{}[{}]", colour(side), escaped(&name));
    }
    text += &write_result(record);
    if is_set_up(position) {
        text += &write_setup(&first_position(position));
    }
    for row in position.plies().chunks(MOVES_PER_LINE) {
        text.push('\n');
        for &(side, written) in row {
            let point = written.placement().map(|point| write_point(point, spec));
            text += &format!(";{}[{}]", colour(side), point.unwrap_or_default());
        }
    }
    Ok(text + ")")
}

fn write_result(record: &Record) -> String {
    let Some(result) = record.result() else {
        return String::new();
    };
    let margin = record.final_margin().map(|it| it.abs().to_string());
    let (margin, comment) = match record.position.outcome() {
        Some(_) => (margin.unwrap_or_default(), String::new()),
        None => {
            let reason = escaped(&one_line(&result.reason));
            ("F".into(), format!("GC[{reason}]"))
        }
    };
    match result.winner {
        Some(side) => format!("RE[{}+{margin}]{comment}", colour(side)),
        None => format!("RE[0]{comment}"),
    }
}

fn write_setup(first: &Position) -> String {
    let spec = first.spec();
    let (setup, usual) = (Setup::of(first), Setup::of(&Position::start(spec)));
    let mut text = String::from("\n");
    for (key, owner) in [("AB", Some(Side::P1)), ("AW", Some(Side::P2)), ("AE", None)] {
        let points: String = rows_from_top(spec)
            .concat()
            .into_iter()
            .filter(|&it| setup.owner(it) == owner && owner.or(usual.owner(it)).is_some())
            .map(|point| format!("[{}]", write_point(point, spec)))
            .collect();
        if !points.is_empty() {
            text += &format!("{key}{points}");
        }
    }
    text + &format!("PL[{}]", colour(setup.turn))
}
