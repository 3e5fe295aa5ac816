//! Prepared keys give what plain keys give.

use kyber_simd::{Algorithm, Ciphertext, Kem, ParameterSet};
use kyber_workspace::fixtures::{MANY, arrays, assert_items, key_pairs, typed_key};
use kyber_workspace::subject::{reference, subjects};
use kyber_workspace::{Stream, Tape, scope, test_each_algorithm, with_parameter_set};

test_each_algorithm!(equal_the_plain_path, generated_already_prepared);

fn equal_the_plain_path(algorithm: Algorithm) {
    let messages = arrays("messages", MANY);
    for key in key_pairs(algorithm, scope::cases(16)) {
        let sent = reference(algorithm).encapsulate_valid(&[&key.ek[..]; MANY], &messages);
        let (cs, secrets): (Vec<_>, Vec<_>) = sent.iter().map(|s| (&s.c[..], s.secret)).unzip();
        for mut subject in subjects(algorithm) {
            let mut tape = Tape::new(messages.as_flattened());
            let found = subject.encapsulate_prepared(&key.ek, MANY, &mut tape).unwrap();
            assert_items(&found, &sent, format_args!("{subject}: encapsulation"));
            let found = subject.decapsulate_prepared(&key.dk, &cs);
            assert_items(&found, &secrets, format_args!("{subject}: decapsulation"));
        }
    }
}

fn generated_already_prepared(algorithm: Algorithm) {
    fn check<P: ParameterSet>(kem: Kem<P>, label: &str) {
        let dk = typed_key(kem, label);
        let Ok(prepared) = kem.generate_prepared_with_rng(&mut Stream::new(label));
        assert_eq!(prepared.encapsulation_key(), dk.encapsulation_key(), "{kem:?}");
        let later = kem.prepare_decapsulation_key(&dk);
        assert_eq!(later.encapsulation_key(), dk.encapsulation_key(), "{kem:?}");

        let (c, secret) = kem.encapsulate_deterministic(dk.encapsulation_key(), &[1; 32]);
        assert_eq!(prepared.decapsulate(&c), secret, "{kem:?}");
        let ek = kem.prepare_encapsulation_key(dk.encapsulation_key());
        assert_eq!(ek.encapsulate_deterministic(&[1; 32]), (c, secret), "{kem:?}");

        let invalid = Stream::new(label).bytes(Ciphertext::<P>::LEN);
        let invalid = Ciphertext::from_bytes(&invalid).unwrap();
        assert_eq!(prepared.decapsulate(&invalid), kem.decapsulate(&dk, &invalid), "{kem:?}");
    }
    fn check_all<P: ParameterSet>() {
        for backend in scope::backends() {
            for i in 0..scope::cases(64) {
                check(Kem::<P>::with_backend(backend), &format!("key {i}"));
            }
        }
    }
    with_parameter_set!(algorithm, check_all());
}
