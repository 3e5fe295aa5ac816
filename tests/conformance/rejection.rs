//! Implicit rejection gives the exact value of the specification. That it differs from the real
//! secret would be too weak a test: a select that does nothing passes it.

use kyber_core::backend::{Family, Parameters};
use kyber_simd::Algorithm;
use kyber_workspace::fixtures::{
    MANY, arrays, assert_items, key_pair, key_pairs, public_keys, slices,
};
use kyber_workspace::subject::{KeyPair, Sent, reference, subjects};
use kyber_workspace::{Stream, Tape, scope, test_each_algorithm};
use sha3::{Digest, Sha3_256};
use shake::{ExtendableOutput, Shake256, Update};

test_each_algorithm!(every_altered_byte, constant_ciphertexts, among_valid_ciphertexts);

fn rejection_value(algorithm: Algorithm, key: &KeyPair, c: &[u8]) -> [u8; 32] {
    let z = &key.dk[key.dk.len() - 32..];
    let hash = match Parameters::of(algorithm).family {
        Family::MlKem => Shake256::default().chain(z).chain(c),
        Family::Kyber => Shake256::default().chain(z).chain(Sha3_256::digest(c)),
    };
    let mut value = [0; 32];
    hash.finalize_xof_into(&mut value);
    value
}

/// Decapsulates with `key` both plain and prepared.
fn assert_secrets(algorithm: Algorithm, key: &KeyPair, cs: &[Vec<u8>], expected: &[[u8; 32]]) {
    let pairs: Vec<_> = cs.iter().map(|c| (&key.dk[..], &c[..])).collect();
    for mut subject in subjects(algorithm) {
        assert_items(&subject.decapsulate(&pairs), expected, format_args!("{subject}"));
        let secrets = subject.decapsulate_prepared(&key.dk, &slices(cs));
        assert_items(&secrets, expected, format_args!("{subject}, prepared"));
    }
}

fn assert_all_rejected(algorithm: Algorithm, key: &KeyPair, cs: &[Vec<u8>]) {
    let expected: Vec<_> = cs.iter().map(|c| rejection_value(algorithm, key, c)).collect();
    assert_secrets(algorithm, key, cs, &expected);
}

fn every_altered_byte(algorithm: Algorithm) {
    let key = key_pair(algorithm);
    let valid = reference(algorithm).encapsulate_valid(&[&key.ek], &[[7; 32]]).remove(0).c;
    let mut bits = Stream::new("bits");
    let alter = |position: usize| {
        let mut c = valid.clone();
        c[position] ^= 1 << (bits.array::<1>()[0] % 8);
        c
    };
    let altered: Vec<_> = scope::sweep(0..valid.len()).map(alter).collect();
    assert_all_rejected(algorithm, &key, &altered);
}

/// These decompress to the extreme and the middle coefficients.
fn constant_ciphertexts(algorithm: Algorithm) {
    let len = Parameters::of(algorithm).ciphertext_len();
    let cs = [0x00, 0xff, 0x55, 0xaa, 0x88].map(|byte| vec![byte; len]);
    assert_all_rejected(algorithm, &key_pair(algorithm), &cs);
}

/// A rejection disturbs no other item of the same call.
fn among_valid_ciphertexts(algorithm: Algorithm) {
    let keys = key_pairs(algorithm, MANY);
    let messages = arrays("messages", MANY);
    let to_each = reference(algorithm).encapsulate_valid(&public_keys(&keys), &messages);
    let mut tape = Tape::new(messages.as_flattened());
    let to_first = reference(algorithm).encapsulate_prepared(&keys[0].ek, MANY, &mut tape).unwrap();

    let mut stream = Stream::new("subsets");
    let alone = scope::sweep(0..MANY).map(|i| 1 << i);
    let random: Vec<_> = (0..scope::cases(8)).map(|_| u64::from_le_bytes(stream.array())).collect();
    for subset in alone.chain(random) {
        let item = |i: usize, key: &KeyPair, sent: &Sent| {
            let mut c = sent.c.clone();
            if subset >> i & 1 == 0 {
                return (c, sent.secret);
            }
            c[17 * i] ^= 1;
            let value = rejection_value(algorithm, key, &c);
            (c, value)
        };
        for mut subject in subjects(algorithm) {
            let (cs, expected): (Vec<_>, Vec<_>) =
                (0..MANY).map(|i| item(i, &keys[i], &to_each[i])).unzip();
            let pairs: Vec<_> = (0..MANY).map(|i| (&keys[i].dk[..], &cs[i][..])).collect();
            let secrets = subject.decapsulate(&pairs);
            assert_items(&secrets, &expected, format_args!("{subject}, subset {subset:#x}"));

            let (cs, expected): (Vec<_>, Vec<_>) =
                (0..MANY).map(|i| item(i, &keys[0], &to_first[i])).unzip();
            let secrets = subject.decapsulate_prepared(&keys[0].dk, &slices(&cs));
            assert_items(&secrets, &expected, format_args!("{subject}, prepared, {subset:#x}"));
        }
    }
}
