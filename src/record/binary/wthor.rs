//! The WTHOR database of Reversi: `.wtb` files of games, with the names in two files beside them.

use std::{fs, iter::once, path::Path};

use encoding_rs::WINDOWS_1252;

use crate::{
    error::{Error, Result},
    record::{
        draft::{Draft, Drafts},
        tags::{DATE, EVENT, RESULT},
        text::{MOST_BYTES, read_bytes},
    },
    rules::{Move, Point},
};

const HEADER_BYTES: usize = 16;
const GAME_BYTES: usize = 68;
const PLAYERS: (&str, usize) = ("WTHOR.JOU", 20);
const TOURNAMENTS: (&str, usize) = ("WTHOR.TRN", 26);

/// It opens with the day that the file was made, and a count of games.
pub fn is_header(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [
            19..=21,
            0..=99,
            0..=12,
            0..=31,
            _,
            _,
            _,
            0,
            0,
            0,
            _,
            _,
            0 | 8 | 10,
            _,
            _,
            _,
            ..
        ]
    )
}

/// A name that is padded with NUL. `?` stands for none.
pub fn name_in(field: &[u8]) -> String {
    let bytes = field.split(|&byte| byte == 0).next().unwrap_or_default();
    let name = WINDOWS_1252.decode_without_bom_handling(bytes).0;
    if name.bytes().all(|it| it == b'?') {
        ""
    } else {
        &name
    }
    .into()
}

fn names(folder: Option<&Path>, (file, width): (&str, usize)) -> Option<Vec<String>> {
    let mut entries = fs::read_dir(folder?).ok()?.flatten();
    let path = entries
        .find(|it| it.file_name().eq_ignore_ascii_case(file))?
        .path();
    let bytes = path
        .is_file()
        .then(|| read_bytes(&path, MOST_BYTES))?
        .ok()?;
    let fields = bytes.get(HEADER_BYTES..)?.chunks_exact(width);
    Some(fields.take(1 << u16::BITS).map(name_in).collect())
}

pub(in crate::record) fn read<'a>(bytes: &'a [u8], folder: Option<&Path>) -> Drafts<'a> {
    let refuse = |why: &str| Box::new(once(Err(Error::File(why.into()))));
    let (header, games) = match bytes.split_first_chunk::<HEADER_BYTES>() {
        Some((header, _)) if header[12] == 10 => return refuse("its boards are 10x10, not 8x8"),
        Some((header, _)) if header[13] == 1 => return refuse("it holds puzzles, not games"),
        Some((header, body)) => (header, body.as_chunks::<GAME_BYTES>().0),
        None => return refuse("it is cut short"),
    };
    let count = u32::from_le_bytes([header[4], header[5], header[6], header[7]]) as usize;
    let year = u16::from_le_bytes([header[10], header[11]]);
    let mut notes = Vec::new();
    if count != games.len() {
        notes.push(format!(
            "the file declares {count} games, and holds {}",
            games.len()
        ));
    }
    let [players, tournaments] = [PLAYERS, TOURNAMENTS].map(|file| {
        names(folder, file).unwrap_or_else(|| {
            notes.push(format!(
                "{} is not beside the file, so its names are left out",
                file.0
            ));
            Vec::new()
        })
    });
    Box::new(games.iter().map(move |game| {
        let name = |names: &[String], at: usize| {
            let number = u16::from_le_bytes([game[at], game[at + 1]]);
            names.get(usize::from(number)).cloned().unwrap_or_default()
        };
        let mut draft = Draft::reversi();
        (draft.names, draft.notes) = ([2, 4].map(|at| name(&players, at)), notes.clone());
        draft.tags.add(EVENT, &name(&tournaments, 0));
        if year > 0 {
            draft.tags.add(DATE, &year.to_string());
        }
        for (tag, discs) in [(RESULT, game[6]), ("PerfectResult", game[7])] {
            draft
                .tags
                .add(tag, &format!("{discs}-{}", 64_u8.saturating_sub(discs)));
        }
        for &square in game[8..].iter().filter(|&&it| it != 0) {
            draft.play(placement(square)?)?;
        }
        Ok(draft)
    }))
}

/// Ten times the row, plus the column.
fn placement(square: u8) -> Result<Move> {
    match (square % 10, square / 10) {
        (column @ 1..=8, row @ 1..=8) => Ok(Move::place(Point::new(column - 1, row - 1))),
        _ => Err(Error::File(format!(
            "{square} is not the number of a square"
        ))),
    }
}
