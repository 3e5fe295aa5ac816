//! The first line of a passphrase file.

use encoding_rs::Encoding;

use crate::read::{MAX_RECORD, Result, Source, is_clean_utf8};

#[derive(Clone)]
pub struct FirstLine {
    /// Without the line end or a byte-order mark.
    pub bytes: Vec<u8>,
    /// Whether what was read beyond it holds more than white space.
    pub has_sequel: bool,
    /// Whether that is not text, so that the line end is an accident.
    pub cuts_binary_short: bool,
}

impl FirstLine {
    pub fn of(mut source: Source) -> Result<Self> {
        // A pipe may stay open after its first line, so there is no waiting for more.
        let utf16 = Encoding::for_bom(source.peek(2)?);
        // A byte that is left over after UTF-16 decodes as U+FFFD. It counts as itself, and is most often
        // an 8-bit line end.
        let odd_byte = match source.size {
            _ if utf16.is_none() => None,
            Some(size) if size % 2 == 0 => None,
            Some(size) => source.peek((size as usize).min(MAX_RECORD))?.last().copied(),
            None => Some(b'\n'),
        };
        if let Some((encoding, _)) = utf16 {
            source = source.decoded(encoding);
        }
        let end = source.find(1, |text| memchr::memchr(b'\n', text))?;
        let (line, rest) = source.window().split_at(end.unwrap_or(source.window().len()));
        let mark = if utf16.is_some() { "" } else { "\u{feff}" };
        let line = line.strip_prefix(mark.as_bytes()).unwrap_or(line);
        let line = &match (line.strip_suffix("\u{fffd}".as_bytes()), odd_byte, end) {
            (Some(start), Some(b'\n'), None) => start.to_vec(),
            (Some(start), Some(byte), None) => [start, &[byte]].concat(),
            _ => line.to_vec(),
        };
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        let has_sequel = !rest.trim_ascii().is_empty();
        Ok(Self { bytes: line.to_vec(), has_sequel, cuts_binary_short: !is_clean_utf8(rest) })
    }
}
