//! Saving records: choosing the format, and keeping the other games of the file that they came from.

use std::path::Path;

use super::{
    Archive, Record,
    format::Format,
    list,
    losses::losses,
    output::write_atomically,
    study::Origin,
    text::{extension, shown},
};
use crate::error::{Error, Result, quoted};

/// Writes the games in the format that the extension names, and gives a note if it does not keep
/// everything or the extension is unknown. A failure leaves the old file whole.
pub(crate) fn save(path: &Path, records: Vec<Record>) -> Result<Option<String>> {
    let (text, note) = compose(path, records)?;
    write_atomically(path, text.as_bytes())?;
    Ok(note)
}

/// What [`save`] would write to a new file with this extension, and its note.
pub(crate) fn to_text(extension: &str, mut record: Record) -> Result<(String, Option<String>)> {
    let Some(format) = Format::of_extension(&extension.to_lowercase()) else {
        let known = Format::ALL.map(Format::extension).join(", ");
        let why = format!("the formats are {known}, not {}", quoted(extension));
        return Err(Error::BadArgument(why));
    };
    record.origin = None;
    let path = Path::new("game").with_extension(format.extension());
    compose(&path, vec![record])
}

/// Fails unless [`save`] would work, and would keep comments and variations.
pub(crate) fn check_keeps_study(path: &Path, records: Vec<Record>) -> Result<()> {
    if !Format::of_extension(&extension(path)).is_some_and(Format::holds_trees) {
        let why = "a review is kept in a .sgf, .pgn, .tristone or .html file";
        return Err(Error::File(why.into()).at(shown(path)));
    }
    compose(path, records).map(drop)
}

fn compose(path: &Path, mut records: Vec<Record>) -> Result<(String, Option<String>)> {
    let extension = extension(path);
    let mut format = Format::of_extension(&extension);
    let mut others = Vec::new();
    if let Some((archive, origin)) = reopen(path, &records) {
        let own = archive.format();
        let own = own.ok_or_else(|| refusal(path, "is in a format that we only read"))?;
        // `.txt` and unknown extensions say little, so the file keeps its format.
        format = format.filter(|&it| it != Format::List).or(Some(own));
        (records, others) = among_others(&archive, &origin, records)
            .map_err(|error| refusal(path, &format!("has a game that would be lost ({error})")))?;
    }
    let unknown = (format.is_none() && !extension.is_empty()).then(|| {
        let extension = quoted(&extension);
        format!("the extension {extension} names no format, so the file is in Tristone's own")
    });
    // Our own format is plain text too, so it stands in for a list that would lose the game.
    let fits = |&format: &Format| format != Format::List || records.iter().all(list::fits);
    let format = format.filter(fits).unwrap_or(Format::Native);
    if format == Format::Native {
        records.iter_mut().try_for_each(Record::keep_redo)?;
    }
    let text = format.write(&records)?;
    if let Some(lost) = losses(format, others.iter().map(|&index| &records[index])) {
        return Err(refusal(path, &format!("has other games, and {lost}")));
    }
    Ok((text, unknown.or_else(|| losses(format, records.iter()))))
}

/// The file as it is now, if the records were read from it.
fn reopen(path: &Path, records: &[Record]) -> Option<(Archive, Origin)> {
    let origin = records.first()?.origin.clone()?;
    let is_origin = path.canonicalize().ok()? == origin.path;
    Some((is_origin.then(|| Archive::open(path))?.ok()?, origin))
}

/// All the file's games with `records` in their places, and the places of the others.
fn among_others(
    archive: &Archive,
    origin: &Origin,
    records: Vec<Record>,
) -> Result<(Vec<Record>, Vec<usize>)> {
    let (mut all, mut others) = (Vec::new(), Vec::new());
    let mut records = records.into_iter().peekable();
    for (index, game) in archive.games(origin.current).enumerate() {
        let is_here = |it: &Record| it.origin.as_ref().is_some_and(|it| it.number == index + 1);
        let new = records.next_if(is_here);
        others.extend(new.is_none().then_some(index));
        all.push(new.map_or(game, Ok)?);
    }
    all.extend(records);
    Ok((all, others))
}

fn refusal(path: &Path, why: &str) -> Error {
    Error::File(format!("{} {why}; save to another file", shown(path)))
}
