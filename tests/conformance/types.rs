//! What the types promise apart from cryptography: sizes, round trips, `Debug` and auto traits.

use std::collections::HashSet;
use std::panic::{RefUnwindSafe, UnwindSafe};

use kyber_simd::{
    Algorithm, Backend, Ciphertext, DecapsulationKey, EncapsulationKey, Error, ExpandedKey, Kem,
    MlKem768, ParameterSet, PreparedDecapsulationKey, PreparedEncapsulationKey, Seed, SharedSecret,
    kem_0_3,
};
use kyber_workspace::fixtures::typed_key;
use kyber_workspace::{test_each_algorithm, with_parameter_set};
use zeroize::ZeroizeOnDrop;

test_each_algorithm!(sizes, round_trips, private_keys_compare_whole, debug_shows_no_secret);

/// FIPS 203, Table 3.
fn sizes(algorithm: Algorithm) {
    fn of<P: ParameterSet>() -> [usize; 3] {
        [EncapsulationKey::<P>::LEN, ExpandedKey::<P>::LEN, Ciphertext::<P>::LEN]
    }
    let expected = match algorithm {
        Algorithm::MlKem512 | Algorithm::Kyber512 => [800, 1632, 768],
        Algorithm::MlKem768 | Algorithm::Kyber768 => [1184, 2400, 1088],
        _ => [1568, 3168, 1568],
    };
    assert_eq!(with_parameter_set!(algorithm, of()), expected);
}

fn round_trips(algorithm: Algorithm) {
    fn check<P: ParameterSet>() {
        let kem = kyber_simd::kem::<P>();
        let [dk, other] = ["one", "other"].map(|label| typed_key(kem, label));
        let expanded = dk.to_expanded_bytes();
        let from_seed =
            kem.key_from_seed(&Seed::from_bytes(dk.seed().unwrap().as_bytes()).unwrap());
        let imported = kem.key_from_expanded_bytes(expanded.as_bytes()).unwrap();
        assert!(imported.seed().is_none());
        for copy in [from_seed, imported, dk.clone()] {
            assert_eq!(copy.to_expanded_bytes().as_bytes(), expanded.as_bytes());
        }

        let [ek, other_ek] = [&dk, &other].map(|dk| dk.encapsulation_key());
        let parsed = EncapsulationKey::<P>::try_from(ek.as_ref()).unwrap();
        assert_eq!(HashSet::from([ek, other_ek, &parsed]).len(), 2);
        assert_ne!(ek, other_ek);

        let [(c, secret), (other_c, other_secret)] =
            [ek, other_ek].map(|ek| kem.encapsulate_deterministic(ek, &[0; 32]));
        let parsed = Ciphertext::<P>::try_from(c.as_ref()).unwrap();
        assert_eq!(HashSet::from([&c, &other_c, &parsed]).len(), 2);
        assert_ne!(c, other_c);
        assert_ne!(secret, other_secret);
    }
    with_parameter_set!(algorithm, check());
}

#[test]
fn arrays_have_the_length_of_their_algorithm() {
    let kem = kyber_simd::kem::<MlKem768>();
    let dk = kem.key_from_seed(&Seed::from(&[7; 64]));
    assert_eq!(dk.seed().unwrap().as_bytes(), &[7; 64]);
    let (c, secret) = kem.encapsulate_deterministic(dk.encapsulation_key(), &[0; 32]);

    let public: [u8; 1184] = *dk.encapsulation_key().as_array();
    let private: [u8; 2400] = *dk.to_expanded_bytes().as_array();
    let wire: [u8; 1088] = *c.as_array();
    assert_eq!(public, dk.encapsulation_key().as_bytes());
    assert_eq!(kem.decapsulate_expanded(&private, &Ciphertext::from(&wire)).unwrap(), secret);
    let shared: [u8; SharedSecret::LEN] = *secret.as_bytes();
    assert_eq!(secret.as_ref(), shared);
}

