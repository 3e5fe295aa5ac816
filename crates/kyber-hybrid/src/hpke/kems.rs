//! What HPKE needs of X-Wing and of ML-KEM, under one name each. These traits cannot be named outside the crate.

use core::fmt::Debug;

use hybrid_array::ArraySize;
use hybrid_array::sizes::{U32, U64, U768, U800, U1088, U1120, U1184, U1216, U1568};
use kyber_simd::rand_core::CryptoRng;
use kyber_simd::{Error, MlKem512, MlKem768, MlKem1024, ParameterSet, SharedSecret, kem};

use crate::{Ciphertext, DecapsulationKey, EncapsulationKey, Seed, XWing};

/// A public value that is bytes, once it has been checked.
pub trait Bytes:
    Clone + Debug + Eq + AsRef<[u8]> + for<'a> TryFrom<&'a [u8], Error = Error>
{
}

impl<T: Clone + Debug + Eq + AsRef<[u8]> + for<'a> TryFrom<&'a [u8], Error = Error>> Bytes for T {}

pub trait Algorithm: Clone + Debug + Eq {
    /// HPKE's `kem_id`.
    const ID: u16;
    /// The random bytes of an encapsulation.
    const DRAW: usize;

    type Public: Bytes;
    type Private: Clone;
    type Ciphertext: Bytes;
    type PublicLen: ArraySize;
    type SeedLen: ArraySize;
    type CiphertextLen: ArraySize;

    fn key_from_seed(seed: &[u8]) -> Result<Self::Private, Error>;
    fn seed(key: &Self::Private) -> Option<&[u8]>;
    fn public_half(key: &Self::Private) -> &Self::Public;
    fn encapsulate(
        key: &Self::Public,
        rng: &mut impl CryptoRng,
    ) -> (Self::Ciphertext, SharedSecret);
    fn decapsulate(
        key: &Self::Private,
        ciphertext: &Self::Ciphertext,
    ) -> Result<SharedSecret, Error>;
}

/// Leads from a key's type to its algorithm.
pub trait Public: Clone {
    type Algorithm: Algorithm<Public = Self>;
}

pub trait Private: Clone {
    type Algorithm: Algorithm<Private = Self>;
}

impl Public for EncapsulationKey {
    type Algorithm = XWing;
}

impl Private for DecapsulationKey {
    type Algorithm = XWing;
}

impl Algorithm for XWing {
    const ID: u16 = 0x647a;
    const DRAW: usize = 64;

    type Public = EncapsulationKey;
    type Private = DecapsulationKey;
    type Ciphertext = Ciphertext;
    type PublicLen = U1216;
    type SeedLen = U32;
    type CiphertextLen = U1120;

    fn key_from_seed(seed: &[u8]) -> Result<DecapsulationKey, Error> {
        Ok(Self::new().key_from_seed(&Seed::from_bytes(seed)?))
    }

    fn seed(key: &DecapsulationKey) -> Option<&[u8]> {
        Some(key.seed().as_bytes())
    }

    fn public_half(key: &DecapsulationKey) -> &EncapsulationKey {
        key.encapsulation_key()
    }

    fn encapsulate(key: &EncapsulationKey, rng: &mut impl CryptoRng) -> (Ciphertext, SharedSecret) {
        let Ok(sent) = Self::new().encapsulate_with_rng(key, rng);
        sent
    }

    fn decapsulate(key: &DecapsulationKey, ciphertext: &Ciphertext) -> Result<SharedSecret, Error> {
        Self::new().decapsulate(key, ciphertext)
    }
}

/// The parameter sets that HPKE has a number for.
pub trait MlKem: ParameterSet {
    const ID: u16;
    type PublicLen: ArraySize;
    type CiphertextLen: ArraySize;
}

impl MlKem for MlKem512 {
    const ID: u16 = 0x0040;
    type PublicLen = U800;
    type CiphertextLen = U768;
}

impl MlKem for MlKem768 {
    const ID: u16 = 0x0041;
    type PublicLen = U1184;
    type CiphertextLen = U1088;
}

impl MlKem for MlKem1024 {
    const ID: u16 = 0x0042;
    type PublicLen = U1568;
    type CiphertextLen = U1568;
}

impl<P: MlKem> Public for kyber_simd::EncapsulationKey<P> {
    type Algorithm = P;
}

impl<P: MlKem> Private for kyber_simd::DecapsulationKey<P> {
    type Algorithm = P;
}

impl<P: MlKem> Algorithm for P {
    const ID: u16 = <P as MlKem>::ID;
    const DRAW: usize = 32;

    type Public = kyber_simd::EncapsulationKey<P>;
    type Private = kyber_simd::DecapsulationKey<P>;
    type Ciphertext = kyber_simd::Ciphertext<P>;
    type PublicLen = <P as MlKem>::PublicLen;
    type SeedLen = U64;
    type CiphertextLen = <P as MlKem>::CiphertextLen;

    fn key_from_seed(seed: &[u8]) -> Result<Self::Private, Error> {
        Ok(kem().key_from_seed(&kyber_simd::Seed::from_bytes(seed)?))
    }

    fn seed(key: &Self::Private) -> Option<&[u8]> {
        Some(key.seed()?.as_bytes())
    }

    fn public_half(key: &Self::Private) -> &Self::Public {
        key.encapsulation_key()
    }

    fn encapsulate(
        key: &Self::Public,
        rng: &mut impl CryptoRng,
    ) -> (Self::Ciphertext, SharedSecret) {
        let Ok(sent) = kem().encapsulate_with_rng(key, rng);
        sent
    }

    fn decapsulate(
        key: &Self::Private,
        ciphertext: &Self::Ciphertext,
    ) -> Result<SharedSecret, Error> {
        Ok(kem().decapsulate(key, ciphertext))
    }
}
