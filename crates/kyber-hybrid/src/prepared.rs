//! Keys that are used many times, with ML-KEM's matrix computed once. X25519 has nothing to prepare.

use core::fmt;

#[cfg(feature = "getrandom")]
use kyber_simd::backend::System;
use kyber_simd::backend::{Depth, Wiped, parts, with_wiped_stack};
use kyber_simd::rand_core::TryCryptoRng;
use kyber_simd::{Backend, Error, MlKem768, SharedSecret};
use zeroize::ZeroizeOnDrop;

use crate::types::halves;
use crate::{Ciphertext, DecapsulationKey, EncapsulationKey, XWing, scheme};

/// An [`EncapsulationKey`] that is ready for many encapsulations, on the backend that prepared it. It takes 6 KiB.
#[derive(Clone)]
pub struct PreparedEncapsulationKey {
    pk_m: kyber_simd::PreparedEncapsulationKey<MlKem768>,
    pk_x: [u8; 32],
    backend: Backend,
    /// This fills the last 64 bytes. Padding would keep what the stack held there, perhaps a secret, and cannot be wiped.
    _filler: [u8; 32 - size_of::<Backend>()],
}

/// A [`DecapsulationKey`] that is ready for many decapsulations, on the backend that prepared it.
///
/// It takes 10 KiB, and is wiped on drop.
pub struct PreparedDecapsulationKey {
    sk_m: kyber_simd::PreparedDecapsulationKey<MlKem768>,
    sk_x: Wiped<[u8; 32]>,
    ek: EncapsulationKey,
    /// This takes the place of padding, as in the public key.
    _filler: [u8; 32],
}

impl XWing {
    /// Does once the work that every encapsulation to `ek` would repeat.
    pub fn prepare_encapsulation_key(&self, ek: &EncapsulationKey) -> PreparedEncapsulationKey {
        let (pk_m, &pk_x) = halves(&ek.0);
        let pk_m = self.0.prepare_encapsulation_key(&parts::encapsulation_key(pk_m));
        PreparedEncapsulationKey { pk_m, pk_x, backend: self.0.backend(), _filler: [0; _] }
    }

    /// Does once the work that every decapsulation with `dk` would repeat.
    pub fn prepare_decapsulation_key(&self, dk: &DecapsulationKey) -> PreparedDecapsulationKey {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || PreparedDecapsulationKey {
                sk_m: self.0.prepare_decapsulation_key(&dk.sk_m),
                sk_x: dk.sk_x.clone(),
                ek: dk.ek.clone(),
                _filler: [0; _],
            },
        )
    }
}

impl PreparedEncapsulationKey {
    /// Makes a fresh secret and its ciphertext, as [`XWing::encapsulate`] does.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn encapsulate(&self) -> Result<(Ciphertext, SharedSecret), Error> {
        self.encapsulate_with_rng(&mut System)
    }

    /// Encapsulates with 64 bytes of `rng`.
    ///
    /// # Errors
    ///
    /// Those of `rng`.
    pub fn encapsulate_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<(Ciphertext, SharedSecret), R::Error> {
        scheme::encapsulate(
            |m| parts::encapsulate_prepared(self.backend, &self.pk_m, m),
            &self.pk_x,
            rng,
        )
    }
}

impl PreparedDecapsulationKey {
    /// The public half of the pair.
    pub fn encapsulation_key(&self) -> &EncapsulationKey {
        &self.ek
    }

    /// Recovers the secret that `ciphertext` carries, as [`XWing::decapsulate`] does.
    ///
    /// # Errors
    ///
    /// [`Error::LowOrderPoint`].
    pub fn decapsulate(&self, ciphertext: &Ciphertext) -> Result<SharedSecret, Error> {
        let ml_kem = |ct_m: &[u8]| self.sk_m.decapsulate(&parts::ciphertext(ct_m));
        scheme::decapsulate(ml_kem, &self.sk_x, &self.ek, ciphertext)
    }
}

impl Clone for PreparedDecapsulationKey {
    fn clone(&self) -> Self {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || Self {
                sk_m: self.sk_m.clone(),
                sk_x: self.sk_x.clone(),
                ek: self.ek.clone(),
                _filler: [0; _],
            },
        )
    }
}

impl ZeroizeOnDrop for PreparedDecapsulationKey {}

impl fmt::Debug for PreparedEncapsulationKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PreparedEncapsulationKey<X-Wing>(..)")
    }
}

impl fmt::Debug for PreparedDecapsulationKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PreparedDecapsulationKey<X-Wing>(..)")
    }
}
