//! Keys of `acvp/` with one coefficient set near or above q.
//!
//! NIST's own invalid keys are all too long, so they never reach the modulus check.

use kyber_simd::{Algorithm, Error};
use kyber_workspace::Tape;
use kyber_workspace::fixtures::set_coefficient;
use kyber_workspace::subject::subjects;

use crate::files::{self, list, text, unhex};

#[test]
#[ignore = "needs KYBER_VECTORS"]
fn all_54_keys() {
    let file = files::json("acvp/ML-KEM-keyGen-FIPS203.json");
    let mut keys = 0;
    for group in list(&file["testGroups"]) {
        let set = text(&group["parameterSet"]);
        let valid: Vec<u8> = unhex(text(&group["tests"][0]["ek"]));
        let last = (valid.len() - 32) * 8 / 12 - 1;
        for index in [0, 1, 255, 256, last - 1, last] {
            for value in [3328, 3329, 4095] {
                let mut ek = valid.clone();
                set_coefficient(&mut ek, index, value);
                let expected = (value >= 3329).then_some(Error::UnreducedKey);
                for name in [set, &set.replace("ML-KEM-", "Kyber")] {
                    let algorithm: Algorithm = name.parse().unwrap();
                    for mut subject in subjects(algorithm) {
                        let found = subject.encapsulate(&[&ek], &mut Tape::new(&[0; 32]));
                        let error = found.unwrap().remove(0).err();
                        assert_eq!(error, expected, "{subject}: {value} at {index}");
                    }
                }
                keys += 1;
            }
        }
    }
    assert_eq!(keys, 54);
}
