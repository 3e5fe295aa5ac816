//! A batch allocates its scratch once, and leaves no secret there or in memory that it frees.

use kyber_batch::{Algorithm, Backend, Batch, Kem, MlKem768, ParameterSet, Seed};
use kyber_workspace::fixtures::typed_key;
use kyber_workspace::{Exhausted, Stream, Tape, scope, test_each_algorithm, with_parameter_set};

use crate::watched_heap::{Activity, watch};

test_each_algorithm!(scratch_is_small_and_allocated_once);

/// A batch whose scratch can be read.
struct Watched<P: ParameterSet> {
    batch: Box<Batch<P>>,
    construction: Activity,
}

impl<P: ParameterSet> Watched<P> {
    fn new(backend: Backend) -> Self {
        let (batch, construction) = watch(|| Box::new(Batch::with_backend(backend)));
        Self { batch, construction }
    }

    fn scratch(&self) -> Vec<u8> {
        // SAFETY: the batch is alive, and `scratch_is_small_and_allocated_once` shows that it frees nothing.
        unsafe { self.construction.kept() }
    }

    /// Whether the scratch has `secret` as one lane's bytes, or transposed as the bytes of every lane.
    fn holds(&self, secret: &[u8]) -> bool {
        let transposed = secret[..8].chunks(2).flat_map(|word| word.repeat(self.batch.lanes()));
        let scratch = self.scratch();
        contains(&scratch, &secret[..16]) || contains(&scratch, &transposed.collect::<Vec<_>>())
    }
}

fn contains(memory: &[u8], secret: &[u8]) -> bool {
    memory.windows(secret.len()).any(|window| window[0] == secret[0] && window == secret)
}

fn scratch_is_small_and_allocated_once(algorithm: Algorithm) {
    fn check<P: ParameterSet>() {
        for backend in scope::backends() {
            let mut watched = Watched::<P>::new(backend);
            assert!((1..=1 << 20).contains(&watched.scratch().len()), "{:?}", watched.batch);

            let (batch, rng) = (&mut watched.batch, &mut Stream::new("once"));
            let count = batch.lanes() + 1;
            let (results, activity) = watch(|| {
                let Ok(keys) = batch.generate_with_rng(count, rng);
                let Ok(sent) =
                    batch.encapsulate_with_rng(keys.iter().map(|dk| dk.encapsulation_key()), rng);
                let received = batch.decapsulate(keys.iter().zip(sent.iter().map(|(c, _)| c)));
                (keys, sent, received)
            });
            assert_eq!(results.2.len(), count);
            assert_eq!(
                (activity.allocations, activity.freed.len()),
                (3, 0),
                "{batch:?}: only the results"
            );
        }
    }
    with_parameter_set!(algorithm, check());
}

/// The search has to find what is there: the public key stays, in a slot and transposed.
#[test]
fn the_scratch_can_be_read() {
    for backend in scope::backends() {
        let mut watched = Watched::<MlKem768>::new(backend);
        let dk = typed_key(Kem::with_backend(backend), "key");
        let ek = dk.encapsulation_key();
        assert!(!watched.holds(ek.as_bytes()));
        let Ok(_) = watched
            .batch
            .encapsulate_with_rng(vec![ek; watched.batch.lanes()], &mut Stream::new("m"));
        let transposed =
            ek.as_bytes()[..8].chunks(2).flat_map(|word| word.repeat(watched.batch.lanes()));
        assert!(
            watched.holds(ek.as_bytes())
                && contains(&watched.scratch(), &transposed.collect::<Vec<_>>())
        );
    }
}

/// Every lane has the same secrets, so that their transposed form is known. The generator fails at
/// once, in the first group, in the second, or not at all.
#[test]
fn no_secret_stays_after_drawing() {
    for backend in scope::backends() {
        let (kem, mut watched) = (Kem::<MlKem768>::with_backend(backend), Watched::new(backend));
        let count = watched.batch.lanes() + 2;
        let dk = typed_key(kem, "key");
        let (seed, m) = (dk.seed().unwrap().as_bytes(), Stream::new("m").array());
        let (_, secret) = kem.encapsulate_deterministic(dk.encapsulation_key(), &m);
        let public = kem.prepare_encapsulation_key(dk.encapsulation_key());
        let expanded = dk.to_expanded_bytes();

        for draws in scope::sweep([2, 0, count - 1, count]) {
            let outcome = if draws == count { Ok(count) } else { Err(Exhausted) };
            let (seeds, messages) = (seed.repeat(draws), m.repeat(draws));
            let eks = vec![dk.encapsulation_key(); count];
            for job in 0..3 {
                let batch = &mut watched.batch;
                let (mut seeds, mut messages) = (Tape::new(&seeds), Tape::new(&messages));
                let (found, activity) = watch(|| match job {
                    0 => batch.generate_with_rng(count, &mut seeds).map(|keys| keys.len()),
                    1 => batch
                        .encapsulate_with_rng(eks.iter().copied(), &mut messages)
                        .map(|sent| sent.len()),
                    _ => batch
                        .encapsulate_prepared_with_rng(&public, count, &mut messages)
                        .map(|sent| sent.len()),
                });
                assert_eq!(found, outcome);
                for secret in [&seed[..32], &seed[32..], expanded.as_bytes(), &m, secret.as_bytes()]
                {
                    assert!(
                        !watched.holds(secret),
                        "{backend}, job {job}, {draws} draws: in the scratch"
                    );
                    assert!(
                        !contains(&activity.freed, &secret[..16]),
                        "{backend}, job {job}: freed"
                    );
                }
            }
        }
    }
}