fn private_keys_compare_whole(algorithm: Algorithm) {
    fn check<P: ParameterSet>() {
        let kem = kyber_simd::kem::<P>();
        let [dk, other] = ["one", "other"].map(|label| typed_key(kem, label));
        let (seed, expanded) = (dk.seed().unwrap(), dk.to_expanded_bytes());
        let import = |bytes: &[u8]| kem.key_from_expanded_bytes(bytes).unwrap();
        assert_eq!(dk, kem.key_from_seed(seed));
        assert_eq!(dk, import(expanded.as_bytes()));

        // These differ from it in the two ends of ŝ, in those of z, and in the public key alone.
        let (s_hat_len, len) = (EncapsulationKey::<P>::LEN - 32, ExpandedKey::<P>::LEN);
        for position in [0, s_hat_len - 1, len - 32, len - 1] {
            let mut bytes = expanded.as_bytes().to_vec();
            bytes[position] ^= 1;
            assert_ne!(dk, import(&bytes), "{position}");
        }
        let (mut bytes, public) = (expanded.as_bytes().to_vec(), s_hat_len..len - 32);
        bytes[public.clone()].copy_from_slice(&other.to_expanded_bytes().as_bytes()[public]);
        assert_ne!(dk, import(&bytes));

        assert_eq!(*seed, Seed::from(seed.as_bytes()));
        for position in [0, 63] {
            let mut bytes = *seed.as_bytes();
            bytes[position] ^= 1;
            assert_ne!(*seed, Seed::from(&bytes));
        }
    }
    with_parameter_set!(algorithm, check());
}

fn debug_shows_no_secret(algorithm: Algorithm) {
    fn check<P: ParameterSet>() {
        let (kem, algorithm) = (kyber_simd::kem::<P>(), P::ALGORITHM);
        let dk = typed_key(kem, "debug");
        let ek = dk.encapsulation_key();
        let (c, secret) = kem.encapsulate_deterministic(ek, &[0; 32]);
        let mut batch = kyber_batch::Batch::new();
        batch.decapsulate([(&dk, &c)]);
        let redacted = |name: &str| format!("{name}<{algorithm}>(..)");
        let public =
            |name: &str, bytes: &[u8]| format!("{name}<{algorithm}>({})", hex::encode(bytes));
        let cases: [(&dyn std::fmt::Debug, String); _] = [
            (&dk, redacted("DecapsulationKey")),
            (dk.seed().unwrap(), redacted("Seed")),
            (&dk.to_expanded_bytes(), redacted("ExpandedKey")),
            (&kem.prepare_decapsulation_key(&dk), redacted("PreparedDecapsulationKey")),
            (&kem.prepare_encapsulation_key(ek), redacted("PreparedEncapsulationKey")),
            (&batch, format!("Batch<{algorithm}>({})", kem.backend())),
            (&secret, "SharedSecret(..)".into()),
            (ek, public("EncapsulationKey", ek.as_bytes())),
            (&c, public("Ciphertext", c.as_bytes())),
        ];
        for (value, expected) in cases {
            assert_eq!(format!("{value:?}"), expected);
            assert_eq!(format!("{value:#x?}"), expected);
        }

        // Two keys that differ in z alone have the same public parts, and must look the same.
        let [one, other] = [0, 1].map(|z| {
            let seed = Seed::from_bytes([[5; 32], [z; 32]].as_flattened()).unwrap();
            format!("{:?}", kem_0_3::DecapsulationKey::<P>::from(kem.key_from_seed(&seed)))
        });
        assert_eq!(one, other);
        assert!(one.contains(&redacted("DecapsulationKey")));
    }
    with_parameter_set!(algorithm, check());
}

/// The compiler checks this for every `P` at once, so generic code can rely on it too.
#[expect(dead_code)]
fn auto_traits<P: ParameterSet>() {
    fn ordinary<T: Clone + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    fn handle<T: Copy + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    fn secret<T: ZeroizeOnDrop + Clone + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}

    handle::<(P, Algorithm, Backend, Error, Kem<P>)>();
    ordinary::<(EncapsulationKey<P>, PreparedEncapsulationKey<P>, Ciphertext<P>)>();
    ordinary::<kem_0_3::EncapsulationKey<P>>();
    secret::<Seed<P>>();
    secret::<DecapsulationKey<P>>();
    secret::<ExpandedKey<P>>();
    secret::<PreparedDecapsulationKey<P>>();
    secret::<SharedSecret>();
    secret::<kem_0_3::DecapsulationKey<P>>();
}
