//! Writing a list: one game a line.

use super::{GAME_COMMENT, MOVES_IN_A_ROW};
use crate::{
    record::{
        Record,
        draft::Declared,
        settle::{guess_game, style_of_run},
    },
    rules::{GameSpec, Move, notation::join_moves},
};

pub fn fits(record: &Record) -> bool {
    record.position.ply() > 0 && !record.position.is_set_up()
}

pub fn write(records: &[Record]) -> String {
    let (mut text, mut declared, mut may_go_on) = (String::new(), None, false);
    for Record { position, .. } in records {
        let (spec, mut moves) = (position.spec(), position.moves());
        // Reversi players leave passes out. A last one stays, since it changes the side to move.
        let last = moves.pop();
        moves.retain(|&it| it != Move::PASS);
        moves.extend(last);
        let (line, style) = match spec {
            GameSpec::Chengsan { .. }
            | GameSpec::Gomoku {
                opening: Some(_), ..
            } => (join_moves(&moves), Declared::Nothing),
            _ => (
                moves.iter().map(Move::to_string).collect(),
                style_of_run(moves.len()),
            ),
        };
        let is_plain = |current| guess_game(&moves, style, current) == spec;
        let is_understood =
            declared.map_or_else(|| GameSpec::ALL.into_iter().all(is_plain), |it| it == spec);
        // After a game that stops early, or among short ones, a line could pass for a wrapped one.
        if !is_understood || may_go_on || (moves.len() <= MOVES_IN_A_ROW && !text.is_empty()) {
            text += &format!("{GAME_COMMENT}{spec}\n");
            declared = Some(spec);
        }
        may_go_on = position.outcome().is_none();
        text += &(line + "\n");
    }
    text
}
