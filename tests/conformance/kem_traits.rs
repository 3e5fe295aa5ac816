//! The RustCrypto `kem` 0.3 traits give what the library's own methods give.

use kem::{Decapsulate, Decapsulator, Encapsulate, Kem as _, KeyExport, KeyInit, TryKeyInit};
use kyber_simd::kem_0_3::{self as wrapped, Fastest, Portable, SelectBackend};
use kyber_simd::{Algorithm, Backend, Ciphertext, MlKem768, ParameterSet};
use kyber_workspace::fixtures::{set_coefficient, typed_key};
use kyber_workspace::{Stream, test_each_algorithm, with_parameter_set};

test_each_algorithm!(equal_the_methods, kept_keys_stay_right);

fn equal_the_methods(algorithm: Algorithm) {
    with_parameter_set!(algorithm, check());
}

fn check<P: ParameterSet>() {
    let kem = kyber_simd::kem::<P>();
    let own = typed_key(kem, "key");
    let Ok((own_c, own_secret)) =
        kem.encapsulate_with_rng(own.encapsulation_key(), &mut Stream::new("message"));

    let (dk, ek) = wrapped::Kem::<P>::generate_keypair_from_rng(&mut Stream::new("key"));
    assert_eq!(&ek.to_bytes()[..], own.encapsulation_key().as_bytes());
    assert_eq!(dk.as_ref().to_expanded_bytes().as_bytes(), own.to_expanded_bytes().as_bytes());
    let from_seed = wrapped::DecapsulationKey::<P>::new(own.seed().unwrap().as_bytes().into());
    assert_eq!(from_seed.encapsulation_key(), &ek);
    assert_eq!(from_seed, dk);
    assert_ne!(from_seed, typed_key(kem, "other").into());
    assert_eq!(&dk.to_bytes().0, own.seed().unwrap().as_bytes());
    assert_eq!(dk.to_seed(), Some(dk.to_bytes()));

    let (mut c, secret) = ek.encapsulate_with_rng(&mut Stream::new("message"));
    assert_eq!((&c[..], &secret[..]), (own_c.as_bytes(), &own_secret.as_bytes()[..]));
    assert_eq!(dk.decapsulate(&c), secret);
    c[0] ^= 1;
    let rejection = kem.decapsulate(&own, &Ciphertext::from_bytes(&c).unwrap());
    assert_eq!(dk.decapsulate(&c)[..], rejection.as_bytes()[..]);

    let mut bytes = ek.to_bytes();
    assert_eq!(wrapped::EncapsulationKey::<P>::new(&bytes), Ok(ek));
    set_coefficient(&mut bytes, 5, 3329);
    assert_eq!(wrapped::EncapsulationKey::<P>::new(&bytes), Err(kem::InvalidKey));
}

/// A key changes its form at its second use, and a clone takes that form along.
fn kept_keys_stay_right(algorithm: Algorithm) {
    fn check<P: ParameterSet, S: SelectBackend>() {
        let kem = kyber_simd::kem::<P>();
        let own = typed_key(kem, "kept");
        let dk = wrapped::DecapsulationKey::<P, S>::from(own.clone());
        let ek = dk.encapsulation_key().clone();
        for round in 0..3 {
            let (own_c, own_secret) =
                kem.encapsulate_deterministic(own.encapsulation_key(), &[round; 32]);
            let damaged = Ciphertext::<P>::from_bytes(&vec![round; Ciphertext::<P>::LEN]).unwrap();
            for (dk, ek) in [(&dk.clone(), &ek.clone()), (&dk, &ek)] {
                let (c, secret) = ek.encapsulate_deterministic(&[round; 32].into());
                assert_eq!((&c[..], &secret[..]), (own_c.as_ref(), own_secret.as_ref()));
                assert_eq!(dk.decapsulate(&c), secret);
                let rejection = dk.decapsulate_slice(damaged.as_ref()).unwrap();
                assert_eq!(&rejection[..], kem.decapsulate(&own, &damaged).as_ref());
            }
        }
        assert_eq!(ek, own.encapsulation_key().clone().into());
    }
    fn on_both<P: ParameterSet>() {
        check::<P, Fastest>();
        check::<P, Portable>();
    }
    with_parameter_set!(algorithm, on_both());
}

#[test]
fn selectors_name_their_backends() {
    assert_eq!(Portable::backend(), Backend::PORTABLE);
    assert_eq!(Fastest::backend(), kyber_simd::kem::<MlKem768>().backend());
}
