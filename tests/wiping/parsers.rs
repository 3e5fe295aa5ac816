//! A private key that is read through the traits of `serde` or `pkcs8` leaves no secret in the dead stack.

use std::hint::black_box;

use kyber_simd::{DecapsulationKey, MlKem1024, Seed};
use kyber_workspace::Stream;
use kyber_workspace::fixtures::typed_key;
use pkcs8::{DecodePrivateKey, EncodePrivateKey};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use crate::secrets::Secrets;
use crate::stack::dead_stack_after;

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build: checks/profiles/run")]
fn the_traits_leave_no_secret() {
    let kem = kyber_simd::kem::<MlKem1024>();
    let dk = typed_key(kem, "parsers");
    let secrets = Secrets::of(kem, &dk, &Stream::new("message").array());
    let hex: String = dk.seed().unwrap().as_bytes().map(|byte| format!("{byte:02x}")).concat();
    let der = dk.to_pkcs8_der();
    let jobs: [(&str, &mut dyn FnMut()); _] = [
        ("serde", &mut || {
            assert!(
                black_box(&Seed::<MlKem1024>::deserialize(StrDeserializer::<Error>::new(&hex)))
                    .is_ok()
            )
        }),
        ("reading PKCS#8", &mut || {
            assert!(black_box(&DecapsulationKey::<MlKem1024>::from_pkcs8_der(&der)).is_ok())
        }),
        ("writing PKCS#8", &mut || {
            assert!(black_box(&EncodePrivateKey::to_pkcs8_der(&dk)).is_ok())
        }),
    ];
    for (name, job) in jobs {
        assert_eq!(secrets.found_in(&dead_stack_after(job)), [].into(), "{name}");
    }
}
