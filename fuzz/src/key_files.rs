//! Well-formed key files, from which the fuzzers start.

use kyber_simd::Algorithm;
use kyber_workspace::fixtures::key_pair;
use kyber_workspace::subject::{KeyPair, reference};

use crate::fixtures::{ML_KEM_768, counting_seed, identifier, pkcs8, sequence, spki, tlv};

pub const ML_KEM: [Algorithm; 3] = [Algorithm::MlKem512, Algorithm::MlKem768, Algorithm::MlKem1024];

fn oid(algorithm: Algorithm) -> Vec<u8> {
    let index = ML_KEM.iter().position(|&other| other == algorithm).expect("ML-KEM");
    [&ML_KEM_768[..8], &[1 + index as u8]].concat()
}

/// The pair that every file of `algorithm` holds.
pub fn pair(algorithm: Algorithm) -> KeyPair {
    reference(algorithm).keys_from_seeds(&[counting_seed().try_into().unwrap()]).remove(0)
}

/// SPKI: the pair's key, and another.
pub fn public(algorithm: Algorithm) -> [Vec<u8>; 2] {
    [pair(algorithm), key_pair(algorithm)].map(|pair| spki(&oid(algorithm), &pair.ek))
}

/// PKCS#8: the six forms, seed first, and version 2 with its public key.
pub fn private(algorithm: Algorithm) -> Vec<Vec<u8>> {
    let (KeyPair { ek, dk }, seed, oid) = (pair(algorithm), counting_seed(), oid(algorithm));
    let both = sequence(&[&tlv(4, &[&seed]), &tlv(4, &[&dk])]);
    let forms = [tlv(0x80, &[&seed]), both, tlv(4, &[&dk]), tlv(4, &[&dk, &ek]), seed, dk];
    let (private, public) = (tlv(4, &[&forms[0]]), tlv(0x81, &[&[0], &ek]));
    let version_2 = sequence(&[&[2, 1, 1], &identifier(&oid, &[]), &private, &public]);
    forms.iter().map(|form| pkcs8(&oid, form)).chain([version_2]).collect()
}
