//! What `tests/conformance` cannot ask of the `kem` traits on every target, since it needs threads or unwinding.

use kem::{Decapsulate, Encapsulate, Kem as _, KeyExport};
use kyber_simd::kem_0_3::{DecapsulationKey, EncapsulationKey, Kem};
use kyber_simd::{MlKem768, MlKem1024};
use kyber_workspace::Stream;
use kyber_workspace::fixtures::typed_key;

#[test]
fn threads_share_a_new_key() {
    let kem = kyber_simd::kem::<MlKem768>();
    let own = typed_key(kem, "shared");
    let (expected, _) = kem.encapsulate_deterministic(own.encapsulation_key(), &[1; 32]);
    for _ in 0..200 {
        let ek = EncapsulationKey::<MlKem768>::from(own.encapsulation_key().clone());
        let start = std::sync::Barrier::new(3);
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| {
                    start.wait();
                    for _ in 0..4 {
                        assert_eq!(
                            &ek.encapsulate_deterministic(&[1; 32].into()).0.0,
                            expected.as_array()
                        );
                    }
                });
            }
        });
    }
}

#[test]
#[should_panic = "has no seed to export"]
fn an_imported_key_has_no_seed() {
    let kem = kyber_simd::kem::<MlKem768>();
    let expanded = typed_key(kem, "imported").to_expanded_bytes();
    let imported = kem.key_from_expanded_bytes(expanded.as_bytes()).unwrap();
    let dk = DecapsulationKey::<MlKem768>::from(imported);
    assert_eq!(dk.to_seed(), None);
    dk.to_bytes();
}

/// Each key has room for its matrix, and the traits move the keys about. An overflow aborts the tests.
#[test]
fn an_exchange_fits_the_promised_thread() {
    let exchange = || {
        let rng = &mut Stream::new("stack");
        let (dk, ek) = Kem::<MlKem1024>::generate_keypair_from_rng(rng);
        for _ in 0..3 {
            let (ciphertext, sent) = ek.encapsulate_with_rng(rng);
            assert_eq!(dk.decapsulate(&ciphertext), sent);
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(exchange).unwrap().join().unwrap();
}
