//! The traits of the `hpke` crate, on types that wrap ours.

use core::marker::PhantomData;

use hpke::kem::SharedSecret;
use hpke::{Deserializable, HpkeError, Serializable};
use hybrid_array::sizes::U32;
use kyber_simd::Error;
use kyber_simd::backend::Wiped;
use kyber_simd::rand_core::CryptoRng;
use shake::{ExtendableOutput, Shake256, Update};
use subtle::{Choice, ConstantTimeEq};

use super::kems::Algorithm;

/// The KEM `A`, which is [`XWing`](crate::XWing), or `kyber_simd`'s `MlKem512`, `MlKem768` or `MlKem1024`.
///
/// None of them can authenticate a sender, so the modes `Auth` and `AuthPsk` give an error.
pub struct Kem<A: Algorithm>(PhantomData<A>);

/// An encapsulation key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicKey<A: Algorithm>(pub(super) A::Public);

/// A decapsulation key. It is wiped on drop.
#[derive(Clone)]
pub struct PrivateKey<A: Algorithm>(pub(super) A::Private);

/// The KEM's ciphertext, which HPKE calls `enc`.
#[derive(Clone)]
pub struct EncappedKey<A: Algorithm>(pub(super) A::Ciphertext);

impl<A: Algorithm> hpke::Kem for Kem<A> {
    type PublicKey = PublicKey<A>;
    type PrivateKey = PrivateKey<A>;
    type EncappedKey = EncappedKey<A>;
    type NSecret = U32;

    const KEM_ID: u16 = A::ID;

    fn sk_to_pk(PrivateKey(key): &PrivateKey<A>) -> PublicKey<A> {
        PublicKey(A::public_half(key).clone())
    }

    /// The seed is SHAKE256.LabeledDerive(`ikm`, "DeriveKeyPair", "", its length).
    fn derive_keypair(ikm: &[u8]) -> (PrivateKey<A>, PublicKey<A>) {
        const LABEL: &[u8] = b"DeriveKeyPair";
        let (mut xof, mut seed) = (Shake256::default(), Wiped::<[u8; 64]>::ZERO);
        let seed = &mut seed[..PrivateKey::<A>::size()];
        let [id, label_len, seed_len] =
            [A::ID, LABEL.len() as u16, seed.len() as u16].map(u16::to_be_bytes);
        [ikm, b"HPKE-v1", b"KEM", &id, &label_len, LABEL, &seed_len]
            .into_iter()
            .for_each(|part| xof.update(part));
        xof.finalize_xof_into(seed);
        let private = PrivateKey::from_bytes(seed).expect("the seed has its length");
        let public = Self::sk_to_pk(&private);
        (private, public)
    }

    fn encap_with_rng(
        PublicKey(key): &PublicKey<A>,
        sender: Option<(&PrivateKey<A>, &PublicKey<A>)>,
        rng: &mut impl CryptoRng,
    ) -> Result<(SharedSecret<Self>, EncappedKey<A>), HpkeError> {
        if sender.is_some() {
            return Err(HpkeError::EncapError);
        }
        let (ciphertext, secret) = A::encapsulate(key, rng);
        Ok((SharedSecret((*secret.as_bytes()).into()), EncappedKey(ciphertext)))
    }

    fn decap(
        PrivateKey(key): &PrivateKey<A>,
        sender: Option<&PublicKey<A>>,
        EncappedKey(ciphertext): &EncappedKey<A>,
    ) -> Result<SharedSecret<Self>, HpkeError> {
        if sender.is_some() {
            return Err(HpkeError::DecapError);
        }
        let secret = A::decapsulate(key, ciphertext).map_err(|_| HpkeError::DecapError)?;
        Ok(SharedSecret((*secret.as_bytes()).into()))
    }
}

impl<A: Algorithm> PrivateKey<A> {
    /// Only `open` wraps a key that may have none, and that never asks.
    fn seed(&self) -> &[u8] {
        A::seed(&self.0).expect("the key was made from its seed")
    }
}

impl<A: Algorithm> ConstantTimeEq for PrivateKey<A> {
    fn ct_eq(&self, other: &Self) -> Choice {
        self.seed().ct_eq(other.seed())
    }
}

impl<A: Algorithm> Serializable for PrivateKey<A> {
    type OutputSize = A::SeedLen;

    fn write_exact(&self, bytes: &mut [u8]) {
        bytes.copy_from_slice(self.seed());
    }
}

impl<A: Algorithm> Serializable for PublicKey<A> {
    type OutputSize = A::PublicLen;

    fn write_exact(&self, bytes: &mut [u8]) {
        bytes.copy_from_slice(self.0.as_ref());
    }
}

impl<A: Algorithm> Serializable for EncappedKey<A> {
    type OutputSize = A::CiphertextLen;

    fn write_exact(&self, bytes: &mut [u8]) {
        bytes.copy_from_slice(self.0.as_ref());
    }
}

impl<A: Algorithm> Deserializable for PrivateKey<A> {
    fn from_bytes(bytes: &[u8]) -> Result<Self, HpkeError> {
        A::key_from_seed(bytes).map(Self).map_err(refusal)
    }
}

impl<A: Algorithm> Deserializable for PublicKey<A> {
    fn from_bytes(bytes: &[u8]) -> Result<Self, HpkeError> {
        bytes.try_into().map(Self).map_err(refusal)
    }
}

impl<A: Algorithm> Deserializable for EncappedKey<A> {
    fn from_bytes(bytes: &[u8]) -> Result<Self, HpkeError> {
        bytes.try_into().map(Self).map_err(refusal)
    }
}

fn refusal(error: Error) -> HpkeError {
    match error {
        Error::Length { expected, found } => HpkeError::IncorrectInputLength(expected, found),
        _ => HpkeError::ValidationError,
    }
}
