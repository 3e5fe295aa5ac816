//! The first line of a passphrase file.

use encoding_rs::Encoding;

use super::digits::is_clean_utf8;
use super::{Result, Source};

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
        let may_be_odd = utf16.is_some() && source.size.is_none_or(|size| size % 2 == 1);
        if let Some((encoding, _)) = utf16 {
            source = source.decoded(encoding);
        }
        let end = source.find(1, |text| memchr::memchr(b'\n', text))?;
        let (line, rest) = source.window().split_at(end.unwrap_or(source.window().len()));
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        // An 8-bit line end after UTF-16 is half a character, and decodes as U+FFFD.
        let half = line.strip_suffix("\u{fffd}".as_bytes()).filter(|_| may_be_odd && end.is_none());
        let line = half.unwrap_or(line);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        let has_sequel = !rest.trim_ascii().is_empty();
        Ok(Self { bytes: line.to_vec(), has_sequel, cuts_binary_short: !is_clean_utf8(rest) })
    }
}
