//! The independent implementations: RustCrypto's `ml-kem`, and libcrux for round-3 Kyber.

#![expect(deprecated, reason = "ml-kem discourages expanded keys, which are compared here")]

use std::marker::PhantomData;

use kem::{Decapsulate, Decapsulator, Encapsulate, Kem, KeyExport, KeyInit, TryKeyInit};
use kyber_simd::Algorithm;
use kyber_simd::rand_core::UnwrapErr;
use kyber_workspace::Tape;
use kyber_workspace::subject::{KeyPair, Sent};
use libcrux_ml_kem::{MlKemCiphertext, MlKemKeyPair, MlKemPrivateKey, MlKemPublicKey};
use ml_kem::ExpandedKeyEncoding;
use sha3::{Digest, Sha3_256};
use shake::{ExtendableOutput, Shake256, Update};

/// One algorithm, on the byte formats of FIPS 203.
pub trait Oracle {
    fn key_pair(&self, seed: &[u8; 64]) -> KeyPair;
    fn accepts_public_key(&self, ek: &[u8]) -> bool;
    fn accepts_private_key(&self, dk: &[u8]) -> bool;
    fn encapsulate(&self, ek: &[u8], randomness: &[u8; 32]) -> Sent;
    fn decapsulate(&self, dk: &[u8], c: &[u8]) -> [u8; 32];
}

macro_rules! libcrux {
    ($set:ident) => {
        &Libcrux {
            generate: libcrux_ml_kem::$set::generate_key_pair,
            check_ek: libcrux_ml_kem::$set::validate_public_key,
            encapsulate: libcrux_ml_kem::$set::encapsulate,
            decapsulate: libcrux_ml_kem::$set::decapsulate,
        }
    };
}

pub fn of(algorithm: Algorithm) -> &'static dyn Oracle {
    match algorithm {
        Algorithm::MlKem512 => &RustCrypto::<ml_kem::MlKem512>(PhantomData),
        Algorithm::MlKem768 => &RustCrypto::<ml_kem::MlKem768>(PhantomData),
        Algorithm::MlKem1024 => &RustCrypto::<ml_kem::MlKem1024>(PhantomData),
        Algorithm::Kyber512 => libcrux!(kyber512),
        Algorithm::Kyber768 => libcrux!(kyber768),
        Algorithm::Kyber1024 => libcrux!(kyber1024),
        other => unimplemented!("{other} has no oracle"),
    }
}

/// H, of FIPS 203 and of round 3.
pub fn hash(bytes: &[u8]) -> [u8; 32] {
    Sha3_256::digest(bytes).into()
}

struct RustCrypto<K>(PhantomData<K>);

impl<K> Oracle for RustCrypto<K>
where
    K: Kem<DecapsulationKey: Decapsulate + KeyInit + ExpandedKeyEncoding>,
{
    fn key_pair(&self, seed: &[u8; 64]) -> KeyPair {
        let dk = K::DecapsulationKey::new_from_slice(seed).unwrap();
        let ek = dk.encapsulation_key().to_bytes().to_vec();
        KeyPair { ek, dk: dk.to_expanded_bytes().to_vec() }
    }

    fn accepts_public_key(&self, ek: &[u8]) -> bool {
        <K::EncapsulationKey as TryKeyInit>::new_from_slice(ek).is_ok()
    }

    fn accepts_private_key(&self, dk: &[u8]) -> bool {
        dk.try_into().is_ok_and(|dk| K::DecapsulationKey::from_expanded_bytes(dk).is_ok())
    }

    fn encapsulate(&self, ek: &[u8], randomness: &[u8; 32]) -> Sent {
        let ek = <K::EncapsulationKey as TryKeyInit>::new_from_slice(ek).unwrap();
        let (c, secret) = ek.encapsulate_with_rng(&mut UnwrapErr(Tape::new(randomness)));
        Sent { c: c.to_vec(), secret: parse(&secret) }
    }

    fn decapsulate(&self, dk: &[u8], c: &[u8]) -> [u8; 32] {
        let dk = K::DecapsulationKey::from_expanded_bytes(&parse(dk)).unwrap();
        parse(&dk.decapsulate(&parse(c)))
    }
}

/// The functions of one module, for keys of `EK` and `DK` bytes and ciphertexts of `C`.
struct Libcrux<const EK: usize, const DK: usize, const C: usize> {
    generate: fn([u8; 64]) -> MlKemKeyPair<DK, EK>,
    check_ek: fn(&MlKemPublicKey<EK>) -> bool,
    encapsulate: fn(&MlKemPublicKey<EK>, [u8; 32]) -> Encapsulated<C>,
    decapsulate: fn(&MlKemPrivateKey<DK>, &MlKemCiphertext<C>) -> [u8; 32],
}

type Encapsulated<const C: usize> = (MlKemCiphertext<C>, [u8; 32]);

impl<const EK: usize, const DK: usize, const C: usize> Oracle for Libcrux<EK, DK, C> {
    fn key_pair(&self, seed: &[u8; 64]) -> KeyPair {
        let pair = (self.generate)(*seed);
        KeyPair { ek: pair.pk().to_vec(), dk: pair.sk().to_vec() }
    }

    fn accepts_public_key(&self, ek: &[u8]) -> bool {
        ek.try_into().is_ok_and(|ek| (self.check_ek)(&ek))
    }

    fn accepts_private_key(&self, dk: &[u8]) -> bool {
        dk.len() == DK && {
            let (ek, rest) = dk[EK - 32..].split_at(EK);
            self.accepts_public_key(ek) && rest.starts_with(&hash(ek))
        }
    }

    fn encapsulate(&self, ek: &[u8], randomness: &[u8; 32]) -> Sent {
        let (c, secret) = (self.encapsulate)(&parse(ek), *randomness);
        Sent { c: c.as_slice().to_vec(), secret }
    }

    /// libcrux decides whether to reject. It then gives KDF(J(z ‖ c) ‖ H(c)), where round 3 has
    /// KDF(z ‖ H(c)) (version 3.02, Algorithm 9), so that one value is replaced.
    fn decapsulate(&self, dk: &[u8], c: &[u8]) -> [u8; 32] {
        let secret = (self.decapsulate)(&parse(dk), &parse(c));
        let (z, c_hash) = (&dk[DK - 32..], hash(c));
        let is_rejected = secret == shake_256(&shake_256(z, c), &c_hash);
        if is_rejected { shake_256(z, &c_hash) } else { secret }
    }
}

fn shake_256(first: &[u8], second: &[u8]) -> [u8; 32] {
    let mut output = [0; 32];
    Shake256::default().chain(first).chain(second).finalize_xof_into(&mut output);
    output
}

fn parse<T: for<'a> TryFrom<&'a [u8]>>(bytes: &[u8]) -> T {
    bytes.try_into().ok().expect("the right length")
}
