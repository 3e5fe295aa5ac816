//! Decides a file's encoding, once, from its start: PEM, JWK, age's, hex, base64, DER, and otherwise raw.

use std::io::Cursor;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use memchr::memmem;

use super::{Alphabet, Problem, Result, Source, age_keys, digits, foreign, structure};

/// Room for `openssl x509 -text` before the first block, even with an SLH-DSA signature.
const PREFIX: usize = 256 << 10;

/// Few enough characters that words are not taken for base64, and fewer than any record has.
const MIN_BASE64: usize = 40;

#[derive(Default, PartialEq, Eq)]
pub enum Format {
    Pem,
    Jwk,
    Age,
    Der,
    #[default]
    Raw,
}

/// What the start of a file says about it.
#[derive(Default)]
pub struct Survey {
    pub format: Format,
    /// For DER or raw bytes that are spelled as text.
    pub alphabet: Option<Alphabet>,
    /// The first of those bytes.
    pub sample: Vec<u8>,
    /// How many of them there are in the file, if that is known yet.
    pub total: Option<u64>,
    /// How many of them the first line holds, in text.
    pub first_line: Option<u64>,
    /// The likely cause, should the first record turn out to be unreadable.
    pub doubt: Option<Problem>,
}

impl Survey {
    /// Also returns the source, which now gives UTF-8 if the file is UTF-16.
    pub fn of(source: Source) -> Result<(Self, Source)> {
        let mut source = without_utf16(source)?;
        let (size, prefix) = (source.size, source.peek(PREFIX)?);
        let (is_whole, is_text) = (prefix.len() < PREFIX, is_text(prefix));
        if let Some(format) = labelled_format(prefix, is_text) {
            return Ok((Self { format, ..Self::default() }, source));
        }
        let by_start = foreign::of_start(prefix);
        let mut survey = if is_text {
            let explain = |problem| by_start.map_or(problem, |format| format.problem("this"));
            Self::of_text(prefix, is_whole).map_err(explain)?
        } else {
            let total = if is_whole { Some(prefix.len() as u64) } else { size };
            Self { sample: prefix.to_vec(), total, ..Self::default() }
        };
        let mut foreign = by_start.or(foreign::of_bytes(&survey.sample));
        if structure::starts_with_der(&survey.sample) {
            (survey.format, foreign) = (Format::Der, foreign::of_der(&survey.sample));
        }
        survey.doubt = foreign.map(|format| format.problem("this")).or(survey.doubt);
        Ok((survey, source))
    }

    fn of_text(text: &[u8], is_whole: bool) -> Result<Self> {
        let alphabet = alphabet_of(text)?;
        let (all, len) = (alphabet.digits_of(text), |run: &[u8]| alphabet.bytes_in(run) as u64);
        // Padding ends a run of base64, and another may follow.
        let is_padding = |&byte: &u8| byte == b'=' && alphabet != Alphabet::Hex;
        let mut lines = text.split(|&byte| byte == b'\n').map(|line| alphabet.digits_of(line));
        let stray =
            lines.clone().position(|line| !line.split(is_padding).all(|run| alphabet.spells(run)));
        // Damage in a later record must not hide what the first is.
        let first = all.split(is_padding).next().unwrap_or_default();
        let start = || alphabet.decode_start(first, structure::SAMPLE);
        Ok(Self {
            format: Format::Raw,
            alphabet: Some(alphabet),
            sample: alphabet.decode(first).unwrap_or_else(start),
            total: is_whole.then(|| all.split(is_padding).map(len).sum()),
            first_line: lines.find(|line| !line.is_empty()).map(|line| len(&line)),
            // A stray character has been counted as a digit, so no message should rest on the lengths.
            doubt: stray.map(|index| alphabet.stray_character().on_line(index as u64 + 1)),
        })
    }

