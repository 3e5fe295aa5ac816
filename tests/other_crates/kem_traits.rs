//! What `tests/conformance` cannot ask of the `kem` traits on every target, since it needs threads or unwinding.

use kem::KeyExport;
use kyber_simd::MlKem768;
use kyber_simd::kem_0_3::{DecapsulationKey, EncapsulationKey};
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
