//! UTF-16, as Windows PowerShell's `>` writes it, turned into UTF-8 for the rest of the reader.

use std::io::{self, Read};

use super::Source;

/// Reads one code unit: `u16::from_le_bytes` or `u16::from_be_bytes`.
pub type ByteOrder = fn([u8; 2]) -> u16;

/// Two hyphens of 8-bit text, taken for one code unit.
const NARROW_HYPHENS: u16 = u16::from_le_bytes(*b"--");

pub fn decode(bytes: &[u8], order: ByteOrder) -> Vec<u8> {
    let (units, odd_byte) = bytes.as_chunks();
    // An 8-bit PEM block appended to UTF-16 would pass for Chinese prose, and be skipped. As a
    // control character, it is refused.
    let units = units.iter().map(|&unit| match order(unit) {
        NARROW_HYPHENS => 1,
        unit => unit,
    });
    let text: String =
        char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    [text.as_bytes(), odd_byte].concat()
}

pub fn transcode(source: Source, order: ByteOrder) -> Source {
    Source::new(Transcoder { source, order }, None)
}

struct Transcoder {
    source: Source,
    order: ByteOrder,
}

impl Read for Transcoder {
    /// Never splits a surrogate pair, which may be part of a passphrase.
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let order = self.order;
        let is_half_a_pair =
            |bytes: &[u8]| bytes.last_chunk().is_some_and(|&unit| order(unit) & 0xfc00 == 0xd800);
        if is_half_a_pair(self.source.peek(2)?) {
            self.source.peek(4)?;
        }
        let window = self.source.window();
        // A code unit becomes at most three bytes.
        let mut len = match window.len() {
            1 => 1,
            len => 2 * (len / 2).min(out.len() / 3),
        };
        if len > 2 && is_half_a_pair(&window[..len]) {
            len -= 2;
        }
        let text = decode(&window[..len], order);
        out[..text.len()].copy_from_slice(&text);
        self.source.consume(len);
        Ok(text.len())
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Read};

    use super::super::{Source, first_line};

    #[test]
    fn a_passphrase_survives_a_read_that_ends_anywhere() {
        let passphrase = "a\u{1f511}\u{1f512}b";
        let text = format!("\u{feff}{passphrase}\r\n");
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for cut in 0..bytes.len() {
            let [start, rest] =
                [&bytes[..cut], &bytes[cut..]].map(|part| Cursor::new(part.to_vec()));
            let line = first_line(Source::new(start.chain(rest), None)).unwrap();
            assert_eq!(line, passphrase.as_bytes(), "cut at {cut}");
        }
    }
}
