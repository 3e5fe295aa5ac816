//! X-Wing keys as age writes them: an identity or a recipient on each line. `#` starts a comment at the start of a
//! line, or after a key.

use kyber_hybrid::XWing;
use memchr::memmem;

use super::record::{Body, Form, Record};
use super::source::{MAX_RECORD, too_long};
use super::{
    Algorithm, Alphabet, Kind, Problem, Result, Set, Source, Want, bech32, digits, foreign,
};

pub const RECIPIENT: &str = "age1pq1";
pub const IDENTITY: &str = "AGE-SECRET-KEY-PQ-1";

/// How age's other identities start.
const OTHER_IDENTITIES: [&str; 2] = ["AGE-SECRET-KEY-1", "AGE-PLUGIN-"];

/// A longer word is no prose. It may be a key that has lost its start, which must not be passed over.
const MAX_WORD: usize = 30;

/// Whether `text` has such a key, outside its comments.
pub fn is_in(text: &[u8]) -> bool {
    [RECIPIENT, IDENTITY].iter().any(|prefix| {
        // Most files have none, and searching is far quicker than cutting into words.
        let spellings = [prefix.to_ascii_lowercase(), prefix.to_ascii_uppercase()];
        spellings.iter().any(|prefix| memmem::find(text, prefix.as_bytes()).is_some())
            && words(text).any(|word| has_prefix(word, prefix))
    })
}

/// Whether `text` starts with a public key of any of age's kinds.
pub fn is_recipient(text: &[u8]) -> bool {
    has_prefix(text, "age1")
        && text.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count() > MAX_WORD
}

/// Whether `text` has anything that may be meant as one of age's recipients: of any kind, and be it damaged.
pub fn may_hold_recipient(text: &[u8]) -> bool {
    words(text).flat_map(|word| word.split(|&byte| byte == b'-')).any(|word| {
        let is_lower = word.iter().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
        let is_bech32 = word.len() > 2 * MAX_WORD && is_lower && !Alphabet::Hex.spells(word);
        let is_ssh = word.len() > MAX_WORD && word.starts_with(b"AAAA");
        is_recipient(word) || is_bech32 || is_ssh
    })
}

/// Cuts a file into its keys, which a mail program may have wrapped or quoted.
#[derive(Default)]
pub struct Cutter {
    /// The words of the current line, and the gaps between them, that are yet to be read. The next is last.
    pieces: Vec<Vec<u8>>,
    /// The number of that line.
    pub line: u64,
    /// All that is neither a key nor a comment. The caller takes it, to check that it holds no key in another form.
    pub prose: Vec<u8>,
}

impl Cutter {
    /// The next key, and the line on which it starts.
    pub fn next(&mut self, source: &mut Source, want: Want) -> Result<Option<(Record, u64)>> {
        while let Some(word) = self.word(source)? {
            let (line, lengths) = (self.line, XWing::LENGTHS);
            let record = if has_prefix(&word, RECIPIENT) {
                self.key(source, &word, (RECIPIENT, Kind::PublicKey, lengths.public))
            } else if has_prefix(&word, IDENTITY) {
                self.key(source, &word, (IDENTITY, Kind::PrivateKey, lengths.seed))
            } else if word.len() <= MAX_WORD {
                self.prose.extend(word);
                continue;
            } else if want == Want::Identities
                && OTHER_IDENTITIES.iter().any(|start| has_prefix(&word, start))
            {
                // People keep all their identities in one file, and each is only tried.
                continue;
            } else {
                let stray = Problem::new("this stands among age's keys, and is no key of X-Wing")
                    .remedy("copy it again, whole, or remove it, or start its line with `#`");
                let other =
                    foreign::of_start(&word).filter(|_| !has_prefix(&word, "AGE-SECRET-KEY-PQ"));
                Err(other.map_or(stray, |format| format.problem("this")))
            };
            return record
                .map(|record| Some((record, line)))
                .map_err(|problem| problem.on_line(line));
        }
        Ok(None)
    }

    fn key(
        &mut self,
        source: &mut Source,
        start: &[u8],
        (prefix, kind, len): (&str, Kind, usize),
    ) -> Result<Record> {
        let (mut digits, expected) = (start[prefix.len()..].to_vec(), bech32::digits_for(len));
        while digits.len() < expected
            && let Some(word) =
                self.word(source)?.filter(|word| digits.len() + word.len() <= expected)
        {
            digits.extend(word);
        }
        self.drop_comment();
        let fault = match digits.len() {
            found if found < expected => "is cut short",
            found if found > expected => "is too long",
            _ => "has a wrong character, as its checksum shows",
        };
        let bytes = bech32::decode(prefix, &digits).filter(|bytes| bytes.len() == len);
        let bytes = bytes.ok_or_else(|| {
            Problem::new(format!("the {kind} {fault}")).remedy("copy it again, whole")
        })?;
        Record::new(kind, Form::Raw(Algorithm::XWing), Body::Bytes(bytes))
    }

    fn word(&mut self, source: &mut Source) -> Result<Option<Vec<u8>>> {
        loop {
            if self.prose.len() > MAX_RECORD {
                return Err(too_long().on_line(self.line));
            }
            match self.pieces.pop() {
                Some(word) if is_in_word(word[0]) => return Ok(Some(word)),
                Some(gap) => self.prose.extend(gap),
                None if source.peek(1)?.is_empty() => return Ok(None),
                None => self.read_line(source)?,
            }
        }
    }

    fn read_line(&mut self, source: &mut Source) -> Result<()> {
        let len =
            source.find(1, digits::find_line_end)?.map_or(source.window().len(), |end| end + 1);
        self.pieces = pieces(&source.window()[..len]).rev().map(<[u8]>::to_vec).collect();
        self.line = source.line;
        source.consume_text(len);
        self.drop_comment();
        Ok(())
    }

    /// Drops the rest of the line, but for its end, if a comment starts here.
    fn drop_comment(&mut self) {
        if self.pieces.last().is_some_and(|gap| starts_comment(gap)) {
            self.pieces =
                self.pieces[0].ends_with(b"\n").then(|| b"\n".to_vec()).into_iter().collect();
        }
    }
}

/// The words of the lines of `text` that are no comments.
fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = digits::lines(text).filter(|line| !pieces(line).next().is_some_and(starts_comment));
    lines.flat_map(pieces).filter(|piece| is_in_word(piece[0]))
}

/// Words and gaps in turn.
fn pieces(line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    line.chunk_by(|&a, &b| is_in_word(a) == is_in_word(b))
}

/// A word of base64 stays whole, so that an SSH key is seen.
fn is_in_word(byte: u8) -> bool {
    Alphabet::Base64.spells(&[byte]) | (byte == b'-')
}

fn starts_comment(gap: &[u8]) -> bool {
    memchr::memchr(b'#', gap).is_some_and(|at| digits::is_clean_utf8(&gap[..at]))
}

fn has_prefix(word: &[u8], prefix: &str) -> bool {
    word.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}
