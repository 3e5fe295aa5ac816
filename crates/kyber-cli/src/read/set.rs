//! What the command needs of each algorithm's keys, under one name for the six parameter sets and X-Wing.

use std::hash::Hash;

use kyber_hybrid::XWing;
use kyber_simd::pkix::MlKemParameterSet;
use kyber_simd::{
    Backend, Ciphertext, DecapsulationKey, EncapsulationKey, Error, ExpandedKey, Kem, Kyber512,
    Kyber768, Kyber1024, MlKem512, MlKem768, MlKem1024, ParameterSet, Seed,
};
use zeroize::Zeroizing;

use super::Algorithm;

pub type Checked<T> = Result<T, Error>;

pub trait Set: Sized + Send + Sync + 'static {
    const ALGORITHM: Algorithm;
    const LENGTHS: Lengths;
    /// Round-3 Kyber has no DER, which generic code can learn only through a value.
    const DER: Option<Der<Self::Public, Self::Private>>;

    type Public: Bytes + Clone + Eq + Hash + Sync;
    type Ciphertext: Bytes;
    type Private;
    type Seed;

    fn seed_from_bytes(bytes: &[u8]) -> Checked<Self::Seed>;
    fn key_from_seed(backend: Backend, seed: &Self::Seed) -> Self::Private;
    /// Reads a raw private key that is no seed.
    fn key_from_expanded(backend: Backend, bytes: &[u8]) -> Checked<Self::Private>;
    /// The same for bytes from a file, which get every check that there is.
    fn tried_key_from_expanded(backend: Backend, bytes: &[u8]) -> Checked<Self::Private> {
        Self::key_from_expanded(backend, bytes)
    }

    fn public_half(key: &Self::Private) -> &Self::Public;
    fn seed(key: &Self::Private) -> Option<&[u8]>;
    /// Every key has a seed or this form, and most have both.
    fn expanded(key: &Self::Private) -> Option<Vec<u8>>;
}

/// A public value that is bytes, once it has been checked.
pub trait Bytes: AsRef<[u8]> + for<'a> TryFrom<&'a [u8], Error = Error> {}

impl<T: AsRef<[u8]> + for<'a> TryFrom<&'a [u8], Error = Error>> Bytes for T {}

pub struct Lengths {
    pub seed: usize,
    /// For X-Wing this is the seed's.
    pub expanded: usize,
    pub public: usize,
    pub ciphertext: usize,
}

pub struct Der<Public, Private> {
    pub read_public: fn(&[u8]) -> Checked<Public>,
    pub read_private: fn(Backend, &[u8]) -> Checked<Private>,
    pub write_public: fn(&Public) -> Vec<u8>,
    pub write_private: fn(&Private) -> Zeroizing<Vec<u8>>,
}

/// A parameter set of ML-KEM or Kyber.
pub trait Lattice: ParameterSet {
    const PKIX: Pkix<Self> = None;
}

type Pkix<P> = Option<Der<EncapsulationKey<P>, DecapsulationKey<P>>>;

const fn pkix<P: MlKemParameterSet>() -> Pkix<P> {
    Some(Der {
        read_public: EncapsulationKey::from_spki_der,
        read_private: |backend, der| Kem::with_backend(backend).key_from_pkcs8_der(der),
        write_public: EncapsulationKey::to_spki_der,
        write_private: DecapsulationKey::to_pkcs8_der,
    })
}

impl Lattice for MlKem512 {
    const PKIX: Pkix<Self> = pkix();
}

impl Lattice for MlKem768 {
    const PKIX: Pkix<Self> = pkix();
}

impl Lattice for MlKem1024 {
    const PKIX: Pkix<Self> = pkix();
}

impl Lattice for Kyber512 {}
impl Lattice for Kyber768 {}
impl Lattice for Kyber1024 {}

impl<P: Lattice> Set for P {
    const ALGORITHM: Algorithm = Algorithm::Lattice(<P as ParameterSet>::ALGORITHM);
    const LENGTHS: Lengths = Lengths {
        seed: Seed::<P>::LEN,
        expanded: ExpandedKey::<P>::LEN,
        public: EncapsulationKey::<P>::LEN,
        ciphertext: Ciphertext::<P>::LEN,
    };
    const DER: Pkix<P> = P::PKIX;

    type Public = EncapsulationKey<P>;
    type Ciphertext = Ciphertext<P>;
    type Private = DecapsulationKey<P>;
    type Seed = Seed<P>;

    fn seed_from_bytes(bytes: &[u8]) -> Checked<Seed<P>> {
        Seed::from_bytes(bytes)
    }

    fn key_from_seed(backend: Backend, seed: &Seed<P>) -> Self::Private {
        Kem::with_backend(backend).key_from_seed(seed)
    }

    fn key_from_expanded(backend: Backend, bytes: &[u8]) -> Checked<Self::Private> {
        Kem::with_backend(backend).key_from_expanded_bytes(bytes)
    }

    /// The checks of FIPS 203 do not cover the secret vector, so the key is tried as well.
    fn tried_key_from_expanded(backend: Backend, bytes: &[u8]) -> Checked<Self::Private> {
        let kem = Kem::with_backend(backend);
        let key = kem.key_from_expanded_bytes(bytes)?;
        let (ciphertext, sent) = kem.encapsulate(key.encapsulation_key())?;
        let works = kem.decapsulate(&key, &ciphertext) == sent;
        if works { Ok(key) } else { Err(Error::InconsistentKey) }
    }

    fn public_half(key: &Self::Private) -> &Self::Public {
        key.encapsulation_key()
    }

    fn seed(key: &Self::Private) -> Option<&[u8]> {
        Some(key.seed()?.as_bytes())
    }

    fn expanded(key: &Self::Private) -> Option<Vec<u8>> {
        Some(key.to_expanded_bytes().as_bytes().to_vec())
    }
}

impl Set for XWing {
    const ALGORITHM: Algorithm = Algorithm::XWing;
    const LENGTHS: Lengths = Lengths {
        seed: Self::Seed::LEN,
        expanded: Self::Seed::LEN,
        public: Self::Public::LEN,
        ciphertext: Self::Ciphertext::LEN,
    };
    const DER: Option<Der<Self::Public, Self::Private>> = Some(Der {
        read_public: Self::Public::from_spki_der,
        read_private: |backend, der| Self::with_backend(backend).key_from_pkcs8_der(der),
        write_public: Self::Public::to_spki_der,
        write_private: Self::Private::to_pkcs8_der,
    });

    type Public = kyber_hybrid::EncapsulationKey;
    type Ciphertext = kyber_hybrid::Ciphertext;
    type Private = kyber_hybrid::DecapsulationKey;
    type Seed = kyber_hybrid::Seed;

    fn seed_from_bytes(bytes: &[u8]) -> Checked<Self::Seed> {
        Self::Seed::from_bytes(bytes)
    }

    fn key_from_seed(backend: Backend, seed: &Self::Seed) -> Self::Private {
        Self::with_backend(backend).key_from_seed(seed)
    }

    fn key_from_expanded(_: Backend, bytes: &[u8]) -> Checked<Self::Private> {
        Err(Error::Length { expected: Self::LENGTHS.seed, found: bytes.len() })
    }

    fn public_half(key: &Self::Private) -> &Self::Public {
        key.encapsulation_key()
    }

    fn seed(key: &Self::Private) -> Option<&[u8]> {
        Some(key.seed().as_bytes())
    }

    fn expanded(_: &Self::Private) -> Option<Vec<u8>> {
        None
    }
}
