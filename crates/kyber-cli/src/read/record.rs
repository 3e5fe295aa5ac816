//! One key or ciphertext as it was cut from a file.

use std::borrow::Cow;

use super::{Algorithm, Alphabet, Kind, Problem, Result, digits, public_base64, structure};

/// A record's bytes as the file spells them. Only one thread at a time can read a file, so decoding
/// is left for the threads that use the record.
#[derive(Clone)]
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
            Self::Digits(alphabet, all) => alphabet.unpadded(all).len() == alphabet.digits_for(len),
            _ => self.stored_len() == len,
        }
    }

    pub fn decode(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.into()),
            Self::Digits(alphabet, digits) => {
                let cause = || format!("the {} stops in the middle of a byte", alphabet.name());
                alphabet.decode(digits).map(Cow::from).ok_or_else(|| miscopied(&cause()))
            }
            Self::Pem(text) => {
                let decode =
                    |text: &[u8]| Alphabet::Base64.decode(&Alphabet::Base64.digits_of(text));
                let bytes = decode(text).or_else(|| decode(&digits::unescaped(text)));
                bytes.map(Cow::from).ok_or_else(|| miscopied("the PEM block is not valid base64"))
            }
        }
    }
}

fn miscopied(cause: &str) -> Problem {
    Problem::new(cause).remedy("look for a character that is missing, extra or out of place")
}

/// How a record's bytes are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// As FIPS 203 has them. The algorithm is the one that the file or the user named.
    Raw(Algorithm),
    /// SPKI or PKCS#8.
    Der,
    /// Encrypted PKCS#8.
    Locked,
}

#[derive(Clone)]
pub struct Record {
    /// Counted from 1, among the records that the command takes.
    pub number: u64,
    pub kind: Kind,
    /// Whether the file has it encrypted, even if it has been unlocked since.
    pub is_encrypted: bool,
    pub(super) line: Option<u64>,
    pub(super) form: Form,
    pub(super) body: Body,
}

impl Record {
    /// The room that its bytes take.
    pub fn body_len(&self) -> usize {
        self.body.stored_len()
    }

    /// Of a certificate, only the key is kept.
    pub(super) fn new(kind: Kind, form: Form, mut body: Body) -> Result<Self> {
        if kind == Kind::Certificate {
            body = Body::Bytes(structure::certified_key(&body.decode()?)?);
        }
        Ok(Self { number: 0, kind, is_encrypted: form == Form::Locked, line: None, form, body })
    }

    pub(super) fn of_der(der: Vec<u8>) -> Result<Self> {
        let (kind, is_encrypted) = structure::kind_of(&der)?;
        Self::new(kind, if is_encrypted { Form::Locked } else { Form::Der }, Body::Bytes(der))
    }

    pub fn is_locked(&self) -> bool {
        self.form == Form::Locked
    }

    pub(super) fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        if let (Kind::PublicKey, Body::Pem(text)) = (self.kind, &self.body)
            && let Some(bytes) = public_base64::read_lines(text)
        {
            return Ok(bytes.into());
        }
        self.body.decode()
    }

    /// The algorithm that the record names. It must not be locked.
    pub fn algorithm(&self) -> Result<Algorithm> {
        match self.form {
            Form::Raw(algorithm) => Ok(algorithm),
            _ => self.bytes().and_then(|der| structure::algorithm_of(&der)),
        }
        .map_err(|problem| self.blame(problem))
    }

    pub fn blame(&self, problem: Problem) -> Problem {
        problem.in_record(self.number).on_line(self.line)
    }
}
