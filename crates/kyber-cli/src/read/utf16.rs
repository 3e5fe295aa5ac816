//! UTF-16, as Windows PowerShell's `>` writes it, turned into UTF-8 for the rest of the reader.

use std::io::{self, Read};

use super::Source;

/// Reads one code unit, as `u16::from_le_bytes` does.
pub type ByteOrder = fn([u8; 2]) -> u16;

pub fn decode(bytes: &[u8], order: ByteOrder) -> Vec<u8> {
    let (units, odd_byte) = bytes.as_chunks();
    let units = units.iter().copied().map(order);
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
