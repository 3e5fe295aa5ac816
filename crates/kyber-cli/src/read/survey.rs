//! Decides a file's encoding, once, from its start: PEM, hex, base64, DER, and otherwise raw.

use std::io::Cursor;

use super::digits::{self, Alphabet, is_control};
use super::utf16::{self, ByteOrder};
use super::{Problem, Result, Source, pem, structure};

/// Room for `openssl x509 -text` before the first block, even with an SLH-DSA signature.
const PREFIX: usize = 256 << 10;

/// Few enough characters that words are not taken for base64, and fewer than any record has.
const MIN_BASE64: usize = 40;

/// What the start of a file says about it.
#[derive(Default)]
pub struct Survey {
    pub is_pem: bool,
    /// For text other than PEM.
    pub alphabet: Option<Alphabet>,
    /// Whether the bytes, once any alphabet is decoded, are DER.
    pub is_der: bool,
    /// The first of those bytes.
    pub sample: Vec<u8>,
    /// How many of them there are in the file, if that is known yet.
    pub total: Option<u64>,
    /// How many of them the first line holds, in text.
    pub first_line: Option<u64>,
}

impl Survey {
    /// Also returns the source, which now gives UTF-8 if the file is UTF-16.
    pub fn of(mut source: Source) -> Result<(Self, Source)> {
        if let Some(order) = utf16_order(source.peek(PREFIX)?) {
            source = utf16::transcode(source, order);
        }
        let size = source.size();
        let prefix = source.peek(PREFIX)?;
        let is_whole = prefix.len() < PREFIX;
        let mut survey = if pem::occurs_in(prefix) {
            Self { is_pem: true, ..Self::default() }
        } else if is_text(prefix) {
            Self::of_text(prefix, is_whole)?
        } else {
            let total = if is_whole { Some(prefix.len() as u64) } else { size };
            Self { sample: prefix.to_vec(), total, ..Self::default() }
        };
        survey.is_der = structure::starts_with_der(&survey.sample);
        Ok((survey, source))
    }

    fn of_text(text: &[u8], is_whole: bool) -> Result<Self> {
        let alphabet = alphabet_of(text)?;
        let mut survey = Self { alphabet: Some(alphabet), ..Self::default() };
        // Padding ends a run of base64, and another may start on the next line.
        let (mut run, mut total) = (Vec::new(), 0);
        let mut lines = digits::lines(text).peekable();
        while let Some(line) = lines.next() {
            alphabet.gather(line, &mut run);
            let len = alphabet.bytes_in(alphabet.unpadded(&run).len()) as u64;
            survey.first_line = survey.first_line.or((len > 0).then_some(len));
            if run.ends_with(b"=") || lines.peek().is_none() {
                if total == 0 {
                    // Damage in a later record must not hide what the first is.
                    let start = &run[..run.len().min(alphabet.digits_for(structure::SAMPLE))];
                    let whole = alphabet.decode(&run);
                    survey.sample = whole.unwrap_or_else(|| alphabet.decode_start(start));
                }
                total += len;
                run.clear();
            }
        }
        survey.total = is_whole.then_some(total);
        Ok(survey)
    }

    /// The name under which `inspect` reports the encoding.
    pub fn encoding(&self) -> &'static str {
        match self.alphabet {
            Some(alphabet) => alphabet.name(),
            None if self.is_pem => "pem",
            None if self.is_der => "der",
            None => "raw",
        }
    }
}

/// Whether a file of just these `bytes` would be read as they are, and not as text or DER.
pub fn passes_for_raw(bytes: &[u8]) -> bool {
    let source = Source::new(Cursor::new(bytes.to_vec()), None);
    Survey::of(source).is_ok_and(|(survey, _)| survey.encoding() == "raw" && survey.sample == bytes)
}

/// One raw seed in 32,768 starts with a byte-order mark, so a mark counts only if text follows.
fn utf16_order(prefix: &[u8]) -> Option<ByteOrder> {
    let orders: [ByteOrder; 2] = [
        |unit| mark_narrow_pem(u16::from_le_bytes(unit)),
        |unit| mark_narrow_pem(u16::from_be_bytes(unit)),
    ];
    let units = prefix.as_chunks().0;
    orders.into_iter().find(|order| {
        let has_mark = units.first().is_some_and(|&unit| order(unit) == 0xfeff);
        let high_bytes = units.iter().take(16).fold(0, |bits, &unit| bits | order(unit) >> 8);
        (has_mark || (high_bytes == 0 && !units.is_empty())) && {
            // Random code units are mostly printable, so they must be mostly ASCII as well.
            let narrow = units.iter().filter(|&&unit| order(unit) < 0x100).count();
            let text = utf16::decode(prefix, *order);
            pem::occurs_in(&text) || (is_text(&text) && narrow >= (units.len() - 1) * 9 / 10)
        }
    })
}

/// An 8-bit PEM block appended to UTF-16 would pass for Chinese prose, and be skipped. With a control
/// character for each pair of its hyphens, it is refused.
fn mark_narrow_pem(unit: u16) -> u16 {
    if unit == u16::from_le_bytes(*b"--") { 1 } else { unit }
}

fn is_text(bytes: &[u8]) -> bool {
    let controls = digits::count(bytes, is_control);
    let unprintable = controls + digits::count(bytes, |byte| byte >= 0x80);
    // Hex with one damaged byte must not pass for raw records, twice as many. Random bytes are
    // 60% unprintable.
    let is_nearly_ascii = bytes.len() > 64 && unprintable <= bytes.len() / 50;
    let is_utf8 = || str::from_utf8(bytes).err().is_none_or(|error| error.error_len().is_none());
    is_nearly_ascii || (controls == 0 && is_utf8())
}

/// A few stray characters do not change the verdict: hex with a typing error would otherwise be
/// valid base64. They are reported later, with their line.
fn alphabet_of(text: &[u8]) -> Result<Alphabet> {
    let mostly = |alphabet: Alphabet| {
        let mut digits = Vec::new();
        alphabet.gather(text, &mut digits);
        (alphabet.count_digits(&digits) * 10 >= digits.len() * 9).then_some(digits)
    };
    let is_padded = digits::lines(text).any(|line| line.trim_ascii().ends_with(b"="));
    match mostly(Alphabet::Hex) {
        Some(digits) if digits.is_empty() => {
            Err(Problem::new("the file is empty").remedy("check the step that was to write it"))
        }
        Some(_) if !is_padded => Ok(Alphabet::Hex),
        _ if mostly(Alphabet::Base64).is_some_and(|digits| digits.len() >= MIN_BASE64) => {
            Ok(Alphabet::Base64)
        }
        _ => Err(Problem::new("this is text, but not PEM, hex or base64")
            .remedy("check that this is the right file")),
    }
}
