//! Cuts the header from a file, within limits. The `age` crate has none, and parses it afterwards.

use std::io::{BufRead, Read};

use super::stanza::KINDS;
use crate::read::{Problem, Result};

pub const MAGIC: &[u8] = b"age-encryption.org/v";
const VERSION: &[u8] = b"1\n";

/// Each costs a decapsulation for every key that is tried.
pub const MAX_RECIPIENTS: usize = 1000;

/// That many stanzas of the largest kind take 2.1 MiB.
const MAX_LEN: usize = 4 << 20;

/// A word takes far more room once it is parsed. No known stanza has more than four.
const MAX_WORDS: usize = 128;

/// The last line: three hyphens, a space, and the MAC in base64.
const LAST_LINE_LEN: usize = 4 + 43 + 1;

/// The tags of other programs' stanzas, and whom each is for.
const OTHER_KINDS: [(&str, &str); 7] = [
    ("X25519", "a classic age key (X25519)"),
    ("scrypt", "a passphrase"),
    ("ssh-ed25519", "an SSH key"),
    ("ssh-rsa", "an SSH key"),
    ("piv-p256", "a hardware key"),
    ("p256tag", "a hardware key"),
    ("mlkem768p256tag", "a hardware key"),
];

pub struct Header {
    pub bytes: Vec<u8>,
    /// The first word of each stanza, less the decoys with which the `age` crate keeps parsers honest.
    pub tags: Vec<Vec<u8>>,
}

impl Header {
    pub fn read(file: &mut impl BufRead) -> Result<Self> {
        let (mut header, mut has_decoy) = (Self { bytes: Vec::new(), tags: Vec::new() }, false);
        match header.read_line(file)?.strip_prefix(MAGIC) {
            Some(VERSION) => {}
            Some(b"1\r\n") => return Err(handled_as_text()),
            Some(_) => {
                return Err(Problem::unexpected(
                    "the file is of another version of age's format than v1",
                ));
            }
            None => return Err(malformed()),
        }
        loop {
            let line = header.read_line(file)?;
            if line.starts_with(b"---") {
                return if line.len() == LAST_LINE_LEN { Ok(header) } else { Err(malformed()) };
            }
            let Some(words) = line.trim_ascii_end().strip_prefix(b"-> ") else { continue };
            let mut words = words.split(|&byte| byte == b' ');
            let tag = words.next().unwrap_or_default().to_vec();
            if words.count() >= MAX_WORDS {
                return Err(past_limit(format!("a stanza has over {MAX_WORDS} words")));
            }
            if tag.ends_with(b"-grease") && !has_decoy {
                has_decoy = true;
            } else if header.tags.len() < MAX_RECIPIENTS {
                header.tags.push(tag);
            } else {
                return Err(past_limit(format!("the file has over {MAX_RECIPIENTS} recipients")));
            }
        }
    }

    fn read_line(&mut self, file: &mut impl BufRead) -> Result<&[u8]> {
        let start = self.bytes.len();
        file.take((MAX_LEN - start) as u64).read_until(b'\n', &mut self.bytes)?;
        match &self.bytes[start..] {
            line @ [.., b'\n'] => Ok(line),
            _ if self.bytes.len() == MAX_LEN => {
                Err(past_limit(format!("the header takes over {} MiB", MAX_LEN >> 20)))
            }
            _ => Err(truncated()),
        }
    }
}

/// Whom the stanzas with these `tags` are for. A tag is never quoted, since anyone may have written it.
pub fn describe(tags: &[Vec<u8>]) -> String {
    let mut kinds = Vec::new();
    for tag in tags {
        let ours = KINDS.iter().find(|kind| kind.tag.as_bytes() == tag);
        let other = OTHER_KINDS.iter().find(|(other, _)| other.as_bytes() == tag);
        let kind = match (ours, other) {
            (Some(kind), _) => format!("an {} key", kind.algorithm),
            (_, Some((_, whom))) => (*whom).to_owned(),
            _ => "an unknown kind of recipient".to_owned(),
        };
        if !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    if kinds.is_empty() { "nobody".to_owned() } else { kinds.join(" or ") }
}

pub fn malformed() -> Problem {
    Problem::damaged("the file's header is malformed")
}

pub fn truncated() -> Problem {
    Problem::damaged("the file is truncated")
}

pub fn handled_as_text() -> Problem {
    Problem::new("the file is binary, but was handled as text, which has changed it")
        .remedy("get a fresh copy; write it with -o instead of `>`, or as text with --armor")
}

fn past_limit(cause: String) -> Problem {
    Problem::unexpected(cause + ", which is the limit")
}
