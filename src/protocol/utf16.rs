//! Command files that Windows saved as UTF-16, decoded on the way in.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, UTF_16LE};

/// The source as UTF-8, if it opens with a UTF-16 byte-order mark, and otherwise unchanged.
pub(super) fn as_utf8<'a>(mut source: impl BufRead + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    // Neither byte can begin UTF-8, so no other input waits for a second one.
    if !matches!(source.fill_buf()?, [0xff | 0xfe, ..]) {
        return Ok(Box::new(source));
    }
    let mut mark = Vec::new();
    source.by_ref().take(2).read_to_end(&mut mark)?;
    let is_marked = matches!(mark[..], [0xff, 0xfe] | [0xfe, 0xff]);
    let source = Cursor::new(mark).chain(source);
    if !is_marked {
        return Ok(Box::new(source));
    }
    // The decoder takes the byte order from the mark.
    let decoder = UTF_16LE.new_decoder();
    Ok(Box::new(BufReader::new(Decoded { source, decoder })))
}

struct Decoded<R> {
    source: R,
    decoder: Decoder,
}

impl<R: BufRead> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let bytes = self.source.fill_buf()?;
            let (_, read, written, _) = self.decoder.decode_to_utf8(bytes, buffer, false);
            self.source.consume(read);
            if written > 0 || read == 0 {
                return Ok(written);
            }
        }
    }
}
