//! Piskvork's `.psq`: a header with the size, `x,y,ms` lines counted from 1, then trailers.

use super::{Record, format::unfit, setup::is_set_up};
use crate::{
    error::Result,
    rules::{GameSpec, Move},
};

pub(super) fn write(record: &Record) -> Result<String> {
    let position = &record.position;
    let GameSpec::Gomoku { rule, size } = position.spec() else {
        return Err(unfit("a .psq file holds only Gomoku"));
    };
    if is_set_up(position) {
        return Err(unfit("a .psq file cannot hold a set-up position"));
    }
    let mut lines = vec![format!("Piskvorky {size}x{size}, 11:11, 0")];
    for point in position.moves().into_iter().filter_map(Move::placement) {
        lines.push(format!("{},{},0", point.column + 1, size - point.row));
    }
    // Gomocup's trailer: the winner, and a tournament whose name tells the rule.
    let winner = record.result().and_then(|result| result.winner);
    let winner = winner.map_or(0, |side| side.index() + 1);
    lines.push(format!("-1\n{winner},{}{size}", rule.name()));
    Ok(lines.join("\n"))
}
