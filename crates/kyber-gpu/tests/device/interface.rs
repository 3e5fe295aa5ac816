//! What the shared tests leave out: chunks, the typed methods, devices and options.

use std::cell::{RefCell, RefMut};
use std::collections::BTreeSet;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::{Duration, Instant};

use kyber_core::backend::Parameters;
use kyber_gpu::{
    Algorithm, DecapsulationKey, Device, Error, GpuBatch, GpuError, MlKem512, ParameterSet, kem,
};
use support::fixtures::{arrays, assert_items, key_pair, set_coefficient, slices, typed_key};
use support::subject::device::{CHUNK_LEN, batch, device, options, subject};
use support::subject::reference;
use support::{Stream, Tape, test_each_algorithm};

test_each_algorithm!(
    #[ignore = "needs an OpenCL device"]
    matrices_that_need_a_fourth_block
);

/// Each ρ is a little-endian counter from `tests/kernels/hasher/unlucky.rs` of the workspace, which checks
/// that it has the property: a fourth block at each entry, at several entries, or by a few candidates.
fn matrices_that_need_a_fourth_block(algorithm: Algorithm) {
    let at_each_entry = [7, 13, 8, 223, 52, 108, 168, 189, 16, 211, 111, 3, 34, 157, 81];
    let counters = at_each_entry.into_iter().chain([165, 2762, 8359, 12, 954, 967, 116_063_u32]);
    let t_hat = &key_pair(algorithm).ek[..384 * Parameters::of(algorithm).k];
    let eks: Vec<_> = counters.map(|c| [t_hat, &c.to_le_bytes(), &[0; 28]].concat()).collect();
    let messages = arrays("messages", eks.len());
    let expected = reference(algorithm).encapsulate_valid(&slices(&eks), &messages);
    let found = subject(algorithm).encapsulate_valid(&slices(&eks), &messages);
    assert_items(&found, &expected, format_args!("{algorithm}"));
}

/// Both sides of the boundaries of a tile, a work-group, a chunk and a round of the streams.
#[test]
#[ignore = "needs an OpenCL device"]
fn any_count_equals_the_loop() -> Result<(), GpuError> {
    let (kem, mut batch, most) = (kem::<MlKem512>(), batch::<MlKem512>(), 4 * CHUNK_LEN + 1);
    assert_eq!(batch.chunk_len(), CHUNK_LEN);
    let rng = || Stream::new("counts");
    let (mut first, mut second, mut third) = (rng(), rng(), rng());
    let keys: Vec<_> = (0..most).map(|_| kem.generate_with_rng(&mut first).unwrap()).collect();
    let eks: Vec<_> = keys.iter().map(|dk| dk.encapsulation_key()).collect();
    let to_each: Vec<_> =
        eks.iter().map(|ek| kem.encapsulate_with_rng(ek, &mut second).unwrap()).collect();
    let (public, private) =
        (kem.prepare_encapsulation_key(eks[0]), kem.prepare_decapsulation_key(&keys[0]));
    let to_one: Vec<_> =
        (0..most).map(|_| public.encapsulate_with_rng(&mut third).unwrap()).collect();
    let stored = |dk: &DecapsulationKey<_>| {
        (dk.to_expanded_bytes().as_bytes().to_vec(), *dk.seed().unwrap().as_bytes())
    };

    let around = [1, 32, 64, CHUNK_LEN, 3 * CHUNK_LEN].into_iter().flat_map(|n| [n - 1, n, n + 1]);
    for n in around.chain([most, 5]) {
        let found = batch.generate_with_rng(n, &mut rng())?;
        assert!(found.iter().map(stored).eq(keys[..n].iter().map(stored)), "{n} keys");
        let found = batch.encapsulate_with_rng(eks[..n].iter().copied(), &mut rng())?;
        assert_items(&found, &to_each[..n], format_args!("{n} to each key"));
        let found = batch.decapsulate(keys.iter().zip(to_each[..n].iter().map(|(c, _)| c)))?;
        assert!(
            found.iter().eq(to_each[..n].iter().map(|(_, secret)| secret)),
            "{n} with each key"
        );
        let found = batch.encapsulate_prepared_with_rng(&public, n, &mut rng())?;
        assert_items(&found, &to_one[..n], format_args!("{n} to one key"));

        // This iterator does not know its length.
        let mut cs = to_one[..n].iter().map(|(c, _)| c);
        let found = batch.decapsulate_prepared(&private, std::iter::from_fn(|| cs.next()))?;
        assert!(found.iter().eq(to_one[..n].iter().map(|(_, secret)| secret)), "{n} with one key");
    }
    Ok(())
}

