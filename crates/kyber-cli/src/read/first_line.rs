//! The first line of a passphrase file.

use super::digits::is_control;
use super::{Result, Source, utf16};

pub struct FirstLine {
    /// Without the line end or a byte-order mark.
    pub bytes: Vec<u8>,
    /// Whether what was read beyond it is not text, so that its line end is an accident.
    pub cuts_binary_short: bool,
}

impl FirstLine {
    pub fn of(mut source: Source) -> Result<Self> {
        // A pipe may stay open after its first line, so there is no waiting for more.
        match source.peek(2)? {
            [0xff, 0xfe] => source = utf16::transcode(source, u16::from_le_bytes),
            [0xfe, 0xff] => source = utf16::transcode(source, u16::from_be_bytes),
            _ => {}
        }
        let end = source.find(1, |text| memchr::memchr(b'\n', text))?;
        let (line, rest) = source.window().split_at(end.unwrap_or(source.window().len()));
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        // The read may have ended inside a character.
        let is_utf8 =
            str::from_utf8(rest).map_or_else(|error| error.error_len().is_none(), |_| true);
        Ok(Self {
            bytes: line.strip_suffix(b"\r").unwrap_or(line).to_vec(),
            cuts_binary_short: !is_utf8 || rest.iter().copied().any(is_control),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Read};

    use super::{FirstLine, Source};

    #[test]
    fn a_passphrase_survives_a_read_that_ends_anywhere() {
        let passphrase = "a\u{1f511}\u{1f512}\u{2d2d}b";
        let text = format!("\u{feff}{passphrase}\r\n");
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for cut in 0..bytes.len() {
            let [start, rest] =
                [&bytes[..cut], &bytes[cut..]].map(|part| Cursor::new(part.to_vec()));
            let line = FirstLine::of(Source::new(start.chain(rest), None)).unwrap();
            assert_eq!(line.bytes, passphrase.as_bytes(), "cut at {cut}");
        }
    }
}
