//! Keys of the right length with one coefficient near or above q: `generated/ek-modulus.json`.

use kyber_simd::{Algorithm, Error};
use kyber_workspace::Tape;
use kyber_workspace::subject::subjects;

use crate::files::{self, list, text, unhex};

#[test]
#[ignore = "needs KYBER_VECTORS"]
fn all_54_keys() {
    let cases = files::json("generated/ek-modulus.json");
    assert_eq!(list(&cases).len(), 54);
    for (i, case) in list(&cases).iter().enumerate() {
        let ek: Vec<u8> = unhex(text(&case["ek"]));
        let expected = (!case["valid"].as_bool().unwrap()).then_some(Error::UnreducedKey);
        for family in ["ML-KEM", "Kyber"] {
            let algorithm: Algorithm = format!("{family}{}", case["set"]).parse().unwrap();
            for mut subject in subjects(algorithm) {
                let mut found = subject.encapsulate(&[&ek], &mut Tape::new(&[0; 32])).unwrap();
                assert_eq!(found.remove(0).err(), expected, "{subject}: case {i}");
            }
        }
    }
}
