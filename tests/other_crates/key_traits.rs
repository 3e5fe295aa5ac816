//! The traits of `pkcs8` and `spki` read and write what the keys' own methods and the `ml-kem` crate do.

use kyber_simd::pkix::MlKemParameterSet;
use kyber_simd::{DecapsulationKey, EncapsulationKey, MlKem512, MlKem768, MlKem1024};
use kyber_workspace::fixtures::{set_coefficient, typed_key};
use pkcs8::spki::{self, AssociatedAlgorithmIdentifier};
use pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey, LineEnding};

fn private_pem(key: &impl EncodePrivateKey) -> String {
    key.to_pkcs8_pem(LineEnding::LF).unwrap().to_string()
}

#[test]
fn the_traits_equal_the_methods() {
    fn check<P: MlKemParameterSet>(oid: &str) {
        let kem = kyber_simd::kem::<P>();
        let dk = typed_key(kem, "traits");
        let ek = dk.encapsulation_key();
        assert_eq!(ek.to_public_key_pem(LineEnding::LF).unwrap(), ek.to_spki_pem());
        assert_eq!(&EncapsulationKey::from_public_key_pem(&ek.to_spki_pem()).unwrap(), ek);

        for dk in [&dk, &kem.key_from_expanded_bytes(dk.to_expanded_bytes().as_bytes()).unwrap()] {
            assert_eq!(private_pem(dk), *dk.to_pkcs8_pem());
            let read = DecapsulationKey::<P>::from_pkcs8_der(&dk.to_pkcs8_der()).unwrap();
            assert_eq!((&read, read.seed()), (dk, dk.seed()));
        }
        assert_eq!(EncapsulationKey::<P>::ALGORITHM_IDENTIFIER.oid.to_string(), oid);
        assert_eq!(DecapsulationKey::<P>::ALGORITHM_IDENTIFIER.oid.to_string(), oid);
    }
    check::<MlKem512>("2.16.840.1.101.3.4.4.1");
    check::<MlKem768>("2.16.840.1.101.3.4.4.2");
    check::<MlKem1024>("2.16.840.1.101.3.4.4.3");
}

#[test]
fn files_cross_over_from_the_ml_kem_crate() {
    let theirs = ml_kem::DecapsulationKey768::from_seed([7; 64].into());
    let ours = DecapsulationKey::<MlKem768>::from_pkcs8_pem(&private_pem(&theirs)).unwrap();
    assert_eq!(private_pem(&ours), private_pem(&theirs));
    assert_eq!(
        ours.encapsulation_key().to_public_key_der(),
        theirs.encapsulation_key().to_public_key_der()
    );
}

#[test]
fn bad_keys_are_refused() {
    let kem = kyber_simd::kem::<MlKem768>();
    let dk = typed_key(kem, "traits");
    let mut public = dk.encapsulation_key().to_spki_der();

    let unknown =
        spki::Error::OidUnknown { oid: EncapsulationKey::<MlKem768>::ALGORITHM_IDENTIFIER.oid };
    assert_eq!(EncapsulationKey::<MlKem512>::from_public_key_der(&public), Err(unknown));
    assert_eq!(
        DecapsulationKey::<MlKem512>::from_pkcs8_der(&dk.to_pkcs8_der()),
        Err(unknown.into())
    );

    set_coefficient(public.last_chunk_mut::<1184>().unwrap(), 0, 3329);
    assert_eq!(
        EncapsulationKey::<MlKem768>::from_public_key_der(&public),
        Err(spki::Error::KeyMalformed)
    );

    let mut private =
        kem.key_from_expanded_bytes(dk.to_expanded_bytes().as_bytes()).unwrap().to_pkcs8_der();
    private.last_chunk_mut::<2400>().unwrap()[0] ^= 0x80;
    assert_eq!(
        DecapsulationKey::<MlKem768>::from_pkcs8_der(&private),
        Err(pkcs8::KeyError::Invalid.into())
    );
}
