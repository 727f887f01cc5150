//! RenLib's `.lib`: one tree of Gomoku moves, depth first, as a point and flags for each node.

use crate::{
    error::{Error, Result},
    record::{
        draft::{Draft, Tolerance, check_depth},
        sgf::write_point,
        text::detect,
        tree::NodeId,
    },
    rules::{GameSpec, Move, Point},
};

pub const SIGNATURE: &[u8] = b"\xffRenLib\xff";
const HEADER_BYTES: usize = 20;
const SIZE: u8 = 15;
const CENTRE: u8 = 0x78;

const SIBLING_FOLLOWS: u8 = 0x80;
const NO_CHILD: u8 = 0x40;
const OLD_COMMENT: u8 = 0x20;
const MARKED: u8 = 0x10;
const COMMENT: u8 = 0x08;
const NO_MOVE: u8 = 0x02;
const EXTENDED: u8 = 0x01;
/// In the last of the two further bytes of flags.
const LABEL: u8 = 0x01;

/// The oldest libraries have no header, and begin in the centre.
pub fn is_headless(bytes: &[u8]) -> bool {
    bytes.first() == Some(&CENTRE)
}

/// A comment, or a point's label. They wait until all of them can show the encoding.
struct Text<'a> {
    node: NodeId,
    label_at: Option<Point>,
    bytes: &'a [u8],
}

struct Reader<'a> {
    pairs: &'a [[u8; 2]],
    draft: Draft,
    texts: Vec<Text<'a>>,
}

pub(in crate::record) fn read(bytes: &[u8]) -> Result<Draft> {
    let body = match is_headless(bytes) {
        true => bytes,
        false => bytes.get(HEADER_BYTES..).unwrap_or_default(),
    };
    let mut reader = Reader {
        pairs: body.as_chunks().0,
        draft: Draft::gomoku(SIZE),
        texts: Vec::new(),
    };
    reader.draft.tolerance = Tolerance::Any;
    let (mut forks, mut count) = (Vec::new(), 0);
    while let Some([code, flags]) = reader.next_pair() {
        count += 1;
        if flags & SIBLING_FOLLOWS != 0 {
            forks.push(reader.draft.at);
            check_depth(forks.len())?;
        }
        let at = |error: Error| error.at(format_args!("node {count}"));
        reader.read_node(code, flags, count == 1).map_err(at)?;
        if flags & NO_CHILD != 0 {
            let Some(fork) = forks.pop() else { break };
            reader.draft.at = fork;
        }
    }
    let notes = &mut reader.draft.notes;
    if !forks.is_empty() {
        // RenLib also leaves such flags in a single line that it saves from a larger tree.
        notes.push("variations that the library announces are missing; it may be cut short".into());
    } else if let left @ 1.. = reader.pairs.as_flattened().len() {
        notes.push(format!(
            "{left} bytes after the end of the tree are left out"
        ));
    }
    Ok(reader.finish())
}

impl<'a> Reader<'a> {
    fn next_pair(&mut self) -> Option<[u8; 2]> {
        self.pairs.split_off_first().copied()
    }

    fn read_node(&mut self, code: u8, flags: u8, is_first: bool) -> Result<()> {
        let [_, more_flags] = match flags & EXTENDED {
            0 => [0; 2],
            _ => self.next_pair().unwrap_or_default(),
        };
        let point = match (code % 16, code / 16) {
            (0, 0) => None,
            (column @ 1.., row @ ..SIZE) => Some(Point::new(column - 1, SIZE - 1 - row)),
            _ => return Err(Error::File(format!("{code} is not the number of a point"))),
        };
        let parent = self.draft.at;
        match (point, flags & NO_MOVE != 0) {
            (None, _) if is_first => {}
            // It only puts a label on the board, and must not stand in for the main line.
            (_, true) if flags & NO_CHILD != 0 => {}
            (_, true) => self.draft.add(None, None)?,
            _ => self.draft.play(point.map_or(Move::PASS, Move::place))?,
        }
        if flags & OLD_COMMENT != 0 {
            // Seven-bit text, whose last letter has the top bit set.
            let (bytes, last) = self.next_text(|byte| !byte.is_ascii());
            let letters = bytes.iter().chain(last).map(|&it| char::from(it & 0x7f));
            let comment: String = letters.filter(|&it| it != '\0').collect();
            self.draft
                .annotate()
                .add_comment(&with_line_break(&comment));
        } else if flags & COMMENT != 0 {
            self.keep_text(self.draft.at, None);
        }
        // Labels and marks show on the board while the move is still to be chosen.
        if more_flags & LABEL != 0 {
            self.keep_text(parent, point);
        }
        if let Some(point) = point.filter(|_| flags & MARKED != 0) {
            let place = write_point(point, GameSpec::GOMOKU);
            self.draft.tree[parent].annotate().add_property("MA", place);
        }
        Ok(())
    }

    /// The bytes before the one that ends the text, and that one. Texts are padded to whole pairs.
    fn next_text(&mut self, is_end: fn(u8) -> bool) -> (&'a [u8], Option<&'a u8>) {
        let bytes = self.pairs.as_flattened();
        let length = (bytes.iter().position(|&it| is_end(it))).unwrap_or(bytes.len());
        self.pairs = self.pairs.get(length / 2 + 1..).unwrap_or_default();
        (&bytes[..length], bytes.get(length))
    }

    fn keep_text(&mut self, node: NodeId, label_at: Option<Point>) {
        let (bytes, _) = self.next_text(|byte| byte == 0);
        self.texts.push(Text {
            node,
            label_at,
            bytes,
        });
    }

    fn finish(mut self) -> Draft {
        let foreign = self.texts.iter().filter(|it| !it.bytes.is_ascii());
        let sample: Vec<&[u8]> = foreign.map(|it| it.bytes).collect();
        let (encoding, note) = detect(&sample.join(&b'\n'));
        self.draft.notes.extend(note);
        for Text {
            node,
            label_at,
            bytes,
        } in self.texts
        {
            let text = encoding.decode_without_bom_handling(bytes).0;
            let annotation = self.draft.tree[node].annotate();
            match label_at.map(|point| write_point(point, GameSpec::GOMOKU)) {
                Some(place) => annotation.add_property("LB", format!("{place}:{text}")),
                None => annotation.add_comment(&with_line_break(&text)),
            }
        }
        self.draft
    }
}

/// A backspace parts a comment's one-line title from its body.
fn with_line_break(comment: &str) -> String {
    comment.replace('\x08', "\n")
}
