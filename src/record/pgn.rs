//! Reversi games in PGN, as the WTHOR database is often converted.

use nom::{
    IResult, Parser,
    bytes::complete::tag,
    character::complete::{alphanumeric1, char, space0, space1},
    combinator::rest,
    sequence::delimited,
};

use super::{
    Loaded, Record,
    format::unfit,
    list::{is_result, without_inner_passes},
    replay::{Line, Replay, no_such_game},
    setup::is_set_up,
    text::one_line,
    tree::unescaped,
};
use crate::{
    error::{Error, Result, quoted},
    rules::{GameSpec, Position, Side, notation::parse_moves},
};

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
            let won = |side: Side| ["1-0", "0-1"][side.index()];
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

/// The key of a tag line, and what follows its opening quote.
fn tag_line(line: &str) -> IResult<&str, (&str, &str)> {
    let key = delimited((char('['), space0), alphanumeric1, (space1, tag("\"")));
    (key, rest).parse(line)
}

pub(super) fn is_tag(line: &str) -> bool {
    tag_line(line).is_ok()
}

pub(super) fn read(text: &str, wanted: usize) -> Result<Loaded> {
    let mut replay = Replay::new(Position::start(GameSpec::Reversi));
    let mut asides = Asides::default();
    let (mut count, mut was_tag) = (0, false);
    for line in Line::all(text) {
        let tag = tag_line(line.text).ok().map(|parsed| parsed.1);
        // A game without moves is followed at once by the next one's first tag.
        let opens = |(key, _): (&str, &str)| !was_tag || key.eq_ignore_ascii_case("event");
        count += usize::from(tag.is_some_and(opens));
        was_tag = tag.is_some();
        if count > wanted {
            break;
        } else if count == wanted {
            line.read(|text| match tag {
                Some((key, value)) => read_tag(key, value, &mut replay.record),
                None => read_moves(&asides.remove_from(text), &mut replay),
            })?;
        }
    }
    if count < wanted {
        return Err(no_such_game(wanted, count));
    }
    Ok(replay.finish())
}

fn read_tag(key: &str, rest: &str, record: &mut Record) -> Result<()> {
    let (value, _) = rest
        .rsplit_once('"')
        .ok_or_else(|| Error::File(format!("the tag {} is not closed", quoted(key))))?;
    if let Some(index) = NAME_TAGS.iter().position(|it| it.eq_ignore_ascii_case(key)) {
        record.names[index] = one_line(&unescaped(value));
    } else if key.eq_ignore_ascii_case("fen") {
        record.position = record.position.with_fen(value)?;
    }
    Ok(())
}

fn read_moves(text: &str, replay: &mut Replay) -> Result<()> {
    let words = text.split_whitespace();
    for word in words.filter(|word| !is_result(word) && !word.starts_with('$')) {
        replay.play_all(&parse_moves(word.trim_end_matches(['!', '?']))?)?;
    }
    Ok(())
}

/// The comments and variations that are open; they may span lines.
#[derive(Default)]
struct Asides {
    in_comment: bool,
    variations: usize,
}

impl Asides {
    fn remove_from(&mut self, line: &str) -> String {
        let mut kept = String::new();
        for letter in line.chars() {
            match letter {
                _ if self.in_comment => self.in_comment = letter != '}',
                ';' => break,
                '{' => self.in_comment = true,
                '(' => self.variations += 1,
                ')' if self.variations > 0 => self.variations -= 1,
                _ if self.variations == 0 => kept.push(letter),
                _ => {}
            }
        }
        kept
    }
}
