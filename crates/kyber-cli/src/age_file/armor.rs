//! The text form of a file, which is one PEM block of any length.
//!
//! The `age` crate reads only the strict layout. This takes what the key reader does: text around the block, any line
//! length or line end, indentation, JSON's escapes, and a mail program's quoting. The cipher authenticates all that comes out.

use std::io::{self, Cursor, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use memchr::memmem;

use crate::read::{Alphabet, MAX_RECORD, Problem, Result, Source, narrowed, unescaped};

pub const BEGIN: &[u8] = b"-----BEGIN AGE ENCRYPTED FILE-----";
pub const END: &[u8] = b"-----END AGE ENCRYPTED FILE-----";

/// The text that is decoded at once.
const PIECE: usize = 64 << 10;

/// The bytes that a block spells.
pub struct Unarmored {
    source: Source,
    /// Those that do not fill a group of four yet, between pieces.
    digits: Vec<u8>,
    bytes: Cursor<Vec<u8>>,
    has_ended: bool,
}

impl Unarmored {
    /// Gives the source back if no block starts within the limit on a record.
    pub fn open(mut source: Source) -> Result<std::result::Result<Self, Source>> {
        let Some(start) = memmem::find(source.peek(MAX_RECORD)?, BEGIN) else {
            return Ok(Err(source));
        };
        if has_another_file(&source.window()[..start]) {
            return Err(another_file());
        }
        source.consume_text(start + BEGIN.len());
        Ok(Ok(Self { source, digits: Vec::new(), bytes: Cursor::default(), has_ended: false }))
    }

    fn decode_piece(&mut self) -> Result<Vec<u8>> {
        let (line, text) = (self.source.line, self.source.peek(PIECE)?);
        // Base64 has no hyphen, so the next one starts the closing boundary.
        let boundary = memchr::memchr(b'-', text);
        if boundary.is_none() && text.len() < PIECE {
            return Err(Problem::damaged("the file is truncated: its armor has no END line"));
        }
        // A piece does not end inside one of JSON's escapes, or inside a character such as a no-break space.
        let escape = || memchr::memrchr(b'\\', text).filter(|&last| last > PIECE / 2);
        let character = || text.iter().rposition(u8::is_ascii).map(|last| last + 1);
        let text = &text[..boundary.or_else(escape).or_else(character).unwrap_or(PIECE)];
        let text_len = text.len();
        let has_escapes = memchr::memchr(b'\\', text).is_some();
        let text: &[u8] = if has_escapes { &unescaped(text) } else { text };
        Alphabet::Base64.gather(text, &mut self.digits);

        let digits = Alphabet::Base64.unpadded(&self.digits);
        let len = if boundary.is_some() { digits.len() } else { digits.len() / 4 * 4 };
        let bytes = STANDARD_NO_PAD.decode(&digits[..len]).map_err(|_| invalid(text, line))?;
        self.digits.drain(..len);
        self.source.consume_text(text_len);
        if boundary.is_some() {
            self.check_end()?;
            self.has_ended = true;
        }
        Ok(bytes)
    }

    fn check_end(&mut self) -> Result<()> {
        let (line, rest) = (self.source.line, self.source.peek(MAX_RECORD)?);
        let problem = if END.starts_with(rest.trim_ascii_end()) && rest.trim_ascii_end() != END {
            Problem::damaged("the file is truncated within its END line")
        } else if !rest.starts_with(END) {
            Alphabet::Base64.stray_character()
        } else if has_another_file(&rest[END.len()..]) {
            another_file()
        } else if rest.len() == MAX_RECORD {
            Problem::unexpected(format!(
                "{} MiB of other data follows, which is the limit",
                MAX_RECORD >> 20
            ))
        } else {
            return Ok(());
        };
        Err(problem.on_line(line))
    }
}

/// Whether the `text` beside a block has a file or the remains of one, in any encoding. It must not be lost without a word.
fn has_another_file(text: &[u8]) -> bool {
    let without_zeros = text.iter().copied().filter(|&byte| byte != 0).collect();
    let signs: [&[u8]; 2] = [b" AGE ENCRYPTED FILE-", b"age-encryption.org/v1\n-> "];
    narrowed(text)
        .chain([without_zeros])
        .any(|text| signs.iter().any(|sign| memmem::find(&text, sign).is_some()))
}

fn another_file() -> Problem {
    Problem::new("there is a second encrypted file, or a part of one")
        .remedy("put each in a file of its own")
}

/// Why `text`, which starts on `first_line`, does not decode.
fn invalid(text: &[u8], first_line: u64) -> Problem {
    let is_stray = |line: &[u8]| {
        !Alphabet::Base64.spells(Alphabet::Base64.unpadded(&Alphabet::Base64.digits_of(line)))
    };
    match text.split(|&byte| byte == b'\n').position(is_stray) {
        Some(index) => Alphabet::Base64.stray_character().on_line(first_line + index as u64),
        None => Problem::damaged("the armor has lost or gained a character"),
    }
}

impl Read for Unarmored {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.bytes.position() == self.bytes.get_ref().len() as u64 && !self.has_ended {
            self.bytes = Cursor::new(self.decode_piece()?);
        }
        self.bytes.read(buffer)
    }
}
