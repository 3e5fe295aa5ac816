//! Encapsulation in two steps, for protocols that send a key in pieces, such as Signal's ML-KEM Braid.
//!
//! The key travels as a *header* of 64 bytes, ρ ‖ H(ek), and then the *vector* t̂. The header alone gives the shared secret
//! and c₁, which is most of the ciphertext. The vector gives c₂. Together they are the ordinary ciphertext of FIPS 203.
//!
//! ```
//! use kyber_core::{Backend, Ciphertext, Kem, MlKem768, two_step::State};
//!
//! let kem = Kem::<MlKem768>::with_backend(Backend::PORTABLE);
//! let dk = kem.generate()?;
//! let (header, vector) = kem.split_encapsulation_key(dk.encapsulation_key());
//!
//! // The sender has only the header so far.
//! let (c1, sent, state) = kem.begin_encapsulation(&header)?;
//! let stored: &[u8; 96] = state.as_bytes();
//!
//! // The vector has arrived, perhaps after a restart.
//! let c2 = kem.finish_encapsulation(&State::from_bytes(stored)?, vector)?;
//!
//! let ciphertext = Ciphertext::from_bytes(&[&c1[..], &c2[..]].concat())?;
//! assert_eq!(kem.decapsulate(&dk, &ciphertext), sent);
//! # Ok::<(), kyber_core::Error>(())
//! ```
//!
//! **The secret exists before the key has been checked**, and nothing here says whose key it is. Authenticate the header,
//! and discard the secret if no vector passes the second step.

use core::{fmt, marker::PhantomData};

use rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

use crate::backend::{Depth, Plain, Wiped, check_length, with_wiped_stack};
use crate::parameter_set::sealed::Array;
use crate::scheme::pke::split_key;
use crate::scheme::two_step::{begin, finish};
#[cfg(feature = "getrandom")]
use crate::system::System;
use crate::types::debug_redacted;
use crate::{
    EncapsulationKey, Error, Kem, MlKem512, MlKem768, MlKem1024, ParameterSet, SharedSecret,
};

/// The parameter sets that can encapsulate in two steps: those of ML-KEM. The trait is sealed.
///
/// Round-3 Kyber hashes the whole ciphertext into its secret, so that does not compile:
///
/// ```compile_fail,E0599
/// fn begin(kem: kyber_core::Kem<kyber_core::Kyber768>) {
///     kem.begin_encapsulation(&[0; 64]);
/// }
/// ```
pub trait TwoStep: ParameterSet {
    /// The first part of the ciphertext: an array of 640, 960 or 1408 bytes.
    type C1: Array<u8>;
    /// The second part: an array of 128 or 160 bytes.
    type C2: Array<u8>;
}

impl TwoStep for MlKem512 {
    type C1 = [u8; 640];
    type C2 = [u8; 128];
}

impl TwoStep for MlKem768 {
    type C1 = [u8; 960];
    type C2 = [u8; 128];
}

impl TwoStep for MlKem1024 {
    type C1 = [u8; 1408];
    type C2 = [u8; 160];
}

/// What the sender keeps between the steps: the message m, and then the header.
///
/// **Whoever reads it knows the shared secret**, so store it as you would a private key. It is wiped on drop.
#[derive(Clone)]
pub struct State<P: TwoStep>(Wiped<[[u8; 32]; 3]>, PhantomData<P>);

impl<P: TwoStep> State<P> {
    /// Reads back what [`as_bytes`](Self::as_bytes) gave, in any release and on any backend.
    ///
    /// The bytes have no checksum. If m is damaged, the receiver gets an unrelated secret.
    ///
    /// # Errors
    ///
    /// [`Error::Length`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        check_length(bytes, 96)?;
        Ok(Self(Wiped::copy_of(Array::from_slice(bytes.as_chunks().0)), PhantomData))
    }

    /// The secret bytes, m ‖ ρ ‖ H(ek).
    pub fn as_bytes(&self) -> &[u8; 96] {
        Array::from_slice(self.0.as_flattened())
    }
}

impl<P: TwoStep> ZeroizeOnDrop for State<P> {}

impl<P: TwoStep> fmt::Debug for State<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug_redacted::<P>(f, "State")
    }
}

/// Encapsulation in [two steps](crate::two_step).
impl<P: TwoStep> Kem<P> {
    /// The header of `ek`, and its vector of 768, 1152 or 1536 bytes.
    pub fn split_encapsulation_key<'a>(&self, ek: &'a EncapsulationKey<P>) -> ([u8; 64], &'a [u8]) {
        let (t_hat, rho) = split_key(ek.as_bytes());
        let header = [*rho, self.backend().kernels.hash_public(ek.as_bytes())];
        (*Array::from_slice(header.as_flattened()), t_hat.as_flattened())
    }

    /// The first step: makes a fresh secret and c₁ from the `header` of a key.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn begin_encapsulation(
        &self,
        header: &[u8; 64],
    ) -> Result<(P::C1, SharedSecret, State<P>), Error> {
        self.begin_encapsulation_with_rng(header, &mut System)
    }

    /// The first step, with 32 bytes of `rng`. From the same bytes,
    /// [`encapsulate_with_rng`](Self::encapsulate_with_rng) makes the same secret and ciphertext.
    ///
    /// # Errors
    ///
    /// Those of `rng`.
    pub fn begin_encapsulation_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        header: &[u8; 64],
        rng: &mut R,
    ) -> Result<(P::C1, SharedSecret, State<P>), R::Error> {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || {
                let mut state = State(Wiped::ZERO, PhantomData);
                rng.try_fill_bytes(&mut state.0[0])?;
                state.0[1..].as_flattened_mut().copy_from_slice(header);
                let (mut c1, mut secret) = (P::C1::ZERO, SharedSecret::BLANK);
                begin(P::ALGORITHM, self.backend(), &state.0, c1.as_mut(), &mut secret.0);
                Ok((c1, secret, state))
            },
        )
    }

    /// The second step: checks the `vector` of the key against its header and by FIPS 203, section 7.2, and makes c₂.
    ///
    /// Only the key's own vector matches the hash, and a refusal reveals nothing, so it is safe to try again.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], [`Error::MismatchedKeyParts`] or [`Error::UnreducedKey`].
    pub fn finish_encapsulation(&self, state: &State<P>, vector: &[u8]) -> Result<P::C2, Error> {
        let [_, rho, ek_hash] = &*state.0;
        check_length(vector, EncapsulationKey::<P>::LEN - rho.len())?;
        let mut ek = EncapsulationKey::<P>::BLANK;
        let ek = ek.0.as_mut();
        ek[..vector.len()].copy_from_slice(vector);
        ek[vector.len()..].copy_from_slice(rho);
        if self.backend().kernels.hash_public(ek) != *ek_hash {
            return Err(Error::MismatchedKeyParts);
        }
        self.check_encapsulation_key(ek)?;

        let mut c2 = P::C2::ZERO;
        finish(P::ALGORITHM, self.backend(), &state.0, ek, c2.as_mut());
        Ok(c2)
    }
}
