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
    /// A surrogate pair that two reads split becomes two replacement characters. It can only be in
    /// the prose around a block.
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.source.peek(2)?;
        let window = self.source.window();
        // A code unit becomes at most three bytes.
        let len = match window.len() {
            1 => 1,
            len => 2 * (len / 2).min(out.len() / 3),
        };
        let text = decode(&window[..len], self.order);
        out[..text.len()].copy_from_slice(&text);
        self.source.consume(len);
        Ok(text.len())
    }
}
