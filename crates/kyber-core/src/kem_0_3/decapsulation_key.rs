//! The traits of a private key.

use ::kem::{Generate, Key, KeyExport, KeyInit, KeySizeUser, consts::U64};
use rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

use super::{DecapsulationKey, EncapsulationKey, Kem, SelectBackend, handle};
use crate::backend::parts::{KeyParts, PreparedPrivateParts};
use crate::backend::{Depth, NttPoly, Wiped, with_wiped_stack};
use crate::parameter_set::Vector;
use crate::scheme::{PrivateKey, PublicKey, kem::decapsulate};
use crate::{ParameterSet, Seed};

impl<P: ParameterSet, S> DecapsulationKey<P, S> {
    /// Callers derive `dk` before they enter the large frame of this, so that the stack need not hold both at once.
    #[inline(always)]
    fn copy_of(dk: &crate::DecapsulationKey<P>) -> Self {
        Self { ek: EncapsulationKey::of(dk.encapsulation_key()), dk: dk.clone() }
    }

    /// A copy of the seed, unless the key was imported in expanded form.
    pub fn to_seed(&self) -> Option<Key<Self>> {
        self.dk.seed().map(|seed| (*seed.as_bytes()).into())
    }
}

impl<P: ParameterSet, S> From<crate::DecapsulationKey<P>> for DecapsulationKey<P, S> {
    fn from(dk: crate::DecapsulationKey<P>) -> Self {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || Self::copy_of(&dk),
        )
    }
}

impl<P: ParameterSet, S> AsRef<crate::DecapsulationKey<P>> for DecapsulationKey<P, S> {
    fn as_ref(&self) -> &crate::DecapsulationKey<P> {
        &self.dk
    }
}

impl<P: Clone + ParameterSet, S: Clone> Clone for DecapsulationKey<P, S> {
    // The type is spelled out, as the snapshot of the interface has it.
    fn clone(&self) -> DecapsulationKey<P, S> {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || Self { ek: self.ek.clone(), dk: self.dk.clone() },
        )
    }
}

impl<P: ParameterSet, S> PartialEq for DecapsulationKey<P, S> {
    fn eq(&self, other: &Self) -> bool {
        self.dk == other.dk
    }
}

impl<P: ParameterSet, S> Eq for DecapsulationKey<P, S> {}

impl<P: ParameterSet, S> KeySizeUser for DecapsulationKey<P, S> {
    type KeySize = U64;
}

impl<P: ParameterSet, S: SelectBackend> KeyInit for DecapsulationKey<P, S> {
    fn new(bytes: &Key<Self>) -> Self {
        let dk = handle::<P, S>().key_from_seed(&Seed::from(&bytes.0));
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || Self::copy_of(&dk),
        )
    }
}

impl<P: ParameterSet, S> KeyExport for DecapsulationKey<P, S> {
    /// # Panics
    ///
    /// If the key was imported in expanded form, since the trait allows no error. [`to_seed`](Self::to_seed) does not.
    fn to_bytes(&self) -> Key<Self> {
        let seed =
            self.dk.seed().expect("a key that was imported in expanded form has no seed to export");
        (*seed.as_bytes()).into()
    }
}

impl<P: ParameterSet, S: SelectBackend> Generate for DecapsulationKey<P, S> {
    fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        match handle::<P, S>().generate_with_rng(rng) {
            Ok(ref dk) => with_wiped_stack(
                Depth::COPIES,
                #[inline(always)]
                || Ok(Self::copy_of(dk)),
            ),
            Err(error) => Err(error),
        }
    }
}

impl<P: ParameterSet, S: SelectBackend> ::kem::Decapsulator for DecapsulationKey<P, S> {
    type Kem = Kem<P, S>;

    fn encapsulation_key(&self) -> &EncapsulationKey<P, S> {
        &self.ek
    }
}

impl<P: ParameterSet, S: SelectBackend> ::kem::Decapsulate for DecapsulationKey<P, S> {
    fn decapsulate(&self, c: &::kem::Ciphertext<Self::Kem>) -> ::kem::SharedKey<Self::Kem> {
        let (backend, parts) = (S::backend(), KeyParts::of(&self.dk));
        self.ek.with_fastest_form(|ek| {
            with_wiped_stack(
                Depth::COPIES,
                #[inline(always)]
                || {
                    let mut s_hat;
                    let dk = match ek {
                        PublicKey::Encoded(_) => PrivateKey::Encoded(parts),
                        PublicKey::Prepared(public) => {
                            s_hat = Wiped::<Vector<P, NttPoly>>::ZERO;
                            for (bytes, f_hat) in self.dk.s_hat.as_ref().iter().zip(s_hat.as_mut())
                            {
                                backend.kernels.decode(bytes, f_hat);
                            }
                            PrivateKey::Prepared(PreparedPrivateParts {
                                public,
                                s_hat: s_hat.as_ref(),
                                z: parts.z,
                            })
                        }
                    };
                    let mut secret = [0; 32];
                    decapsulate(P::ALGORITHM, backend, dk, c, &mut secret, None);
                    secret.into()
                },
            )
        })
    }
}

impl<P: ParameterSet, S> ZeroizeOnDrop for DecapsulationKey<P, S> {}
