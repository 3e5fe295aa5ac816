//! One key or ciphertext as it was cut from a file, and which kinds a command takes.

use std::borrow::Cow;
use std::fmt;

use kyber_simd::Algorithm;

use super::body::Body;
use super::{Label, Problem, Result, structure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    PublicKey,
    /// Such a record holds only the certificate's key.
    Certificate,
    PrivateKey,
    Ciphertext,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::PublicKey => "public key",
            Self::Certificate => "certificate",
            Self::PrivateKey => "private key",
            Self::Ciphertext => "ciphertext",
        })
    }
}

/// What a command needs from a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// Public keys, or a certificate's.
    PublicKeys,
    PrivateKeys,
    /// Private keys, or else a certificate's key.
    KeyHolders,
    /// Private keys, or else public ones.
    Keys,
    Ciphertexts,
    /// Every record, of whatever kind.
    Anything,
}

impl Want {
    /// The groups of kinds that will do, best first. A file gives the first group that it has.
    pub(super) fn choices(self) -> &'static [&'static [Kind]] {
        use Kind::{Certificate, Ciphertext, PrivateKey, PublicKey};
        match self {
            Self::PublicKeys => &[&[PublicKey, Certificate]],
            Self::PrivateKeys => &[&[PrivateKey]],
            Self::KeyHolders => &[&[PrivateKey], &[Certificate]],
            Self::Keys => &[&[PrivateKey], &[PublicKey, Certificate]],
            Self::Ciphertexts => &[&[Ciphertext]],
            Self::Anything => &[&[PrivateKey, PublicKey, Certificate, Ciphertext]],
        }
    }

    pub(super) fn accepts(self, kind: Kind) -> bool {
        self.choices().iter().any(|kinds| kinds.contains(&kind))
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::PublicKeys => "public key",
            Self::PrivateKeys | Self::KeyHolders => "private key",
            Self::Keys => "key",
            Self::Ciphertexts => "ciphertext",
            Self::Anything => "key or ciphertext",
        }
    }

    /// What to do about a file that holds `found` instead.
    pub(super) fn remedy(self, found: Kind) -> &'static str {
        match (self, found) {
            (Self::PublicKeys, Kind::PrivateKey) => {
                "give the recipient's NAME.pub; `kyber pubkey PRIVATE` derives it"
            }
            (Self::PublicKeys | Self::Keys | Self::Anything, _) => {
                "give a key file, such as `kyber keygen NAME` writes"
            }
            (Self::PrivateKeys, Kind::Ciphertext) => {
                "give the private key; for `kyber decaps PRIVATE CIPHERTEXT`, are the arguments \
                 swapped?"
            }
            (Self::Ciphertexts, _) => "give the file that the sender's `kyber encaps` wrote",
            (Self::PrivateKeys, _) => "give the private key, usually NAME.key",
            (Self::KeyHolders, _) => {
                "give the private key, usually NAME.key; `kyber convert` re-encodes a public key"
            }
        }
    }
}

/// How a record's bytes are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// As FIPS 203 has them. The algorithm is the one that a PEM label or the user named.
    Raw(Algorithm),
    /// SPKI or PKCS#8.
    Der,
    /// Encrypted PKCS#8.
    Locked,
}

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
    pub(super) fn raw(kind: Kind, algorithm: Algorithm, body: Body) -> Self {
        let form = Form::Raw(algorithm);
        Self { number: 0, kind, is_encrypted: false, line: None, form, body }
    }

    pub(super) fn labelled(label: Label, body: Body) -> Self {
        let form = match label {
            Label::KyberPublicKey(set) | Label::KyberPrivateKey(set) => Form::Raw(set),
            Label::EncryptedPrivateKey => Form::Locked,
            _ => Form::Der,
        };
        let (kind, is_encrypted) = (label.kind(), form == Form::Locked);
        Self { number: 0, kind, is_encrypted, line: None, form, body }
    }

    pub fn is_locked(&self) -> bool {
        self.form == Form::Locked
    }

    pub(super) fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        self.body.decode()
    }

    /// Replaces a wrapper with the SPKI or PKCS#8 that was inside.
    pub(super) fn unwrap_to(&mut self, der: Vec<u8>) {
        (self.form, self.body) = (Form::Der, Body::Bytes(der));
    }

    /// The algorithm that the record names. It must not be locked.
    pub(super) fn algorithm(&self) -> Result<Algorithm> {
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
