//! Opens a file, in two steps: its header is checked before a key's passphrase is asked for.

use std::io::{self, BufRead, BufReader, Chain, Cursor, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use age::stream::StreamReader;
use age::{DecryptError, Decryptor};
use memchr::memmem;

use super::armor::Unarmored;
use super::header::{self, Header, MAGIC};
use super::stanza::{Identity, KINDS};
use crate::read::{MAX_RECORD, Problem, Result, Source, age_keys, without_utf16};

/// A file whose header has been read.
pub struct Locked {
    /// About how long the plaintext is, where that is known.
    pub estimate: Option<u64>,
    decryptor: Decryptor<HeaderAtOnce>,
    tags: Vec<Vec<u8>>,
    has_ended: Arc<AtomicBool>,
}

impl Locked {
    pub fn open(source: Source) -> Result<Self> {
        let (reader, estimate) = binary_form(source)?;
        let has_ended = Arc::default();
        let mut file = BufReader::new(Watched { reader, has_ended: Arc::clone(&has_ended) });
        let Header { bytes, tags } = Header::read(&mut file)?;
        let decryptor = Decryptor::new_buffered(HeaderAtOnce(Cursor::new(bytes).chain(file)));
        let decryptor = decryptor.map_err(|error| match error {
            DecryptError::Io(error) => error.downcast().unwrap_or_else(|_| header::truncated()),
            _ => header::malformed(),
        })?;
        Ok(Self { estimate, decryptor, tags, has_ended })
    }

    /// The plaintext. It gives only bytes that are authentic, and an error if the file then turns out to be damaged.
    pub fn unlock(self, identities: &[Identity]) -> Result<impl Read + Send + use<>> {
        match self.decryptor.decrypt(identities.iter().map(|identity| identity as _)) {
            Ok(reader) => Ok(Plaintext { reader, len: 0, has_ended: self.has_ended }),
            Err(DecryptError::NoMatchingKeys) => Err(for_someone_else(&self.tags, identities)),
            Err(DecryptError::InvalidMac) => Err(Problem::damaged("the file's header was altered")),
            Err(_) => Err(header::malformed()),
        }
    }
}

/// The file without its armor, if it has any, and about how long that is.
fn binary_form(mut source: Source) -> Result<(Box<dyn Read + Send>, Option<u64>)> {
    let (size, start) = (source.size, source.peek(4 * MAGIC.len())?);
    if start.is_empty() {
        return Err(Problem::empty_file());
    }
    if start.starts_with(MAGIC) || MAGIC.starts_with(start) {
        return Ok((Box::new(source.into_reader()), size));
    }
    // A shell or an editor has put a byte-order mark before it, or has made it UTF-16.
    let letters: Vec<u8> = start.iter().copied().filter(u8::is_ascii_graphic).collect();
    if letters.starts_with(MAGIC) {
        return Err(header::handled_as_text());
    }
    match Unarmored::open(without_utf16(source)?)? {
        // A line of armor has 65 characters for 48 bytes.
        Ok(reader) => Ok((Box::new(reader), size.map(|size| size / 65 * 48))),
        Err(source) => Err(not_encrypted(source.window())),
    }
}

fn not_encrypted(start: &[u8]) -> Problem {
    let has = |text: &str| memmem::find(start, text.as_bytes()).is_some();
    if has("END AGE ENCRYPTED FILE") {
        Problem::new("the armor's BEGIN line is missing or altered").remedy("copy it again, whole")
    } else if has(" KEY-----") || age_keys::is_in(start) {
        Problem::new("this is a key, not an encrypted file")
            .remedy("the key goes after -i; are the arguments swapped?")
    } else {
        let limit =
            format!(": no armor starts within {} MiB, which is the limit", MAX_RECORD >> 20);
        let limit = if start.len() < MAX_RECORD { "" } else { &limit };
        Problem::new(format!("this is not an encrypted file in age's format{limit}"))
            .remedy("give what `kyber encrypt` or `age` wrote; what `kyber encaps` wrote goes to `kyber decaps`")
    }
}

fn for_someone_else(tags: &[Vec<u8>], identities: &[Identity]) -> Problem {
    let has = |tag: &str| tags.iter().any(|other| other == tag.as_bytes());
    let keys = if identities.len() == 1 { "this key" } else { "any of these keys" };
    if identities.iter().any(|identity| has(identity.kind.tag)) {
        return Problem::new(format!(
            "wrong key: the file was not encrypted to {keys}, or its header was altered"
        ))
        .remedy(
            "compare the fingerprint that `kyber inspect` shows with that of the sender's copy",
        );
    }
    let cause = format!("the file is for {}, and so not for {keys}", header::describe(tags));
    Problem::new(cause).remedy(if KINDS.iter().any(|kind| has(kind.tag)) {
        "give that key with -i"
    } else {
        "open it with `age`, or ask for it to be encrypted to your public key"
    })
}

/// Notes the end of the file, and sets its errors apart from the cipher's.
struct Watched {
    reader: Box<dyn Read + Send>,
    has_ended: Arc<AtomicBool>,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self
            .reader
            .read(buffer)
            .map_err(|error| io::Error::new(error.kind(), Problem::from(error)))?;
        self.has_ended.store(len == 0, Ordering::Relaxed);
        Ok(len)
    }
}

/// The header and then the rest. The `age` crate parses from the start again after each line that it asks for, which
/// takes quadratic time, so the whole header is given as the first.
struct HeaderAtOnce(Chain<Cursor<Vec<u8>>, BufReader<Watched>>);

impl Read for HeaderAtOnce {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl BufRead for HeaderAtOnce {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, len: usize) {
        self.0.consume(len);
    }

    fn read_until(&mut self, _: u8, line: &mut Vec<u8>) -> io::Result<usize> {
        self.0.get_mut().0.read_to_end(line)
    }
}

struct Plaintext {
    reader: StreamReader<HeaderAtOnce>,
    len: u64,
    has_ended: Arc<AtomicBool>,
}

impl Plaintext {
    /// The format does not state its length, so a cut within a chunk looks like any other change to the last one.
    fn explain(&self, cipher: &io::Error) -> Problem {
        if cipher.kind() == ErrorKind::UnexpectedEof {
            header::truncated()
        } else if self.has_ended.load(Ordering::Relaxed) {
            Problem::damaged("the file is truncated, or was altered near its end")
        } else {
            Problem::damaged(format!(
                "the file was altered, after the first {} bytes of its contents",
                self.len
            ))
        }
    }
}

impl Read for Plaintext {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.reader.read(buffer);
        let len =
            len.map_err(|error| error.downcast().unwrap_or_else(|cipher| self.explain(&cipher)))?;
        self.len += len as u64;
        Ok(len)
    }
}
