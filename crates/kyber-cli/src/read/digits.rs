//! Hex and base64 as people paste them.
//!
//! The digits may be secret. Branches here tell a digit from a separator, never one digit from
//! another, and the decoders take constant time.

use base64ct::{Base64Unpadded, Encoding};

/// What word processors and concatenation leave in text: a byte-order mark, a no-break space and a
/// zero-width space.
const INVISIBLE: [&str; 3] = ["\u{feff}", "\u{a0}", "\u{200b}"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alphabet {
    Hex,
    Base64,
}

impl Alphabet {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hex => "hex",
            Self::Base64 => "base64",
        }
    }

    /// The number of digits, without padding, that spell `bytes` bytes.
    pub fn digits_for(self, bytes: usize) -> usize {
        (8 * bytes).div_ceil(self.bits())
    }

    pub fn bytes_in(self, digits: usize) -> usize {
        digits * self.bits() / 8
    }

    fn bits(self) -> usize {
        match self {
            Self::Hex => 4,
            Self::Base64 => 6,
        }
    }

    pub fn count_digits(self, text: &[u8]) -> usize {
        let decimal = |byte: u8| byte.wrapping_sub(b'0') < 10;
        let letter = |byte: u8, letters: u8| (byte | 0x20).wrapping_sub(b'a') < letters;
        match self {
            Self::Hex => count(text, |byte| decimal(byte) | letter(byte, 6)),
            Self::Base64 => count(text, |byte| {
                decimal(byte) | letter(byte, 26) | (byte == b'+') | (byte == b'/')
            }),
        }
    }

    /// Appends `text` to `digits`, less its separators. Padding and stray characters stay.
    pub fn gather(self, text: &[u8], digits: &mut Vec<u8>) {
        digits.reserve(text.len());
        for line in lines(text).map(<[u8]>::trim_ascii) {
            if self.count_digits(line) == line.len() {
                digits.extend_from_slice(line);
            } else {
                self.gather_separated(line, digits);
            }
        }
    }

    fn gather_separated(self, mut line: &[u8], digits: &mut Vec<u8>) {
        // Mail programs quote with '>'.
        let punctuation: &[u8] = if self == Self::Hex { b">:,-" } else { b">" };
        while let Some(&byte) = line.first() {
            let invisible = INVISIBLE.iter().find(|mark| line.starts_with(mark.as_bytes()));
            let has_prefix =
                line.get(1).is_some_and(|&next| self == Self::Hex && next | 0x20 == b'x');
            let len = match invisible {
                Some(mark) => mark.len(),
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
        if self == Self::Base64 { &digits[..digits.len() - padding] } else { digits }
    }

    pub fn decode(self, digits: &[u8]) -> Option<Vec<u8>> {
        let mut bytes = vec![0; self.bytes_in(self.unpadded(digits).len())];
        let is_valid = match self {
            Self::Hex => base16ct::mixed::decode(digits, &mut bytes).is_ok(),
            Self::Base64 => Base64Unpadded::decode(self.unpadded(digits), &mut bytes).is_ok(),
        };
        is_valid.then_some(bytes)
    }

    /// The bytes at the start of `digits`, which may stop anywhere. Invalid digits give none.
    pub fn decode_start(self, digits: &[u8]) -> Vec<u8> {
        let whole_groups = &digits[..digits.len() - digits.len() % 4];
        self.decode(digits).or_else(|| self.decode(whole_groups)).unwrap_or_default()
    }
}

/// White space, with the vertical tab and DOS's end-of-file mark.
pub fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') < 5) | (byte == 0x1a)
}

pub fn is_control(byte: u8) -> bool {
    ((byte < b' ') | (byte == 0x7f)) & !is_space(byte)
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
