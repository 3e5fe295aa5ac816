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

/// serde buffers such a value, and then hands on a binary format's bytes as if the format were text.
#[test]
fn a_tagged_enum_comes_back_from_cbor() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Message {
        Hello { key: EncapsulationKey<MlKem1024> },
    }
    let key = typed_key(kyber_simd::kem(), "serde").encapsulation_key().clone();
    let (message, mut cbor) = (Message::Hello { key }, Vec::new());
    ciborium::into_writer(&message, &mut cbor).unwrap();
    assert_eq!(message, ciborium::from_reader(&cbor[..]).unwrap());
}

/// Checks the messages for `bytes` in JSON and in CBOR.
#[track_caller]
fn assert_refused<T: DeserializeOwned>(bytes: &[u8], in_json: &str, in_cbor: &str) {
    let found = serde_json::from_value::<T>(json!(hex::encode(bytes))).err().unwrap().to_string();
    assert!(found.contains(in_json), "{found}");
    let found = ciborium::Value::from(bytes).deserialized::<T>().err().unwrap().to_string();
    assert!(found.contains(in_cbor), "{found}");
}

#[test]
fn parsing_checks() {
    type Key = EncapsulationKey<MlKem768>;
    let mut unreduced =
        *typed_key(kyber_simd::kem::<MlKem768>(), "serde").encapsulation_key().as_array();
    set_coefficient(&mut unreduced, 700, 3329);
    assert_refused::<Key>(&unreduced, "not below 3329", "not below 3329");
    for len in [0, 1088, 1568, 10_000] {
        let in_json = format!(
            "length {}, expected 1184 bytes, as a byte string or as 2368 hex digits",
            2 * len
        );
        assert_refused::<Key>(
            &vec![0; len],
            &in_json,
            &format!("expected 1184 bytes, found {len}"),
        );
    }
    assert_refused::<Ciphertext<MlKem768>>(&[0; 1184], "2176 hex digits", "expected 1088 bytes");
    assert_refused::<Seed<MlKem768>>(&[0; 32], "128 hex digits", "expected 64 bytes");
}

#[test]
fn an_error_does_not_quote_a_seed() {
    let mistyped = format!("{}0g", "5a".repeat(63));
    let message =
        serde_json::from_value::<Seed<MlKem768>>(json!(mistyped)).unwrap_err().to_string();
    assert!(message.contains("not hex") && !message.contains("5a"), "{message}");
}
