//! Encrypts a file, piece by piece.
//!
//! The `age` crate writes the header. Its own writer of the payload copies each chunk three times and wipes it byte by
//! byte, which takes nearly as long as the cipher. So the chunks are sealed here, and that crate's reader opens them.

use std::cell::OnceCell;
use std::collections::HashSet;

use age::{EncryptError, Encryptor};
use age_core::format::{FileKey, Stanza};
use age_core::primitives::hkdf;
use age_core::secrecy::ExposeSecret;
use chacha20poly1305::aead::inout::InOutBuf;
use chacha20poly1305::{AeadInOut, ChaCha20Poly1305, KeyInit};

use super::armor::{BEGIN, END};
use super::stanza::Recipient;
use crate::read::{Problem, Result, public_base64};

/// The plaintext in each chunk but the last.
pub const CHUNK: usize = 64 << 10;

/// The payload starts with this many random bytes.
const NONCE_LEN: usize = 16;

/// The bytes in a line of armor.
const LINE: usize = 48;

pub struct Encryption {
    cipher: ChaCha20Poly1305,
    chunks: u64,
    is_armored: bool,
    /// What has not been given out yet: at first the header, and then what does not fill a line of armor.
    pending: Vec<u8>,
}

impl Encryption {
    /// Starts a file that each of `recipients` can read.
    pub fn new(recipients: &[Recipient], is_armored: bool) -> Result<Self> {
        let all = AllRecipients { recipients, file_key: OnceCell::new() };
        let encryptor = Encryptor::with_recipients([&all as _].into_iter())
            .map_err(|error| Problem::new(error.to_string()))?;
        let mut header_and_nonce = Vec::new();
        drop(encryptor.wrap_output(&mut header_and_nonce)?);

        let nonce: &[u8; NONCE_LEN] = header_and_nonce.last_chunk().expect("it has been written");
        let key = hkdf(nonce, b"payload", all.file_key.get().expect("it has been wrapped"));
        let cipher = ChaCha20Poly1305::new(&key.into());
        Ok(Self { cipher, chunks: 0, is_armored, pending: header_and_nonce })
    }

    /// Appends the next part of the file to `out`. Every piece but the last is whole chunks, and only an only one is empty.
    pub fn add(&mut self, piece: &[u8], is_last: bool, out: &mut Vec<u8>) {
        if !self.is_armored {
            out.append(&mut self.pending);
            return self.seal(piece, is_last, out);
        }
        if self.chunks == 0 {
            out.extend([BEGIN, b"\n"].concat());
        }
        let mut bytes = std::mem::take(&mut self.pending);
        self.seal(piece, is_last, &mut bytes);
        let len = if is_last { bytes.len() } else { bytes.len() / LINE * LINE };
        public_base64::write_lines(&bytes[..len], out);
        bytes.drain(..len);
        self.pending = bytes;
        if is_last {
            out.extend([END, b"\n"].concat());
        }
    }

    /// A chunk's nonce is its number in 11 bytes, big-endian, and then 1 for the last chunk and otherwise 0.
    fn seal(&mut self, piece: &[u8], is_last: bool, out: &mut Vec<u8>) {
        assert!(if piece.is_empty() {
            is_last && self.chunks == 0
        } else {
            is_last || piece.len().is_multiple_of(CHUNK)
        });
        let count = piece.len().div_ceil(CHUNK).max(1);
        for i in 0..count {
            let chunk = &piece[i * CHUNK..piece.len().min((i + 1) * CHUNK)];
            let mut nonce = [0; 12];
            nonce[3..11].copy_from_slice(&self.chunks.to_be_bytes());
            nonce[11] = u8::from(is_last && i + 1 == count);
            self.chunks += 1;

            let start = out.len();
            out.resize(start + chunk.len(), 0);
            let buffer = InOutBuf::new(chunk, &mut out[start..]).expect("the lengths are equal");
            let tag = self.cipher.encrypt_inout_detached(&nonce.into(), b"", buffer);
            out.extend(tag.expect("a chunk is within the cipher's limit"));
        }
    }
}

/// Wraps the file key for each recipient, and keeps it.
struct AllRecipients<'a> {
    recipients: &'a [Recipient],
    file_key: OnceCell<Vec<u8>>,
}

impl age::Recipient for AllRecipients<'_> {
    fn wrap_file_key(
        &self,
        file_key: &FileKey,
    ) -> std::result::Result<(Vec<Stanza>, HashSet<String>), EncryptError> {
        let file_key = self.file_key.get_or_init(|| file_key.expose_secret().to_vec());
        let stanzas = self.recipients.iter().map(|recipient| recipient.wrap(file_key));
        // Labels keep weaker recipients out of a file, and there are none here.
        Ok((stanzas.collect::<std::io::Result<_>>()?, HashSet::new()))
    }
}
