//! A record's bytes as the file spells them. Only one thread at a time can read a file, so decoding
//! is left for the threads that use the record.

use std::borrow::Cow;

use super::digits::Alphabet;
use super::{Problem, Result};

pub enum Body {
    Bytes(Vec<u8>),
    /// Without separators.
    Digits(Alphabet, Vec<u8>),
    /// All that stands between two PEM boundaries.
    Pem(Vec<u8>),
}

impl Body {
    /// The room that it takes.
    pub fn stored_len(&self) -> usize {
        let (Self::Bytes(stored) | Self::Digits(_, stored) | Self::Pem(stored)) = self;
        stored.len()
    }

    /// Whether it is plain without decoding that it has `len` bytes.
    pub fn has_len(&self, len: usize) -> bool {
        match self {
            Self::Bytes(bytes) => bytes.len() == len,
            Self::Digits(alphabet, digits) => {
                alphabet.unpadded(digits).len() == alphabet.digits_for(len)
            }
            Self::Pem(_) => false,
        }
    }

    pub fn decode(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.into()),
            Self::Digits(alphabet, digits) => {
                alphabet.decode(digits).map(Cow::from).ok_or_else(|| {
                    Problem::damaged(format!(
                        "the {} stops in the middle of a byte",
                        alphabet.name()
                    ))
                })
            }
            Self::Pem(text) => {
                let mut digits = Vec::new();
                Alphabet::Base64.gather(text, &mut digits);
                let bytes = Alphabet::Base64.decode(&digits).map(Cow::from);
                bytes.ok_or_else(|| Problem::damaged("the PEM block is not valid base64"))
            }
        }
    }
}
