//! The draws are a promise: 64 bytes for a key, d and then z, and 32 for an encapsulation, in order.

use kyber_simd::rand_core::TryCryptoRng;
use kyber_simd::{Algorithm, Kem, MlKem768, ParameterSet};
use kyber_workspace::fixtures::{MANY, arrays, assert_items, key_pairs, public_keys};
use kyber_workspace::subject::{reference, subjects};
use kyber_workspace::{Exhausted, Tape, scope, test_each_algorithm, with_parameter_set};

test_each_algorithm!(any_count_draws_in_order, a_failure_is_returned, one_call_per_operation);

/// The counts lie on each side of every width of batch.
fn any_count_draws_in_order(algorithm: Algorithm) {
    let counts: Vec<_> = scope::sweep([0, 1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 64, 65, 33]).collect();
    let most = *counts.iter().max().unwrap();
    let (seeds, messages) = (arrays("seeds", most), arrays("messages", most));
    let keys = reference(algorithm).keys_from_seeds(&seeds);
    let eks = public_keys(&keys);
    let to_each = reference(algorithm).encapsulate_valid(&eks, &messages);
    let to_first = reference(algorithm).encapsulate_valid(&vec![eks[0]; most], &messages);

    for mut subject in subjects(algorithm) {
        for &n in &counts {
            let mut tape = Tape::new(seeds.as_flattened());
            let found = subject.generate(n, &mut tape).unwrap();
            assert_items(&found, &keys[..n], format_args!("{subject}: {n} keys"));
            assert_eq!(tape.rest.len(), 64 * (most - n), "{subject}: {n} keys");

            let found = subject.encapsulate_valid(&eks[..n], &messages[..n]);
            assert_items(&found, &to_each[..n], format_args!("{subject}: {n} encapsulations"));

            let mut tape = Tape::new(messages.as_flattened());
            let found = subject.encapsulate_prepared(eks[0], n, &mut tape).unwrap();
            assert_items(&found, &to_first[..n], format_args!("{subject}: {n} prepared"));
            assert_eq!(tape.rest.len(), 32 * (most - n), "{subject}: {n} prepared");

            let (pairs, secrets): (Vec<_>, Vec<_>) =
                (0..n).map(|i| ((&keys[i].dk[..], &to_each[i].c[..]), to_each[i].secret)).unzip();
            assert_items(&subject.decapsulate(&pairs), &secrets, format_args!("{subject}: {n}"));

            let (cs, secrets): (Vec<_>, Vec<_>) =
                to_first[..n].iter().map(|sent| (&sent.c[..], sent.secret)).unzip();
            let found = subject.decapsulate_prepared(&keys[0].dk, &cs);
            assert_items(&found, &secrets, format_args!("{subject}: {n} prepared"));
        }
    }
}

/// The generator fails at once, or part of the way through, and the subject works afterwards.
fn a_failure_is_returned(algorithm: Algorithm) {
    let key = key_pairs(algorithm, 1);
    let (ek, bytes) = (&key[0].ek[..], [9; 64 * MANY]);
    for mut subject in subjects(algorithm) {
        for served in scope::sweep([0, 1, MANY - 1, MANY / 2]) {
            let one_byte_short = |each: usize| Tape::new(&bytes[..each * (served + 1) - 1]);
            let errors = [
                subject.generate(MANY, &mut one_byte_short(64)).err(),
                subject.encapsulate(&[ek; MANY], &mut one_byte_short(32)).err(),
                subject.encapsulate_prepared(ek, MANY, &mut one_byte_short(32)).err(),
            ];
            assert_eq!(errors, [Some(Exhausted); 3], "{subject}, after {served}");
        }
        assert_eq!(subject.keys_from_seeds(&arrays("seeds", 1)), key, "{subject}");
    }
}

fn one_call_per_operation(algorithm: Algorithm) {
    fn check<P: ParameterSet>() {
        let kem: Kem<P> = kyber_simd::kem();
        let bytes: Vec<u8> = (0..192).collect();
        let mut tape = Tape::new(&bytes);
        let rng: &mut dyn TryCryptoRng<Error = Exhausted> = &mut tape;

        let dk = kem.generate_with_rng(rng).unwrap();
        assert_eq!(dk.seed().unwrap().as_bytes()[..], bytes[..64]);
        let ek = dk.encapsulation_key();
        let sent = kem.encapsulate_with_rng(ek, rng).unwrap();
        assert_eq!(sent, kem.encapsulate_deterministic(ek, bytes[64..96].try_into().unwrap()));
        kem.prepare_encapsulation_key(ek).encapsulate_with_rng(rng).unwrap();
        kem.generate_prepared_with_rng(rng).unwrap();
        assert_eq!(kem.generate_prepared_with_rng(rng).err(), Some(Exhausted));
        assert_eq!(tape.draws, [64, 32, 32, 64]);
    }
    with_parameter_set!(algorithm, check());
}

#[test]
fn the_operating_system_gives_fresh_bytes() {
    let kem = kyber_simd::kem::<MlKem768>();
    let [dk, other] = [(); 2].map(|()| kem.generate().unwrap());
    assert_ne!(dk.encapsulation_key(), other.encapsulation_key());
    let [prepared, other] = [(); 2].map(|()| kem.generate_prepared().unwrap());
    assert_ne!(prepared.encapsulation_key(), other.encapsulation_key());

    let ek = dk.encapsulation_key();
    let prepared = kem.prepare_encapsulation_key(ek);
    let plain = [(); 2].map(|()| kem.encapsulate(ek).unwrap());
    for [first, second] in [plain, [(); 2].map(|()| prepared.encapsulate().unwrap())] {
        assert_ne!(first.1, second.1);
        assert_eq!(kem.decapsulate(&dk, &first.0), first.1);
    }
}
