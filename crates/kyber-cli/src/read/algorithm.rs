//! The command's algorithms, and the way from one that is named at run time to generic code.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// A parameter set of ML-KEM or Kyber.
    Lattice(kyber_simd::Algorithm),
    XWing,
}

impl Algorithm {
    pub const ML_KEM_512: Self = Self::Lattice(kyber_simd::Algorithm::MlKem512);
    pub const ML_KEM_768: Self = Self::Lattice(kyber_simd::Algorithm::MlKem768);
    pub const ML_KEM_1024: Self = Self::Lattice(kyber_simd::Algorithm::MlKem1024);

    pub fn all() -> impl Iterator<Item = Self> {
        kyber_simd::Algorithm::ALL.iter().copied().map(Self::Lattice).chain([Self::XWing])
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Lattice(algorithm) => algorithm.name(),
            Self::XWing => "X-Wing",
        }
    }

    pub fn is_ml_kem(self) -> bool {
        [Self::ML_KEM_512, Self::ML_KEM_768, Self::ML_KEM_1024].contains(&self)
    }

    /// Round-3 Kyber has no standard key files.
    pub fn has_der(self) -> bool {
        self.is_ml_kem() || self == Self::XWing
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Like the library, it ignores case, hyphens and underscores. X-Wing also answers to its name in HPKE and age.
impl FromStr for Algorithm {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match &name.replace(['-', '_'], "").to_ascii_lowercase()[..] {
            "xwing" | "mlkem768x25519" => Ok(Self::XWing),
            _ => name.parse().map(Self::Lattice).map_err(|error| format!("{error}, or X-Wing")),
        }
    }
}

/// Calls `function::<P>(arguments)` for the `P` that the library's `algorithm` names.
macro_rules! with_lattice {
    ($algorithm:expr, $($function:ident)::+($($argument:expr),*)) => {{
        use kyber_simd::Algorithm;
        match $algorithm {
            Algorithm::MlKem512 => $($function)::+::<kyber_simd::MlKem512>($($argument),*),
            Algorithm::MlKem768 => $($function)::+::<kyber_simd::MlKem768>($($argument),*),
            Algorithm::MlKem1024 => $($function)::+::<kyber_simd::MlKem1024>($($argument),*),
            Algorithm::Kyber512 => $($function)::+::<kyber_simd::Kyber512>($($argument),*),
            Algorithm::Kyber768 => $($function)::+::<kyber_simd::Kyber768>($($argument),*),
            Algorithm::Kyber1024 => $($function)::+::<kyber_simd::Kyber1024>($($argument),*),
            other => unreachable!("the library's version is pinned, and has no {other}"),
        }
    }};
}

/// The same for any of the command's algorithms.
macro_rules! with_set {
    ($algorithm:expr, $($function:ident)::+($($argument:expr),*)) => {
        match $algorithm {
            $crate::read::Algorithm::XWing => $($function)::+::<kyber_hybrid::XWing>($($argument),*),
            $crate::read::Algorithm::Lattice(algorithm) => {
                $crate::read::with_lattice!(algorithm, $($function)::+($($argument),*))
            }
        }
    };
}

pub(crate) use {with_lattice, with_set};
