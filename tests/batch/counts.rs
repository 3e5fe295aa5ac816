//! A batch equals the loop on the same random bytes, whatever the count.

use std::panic::{RefUnwindSafe, UnwindSafe};

use kyber_batch::{Algorithm, Backend, Batch, Kem, MlKem768, ParameterSet};
use kyber_workspace::fixtures::{assert_items, typed_key};
use kyber_workspace::{Stream, scope, test_each_algorithm, with_parameter_set};

use crate::batches;

test_each_algorithm!(every_count);

fn every_count(algorithm: Algorithm) {
    with_parameter_set!(algorithm, check_counts());
}

/// Every count up to two groups and one, so both sides of each lane boundary and break-even point.
fn check_counts<P: ParameterSet>() {
    for mut batch in batches::<P>() {
        let most = 2 * batch.lanes() + 1;
        let kem = Kem::<P>::with_backend(batch.backend());
        let rng = || Stream::new("counts");
        fn looped<T>(count: usize, mut operation: impl FnMut(usize, &mut Stream) -> T) -> Vec<T> {
            let mut rng = Stream::new("counts");
            (0..count).map(|i| operation(i, &mut rng)).collect()
        }
        let keys = looped(most, |_, rng| kem.generate_with_rng(rng).unwrap());
        let sent = looped(most, |i, rng| {
            kem.encapsulate_with_rng(keys[i].encapsulation_key(), rng).unwrap()
        });
        let private = kem.prepare_decapsulation_key(&keys[0]);
        let public = kem.prepare_encapsulation_key(private.encapsulation_key());
        let sent_to_one = looped(most, |_, rng| public.encapsulate_with_rng(rng).unwrap());
        let stored = |keys: &[kyber_batch::DecapsulationKey<P>]| -> Vec<_> {
            let store = |dk: &kyber_batch::DecapsulationKey<P>| {
                (dk.to_expanded_bytes().as_bytes().to_vec(), *dk.seed().unwrap().as_bytes())
            };
            keys.iter().map(store).collect()
        };

        for count in scope::sweep(0..=most) {
            let name = format!("{batch:?}, {count} items");
            let (keys, sent, sent_to_one) = (&keys[..count], &sent[..count], &sent_to_one[..count]);
            let secrets = |sent: &[(_, kyber_batch::SharedSecret)]| -> Vec<_> {
                sent.iter().map(|(_, secret)| secret.clone()).collect()
            };

            let Ok(found) = batch.generate_with_rng(count, &mut rng());
            assert_items(&stored(&found), &stored(keys), format_args!("{name}, generate"));
            let Ok(found) = batch
                .encapsulate_with_rng(keys.iter().map(|dk| dk.encapsulation_key()), &mut rng());
            assert_items(&found, sent, format_args!("{name}, encapsulate"));
            let found = batch.decapsulate(keys.iter().zip(sent.iter().map(|(c, _)| c)));
            assert_items(&found, &secrets(sent), format_args!("{name}, decapsulate"));
            let Ok(found) = batch.encapsulate_prepared_with_rng(&public, count, &mut rng());
            assert_items(&found, sent_to_one, format_args!("{name}, encapsulate_prepared"));
            let found = batch.decapsulate_prepared(&private, sent_to_one.iter().map(|(c, _)| c));
            assert_items(
                &found,
                &secrets(sent_to_one),
                format_args!("{name}, decapsulate_prepared"),
            );
        }
    }
}

/// Each call also follows one with another key, whose table must not be used again.
#[test]
fn a_key_prepared_by_any_backend() {
    for mut batch in batches::<MlKem768>() {
        for preparer in [batch.backend(), Backend::PORTABLE].into_iter().chain(scope::backends()) {
            let kem = Kem::with_backend(preparer);
            let private = kem.prepare_decapsulation_key(&typed_key(kem, preparer.name()));
            let public = kem.prepare_encapsulation_key(private.encapsulation_key());
            let count = batch.lanes() + 1;
            let Ok(sent) =
                batch.encapsulate_prepared_with_rng(&public, count, &mut Stream::new("any"));
            let received = batch.decapsulate_prepared(&private, sent.iter().map(|(c, _)| c));
            assert_eq!((sent.len(), received.len()), (count, count));
            for ((c, sent), received) in sent.iter().zip(&received) {
                assert_eq!(
                    (sent, received),
                    (&private.decapsulate(c), sent),
                    "{batch:?}, {preparer}"
                );
            }
        }
    }
}

#[test]
fn draws_from_the_operating_system_differ() {
    for mut batch in batches::<MlKem768>() {
        let count = batch.lanes() + 1;
        let keys = batch.generate(count).unwrap();
        let eks = vec![keys[0].encapsulation_key(); count];
        let public = Kem::with_backend(batch.backend()).prepare_encapsulation_key(eks[0]);
        let mut sent = batch.encapsulate(eks.iter().copied()).unwrap();
        sent.extend(batch.encapsulate_encoded(&eks).unwrap().into_iter().map(Result::unwrap));
        sent.extend(batch.encapsulate_prepared(&public, count).unwrap());

        let received = batch.decapsulate(sent.iter().map(|(c, _)| (&keys[0], c)));
        assert!(sent.iter().map(|(_, secret)| secret).eq(&received));
        let halves = keys.iter().flat_map(|dk| dk.seed().unwrap().as_bytes().as_chunks::<32>().0);
        let distinct: std::collections::BTreeSet<_> =
            halves.chain(received.iter().map(|secret| secret.as_bytes())).collect();
        assert_eq!(distinct.len(), 5 * count, "{batch:?}");
    }
}

#[test]
fn lanes_are_those_of_the_backend() {
    for batch in batches::<MlKem768>() {
        let expected = match batch.backend().name() {
            "avx512" => 32,
            "avx2" => 16,
            "neon" | "neon-sha3" | "simd128" => 8,
            _ => 1,
        };
        assert_eq!(batch.lanes(), expected, "{batch:?}");
    }
    assert_eq!(Some(Batch::<MlKem768>::new().backend()), kyber_batch::backends().next());
}

#[expect(dead_code)]
fn auto_traits<P: ParameterSet>() {
    fn check<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    check::<Batch<P>>();
}
