//! The modulus check on encapsulation keys (FIPS 203, section 7.2).

use kyber_core::backend::{N, Parameters};
use kyber_simd::{Algorithm, Error};
use kyber_workspace::fixtures::{MANY, arrays, assert_items, key_pair, set_coefficient, slices};
use kyber_workspace::subject::{reference, subjects};
use kyber_workspace::{Tape, scope, test_each_algorithm};

test_each_algorithm!(every_position, every_value, extreme_keys);

/// Expects each key to be refused, or else to give what it gives when there are no refused ones.
fn check(algorithm: Algorithm, keys: impl Iterator<Item = (Vec<u8>, bool)>) {
    let (keys, validity): (Vec<_>, Vec<_>) = keys.unzip();
    let valid: Vec<_> = (0..keys.len()).filter(|&i| validity[i]).map(|i| &keys[i][..]).collect();
    let messages = arrays("messages", valid.len());
    let mut sent = reference(algorithm).encapsulate_valid(&valid, &messages).into_iter();
    let outcome = |&is_valid: &bool| match is_valid {
        true => Ok(sent.next().unwrap()),
        false => Err(Error::UnreducedKey),
    };
    let expected: Vec<_> = validity.iter().map(outcome).collect();
    for mut subject in subjects(algorithm) {
        let found = subject.encapsulate(&slices(&keys), &mut Tape::new(messages.as_flattened()));
        let found = found.expect("a refused key draws nothing");
        assert_items(&found, &expected, format_args!("{subject}"));
    }
}

fn with_coefficient(ek: &[u8], index: usize, value: u16) -> (Vec<u8>, bool) {
    let mut ek = ek.to_vec();
    set_coefficient(&mut ek, index, value);
    (ek, value < 3329)
}

fn every_position(algorithm: Algorithm) {
    let ek = &key_pair(algorithm).ek;
    let positions = scope::sweep(0..N * Parameters::of(algorithm).k);
    let keys =
        positions.flat_map(|i| [3328, 3329, 4095].map(|value| with_coefficient(ek, i, value)));
    check(algorithm, keys);
}

fn every_value(algorithm: Algorithm) {
    let ek = &key_pair(algorithm).ek;
    let values = scope::sweep(3200..4096);
    check(algorithm, values.map(|value| with_coefficient(ek, usize::from(value) % N, value)));
}

/// The check neither carries between coefficients nor reads ρ.
fn extreme_keys(algorithm: Algorithm) {
    let parameters = Parameters::of(algorithm);
    let uniform = |value: u16| {
        let mut ek = vec![0xff; parameters.encapsulation_key_len()];
        (0..N * parameters.k).for_each(|i| set_coefficient(&mut ek, i, value));
        (ek, value < 3329)
    };
    // Enough of the valid ones to fill a group.
    let values = [0, 3328, 3329, 4095].into_iter().cycle().take(2 * MANY);
    check(algorithm, values.map(uniform));

    let ((largest, _), messages) = (uniform(3328), arrays("messages", MANY));
    let expected = reference(algorithm).encapsulate_valid(&[&largest[..]; MANY], &messages);
    for mut subject in subjects(algorithm) {
        let mut tape = Tape::new(messages.as_flattened());
        let found = subject.encapsulate_prepared(&largest, MANY, &mut tape).unwrap();
        assert_items(&found, &expected, format_args!("{subject}, prepared"));
    }
}
