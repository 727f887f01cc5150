//! What must hold for any record that loads. The tests and the fuzzer share these checks.

use std::path::Path;

use super::{
    Archive, Record,
    archive::Content,
    binary::Binary,
    format::{Format, Text},
    setup::first_position,
    text::decode,
};

/// What a file may leave open.
const CURRENT_GAMES: [&str; 7] = [
    "gomoku",
    "reversi",
    "chengsan",
    "gomoku rule caro opening swap2",
    "gomoku rule renju opening soosyrv8",
    "gomoku rule caro6 size 9 opening taraguchi10",
    "gomoku rule renju",
];

/// Reads the first games of `bytes` with the reader for an extension, and checks those that load.
/// With `any`, the content chooses the reader.
pub fn check_reader(reader: &str, bytes: &[u8]) {
    let text = |format| Content::Text(format, decode(bytes).0);
    let binary = |format| Content::Binary(format, bytes.into());
    let content = match reader {
        "wtb" => Some(binary(Binary::Wthor)),
        "lib" => Some(binary(Binary::RenLib)),
        "pos" => Some(binary(Binary::Pos)),
        "edx" => Some(binary(Binary::Edax)),
        "rif" => Some(text(Text::Rif)),
        "sav" => Some(text(Text::Yixin)),
        _ => Format::of_extension(reader).map(|it| text(Text::Writable(it))),
    };
    let archive = match content {
        Some(content) => Ok(Archive::new(Path::new(reader), content)),
        None => Archive::of_bytes(bytes.into(), Path::new(reader)),
    };
    let current = CURRENT_GAMES[bytes.len() % CURRENT_GAMES.len()]
        .parse()
        .unwrap();
    for archive in archive.iter() {
        archive.games(current).take(4).flatten().for_each(check);
    }
}

/// Its moves are legal, and every format that takes it gives its position back.
fn check(record: Record) {
    let mut again = first_position(&record.position);
    for written in record.position.moves() {
        again.play(written).unwrap();
    }
    assert_eq!(again.fen(), record.position.fen());
    let fits = |&it: &Format| it != Format::List || super::list::fits(&record);
    for format in Format::ALL.into_iter().filter(fits) {
        let Ok(text) = format.write(std::slice::from_ref(&record)) else {
            continue;
        };
        let archive = Archive::new(
            Path::new("copy"),
            Content::Text(Text::Writable(format), text.clone()),
        );
        let copy = archive.game(1, record.position.spec());
        let copy = copy.unwrap_or_else(|error| panic!("{error} in {text}"));
        assert_eq!(copy.position.fen(), record.position.fen(), "{text}");
    }
}