/// Two private keys with one public key leave the same bytes, so nothing that stays depends on a secret.
#[test]
fn decapsulation_leaves_nothing_of_the_private_key() {
    for backend in scope::backends() {
        let (kem, mut watched) = (Kem::<MlKem768>::with_backend(backend), Watched::new(backend));
        let dk = typed_key(kem, "key");
        let (c, secret) = kem.encapsulate_deterministic(dk.encapsulation_key(), &[1; 32]);
        let mut bytes = dk.to_expanded_bytes().as_bytes().to_vec();
        bytes[..1152].rotate_left(3);
        bytes[2368..].reverse();
        let other = kem.key_from_expanded_bytes(&bytes).unwrap();

        for count in [1, watched.batch.lanes()] {
            for is_prepared in [false, true] {
                let [first, second] = [(&dk, true), (&other, false)].map(|(dk, is_accepted)| {
                    let received = match is_prepared {
                        true => watched.batch.decapsulate_prepared(
                            &kem.prepare_decapsulation_key(dk),
                            vec![&c; count],
                        ),
                        false => watched.batch.decapsulate(vec![(dk, &c); count]),
                    };
                    assert_eq!(received[0] == secret, is_accepted);
                    watched.scratch()
                });
                assert!(first == second, "{backend}, {count} items, prepared: {is_prepared}");
            }
        }
    }
}

#[test]
fn results_that_outgrow_their_vector_are_wiped() {
    for backend in scope::backends() {
        let mut batch = Batch::<MlKem768>::with_backend(backend);
        let seed = Seed::from_bytes(&Stream::new("seed").array::<64>()).unwrap();
        // A filter hides the length.
        let seeds = std::iter::repeat_n(&seed, batch.lanes() + 1).filter(|_| true);
        let (keys, activity) = watch(|| batch.keys_from_seeds(seeds));
        assert!(
            contains(&activity.freed, keys[0].encapsulation_key().as_bytes()),
            "{backend}: it grew"
        );
        assert!(!contains(&activity.freed, seed.as_bytes()), "{backend}");
        assert!(
            !contains(&activity.freed, &keys[0].to_expanded_bytes().as_bytes()[..16]),
            "{backend}"
        );
    }
}

#[test]
fn a_refusal_carries_no_secret_of_its_neighbours() {
    for backend in scope::backends() {
        let (kem, mut batch) =
            (Kem::<MlKem768>::with_backend(backend), Batch::<MlKem768>::with_backend(backend));
        let (dk, m) = (typed_key(kem, "key"), Stream::new("m").array());
        let (_, secret) = kem.encapsulate_deterministic(dk.encapsulation_key(), &m);
        for count in [2, batch.lanes() + 1] {
            let keys = [dk.encapsulation_key().as_bytes(), &[]].repeat(count);
            let messages = m.repeat(count);
            let ((), activity) = watch(|| {
                let sent =
                    batch.encapsulate_encoded_with_rng(&keys, &mut Tape::new(&messages)).unwrap();
                assert!(
                    sent[1].is_err() && sent[2].as_ref().is_ok_and(|(_, sent)| *sent == secret)
                );
            });
            assert!(!contains(&activity.freed, &secret.as_bytes()[..16]), "{backend}, {count}");
        }
    }
}

#[test]
#[cfg(panic = "unwind")]
fn a_panic_in_the_items_leaves_a_clean_batch() {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    for backend in scope::backends() {
        let mut watched = Watched::<MlKem768>::new(backend);
        let dk = typed_key(Kem::with_backend(backend), "key");
        let (seed, lanes) = (dk.seed().unwrap(), watched.batch.lanes());
        let seeds =
            (0..2 * lanes + 2).map(|i| if i <= lanes { seed } else { panic!("the items fail") });
        assert!(catch_unwind(AssertUnwindSafe(|| watched.batch.keys_from_seeds(seeds))).is_err());
        assert!(!watched.holds(seed.as_bytes()), "{backend}");
        assert!(!watched.holds(dk.to_expanded_bytes().as_bytes()), "{backend}");
        let keys = watched.batch.keys_from_seeds(vec![seed; lanes]);
        assert!(keys.iter().all(|key| key.encapsulation_key() == dk.encapsulation_key()));
    }
}