    /// The name under which `inspect` reports the encoding.
    pub fn encoding(&self) -> &'static str {
        match (self.alphabet, &self.format) {
            (Some(alphabet), _) => alphabet.name(),
            (None, Format::Pem) => "pem",
            (None, Format::Jwk) => "jwk",
            (None, Format::Age) => "age",
            (None, Format::Der) => "der",
            (None, Format::Raw) => "raw",
        }
    }
}

fn labelled_format(prefix: &[u8], is_text: bool) -> Option<Format> {
    if has_pem(prefix) {
        Some(Format::Pem)
    } else if is_text && is_json(prefix) {
        Some(Format::Jwk)
    } else {
        age_keys::is_in(prefix).then_some(Format::Age)
    }
}

/// Whether a file of just these `bytes` would be read as they are, and not as text or DER.
pub fn passes_for_raw(bytes: &[u8]) -> bool {
    let source = Source::new(Cursor::new(bytes.to_vec()), None);
    Survey::of(source).is_ok_and(|(survey, _)| survey.encoding() == "raw" && survey.sample == bytes)
}

/// The same source, which gives UTF-8 if the file is UTF-16.
pub fn without_utf16(mut source: Source) -> Result<Source> {
    Ok(match utf16_of(source.peek(PREFIX)?) {
        Some(encoding) => source.decoded(encoding),
        None => source,
    })
}

/// UTF-16 starts with a byte-order mark or with a zero in every other byte. So does one raw seed in
/// a hundred, and so what follows must be PEM or mostly Latin text.
fn utf16_of(prefix: &[u8]) -> Option<&'static Encoding> {
    let encoding = match prefix {
        [0xff, 0xfe, ..] | [_, 0, ..] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, _, ..] => UTF_16BE,
        _ => return None,
    };
    let (text, _) = encoding.decode_with_bom_removal(prefix);
    let is_latin = text.chars().filter(|&c| c > '\u{ff}').count() <= prefix.len() / 20;
    (has_pem(text.as_bytes()) || (is_latin && is_text(text.as_bytes()))).then_some(encoding)
}

/// Whether `text` has a boundary, be it only the end of a block.
fn has_pem(text: &[u8]) -> bool {
    memmem::find(text, b"-----BEGIN ").or_else(|| memmem::find(text, b"-----END ")).is_some()
}

fn is_json(text: &[u8]) -> bool {
    let mut marks = text.iter().copied().filter(u8::is_ascii_graphic);
    matches!([marks.next(), marks.next()], [Some(b'{'), Some(b'"')] | [Some(b'['), Some(b'{')])
}

fn is_text(bytes: &[u8]) -> bool {
    let unprintable = digits::count(bytes, |byte| digits::is_control(byte) | (byte >= 0x80));
    // Hex with one damaged byte must not pass for raw records, twice as many. Random bytes are
    // 60% unprintable.
    (bytes.len() > 64 && unprintable <= bytes.len() / 50) || digits::is_clean_utf8(bytes)
}

/// A few stray characters do not change the verdict: hex with a typing error would otherwise be
/// valid base64. They are reported later, with their line.
fn alphabet_of(text: &[u8]) -> Result<Alphabet> {
    let [hex, base64] = [Alphabet::Hex, Alphabet::Base64].map(|alphabet| alphabet.digits_of(text));
    let is_mostly = |of: Alphabet, text: &[u8]| of.count_digits(text) * 10 >= text.len() * 9;
    let is_url = Alphabet::Base64Url.count_digits(&base64) > Alphabet::Base64.count_digits(&base64);
    let dialect = if is_url { Alphabet::Base64Url } else { Alphabet::Base64 };
    let is_padded = digits::lines(text).any(|line| line.trim_ascii().ends_with(b"="));
    if hex.is_empty() {
        Err(Problem::empty_file())
    } else if is_mostly(Alphabet::Hex, &hex) && !is_padded {
        Ok(Alphabet::Hex)
    } else if is_mostly(dialect, &base64) && base64.len() >= MIN_BASE64 {
        Ok(dialect)
    } else {
        Err(Problem::unexpected("this is text, but not PEM, hex or base64, nor a JSON Web Key"))
    }
}
