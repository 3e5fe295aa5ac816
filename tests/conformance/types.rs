//! What the types promise apart from cryptography: sizes, round trips, `Debug` and auto traits.

use std::collections::HashSet;
use std::panic::{RefUnwindSafe, UnwindSafe};

use kyber_simd::{
    Algorithm, Backend, Ciphertext, DecapsulationKey, EncapsulationKey, Error, ExpandedKey, Kem,
    ParameterSet, PreparedDecapsulationKey, PreparedEncapsulationKey, Seed, SharedSecret, kem_0_3,
};
use kyber_workspace::fixtures::typed_key;
use kyber_workspace::{test_each_algorithm, with_parameter_set};
use zeroize::ZeroizeOnDrop;

test_each_algorithm!(sizes, round_trips, debug_shows_no_secret);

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