/// One whole chunk is refused too.
#[test]
#[ignore = "needs an OpenCL device"]
fn refused_items_keep_their_places_and_draw_nothing() {
    let algorithm = Algorithm::MlKem512;
    let key = key_pair(algorithm);
    let kind = |i: usize| if i / CHUNK_LEN == 1 { 1 + i % 3 } else { i % 5 };
    let spoil = |good: &[u8], i| {
        let mut bytes = good.to_vec();
        match kind(i) {
            1 => bytes.truncate(i),
            2 => bytes.push(0),
            3 => set_coefficient(&mut bytes, i % 512, 3329),
            _ => {}
        }
        bytes
    };
    let eks: Vec<_> = (0..4 * CHUNK_LEN).map(|i| spoil(&key.ek, i)).collect();
    let bytes = Stream::new("refusals").bytes(32 * eks.len());
    let (mut tape, mut expected_tape) = (Tape::new(&bytes), Tape::new(&bytes));
    let expected = reference(algorithm).encapsulate(&slices(&eks), &mut expected_tape).unwrap();
    let found = subject(algorithm).encapsulate(&slices(&eks), &mut tape).unwrap();
    assert_items(&found, &expected, format_args!("keys"));
    assert_eq!(tape.draws, expected_tape.draws);

    let dk = kem::<MlKem512>().key_from_expanded_bytes(&key.dk).unwrap();
    let private = kem().prepare_decapsulation_key(&dk);
    let cs: Vec<_> = (0..eks.len()).map(|i| spoil(&expected[0].as_ref().unwrap().c, i)).collect();
    let alone = |c: &Vec<u8>| Ok::<_, Error>(private.decapsulate(&c[..].try_into()?));
    let found = batch().decapsulate_prepared_encoded(&private, &cs).unwrap();
    assert_items(&found, &cs.iter().map(alone).collect::<Vec<_>>(), format_args!("ciphertexts"));
}

#[test]
#[ignore = "needs an OpenCL device"]
fn draws_from_the_operating_system_differ() -> Result<(), GpuError> {
    let (mut batch, count) = (batch::<MlKem512>(), CHUNK_LEN + 70);
    let keys = batch.generate(count)?;
    let eks = vec![keys[0].encapsulation_key(); count];
    let mut sent = batch.encapsulate(eks.iter().copied())?;
    sent.extend(batch.encapsulate_encoded(&eks)?.into_iter().map(Result::unwrap));
    sent.extend(batch.encapsulate_prepared(&kem().prepare_encapsulation_key(eks[0]), count)?);
    assert!(sent.iter().all(|(c, secret)| kem().decapsulate(&keys[0], c) == *secret));

    let halves = keys.iter().flat_map(|dk| dk.seed().unwrap().as_bytes().as_chunks::<32>().0);
    let distinct: BTreeSet<_> = halves.chain(sent.iter().map(|(_, k)| k.as_bytes())).collect();
    assert_eq!(distinct.len(), 5 * count);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL device"]
fn kernel_time_is_that_of_the_last_call() {
    let mut batch = batch::<MlKem512>();
    let start = Instant::now();
    batch.generate(4 * CHUNK_LEN).unwrap();
    assert!(Duration::ZERO < batch.kernel_time() && batch.kernel_time() < start.elapsed());
    batch.generate(0).unwrap();
    assert_eq!(batch.kernel_time(), Duration::ZERO);
}

#[test]
#[ignore = "needs an OpenCL device"]
fn new_takes_only_a_gpu() {
    let found = GpuBatch::<MlKem512>::new().map(|batch| batch.device().to_string());
    let device = device();
    assert_eq!(found, device.is_gpu().then(|| device.to_string()).ok_or(GpuError::NoGpu));
}

#[test]
#[ignore = "needs an OpenCL device"]
fn impossible_sizes_are_refused() {
    for (group_size, chunk_len, expected) in
        [(0, 1, "group_size"), (1 << 30, 1, "group_size"), (64, 0, "chunk_len")]
    {
        let mut options = options();
        (options.group_size, options.chunk_len) = (group_size, Some(chunk_len));
        let error = GpuBatch::<MlKem512>::with_options(&device(), options).unwrap_err();
        assert!(
            matches!(error, GpuError::InvalidOption { name, .. } if name == expected),
            "{error}"
        );
    }
}

#[test]
#[ignore = "needs an OpenCL device, and is slow"]
fn slow_any_sizes_work() {
    let dk = typed_key(kem::<MlKem512>(), "sizes");
    for (group_size, chunk_len) in [(1, 1), (48, 33), (128, usize::MAX)] {
        let mut options = options();
        (options.group_size, options.chunk_len) = (group_size, Some(chunk_len));
        let mut batch = GpuBatch::with_options(&device(), options).unwrap();
        let sent = batch.encapsulate(vec![dk.encapsulation_key(); 200]).unwrap();
        assert_eq!(sent.iter().filter(|(c, k)| kem().decapsulate(&dk, c) == *k).count(), 200);
    }
}

/// The next item is made only once the last one has been dropped, and neither can go to another thread.
#[test]
#[ignore = "needs an OpenCL device"]
fn an_item_may_hold_a_lock() {
    struct Guard<'a>(RefMut<'a, Vec<u8>>);
    impl AsRef<[u8]> for Guard<'_> {
        fn as_ref(&self) -> &[u8] {
            &self.0
        }
    }
    let ek = RefCell::new(key_pair(Algorithm::MlKem512).ek);
    let guards = (0..CHUNK_LEN + 1).map(|_| Guard(ek.borrow_mut()));
    let sent = batch::<MlKem512>().encapsulate_encoded(guards).unwrap();
    assert_eq!(sent.iter().flatten().count(), CHUNK_LEN + 1);
}

#[expect(dead_code)]
fn auto_traits<P: ParameterSet>() {
    fn check<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    check::<(GpuBatch<P>, Device, GpuError)>();
}
