use core::{fmt, str::FromStr};

use crate::Error;

/// The name of a parameter set, as a value.
///
/// ML-KEM and round-3 Kyber have keys and ciphertexts of the same sizes but derive different
/// secrets, so the algorithm must be stored or agreed beside any raw key.
///
/// ```
/// use kyber_core::Algorithm;
///
/// let algorithm: Algorithm = "mlkem768".parse()?;
/// assert_eq!(algorithm.to_string(), "ML-KEM-768");
/// # Ok::<(), kyber_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// See [`MlKem512`](crate::MlKem512).
    MlKem512,
    /// See [`MlKem768`](crate::MlKem768).
    MlKem768,
    /// See [`MlKem1024`](crate::MlKem1024).
    MlKem1024,
    /// See [`Kyber512`](crate::Kyber512).
    Kyber512,
    /// See [`Kyber768`](crate::Kyber768).
    Kyber768,
    /// See [`Kyber1024`](crate::Kyber1024).
    Kyber1024,
}

impl Algorithm {
    /// Every algorithm of this version. Later ones go at the end.
    pub const ALL: &'static [Self] = &[
        Self::MlKem512,
        Self::MlKem768,
        Self::MlKem1024,
        Self::Kyber512,
        Self::Kyber768,
        Self::Kyber1024,
    ];

    /// The name in the specification, such as `ML-KEM-768` or `Kyber768`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::MlKem512 => "ML-KEM-512",
            Self::MlKem768 => "ML-KEM-768",
            Self::MlKem1024 => "ML-KEM-1024",
            Self::Kyber512 => "Kyber512",
            Self::Kyber768 => "Kyber768",
            Self::Kyber1024 => "Kyber1024",
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Accepts a name in any case, with or without hyphens or underscores.
impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL
            .iter()
            .copied()
            .find(|algorithm| significant_bytes(algorithm.name()).eq(significant_bytes(name)))
            .ok_or(Error::UnknownAlgorithm)
    }
}

fn significant_bytes(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !matches!(byte, b'-' | b'_')).map(|byte| byte.to_ascii_lowercase())
}
