//! Reversi games in PGN, as the WTHOR database is often converted.

use super::{Record, format::unfit, list::without_inner_passes, setup::is_set_up};
use crate::{error::Result, rules::GameSpec};

const NAME_TAGS: [&str; 2] = ["Black", "White"];

pub(super) fn write(record: &Record) -> Result<String> {
    let position = &record.position;
    if position.spec() != GameSpec::Reversi {
        return Err(unfit("a .pgn file holds only Reversi"));
    }
    let tag = |key: &str, value: &str| {
        let value = value.replace('\\', "\\\\").replace('"', "\\\"");
        format!("[{key} \"{value}\"]")
    };
    let mut lines = vec![tag("Event", "?")];
    for (side, name) in record.named_sides() {
        lines.push(tag(NAME_TAGS[side.index()], &name));
    }
    let result = match (record.final_margin(), record.result()) {
        (Some(margin), _) => format!("{}-{}", 32 + margin / 2, 32 - margin / 2),
        (None, Some(result)) => {
            let won = |side: crate::rules::Side| ["1-0", "0-1"][side.index()];
            result.winner.map_or("1/2-1/2", won).into()
        }
        (None, None) => "*".into(),
    };
    lines.push(tag("Result", &result));
    if is_set_up(position) {
        lines.push(tag("FEN", &position.start_fen()));
    }
    let moves = without_inner_passes(&position.moves());
    for (number, pair) in (1..).zip(moves.chunks(2)) {
        lines.push(format!("{number}. {}", pair.join(" ").to_uppercase()));
    }
    Ok(lines.join("\n"))
}
