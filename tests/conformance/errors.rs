//! Bad input gets the error that names its cause.

use kyber_core::backend::{ENCODED_POLY_LEN, N, Parameters};
use kyber_simd::{
    Algorithm, Ciphertext, EncapsulationKey, Error, ExpandedKey, Kem, ParameterSet, Seed,
};
use kyber_workspace::fixtures::{key_pair, set_coefficient};
use kyber_workspace::{Tape, scope, test_each_algorithm, with_parameter_set};
use sha3::{Digest, Sha3_256};

test_each_algorithm!(wrong_lengths, damaged_expanded_keys);

/// The error of importing `dk`, which decapsulating from its bytes must give too.
fn error_of<P: ParameterSet>(kem: Kem<P>, dk: &[u8]) -> Option<Error> {
    let c = Ciphertext::from_bytes(&vec![7; Ciphertext::<P>::LEN]).unwrap();
    let in_two_steps = kem.key_from_expanded_bytes(dk).map(|dk| kem.decapsulate(&dk, &c));
    assert_eq!(kem.decapsulate_expanded(dk, &c), in_two_steps, "{kem:?}");
    in_two_steps.err()
}

fn wrong_lengths(algorithm: Algorithm) {
    fn only_accepts(expected: usize, parse: &dyn Fn(&[u8]) -> Option<Error>) {
        for found in [0, 1, expected - 1, expected + 1, expected + 384, 2 * expected] {
            assert_eq!(parse(&vec![0; found]), Some(Error::Length { expected, found }));
        }
    }
    fn check<P: ParameterSet>() {
        let (ek_len, c_len) = (EncapsulationKey::<P>::LEN, Ciphertext::<P>::LEN);
        only_accepts(ek_len, &|bytes| EncapsulationKey::<P>::from_bytes(bytes).err());
        only_accepts(ek_len, &|bytes| EncapsulationKey::<P>::try_from(bytes).err());
        only_accepts(c_len, &|bytes| Ciphertext::<P>::from_bytes(bytes).err());
        only_accepts(c_len, &|bytes| Ciphertext::<P>::try_from(bytes).err());
        only_accepts(64, &|bytes| Seed::<P>::from_bytes(bytes).err());
        let kem = kyber_simd::kem::<P>();
        only_accepts(ExpandedKey::<P>::LEN, &|bytes| error_of(kem, bytes));
        only_accepts(ek_len, &|bytes| kem.encapsulate_encoded(bytes).err());
    }
    with_parameter_set!(algorithm, check());
}

fn damaged_expanded_keys(algorithm: Algorithm) {
    fn check<P: ParameterSet>() {
        let k = Parameters::of(P::ALGORITHM).k;
        let valid = key_pair(P::ALGORITHM).dk;
        let ek = ENCODED_POLY_LEN * k..valid.len() - 64;
        let hash = ek.end..ek.end + 32;
        for kem in scope::backends().into_iter().map(Kem::<P>::with_backend) {
            // The hash check covers ek and H(ek), and neither ŝ nor z.
            for position in scope::sweep(0..valid.len()) {
                let mut dk = valid.clone();
                dk[position] ^= 1 << (position % 8);
                let is_covered = (ek.start..hash.end).contains(&position);
                assert_eq!(
                    error_of(kem, &dk),
                    is_covered.then_some(Error::InconsistentKey),
                    "{kem:?} {position}"
                );
            }
            for index in scope::sweep(0..N * k) {
                let mut dk = valid.clone();
                set_coefficient(&mut dk[ek.clone()], index, 3329);
                let digest = Sha3_256::digest(&dk[ek.clone()]);
                dk[hash.clone()].copy_from_slice(&digest);
                assert_eq!(error_of(kem, &dk), Some(Error::UnreducedKey), "{kem:?} {index}");

                // The tape is empty, so to draw from it would give the outer error.
                let sent = kem.encapsulate_encoded_with_rng(&dk[ek.clone()], &mut Tape::new(&[]));
                assert_eq!(sent.unwrap().err(), Some(Error::UnreducedKey), "{kem:?} {index}");
                assert_eq!(
                    kem.encapsulate_encoded(&dk[ek.clone()]).err(),
                    Some(Error::UnreducedKey)
                );
            }
        }
    }
    with_parameter_set!(algorithm, check());
}

#[test]
fn messages_name_the_cause() {
    let cases = [
        (Error::Length { expected: 1184, found: 7 }, "expected 1184 bytes, found 7"),
        (Error::UnreducedKey, "not below 3329"),
        (Error::InconsistentKey, "invalid decapsulation key"),
        (Error::Randomness, "no randomness"),
        (Error::UnknownAlgorithm, "ML-KEM-512, ML-KEM-768, ML-KEM-1024, Kyber512, Kyber768"),
    ];
    for (error, cause) in cases {
        let error: Box<dyn std::error::Error + Send + Sync> = error.into();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn algorithm_names() {
    let names: Vec<_> = Algorithm::ALL.iter().map(Algorithm::to_string).collect();
    let all = ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024", "Kyber512", "Kyber768", "Kyber1024"];
    assert_eq!(names, all);
    for (name, &algorithm) in names.iter().zip(Algorithm::ALL) {
        for spelling in [name, &name.to_lowercase().replace('-', ""), &name.replace('-', "_")] {
            assert_eq!(spelling.parse(), Ok(algorithm));
        }
    }
    for name in
        ["", "-", "768", "ML-KEM", "ML-KEM-76", "ML-KEM-7680", "Kyber768-90s", "\u{212a}yber768"]
    {
        assert_eq!(name.parse::<Algorithm>(), Err(Error::UnknownAlgorithm), "{name:?}");
    }
}
