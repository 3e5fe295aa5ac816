//! After an operation has returned and its results are dropped, the dead stack holds no secret.
//!
//! Each result is dropped where it was returned. To move one is to leave a copy.

use std::hint::black_box;

use kyber_batch::backend::{Depth, with_wiped_stack};
use kyber_batch::{
    Algorithm, Backend, Batch, EncapsulationKey, Kem, MlKem512, MlKem768, MlKem1024, ParameterSet,
    Seed,
};
use kyber_simd::pkix::MlKemParameterSet;
use kyber_simd::two_step::{State, TwoStep};
use kyber_workspace::fixtures::typed_key;
use kyber_workspace::{Stream, Tape, scope, test_each_algorithm, with_parameter_set};

use crate::secrets::Secrets;
use crate::stack::dead_stack_after;

test_each_algorithm!(
    #[cfg_attr(debug_assertions, ignore = "needs a release build: checks/profiles/run")]
    no_secret_is_left,
    #[cfg_attr(debug_assertions, ignore = "needs a release build: checks/profiles/run")]
    nothing_left_depends_on_the_private_key,
);

fn no_secret_is_left(algorithm: Algorithm) {
    with_parameter_set!(algorithm, search_after_each_operation());
}

fn search_after_each_operation<P: ParameterSet>() {
    let mut leaks = Vec::new();
    for backend in scope::backends() {
        let (kem, mut batch) = (Kem::<P>::with_backend(backend), Batch::<P>::with_backend(backend));
        let (dk, random) = (typed_key(kem, "wiping"), Stream::new("message").array());
        let (seed, ek, expanded) =
            (dk.seed().unwrap(), dk.encapsulation_key(), dk.to_expanded_bytes());
        let (c, secret) = kem.encapsulate_deterministic(ek, &random);
        let (public, private) =
            (kem.prepare_encapsulation_key(ek), kem.prepare_decapsulation_key(&dk));
        let secrets = Secrets::of(kem, &dk, &random);
        let mut after = |operation: &str, work: &mut dyn FnMut()| {
            let found = secrets.found_in(&dead_stack_after(work));
            leaks.extend(found.iter().map(|name| format!("{backend}: {operation} leaves {name}")));
        };

        let tapes = (seed.as_bytes().repeat(64), random.repeat(64));
        let (seeds, messages) = (|| Tape::new(&tapes.0), || Tape::new(&tapes.1));
        after("Seed::from_bytes", &mut || keep(&Seed::<P>::from_bytes(seed.as_bytes())));
        after("key_from_seed", &mut || keep(&kem.key_from_seed(seed)));
        after("generate", &mut || keep(&kem.generate_with_rng(&mut seeds())));
        after("generate_prepared", &mut || keep(&kem.generate_prepared_with_rng(&mut seeds())));
        after("import", &mut || keep(&kem.key_from_expanded_bytes(expanded.as_bytes())));
        after("export", &mut || keep(&dk.to_expanded_bytes()));
        after("clone", &mut || keep(&dk.clone()));
        after("clone of a prepared key", &mut || keep(&private.clone()));
        after("clone of an expanded key", &mut || keep(&expanded.clone()));
        after("clone of a seed", &mut || keep(&seed.clone()));
        after("clone of a secret", &mut || keep(&secret.clone()));
        after("Seed::from", &mut || keep(&Seed::<P>::from(seed.as_bytes())));
        after("comparing seeds", &mut || keep(&(black_box(seed) == black_box(seed))));
        after("comparing keys", &mut || keep(&(black_box(&dk) == black_box(&dk))));
        after("prepare", &mut || keep(&kem.prepare_decapsulation_key(&dk)));
        after("encapsulate", &mut || keep(&kem.encapsulate_with_rng(ek, &mut messages())));
        after("decapsulate", &mut || keep(&kem.decapsulate(&dk, &c)));
        after("encapsulate_encoded", &mut || {
            keep(&kem.encapsulate_encoded_with_rng(ek.as_bytes(), &mut messages()))
        });
        after("decapsulate_expanded", &mut || {
            keep(&kem.decapsulate_expanded(expanded.as_bytes(), &c))
        });
        // This key fails the hash check only after it has been used.
        let mut damaged = expanded.as_bytes().to_vec();
        damaged[2 * ek.as_bytes().len() - 33] ^= 1;
        after("a refused key", &mut || keep(&kem.decapsulate_expanded(&damaged, &c).unwrap_err()));
        after("prepared encapsulate", &mut || keep(&public.encapsulate_with_rng(&mut messages())));
        after("prepared decapsulate", &mut || keep(&private.decapsulate(&c)));
        for count in [1, batch.lanes(), batch.lanes() + 1] {
            let mut after = |job: &str, work: &mut dyn FnMut(&mut Batch<P>)| {
                after(&format!("{job} of {count}"), &mut || work(&mut batch));
            };
            after("generate", &mut |batch| keep(&batch.generate_with_rng(count, &mut seeds())));
            after("keys_from_seeds", &mut |batch| keep(&batch.keys_from_seeds(vec![seed; count])));
            after("keys_from_seeds, by value and of unknown number", &mut |batch| {
                keep(&batch.keys_from_seeds((0..count).filter(|_| true).map(|_| seed.clone())));
            });
            after("decapsulate, by value", &mut |batch| {
                keep(&batch.decapsulate((0..count).map(|_| (dk.clone(), c.clone()))));
            });
            after("encapsulate", &mut |batch| {
                keep(&batch.encapsulate_encoded_with_rng(vec![ek; count], &mut messages()));
            });
            after("decapsulate", &mut |batch| keep(&batch.decapsulate(vec![(&dk, &c); count])));
            after("prepared encapsulate", &mut |batch| {
                keep(&batch.encapsulate_prepared_with_rng(&public, count, &mut messages()));
            });
            after("prepared decapsulate", &mut |batch| {
                keep(&batch.decapsulate_prepared(&private, vec![&c; count]));
            });
        }
    }
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build: checks/profiles/run")]
fn key_files_leave_no_secret() {
    fn check<P: MlKemParameterSet>(backend: Backend) {
        let kem = Kem::<P>::with_backend(backend);
        let dk = typed_key(kem, "files");
        let secrets = Secrets::of(kem, &dk, &Stream::new("message").array());
        for dk in [&dk, &kem.key_from_expanded_bytes(dk.to_expanded_bytes().as_bytes()).unwrap()] {
            let pem = dk.to_pkcs8_pem();
            let written = dead_stack_after(&mut || keep(&dk.to_pkcs8_pem()));
            assert_eq!(secrets.found_in(&written), [].into(), "{kem:?}: writing");
            let read = dead_stack_after(&mut || keep(&kem.key_from_pkcs8_pem(&pem)));
            assert_eq!(secrets.found_in(&read), [].into(), "{kem:?}: reading");
        }
    }
    for backend in scope::backends() {
        check::<MlKem512>(backend);
        check::<MlKem768>(backend);
        check::<MlKem1024>(backend);
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build: checks/profiles/run")]
fn the_kem_traits_leave_no_private_key() {
    use kem::{Decapsulate, Decapsulator, Generate, KeyInit};
    type Key = kyber_simd::kem_0_3::DecapsulationKey<MlKem1024>;

    let kem = kyber_simd::kem::<MlKem1024>();
    let dk = typed_key(kem, "traits");
    let (secrets, seed) =
        (Secrets::of(kem, &dk, &Stream::new("message").array()), dk.seed().unwrap().as_bytes());
    let from_seed = dead_stack_after(&mut || keep(&Key::new(seed.into())));
    assert_eq!(secrets.found_in(&from_seed), [].into());
    let generated =
        dead_stack_after(&mut || keep(&Key::try_generate_from_rng(&mut Tape::new(seed))));
    assert_eq!(secrets.found_in(&generated), [].into());

    // The three uses find the key new, prepare it, and find it prepared. Each result is a plain array, and is let off.
    let (m, key) = (Stream::new("message").array(), Key::new(seed.into()));
    assert_eq!(secrets.found_in(&dead_stack_after(&mut || keep(&key.clone()))), [].into());
    let ek = key.encapsulation_key().clone();
    for _ in 0..3 {
        let mut sent = Box::default();
        let stack =
            dead_stack_after(&mut || *sent = ek.encapsulate_deterministic(black_box(&m).into()));
        let stack = [stack, dead_stack_after(&mut || keep(&key.decapsulate(&sent.0)))].concat();
        assert_eq!(secrets.without(&sent.1).found_in(&stack), [].into());
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build: checks/profiles/run")]
fn two_steps_leave_no_secret() {
    fn check<P: TwoStep>(backend: Backend) {
        let kem = Kem::<P>::with_backend(backend);
        let (dk, m) = (typed_key(kem, "steps"), Stream::new("message").array());
        let secrets = Secrets::of(kem, &dk, &m);
        let (header, vector) = kem.split_encapsulation_key(dk.encapsulation_key());
        let begin = || kem.begin_encapsulation_with_rng(&header, &mut Tape::new(&m));
        let (_, _, state) = begin().unwrap();
        let jobs: [(&str, &mut dyn FnMut()); _] = [
            ("the first step", &mut || keep(&begin())),
            ("reading", &mut || keep(&State::<P>::from_bytes(state.as_bytes()))),
            ("cloning", &mut || keep(&state.clone())),
            ("the second step", &mut || keep(&kem.finish_encapsulation(&state, vector))),
        ];
        for (name, job) in jobs {
            assert_eq!(secrets.found_in(&dead_stack_after(job)), [].into(), "{kem:?}: {name}");
        }
        secrets.assert_wiped_on_drop(state);
    }
    for backend in scope::backends() {
        check::<MlKem512>(backend);
        check::<MlKem768>(backend);
        check::<MlKem1024>(backend);
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build: checks/profiles/run")]
fn drawing_from_the_operating_system_leaves_no_result() {
    for backend in scope::backends() {
        let kem = Kem::<MlKem768>::with_backend(backend);
        let dk = typed_key(kem, "system");
        let public = kem.prepare_encapsulation_key(dk.encapsulation_key());
        let assert_gone = |job: &dyn Fn(&mut Vec<u8>)| {
            let mut secret = Vec::with_capacity(64);
            let stack = dead_stack_after(&mut || job(&mut secret));
            assert_eq!(Secrets::new([("it", secret)]).found_in(&stack), [].into(), "{backend}");
        };
        assert_gone(&|copy| {
            copy.extend(kem.generate().as_ref().unwrap().seed().unwrap().as_bytes())
        });
        assert_gone(&|copy| copy.extend(public.encapsulate().as_ref().unwrap().1.as_bytes()));
        assert_gone(&|copy| {
            copy.extend(kem.encapsulate(dk.encapsulation_key()).as_ref().unwrap().1.as_bytes());
        });
        assert_gone(&|copy| {
            let ek = dk.encapsulation_key().as_bytes();
            copy.extend(kem.encapsulate_encoded(ek).as_ref().unwrap().1.as_bytes());
        });
    }
}

/// A frame may have any size, since a caller chooses the types of a batch's items.
#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build: checks/profiles/run")]
fn a_frame_of_any_size_is_wiped_whole() {
    fn check<const LEN: usize>() {
        let left = |work: &mut dyn FnMut()| {
            dead_stack_after(work).windows(4).any(|word| word == [0xa5; 4])
        };
        assert!(left(&mut || keep(&black_box([0xa5_u8; LEN]))));
        assert!(
            !left(&mut || with_wiped_stack(
                Depth::COPIES,
                #[inline(always)]
                || keep(&black_box([0xa5_u8; LEN]))
            )),
            "{LEN}"
        );
    }
    check::<100>();
    check::<5000>();
    check::<40_000>();
}

/// This needs no list of secrets, and so covers every intermediate value in every layout. Decapsulation
/// runs each kernel that sees a secret, but for `encode`.
fn nothing_left_depends_on_the_private_key(algorithm: Algorithm) {
    with_parameter_set!(algorithm, compare_two_private_keys());
}

fn compare_two_private_keys<P: ParameterSet>() {
    for backend in scope::backends() {
        let (kem, mut batch) = (Kem::<P>::with_backend(backend), Batch::<P>::with_backend(backend));
        let dk = typed_key(kem, "wiping");
        let (c, _) = kem.encapsulate_deterministic(dk.encapsulation_key(), &[1; 32]);
        let honest = dk.to_expanded_bytes().as_bytes().to_vec();
        let mut other = honest.clone();
        other[..EncapsulationKey::<P>::LEN - 32].rotate_left(3);
        other.last_chunk_mut::<32>().unwrap().reverse();

        let (lanes, mut stored) = (batch.lanes(), honest.clone());
        for job in ["single", "expanded", "prepared", "batched", "batched and prepared"] {
            let mut stack_with = |bytes: &[u8]| {
                let dk = kem.key_from_expanded_bytes(bytes).unwrap();
                let private = kem.prepare_decapsulation_key(&dk);
                // Both keys are at one address, which would otherwise follow the key too.
                stored.copy_from_slice(bytes);
                dead_stack_after(&mut || match job {
                    "single" => keep(&kem.decapsulate(&dk, &c)),
                    "expanded" => keep(&kem.decapsulate_expanded(&stored, &c)),
                    "prepared" => keep(&private.decapsulate(&c)),
                    "batched" => keep(&batch.decapsulate(std::iter::repeat_n((&dk, &c), lanes))),
                    _ => {
                        keep(&batch.decapsulate_prepared(&private, std::iter::repeat_n(&c, lanes)))
                    }
                })
            };
            // Heap addresses change from call to call. What follows the key agrees within each pair.
            let [a, b, again_a, again_b] =
                [&honest, &other, &honest, &other].map(|key| stack_with(key));
            let follows_key = |&i: &usize| a[i] == again_a[i] && b[i] == again_b[i] && a[i] != b[i];
            let depths: Vec<usize> =
                (0..a.len()).filter(follows_key).map(|i| a.len() - i).collect();
            assert!(depths.is_empty(), "{backend}, {job}: secret bytes at the depths {depths:?}");
        }
    }
}

fn keep<T>(result: &T) {
    black_box(result);
}
