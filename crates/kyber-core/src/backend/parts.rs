//! The insides of keys, for crates that run the scheme in a layout of their own.
//!
//! Nothing public here checks a key. Slices must have the lengths of `P`, or these functions panic.

use super::{Depth, EncodedPoly, NttPoly, Parameters, Wiped, with_wiped_stack};
use crate::parameter_set::{Vector, sealed::Array};
use crate::scheme::{PrivateKey, PublicKey};
use crate::{
    Algorithm, Backend, Ciphertext, DecapsulationKey, EncapsulationKey, Error, Kem, ParameterSet,
    PreparedDecapsulationKey, PreparedEncapsulationKey, Seed, SharedSecret,
};

/// The parts of a [`DecapsulationKey`].
#[derive(Clone, Copy)]
pub struct KeyParts<'a> {
    /// The encoded secret vector.
    pub s_hat: &'a [u8],
    /// The encapsulation key.
    pub ek: &'a [u8],
    /// H(ek).
    pub ek_hash: &'a [u8; 32],
    /// The half of the seed that the key was derived from, where it is known.
    pub d: Option<&'a [u8; 32]>,
    /// The half of the seed that rejection secrets are derived from.
    pub z: &'a [u8; 32],
}

impl<'a> KeyParts<'a> {
    /// Takes `dk` apart.
    pub fn of<P: ParameterSet>(dk: &'a DecapsulationKey<P>) -> Self {
        Self {
            s_hat: dk.s_hat.as_ref().as_flattened(),
            ek: dk.ek.as_bytes(),
            ek_hash: &dk.ek_hash,
            d: dk.seed().map(Seed::d),
            z: dk.seed.z(),
        }
    }

    /// Splits ŝ ‖ ek ‖ H(ek) ‖ z.
    #[inline]
    pub fn of_expanded<P: ParameterSet>(bytes: &'a [u8]) -> Self {
        let (s_hat, rest) = bytes.split_at(size_of::<Vector<P, EncodedPoly>>());
        let (ek, rest) = rest.split_at(EncapsulationKey::<P>::LEN);
        let [ek_hash, z] = Array::from_slice(rest.as_chunks().0);
        Self { s_hat, ek, ek_hash, d: None, z }
    }

    /// The hash check and then the modulus check of FIPS 203, sections 7.3 and 7.2.
    pub(crate) fn check(self, algorithm: Algorithm, backend: Backend) -> Result<(), Error> {
        if backend.kernels.hash_public(self.ek) != *self.ek_hash {
            return Err(Error::InconsistentKey);
        }
        Parameters::of(algorithm).check_encapsulation_key(backend.kernels, self.ek)
    }

    /// Writes ŝ ‖ ek ‖ H(ek) ‖ z to the start of `bytes`.
    #[inline]
    pub fn write_expanded(self, mut bytes: &mut [u8]) {
        for part in [self.s_hat, self.ek, self.ek_hash, self.z] {
            bytes.split_off_mut(..part.len()).expect("room for a key").copy_from_slice(part);
        }
    }

    /// Puts a key together.
    #[inline(always)]
    pub fn assemble<P: ParameterSet>(self) -> DecapsulationKey<P> {
        let mut seed = Seed::BLANK;
        seed.0[..32].copy_from_slice(self.d.unwrap_or(&[0; 32]));
        seed.0[32..].copy_from_slice(self.z);
        DecapsulationKey {
            s_hat: Wiped::copy_of(Array::from_slice(self.s_hat.as_chunks().0)),
            ek: encapsulation_key(self.ek),
            ek_hash: *self.ek_hash,
            seed,
            has_seed: self.d.is_some(),
        }
    }
}

/// The parts of a [`PreparedEncapsulationKey`], in the standard's order, with 0 ≤ c < 2¹².
#[derive(Clone, Copy)]
pub struct PreparedPublicParts<'a> {
    /// Âᵀ, row by row.
    pub a_hat_transposed: &'a [NttPoly],
    /// t̂.
    pub t_hat: &'a [NttPoly],
    /// H(ek).
    pub ek_hash: &'a [u8; 32],
}

impl<'a> PreparedPublicParts<'a> {
    /// Takes `key` apart.
    pub fn of<P: ParameterSet>(key: &'a PreparedEncapsulationKey<P>) -> Self {
        Self {
            a_hat_transposed: key.a_hat_transposed.as_ref(),
            t_hat: key.t_hat.as_ref(),
            ek_hash: &key.ek_hash,
        }
    }
}

/// The parts of a [`PreparedDecapsulationKey`], likewise.
#[derive(Clone, Copy)]
pub struct PreparedPrivateParts<'a> {
    /// The public half.
    pub public: PreparedPublicParts<'a>,
    /// ŝ.
    pub s_hat: &'a [NttPoly],
    /// The half of the seed that rejection secrets are derived from.
    pub z: &'a [u8; 32],
}

impl<'a> PreparedPrivateParts<'a> {
    /// Takes `key` apart.
    pub fn of<P: ParameterSet>(key: &'a PreparedDecapsulationKey<P>) -> Self {
        Self { public: PreparedPublicParts::of(&key.public), s_hat: key.s_hat.as_ref(), z: &key.z }
    }
}

/// The key of `bytes`, which have passed the checks.
#[inline(always)]
pub fn encapsulation_key<P: ParameterSet>(bytes: &[u8]) -> EncapsulationKey<P> {
    EncapsulationKey(*Array::from_slice(bytes))
}

/// The ciphertext of `bytes`.
#[inline(always)]
pub fn ciphertext<P: ParameterSet>(bytes: &[u8]) -> Ciphertext<P> {
    Ciphertext(*Array::from_slice(bytes))
}

/// The secret of `bytes`.
#[inline(always)]
pub fn shared_secret(bytes: &[u8; 32]) -> SharedSecret {
    SharedSecret(Wiped::copy_of(bytes))
}

/// `encapsulate_deterministic`, without turning on `hazmat` for every other crate in the build.
pub fn encapsulate<P: ParameterSet>(
    kem: Kem<P>,
    ek: &[u8],
    randomness: &[u8; 32],
) -> (Ciphertext<P>, SharedSecret) {
    with_wiped_stack(
        Depth::COPIES,
        #[inline(always)]
        || kem.encapsulate_internal(PublicKey::Encoded(ek), randomness),
    )
}

/// The same with a prepared key, on `backend` whichever one prepared it.
pub fn encapsulate_prepared<P: ParameterSet>(
    backend: Backend,
    key: &PreparedEncapsulationKey<P>,
    randomness: &[u8; 32],
) -> (Ciphertext<P>, SharedSecret) {
    let key = PublicKey::Prepared(PreparedPublicParts::of(key));
    with_wiped_stack(
        Depth::COPIES,
        #[inline(always)]
        || Kem::with_backend(backend).encapsulate_internal(key, randomness),
    )
}

/// Decapsulates the bytes `c` with a key that is in parts.
pub fn decapsulate<P: ParameterSet>(kem: Kem<P>, dk: KeyParts<'_>, c: &[u8]) -> SharedSecret {
    kem.decapsulate_internal(PrivateKey::Encoded(dk), c)
}

/// Decapsulates the bytes `c` on `backend`, whichever one prepared `key`.
pub fn decapsulate_prepared<P: ParameterSet>(
    backend: Backend,
    key: &PreparedDecapsulationKey<P>,
    c: &[u8],
) -> SharedSecret {
    Kem::<P>::with_backend(backend)
        .decapsulate_internal(PrivateKey::Prepared(PreparedPrivateParts::of(key)), c)
}
