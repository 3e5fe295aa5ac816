//! Agreement with RustCrypto's `ml-kem` crate, an independent implementation.

#![expect(deprecated, reason = "ml-kem discourages expanded keys, which are compared here")]

use kem::{Decapsulate, Encapsulate, Kem, KeyExport, KeyInit};
use kyber_simd::Algorithm;
use kyber_workspace::fixtures::{arrays, assert_items, public_keys};
use kyber_workspace::subject::{KeyPair, Sent, subjects};
use kyber_workspace::{Stream, scope};
use ml_kem::ExpandedKeyEncoding;

#[test]
fn ml_kem_512() {
    agree::<ml_kem::MlKem512>(Algorithm::MlKem512);
}

#[test]
fn ml_kem_768() {
    agree::<ml_kem::MlKem768>(Algorithm::MlKem768);
}

#[test]
fn ml_kem_1024() {
    agree::<ml_kem::MlKem1024>(Algorithm::MlKem1024);
}

fn agree<K>(algorithm: Algorithm)
where
    K: Kem<DecapsulationKey: Decapsulate + KeyInit + ExpandedKeyEncoding>,
{
    let count = scope::cases(200);
    let mut seeds = vec![[0; 64], [0xff; 64]];
    seeds.extend(arrays::<64>("oracle seeds", count));
    let messages = arrays("oracle messages", seeds.len());
    let mut same_messages = Stream::new("oracle messages");

    let (mut keys, mut sent) = (Vec::new(), Vec::new());
    let mut received: Vec<(Vec<u8>, [u8; 32])> = Vec::new();
    for (i, seed) in seeds.iter().enumerate() {
        let dk = K::DecapsulationKey::new_from_slice(seed).unwrap();
        let ek = kem::Decapsulator::encapsulation_key(&dk);
        let (mut c, secret) = ek.encapsulate_with_rng(&mut same_messages);
        keys.push(KeyPair { ek: ek.to_bytes().to_vec(), dk: dk.to_expanded_bytes().to_vec() });
        sent.push(Sent { c: c.to_vec(), secret: secret[..].try_into().unwrap() });
        // Two in three are altered on the way.
        c[3 * i] ^= (i % 3) as u8;
        received.push((c.to_vec(), dk.decapsulate(&c)[..].try_into().unwrap()));
    }
    let (pairs, secrets): (Vec<_>, Vec<[u8; 32]>) = keys
        .iter()
        .zip(&received)
        .map(|(key, (c, secret))| ((&key.dk[..], &c[..]), *secret))
        .unzip();

    for mut subject in subjects(algorithm) {
        assert_items(&subject.keys_from_seeds(&seeds), &keys, format_args!("{subject}: keys"));
        let found = subject.encapsulate_valid(&public_keys(&keys), &messages);
        assert_items(&found, &sent, format_args!("{subject}: encapsulation"));
        let found = subject.decapsulate(&pairs);
        assert_items(&found, &secrets, format_args!("{subject}: decapsulation"));
    }
}
