//! The Generic Game Format of the GGS server and of NBoard, for Reversi.

use super::{
    Record,
    format::unfit,
    setup::{Setup, first_position},
    sgf::{colour, escaped},
};
use crate::{
    error::Result,
    rules::{GameSpec, Move, Side},
};

/// The score of a game that was forfeited.
const WHOLE_BOARD: i32 = 64;

/// One game on one line.
pub(crate) fn write(record: &Record) -> Result<String> {
    write_with_clock(record, None)
}

/// As [`write`], with each side's time for the whole game, which NBoard engines obey.
pub(crate) fn write_with_clock(record: &Record, seconds: Option<u64>) -> Result<String> {
    let position = &record.position;
    if position.spec() != GameSpec::Reversi {
        return Err(unfit("a .ggf file holds only Reversi"));
    }
    let mut text = String::from("(;GM[Othello]PC[Tristone]");
    for (side, name) in record.named_sides() {
        text += &format!("P{}[{}]", colour(side), escaped(&name));
    }
    let forfeit = |side: Side| [WHOLE_BOARD, -WHOLE_BOARD][side.index()];
    text += &match (record.final_margin(), record.result()) {
        (Some(margin), _) => format!("RE[{margin:+}.000]"),
        (None, Some(result)) => match result.winner {
            Some(side) => format!("RE[{:+}.000:r]", forfeit(side)),
            None => "RE[+0.000:s]".into(),
        },
        (None, None) => "RE[?]".into(),
    };
    if let Some(seconds) = seconds {
        text += &format!("TI[{}:{:02}]", seconds / 60, seconds % 60);
    }
    let first = Setup::of(&first_position(position));
    let squares = first.rows(["*", "O", "-"]).concat();
    text += &format!("TY[8]BO[8 {squares} {}]", ["*", "O"][first.turn.index()]);
    for (side, written) in position.plies() {
        let word = match written {
            Move::PASS => "PA".into(),
            _ => written.to_string().to_uppercase(),
        };
        text += &format!("{}[{word}]", colour(side));
    }
    Ok(text + ";)")
}
