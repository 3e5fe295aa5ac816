//! The kinds of record, and which of them a command takes.

use std::fmt;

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
    /// The same, to encrypt a file to. They may be of several algorithms.
    Recipients,
    PrivateKeys,
    /// Private keys to try on a file, likewise. Those of age's other kinds are passed over.
    Identities,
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
            Self::PublicKeys | Self::Recipients => &[&[PublicKey, Certificate]],
            Self::PrivateKeys | Self::Identities => &[&[PrivateKey]],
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
            Self::PublicKeys | Self::Recipients => "public key",
            Self::PrivateKeys | Self::Identities | Self::KeyHolders => "private key",
            Self::Keys => "key",
            Self::Ciphertexts => "ciphertext",
            Self::Anything => "key or ciphertext",
        }
    }

    /// What to do about a file that holds `found` instead.
    pub(super) fn remedy(self, found: Kind) -> &'static str {
        match (self, found) {
            (Self::PublicKeys | Self::Recipients, Kind::PrivateKey) => {
                "give the recipient's NAME.pub; `kyber pubkey PRIVATE` derives it"
            }
            (Self::PublicKeys | Self::Recipients | Self::Keys | Self::Anything, _) => {
                "give a key file, such as `kyber keygen NAME` writes"
            }
            (Self::PrivateKeys, Kind::Ciphertext) => {
                "the key goes first; are the arguments swapped?"
            }
            (Self::Ciphertexts, _) => "give the file that the sender's `kyber encaps` wrote",
            (Self::PrivateKeys | Self::Identities, _) => "give the private key, usually NAME.key",
            (Self::KeyHolders, _) => {
                "give the private key, usually NAME.key; `kyber convert` re-encodes a public key"
            }
        }
    }
}
