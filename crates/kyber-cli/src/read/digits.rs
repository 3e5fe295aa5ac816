//! Hex and base64 as people paste them.
//!
//! The digits may be secret. Branches here tell a digit from a separator, never one digit from
//! another, and the decoders take constant time.

use base64ct::{Base64Unpadded, Base64UrlUnpadded, Encoding};

use super::Problem;

/// What editors and concatenation leave in text: a byte-order mark, a no-break space, a zero-width
/// space, DOS's end-of-file mark, and the stand-in for an 8-bit line end after UTF-16.
pub const INVISIBLE: [char; 5] = ['\u{feff}', '\u{a0}', '\u{200b}', '\x1a', '\u{fffd}'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alphabet {
    Hex,
    Base64,
    Base64Url,
}

impl Alphabet {
    pub const ALL: [Self; 3] = [Self::Hex, Self::Base64, Self::Base64Url];

    pub fn name(self) -> &'static str {
        match self {
            Self::Hex => "hex",
            Self::Base64 => "base64",
            Self::Base64Url => "base64url",
        }
    }

    /// The number of digits, without padding, that spell `bytes` bytes.
    pub fn digits_for(self, bytes: usize) -> usize {
        (8 * bytes).div_ceil(self.bits())
    }

    pub fn bytes_in(self, digits: &[u8]) -> usize {
        self.unpadded(digits).len() * self.bits() / 8
    }

    fn bits(self) -> usize {
        if self == Self::Hex { 4 } else { 6 }
    }

    pub fn count_digits(self, text: &[u8]) -> usize {
        let (letters, [mark, other_mark]) = match self {
            Self::Hex => (6, *b"00"),
            Self::Base64 => (26, *b"+/"),
            Self::Base64Url => (26, *b"-_"),
        };
        count(text, |byte| {
            let is_letter = (byte | 0x20).wrapping_sub(b'a') < letters;
            (byte.wrapping_sub(b'0') < 10) | is_letter | (byte == mark) | (byte == other_mark)
        })
    }

    /// Whether `text` is digits and nothing else.
    pub fn spells(self, text: &[u8]) -> bool {
        self.count_digits(text) == text.len()
    }

    pub fn stray_character(self) -> Problem {
        let cause = format!("a character is not {}, unlike the rest", self.name());
        Problem::new(cause).remedy("correct or remove it")
    }

    /// Appends `text` to `digits`, less its separators. Padding and stray characters stay.
    pub fn gather(self, text: &[u8], digits: &mut Vec<u8>) {
        digits.reserve(text.len());
        for line in lines(text).map(<[u8]>::trim_ascii) {
            if self.spells(line) {
                digits.extend_from_slice(line);
            } else {
                self.gather_separated(line, digits);
            }
        }
    }

    pub fn digits_of(self, text: &[u8]) -> Vec<u8> {
        let mut digits = Vec::new();
        self.gather(text, &mut digits);
        digits
    }

    fn gather_separated(self, mut line: &[u8], digits: &mut Vec<u8>) {
        // Mail programs quote with '>'.
        let punctuation: &[u8] = if self == Self::Hex { b">\"':,-" } else { b">\"'" };
        while let Some(&byte) = line.first() {
            let invisible = INVISIBLE
                .iter()
                .find(|mark| line.starts_with(mark.encode_utf8(&mut [0; 4]).as_bytes()));
            let has_prefix =
                line.get(1).is_some_and(|&next| self == Self::Hex && next | 0x20 == b'x');
            let len = match invisible {
                Some(mark) => mark.len_utf8(),
                None if has_prefix && byte == b'0' => 2,
                None if is_space(byte) || punctuation.contains(&byte) => 1,
                None => {
                    digits.push(byte);
                    1
                }
            };
            line = &line[len..];
        }
    }

    /// `digits` without base64's padding.
    pub fn unpadded(self, digits: &[u8]) -> &[u8] {
        let padding = digits.iter().rev().take(2).take_while(|&&byte| byte == b'=').count();
        if self == Self::Hex { digits } else { &digits[..digits.len() - padding] }
    }

    pub fn decode(self, digits: &[u8]) -> Option<Vec<u8>> {
        let (digits, mut bytes) = (self.unpadded(digits), vec![0; self.bytes_in(digits)]);
        let is_valid = match self {
            Self::Hex => base16ct::mixed::decode(digits, &mut bytes).is_ok(),
            Self::Base64 => Base64Unpadded::decode(digits, &mut bytes).is_ok(),
            Self::Base64Url => Base64UrlUnpadded::decode(digits, &mut bytes).is_ok(),
        };
        is_valid.then_some(bytes)
    }

    /// Up to `len` bytes from the start of `digits`, which may stop anywhere. Invalid ones give none.
    pub fn decode_start(self, digits: &[u8], len: usize) -> Vec<u8> {
        let digits = &digits[..digits.len().min(self.digits_for(len))];
        let whole_groups = &digits[..digits.len() - digits.len() % 4];
        self.decode(digits).or_else(|| self.decode(whole_groups)).unwrap_or_default()
    }
}

/// Resolves the escapes of JSON strings and .env values, such as `\n` and `\/`. A line end that was
/// spelled out becomes CR, so that the lines of the file keep their numbers.
pub fn unescaped(text: &[u8]) -> Vec<u8> {
    let resolve = |piece: &[u8]| {
        let len = piece.iter().take_while(|byte| !b"\"\r\n".contains(byte)).count();
        match serde_json::from_slice::<String>(&[b"\"", &piece[..len], b"\""].concat()) {
            Ok(value) => [value.replace('\n', "\r").as_bytes(), &piece[len..]].concat(),
            Err(_) => piece.to_vec(),
        }
    };
    text.split_inclusive(|byte| b"\"\r\n".contains(byte)).flat_map(resolve).collect()
}

/// 8-bit text that was appended to UTF-16 has been decoded as Chinese. This restores its bytes, in either order.
pub fn narrowed(text: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    [u16::to_le_bytes, u16::to_be_bytes].into_iter().filter(|_| !text.is_ascii()).map(|order| {
        let text = String::from_utf8_lossy(text);
        let wide = text.encode_utf16().filter(|&unit| unit > 0xff);
        wide.flat_map(order).filter(|&byte| byte != 0).collect()
    })
}

/// White space, with the vertical tab and DOS's end-of-file mark.
fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') < 5) | (byte == 0x1a)
}

pub fn is_control(byte: u8) -> bool {
    ((byte < b' ') | (byte == 0x7f)) & !is_space(byte)
}

/// Whether `bytes` are UTF-8 without control characters. They may stop inside a character.
pub fn is_clean_utf8(bytes: &[u8]) -> bool {
    count(bytes, is_control) == 0
        && str::from_utf8(bytes).err().is_none_or(|error| error.error_len().is_none())
}

/// Counts without a branch on any byte.
pub fn count(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    // Sums that fit a byte let the compiler use every lane of a vector.
    let count_block = |block: &[u8]| block.iter().map(|&byte| u8::from(test(byte))).sum::<u8>();
    bytes.chunks(128).map(|block| usize::from(count_block(block))).sum()
}

pub fn find_line_end(text: &[u8]) -> Option<usize> {
    memchr::memchr2(b'\n', b'\r', text)
}

/// Splits at LF and at CR, so CRLF gives an empty line.
pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let len = find_line_end(text).or((!text.is_empty()).then_some(text.len()))?;
        let line = &text[..len];
        text = text.get(len + 1..).unwrap_or_default();
        Some(line)
    })
}
