//! A window on the input that can look ahead, up to a limit.

use std::io::{self, Read};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Problem, Result};

/// The most that one record, one line, or the text between two records may take. The largest key
/// takes 5 KiB, and a certificate with the largest SLH-DSA signature 70 KiB.
pub const MAX_RECORD: usize = 1 << 20;

const READ_SIZE: usize = 64 << 10;

pub struct Source {
    reader: Box<dyn Read + Send>,
    /// `buffer[start..end]` has been read and not yet consumed.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    ended: bool,
    /// The length of the input, where that is known. It makes errors earlier and progress visible.
    pub size: Option<u64>,
    pub consumed: u64,
    /// The number of the line on which the window starts.
    pub line: u64,
}

impl Source {
    pub fn new(reader: impl Read + Send + 'static, size: Option<u64>) -> Self {
        let reader = Box::new(reader);
        Self { reader, buffer: vec![], start: 0, end: 0, ended: false, size, consumed: 0, line: 1 }
    }

    /// The rest of the input, turned from `encoding` into UTF-8.
    pub fn decoded(self, encoding: &'static Encoding) -> Self {
        let rest = self.into_reader();
        Self::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(rest), None)
    }

    /// The rest of the input, as it is.
    pub fn into_reader(self) -> impl Read + Send {
        io::Cursor::new(self.window().to_vec()).chain(self.reader)
    }

    pub fn window(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The next `len` bytes, or fewer if the input ends before.
    pub fn peek(&mut self, len: usize) -> io::Result<&[u8]> {
        while self.window().len() < len && self.read_more()? {}
        let window = self.window();
        Ok(&window[..len.min(window.len())])
    }

    /// Widens the window until `search` finds a match of `width` bytes, and gives its offset.
    /// Without a match, the window holds all the rest of the input.
    pub fn find(
        &mut self,
        width: usize,
        search: impl Fn(&[u8]) -> Option<usize>,
    ) -> Result<Option<usize>> {
        let mut from = 0;
        loop {
            let window = self.window();
            let found = search(&window[from..]).map(|offset| from + offset);
            if found.unwrap_or(window.len()) > MAX_RECORD {
                return Err(too_long().on_line(self.line));
            }
            from = window.len().saturating_sub(width - 1);
            if found.is_some() || !self.read_more()? {
                return Ok(found);
            }
        }
    }

    pub fn consume(&mut self, len: usize) {
        self.start += len;
        self.consumed += len as u64;
    }

    /// Consumes `len` bytes, and counts their lines.
    pub fn consume_text(&mut self, len: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.window()[..len]).count() as u64;
        self.consume(len);
    }

    fn read_more(&mut self) -> io::Result<bool> {
        if self.ended {
            return Ok(false);
        }
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.buffer.len() < self.end + READ_SIZE {
            self.buffer.resize(self.end + READ_SIZE, 0);
        }
        let count = match self.reader.read(&mut self.buffer[self.end..]) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(true),
            result => result?,
        };
        self.end += count;
        self.ended = count == 0;
        Ok(!self.ended)
    }
}

pub fn too_long() -> Problem {
    let limit = MAX_RECORD >> 20;
    Problem::unexpected(format!("no record ends within {limit} MiB, which is the limit"))
}
