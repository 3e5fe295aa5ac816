//! The text around PEM blocks. It is passed over, unless it looks like a key or the remains of a block:
//! to skip a record would shift all that follow.

use kyber_simd::Algorithm;
use memchr::memmem;

use super::digits::{self, Alphabet};
use super::lengths::Lengths;
use super::pem::BEGIN;
use super::{Problem, Result, structure};

/// Longer than a word, and no longer than the lines to which programs wrap hex and base64.
const MIN_FIRST_LINE: usize = 32;

pub fn check(prose: &[u8], first_line: u64, ends_file: bool) -> Result<()> {
    if prose.trim_ascii().is_empty() {
        return Ok(());
    }
    let mut run = Run::default();
    let mut lines = prose.split(|&byte| byte == b'\n').zip(first_line..).peekable();
    while let Some((line, number)) = lines.next() {
        let is_last = ends_file && lines.peek().is_none();
        let line = line.trim_ascii();
        if is_broken_boundary(line) || (is_last && !line.is_empty() && BEGIN.starts_with(line)) {
            let cause = "the BEGIN line of a PEM block is missing, truncated or damaged";
            return Err(Problem::damaged(cause).on_line(number));
        }
        // A C string's terminator may have been saved with it.
        if !(is_last && line == b"\0") && is_binary(line) {
            return Err(other_encoding(number));
        }
        run.push(line, number)?;
    }
    run.end()
}

fn is_broken_boundary(line: &[u8]) -> bool {
    let has = |word: &str| memmem::find(line, word.as_bytes()).is_some();
    // Word processors turn hyphens into dashes.
    let follows_dash =
        |word: &str| ["-", "\u{2013}", "\u{2014}"].iter().any(|dash| has(&[dash, word].concat()));
    (has(" KEY") || has(" CERTIFICATE")) && (follows_dash("BEGIN ") || follows_dash("END "))
}

/// Escape sequences are what a terminal's log has.
fn is_binary(line: &[u8]) -> bool {
    digits::count(line, |byte| digits::is_control(byte) && byte != 0x1b) > 0
}

fn other_encoding(line: u64) -> Problem {
    Problem::new("there is data in another encoding among the PEM blocks")
        .remedy("bring each key to PEM with `kyber convert`, and then join the files")
        .on_line(line)
}

/// Lines of nothing but hex or base64, up to the first that is shorter than the rest. Hex with colons
/// stays prose, since OpenSSL's `-text` spells out a block in that way.
#[derive(Default)]
struct Run {
    digits: Vec<u8>,
    width: usize,
    first_line: u64,
}

impl Run {
    fn push(&mut self, line: &[u8], number: u64) -> Result<()> {
        let mut digits = Vec::new();
        Alphabet::Base64.gather(line, &mut digits);
        let unpadded = Alphabet::Base64.unpadded(&digits);
        let is_digits = Alphabet::Base64.count_digits(unpadded) == unpadded.len();
        // A word after a full line, such as a signature, must not hide the key.
        if !is_digits || digits.len() > self.width || self.is_whole_hex_key() {
            self.end()?;
        }
        if !is_digits || (self.digits.is_empty() && digits.len() < MIN_FIRST_LINE) {
            return Ok(());
        }
        if self.digits.is_empty() {
            (self.width, self.first_line) = (digits.len(), number);
        }
        self.digits.extend_from_slice(&digits);
        let is_full = digits.len() == self.width && !digits.ends_with(b"=");
        if is_full { Ok(()) } else { self.end() }
    }

    fn end(&mut self) -> Result<()> {
        let is_key = [Alphabet::Hex, Alphabet::Base64].into_iter().any(|alphabet| {
            let bytes = alphabet.decode_start(&self.digits);
            is_key_long(bytes.len()) || structure::starts_with_record(&bytes)
        });
        self.digits.clear();
        if is_key { Err(other_encoding(self.first_line)) } else { Ok(()) }
    }

    fn is_whole_hex_key(&self) -> bool {
        let len = self.digits.len();
        is_key_long(len / 2) && Alphabet::Hex.count_digits(&self.digits) == len
    }
}

/// Not a seed, which is as long as a SHA-512 digest or an Ed25519 signature.
fn is_key_long(len: usize) -> bool {
    let mut lengths = Algorithm::ALL.iter().map(|&algorithm| Lengths::of(algorithm));
    lengths.any(|lengths| len == lengths.public_key || len == lengths.expanded_key)
}
