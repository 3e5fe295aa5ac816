use core::fmt;

use crate::Algorithm;

/// Why an input was refused or an operation failed.
///
/// A wrong ciphertext of the right length is not an error: it decapsulates to an unrelated secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The input has the wrong number of bytes for the parameter set.
    Length {
        /// The length that the parameter set requires.
        expected: usize,
        /// The length of the input.
        found: usize,
    },
    /// An encapsulation key has a coefficient of 3329 or more (FIPS 203, section 7.2).
    UnreducedKey,
    /// The parts of a decapsulation key contradict each other (FIPS 203, section 7.3).
    InconsistentKey,
    /// The operating system gave no randomness.
    Randomness,
    /// The name is not that of an [`Algorithm`].
    UnknownAlgorithm,
    /// A key file is damaged, or is not one SPKI or PKCS#8 key.
    MalformedKeyFile,
    /// A key file is encrypted with a passphrase. `kyber convert --decrypt` opens it.
    EncryptedKeyFile,
    /// A key file holds a public key where a private one was asked for, or the reverse.
    WrongKeyKind,
    /// A key file holds a key of another scheme, such as RSA or ML-DSA.
    NotMlKem,
    /// A key file holds a key of another parameter set.
    WrongAlgorithm {
        /// The algorithm that was asked for.
        expected: Algorithm,
        /// The algorithm that the file names.
        found: Algorithm,
    },
    /// A key file holds a key of another scheme than X-Wing.
    NotXWing,
    /// The X25519 part of an X-Wing key or ciphertext has low order, so that its secret would be zero.
    LowOrderPoint,
    /// A sealed message was altered, or made for another key or context.
    NotAuthentic,
    /// In a two-step encapsulation, the second part of the key does not have the hash that its header gave.
    MismatchedKeyParts,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length { expected, found } => {
                write!(f, "wrong length: expected {expected} bytes, found {found}")
            }
            Self::UnreducedKey => {
                f.write_str("invalid encapsulation key: a coefficient is not below 3329")
            }
            Self::InconsistentKey => {
                f.write_str("invalid decapsulation key: its parts contradict each other")
            }
            Self::Randomness => f.write_str("the operating system gave no randomness"),
            Self::MalformedKeyFile => {
                f.write_str("malformed key file: it is damaged, or not one SPKI or PKCS#8 key")
            }
            Self::EncryptedKeyFile => f.write_str("the key file is encrypted with a passphrase"),
            Self::WrongKeyKind => f.write_str(
                "the key file holds a public key in place of a private one, or the reverse",
            ),
            Self::NotMlKem => f.write_str("the key file holds no ML-KEM key"),
            Self::NotXWing => f.write_str("the key file holds no X-Wing key"),
            Self::LowOrderPoint => f.write_str("the X25519 part is a point of low order"),
            Self::NotAuthentic => {
                f.write_str("the message was altered, or sealed for another key or context")
            }
            Self::MismatchedKeyParts => {
                f.write_str("the second part of the key does not match the hash in its header")
            }
            Self::WrongAlgorithm { expected, found } => {
                write!(f, "wrong algorithm: expected {expected}, found {found}")
            }
            Self::UnknownAlgorithm => {
                f.write_str("unknown algorithm; the choices are")?;
                let mut separator = " ";
                for algorithm in Algorithm::ALL {
                    write!(f, "{separator}{algorithm}")?;
                    separator = ", ";
                }
                Ok(())
            }
        }
    }
}

impl core::error::Error for Error {}
