//! An unusual item disturbs no other: in each position alone, and in all at once.
//! The conformance suite does this for altered ciphertexts.

use kyber_batch::backend::{Family, Parameters};
use kyber_batch::{Algorithm, Ciphertext, EncapsulationKey, Error, Kem, ParameterSet, Seed};
use kyber_workspace::fixtures::{arrays, assert_items, set_coefficient, typed_key};
use kyber_workspace::subject::KeyPair;
use kyber_workspace::{Stream, Tape, scope, test_each_algorithm, with_parameter_set};
use sha3::{Digest, Sha3_512};
use shake::{ExtendableOutput, Shake128, Update};

use crate::batches;

test_each_algorithm!(a_refused_key, a_refused_ciphertext, a_key_that_needs_a_fourth_block);

/// Which of `count` items are the unusual ones.
fn patterns(count: usize) -> impl Iterator<Item = Vec<bool>> {
    let alone =
        scope::sweep(0..count).map(move |position| (0..count).map(|i| i == position).collect());
    alone.chain([vec![true; count], (0..count).map(|i| i % 3 != 1).collect()])
}

fn a_refused_key(algorithm: Algorithm) {
    fn check<P: ParameterSet>() {
        for mut batch in batches::<P>() {
            // One more than the lanes, so that the good keys still fill a group.
            let (kem, count) = (Kem::with_backend(batch.backend()), batch.lanes() + 1);
            let Ok(keys) = batch.generate_with_rng(count, &mut Stream::new("keys"));
            let randomness = Stream::new("messages").bytes(32 * count);
            for pattern in patterns(count) {
                let wire = |i: usize| {
                    let mut ek = keys[i].encapsulation_key().as_bytes().to_vec();
                    match (pattern[i], i % 2) {
                        (true, 0) => set_coefficient(&mut ek, 15 * i, 3329),
                        (true, _) => ek.truncate(i),
                        (false, _) => {}
                    }
                    ek
                };
                let (mut ours, mut theirs) = (Tape::new(&randomness), Tape::new(&randomness));
                let found =
                    batch.encapsulate_encoded_with_rng((0..count).map(wire), &mut ours).unwrap();
                let alone = |ek: Vec<u8>| {
                    Ok(kem
                        .encapsulate_with_rng(&EncapsulationKey::from_bytes(&ek)?, &mut theirs)
                        .unwrap())
                };
                let expected: Vec<Result<_, Error>> = (0..count).map(wire).map(alone).collect();
                assert!(expected.iter().map(Result::is_err).eq(pattern.iter().copied()));
                assert_items(&found, &expected, format_args!("{batch:?}, {pattern:?}"));
                assert_eq!(ours.draws, theirs.draws, "{batch:?}, {pattern:?}");
            }
        }
    }
    with_parameter_set!(algorithm, check());
}

fn a_refused_ciphertext(algorithm: Algorithm) {
    fn check<P: ParameterSet>() {
        for mut batch in batches::<P>() {
            let (kem, count) = (Kem::with_backend(batch.backend()), batch.lanes() + 1);
            let private = kem.prepare_decapsulation_key(&typed_key(kem, "key"));
            let eks = vec![private.encapsulation_key(); count];
            let Ok(sent) = batch.encapsulate_with_rng(eks, &mut Stream::new("messages"));
            let expected_len = Ciphertext::<P>::LEN;
            for pattern in patterns(count) {
                let len = |i: usize| {
                    if pattern[i] { [0, expected_len - 1, 2000][i % 3] } else { expected_len }
                };
                let wire = |i: usize| {
                    let mut c = sent[i].0.as_bytes().to_vec();
                    c.resize(len(i), 0);
                    c
                };
                let outcome = |i: usize| match pattern[i] {
                    true => Err(Error::Length { expected: expected_len, found: len(i) }),
                    false => Ok(sent[i].1.clone()),
                };
                let found = batch.decapsulate_prepared_encoded(&private, (0..count).map(wire));
                let expected: Vec<_> = (0..count).map(outcome).collect();
                assert_items(&found, &expected, format_args!("{batch:?}, {pattern:?}"));
            }
        }
    }
    with_parameter_set!(algorithm, check());
}

/// Whether some entry of the seed's matrix has too few candidates in three blocks.
fn is_unlucky(algorithm: Algorithm, seed: &[u8; 64]) -> bool {
    let Parameters { family, k, .. } = Parameters::of(algorithm);
    let suffix = if family == Family::MlKem { vec![k as u8] } else { vec![] };
    let rho = &Sha3_512::digest([&seed[..32], &suffix].concat())[..32];
    (0..k * k).any(|entry| {
        let mut stream = [0; 3 * 168];
        let xof = Shake128::default().chain(rho).chain([(entry / k) as u8, (entry % k) as u8]);
        xof.finalize_xof_into(&mut stream);
        let triples = stream.as_chunks::<3>().0.iter().map(|bytes| bytes.map(u16::from));
        let candidates = triples.flat_map(|[a, b, c]| [a + 256 * (b % 16), b / 16 + 16 * c]);
        candidates.filter(|&candidate| candidate < 3329).count() < 256
    })
}

fn a_key_that_needs_a_fourth_block(algorithm: Algorithm) {
    fn check<P: ParameterSet>() {
        let seeds = arrays::<64>("seeds", 400);
        let kinds = [false, true].map(|unlucky| {
            let seed = seeds.iter().find(|seed| is_unlucky(P::ALGORITHM, seed) == unlucky).unwrap();
            let kem = Kem::<P>::with_backend(kyber_batch::Backend::PORTABLE);
            let dk = kem.key_from_seed(&Seed::from_bytes(seed).unwrap());
            let sent = kem.encapsulate_deterministic(dk.encapsulation_key(), &[9; 32]);
            (dk, sent)
        });
        for mut batch in batches::<P>() {
            for pattern in patterns(batch.lanes()) {
                let name = format!("{batch:?}, {pattern:?}");
                let items = || pattern.iter().map(|&unlucky| &kinds[usize::from(unlucky)]);
                let keys = batch.keys_from_seeds(items().map(|(dk, _)| dk.seed().unwrap()));
                let eks = items().map(|(dk, _)| dk.encapsulation_key());
                let sent = batch.encapsulate_with_rng(eks, &mut Tape::new(&[9; 32 * 32])).unwrap();
                let received = batch.decapsulate(items().map(|(dk, (c, _))| (dk, c)));
                for (i, (dk, expected)) in items().enumerate() {
                    assert_eq!(KeyPair::from(keys[i].clone()), dk.clone().into(), "{name}: {i}");
                    assert_eq!((&sent[i], &received[i]), (expected, &expected.1), "{name}: {i}");
                }
            }
        }
    }
    with_parameter_set!(algorithm, check());
}
