//! Values in a text format and a binary one. Programs store them, so the tests spell out both.

use kyber_simd::{
    Algorithm, Ciphertext, EncapsulationKey, MlKem768, MlKem1024, ParameterSet, Seed,
};
use kyber_workspace::fixtures::{set_coefficient, typed_key};
use kyber_workspace::{test_each_algorithm, with_parameter_set};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::json;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
struct Record<P: ParameterSet> {
    key: EncapsulationKey<P>,
    ciphertext: Ciphertext<P>,
    #[serde(serialize_with = "Seed::serialize_secret")]
    seed: Seed<P>,
}

test_each_algorithm!(round_trips);

fn round_trips(algorithm: Algorithm) {
    fn check<P: ParameterSet>() {
        let kem = kyber_simd::kem::<P>();
        let dk = typed_key(kem, "serde");
        let (key, seed) = (dk.encapsulation_key().clone(), dk.seed().unwrap().clone());
        let record =
            Record { ciphertext: kem.encapsulate_deterministic(&key, &[0; 32]).0, key, seed };
        let fields = [record.key.as_bytes(), record.ciphertext.as_bytes(), record.seed.as_bytes()];

        let [key, ciphertext, seed] = fields.map(hex::encode);
        let text = format!(r#"{{"key":"{key}","ciphertext":"{ciphertext}","seed":"{seed}"}}"#);
        assert_eq!(serde_json::to_string(&record).unwrap(), text);
        assert_eq!(record, serde_json::from_str(&text).unwrap());
        assert_eq!(record, serde_json::from_reader(text.as_bytes()).unwrap());
        assert_eq!(record.seed, serde_json::from_value(json!(seed.to_uppercase())).unwrap());

        // In postcard, a byte string is its length and then its bytes.
        let binary = fields.map(|bytes| postcard::to_allocvec(bytes).unwrap()).concat();
        assert_eq!(postcard::to_allocvec(&record).unwrap(), binary);
        assert_eq!(record, postcard::from_bytes(&binary).unwrap());
    }
    with_parameter_set!(algorithm, check());
}

/// The message for `bytes` in JSON. A binary format must refuse them too.
fn refusal<T: DeserializeOwned>(bytes: &[u8]) -> String {
    assert!(postcard::from_bytes::<T>(&postcard::to_allocvec(bytes).unwrap()).is_err());
    serde_json::from_value::<T>(json!(hex::encode(bytes))).err().unwrap().to_string()
}

#[test]
fn parsing_checks() {
    type Key = EncapsulationKey<MlKem768>;
    let dk = typed_key(kyber_simd::kem::<MlKem768>(), "serde");
    let larger = typed_key(kyber_simd::kem::<MlKem1024>(), "serde");
    let mut unreduced = *dk.encapsulation_key().as_array();
    set_coefficient(&mut unreduced, 700, 3329);
    for (found, expected) in [
        (refusal::<Key>(&unreduced), "a coefficient is not below 3329"),
        (refusal::<Key>(&unreduced[..1088]), "expected 1184 bytes, found 1088"),
        (refusal::<Key>(larger.encapsulation_key().as_bytes()), "expected 1184 bytes, found 1568"),
        (refusal::<Key>(&[0; 10_000]), "invalid length"),
        (refusal::<Ciphertext<MlKem768>>(&[]), "expected 1088 bytes, found 0"),
        (refusal::<Seed<MlKem768>>(&[1; 32]), "expected 64 bytes, found 32"),
        (
            refusal::<Seed<MlKem1024>>(larger.to_expanded_bytes().as_bytes()),
            "expected 64 bytes, found 3168",
        ),
    ] {
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn an_error_does_not_quote_a_seed() {
    let mistyped = format!("{}0g", "5a".repeat(63));
    let message =
        serde_json::from_value::<Seed<MlKem768>>(json!(mistyped)).unwrap_err().to_string();
    assert!(message.contains("hex digits") && !message.contains("5a"), "{message}");
}
