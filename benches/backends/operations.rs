//! Whole operations, through the public interface.

use criterion::{Bencher, Criterion};
use kyber_simd::{Algorithm, Ciphertext, DecapsulationKey, Kem, ParameterSet};
use kyber_workspace::{Stream, with_parameter_set};

use crate::compare;

/// With one key, the branch predictor would learn its rejection sampling.
const KEYS: usize = 64;

pub fn bench(criterion: &mut Criterion) {
    for &algorithm in Algorithm::ALL {
        with_parameter_set!(algorithm, bench_algorithm(criterion));
    }
}

struct Case<P: ParameterSet> {
    dk: DecapsulationKey<P>,
    randomness: [u8; 32],
    c: Ciphertext<P>,
}

fn bench_algorithm<P: ParameterSet>(criterion: &mut Criterion) {
    let (kem, mut stream) = (kyber_simd::kem::<P>(), Stream::new("operations"));
    let case = |_| {
        let (Ok(dk), randomness) = (kem.generate_with_rng(&mut stream), stream.array());
        let (c, _) = kem.encapsulate_deterministic(dk.encapsulation_key(), &randomness);
        Case { dk, randomness, c }
    };
    let cases: Vec<Case<P>> = (0..KEYS).map(case).collect();
    let expanded: Vec<_> = cases.iter().map(|case| case.dk.to_expanded_bytes()).collect();
    let mut operation = |name: &str, routine: &dyn Fn(&mut Bencher<'_>, Kem<P>)| {
        compare(criterion, &format!("{}/{name}", P::ALGORITHM), |bencher, backend| {
            routine(bencher, Kem::with_backend(backend));
        });
    };

    operation("keygen", &|bencher, kem| {
        cycle(bencher, &cases, |case| kem.key_from_seed(case.dk.seed().unwrap()));
    });
    operation("encaps", &|bencher, kem| {
        cycle(bencher, &cases, |case| {
            kem.encapsulate_deterministic(case.dk.encapsulation_key(), &case.randomness)
        });
    });
    operation("decaps", &|bencher, kem| {
        cycle(bencher, &cases, |case| kem.decapsulate(&case.dk, &case.c));
    });
    operation("import", &|bencher, kem| {
        cycle(bencher, &expanded, |dk| kem.key_from_expanded_bytes(dk.as_bytes()));
    });
    operation("decaps-expanded", &|bencher, kem| {
        cycle(bencher, &expanded, |dk| kem.decapsulate_expanded(dk.as_bytes(), &cases[0].c));
    });
    operation("prepare", &|bencher, kem| {
        cycle(bencher, &cases, |case| kem.prepare_encapsulation_key(case.dk.encapsulation_key()));
    });
    operation("encaps-prepared", &|bencher, kem| {
        let key = kem.prepare_encapsulation_key(cases[0].dk.encapsulation_key());
        cycle(bencher, &cases, |case| key.encapsulate_deterministic(&case.randomness));
    });
    // Other keys' ciphertexts are rejected, which takes the same time as accepting.
    operation("decaps-prepared", &|bencher, kem| {
        let key = kem.prepare_decapsulation_key(&cases[0].dk);
        cycle(bencher, &cases, |case| key.decapsulate(&case.c));
    });
}

fn cycle<I, O>(bencher: &mut Bencher<'_>, inputs: &[I], operation: impl Fn(&I) -> O) {
    let mut inputs = inputs.iter().cycle();
    bencher.iter(|| operation(inputs.next().unwrap()));
}
