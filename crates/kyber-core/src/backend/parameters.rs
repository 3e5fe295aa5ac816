//! The parameter sets as data (FIPS 203, section 8), and the checks on inputs.

use super::{ENCODED_POLY_LEN, Kernels};
use crate::{Algorithm, Error};

/// The largest k of any parameter set.
pub const MAX_RANK: usize = 4;

/// Which specification derives the seeds and the shared secret. K-PKE is the same in both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// FIPS 203.
    MlKem,
    /// Round-3 Kyber, version 3.02.
    Kyber,
}

/// One row of FIPS 203, Table 2, and its family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameters {
    /// The specification.
    pub family: Family,
    /// The rank: the number of polynomials in a vector.
    pub k: usize,
    /// The width of the noise in s, e and y.
    pub eta1: usize,
    /// The width of the noise in e₁ and e₂.
    pub eta2: usize,
    /// The bits kept of each coefficient of u.
    pub du: usize,
    /// The bits kept of each coefficient of v.
    pub dv: usize,
}

impl Parameters {
    /// The parameters of `algorithm`.
    #[inline]
    pub const fn of(algorithm: Algorithm) -> Self {
        use Algorithm::*;
        let family = match algorithm {
            MlKem512 | MlKem768 | MlKem1024 => Family::MlKem,
            Kyber512 | Kyber768 | Kyber1024 => Family::Kyber,
        };
        let (k, eta1, eta2, du, dv) = match algorithm {
            MlKem512 | Kyber512 => (2, 3, 2, 10, 4),
            MlKem768 | Kyber768 => (3, 2, 2, 10, 4),
            MlKem1024 | Kyber1024 => (4, 2, 2, 11, 5),
        };
        Self { family, k, eta1, eta2, du, dv }
    }

    /// The bytes in t̂ ‖ ρ.
    #[inline]
    pub const fn encapsulation_key_len(&self) -> usize {
        ENCODED_POLY_LEN * self.k + 32
    }

    /// The bytes in ŝ ‖ ek ‖ H(ek) ‖ z.
    #[inline]
    pub const fn expanded_key_len(&self) -> usize {
        ENCODED_POLY_LEN * self.k + self.encapsulation_key_len() + 32 + 32
    }

    /// The bytes in the compressed u ‖ v.
    #[inline]
    pub const fn ciphertext_len(&self) -> usize {
        32 * (self.du * self.k + self.dv)
    }

    /// The type check and the modulus check of FIPS 203, section 7.2.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] or [`Error::UnreducedKey`].
    pub fn check_encapsulation_key(&self, kernels: &dyn Kernels, ek: &[u8]) -> Result<(), Error> {
        check_length(ek, self.encapsulation_key_len())?;
        match ek.as_chunks().0.iter().all(|t_hat| kernels.is_reduced(t_hat)) {
            true => Ok(()),
            false => Err(Error::UnreducedKey),
        }
    }
}

/// The type check of FIPS 203, section 7.
///
/// # Errors
///
/// [`Error::Length`].
#[inline]
pub const fn check_length(bytes: &[u8], expected: usize) -> Result<(), Error> {
    match bytes.len() {
        found if found == expected => Ok(()),
        found => Err(Error::Length { expected, found }),
    }
}
