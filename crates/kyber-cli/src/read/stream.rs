//! Records that stand one after another without boundaries: raw or DER, in binary, hex or base64.

use super::record::Body;
use super::source::{MAX_RECORD, Source, too_long};
use super::structure::{self, HEADER};
use super::{Alphabet, Problem, Result, digits};

pub struct Stream {
    pub source: Source,
    alphabet: Option<Alphabet>,
    /// The digits of the current record so far.
    digits: Vec<u8>,
    /// The line on which the current record starts, in text.
    pub line: Option<u64>,
}

impl Stream {
    pub fn new(source: Source, alphabet: Option<Alphabet>) -> Self {
        Self { source, alphabet, digits: Vec::new(), line: None }
    }

    /// The next record, which should have `len` bytes. It has fewer if the file ends first, and
    /// more if its last line goes on.
    pub fn take(&mut self, len: usize) -> Result<Option<Body>> {
        let body = match self.alphabet {
            None => {
                let bytes = self.source.peek(len)?.to_vec();
                self.source.consume(bytes.len());
                Body::Bytes(bytes)
            }
            Some(alphabet) => {
                self.gather(alphabet, len)?;
                Body::Digits(alphabet, self.digits.split_off(0))
            }
        };
        Ok((body.stored_len() > 0).then_some(body))
    }

    /// The next record, which gives its own length.
    pub fn take_der(&mut self) -> Result<Option<Vec<u8>>> {
        let header = match self.alphabet {
            None => self.source.peek(HEADER)?.to_vec(),
            Some(alphabet) => {
                self.gather(alphabet, HEADER)?;
                alphabet.decode_start(&self.digits, HEADER)
            }
        };
        // An editor may have added a line end to the last record.
        if self.digits.is_empty() && header.len() < HEADER && header.trim_ascii().is_empty() {
            return Ok(None);
        }
        let len = structure::encoded_len(&header)
            .ok_or_else(|| Problem::unexpected("a DER record should start here, and none does"))?;
        if len > MAX_RECORD {
            return Err(too_long());
        }
        let body = self.take(len)?.unwrap_or(Body::Bytes(Vec::new()));
        match body.decode()?.into_owned() {
            der if der.len() == len => Ok(Some(der)),
            der if der.len() < len => {
                Err(Problem::damaged(format!("the DER is truncated: {} of {len} bytes", der.len())))
            }
            _ => Err(Problem::new("the DER ends in the middle of a line")
                .remedy("start each record on a new line")),
        }
    }

    /// Reads whole lines, until the record has `len` bytes or is ended by padding.
    fn gather(&mut self, alphabet: Alphabet, len: usize) -> Result<()> {
        let start = self.source.consumed;
        while self.digits.len() < alphabet.digits_for(len) && !self.digits.ends_with(b"=") {
            let line_end = self.source.find(1, digits::find_line_end)?;
            let line_len = line_end.map_or(self.source.window().len(), |offset| offset + 1);
            if line_len == 0 {
                break;
            }
            let (line, before) = (self.source.line, self.digits.len());
            if before == 0 {
                self.line = Some(line);
            }
            alphabet.gather(&self.source.window()[..line_len], &mut self.digits);
            self.source.consume_text(line_len);

            let added = alphabet.unpadded(&self.digits[before..]);
            if !alphabet.spells(added) {
                return Err(alphabet.stray_character().on_line(line));
            }
            if before == 0 && added.is_empty() {
                // Nothing, or the last record's padding on a line of its own.
                self.digits.clear();
            }
            if self.source.consumed - start > MAX_RECORD as u64 {
                return Err(too_long().on_line(line));
            }
        }
        Ok(())
    }
}
