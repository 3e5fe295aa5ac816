//! Times ML-KEM-768 in a loop and in a batch, under whatever profile this was built with.
//!
//! It needs no operating system, so in Bochs it counts thousands of instructions in place of microseconds.

use std::hint::black_box;
use std::time::Instant;

use kyber_batch::{Batch, MlKem768};
use kyber_workspace::{Exhausted, Stream, Tape};

const ITEMS: usize = 64;
const ROUNDS: usize = 5;

fn main() -> Result<(), Exhausted> {
    let (kem, mut batch) = (kyber_batch::kem::<MlKem768>(), Batch::<MlKem768>::new());
    let random = Stream::new("gain").bytes(64 * ITEMS);
    let tape = |item: usize| Tape::new(&random[64 * item..]);
    let keys = batch.generate_with_rng(ITEMS, &mut tape(0))?;
    let eks = || keys.iter().map(|dk| dk.encapsulation_key());
    let sent = batch.encapsulate_with_rng(eks(), &mut tape(0))?;
    let cs = || sent.iter().map(|(c, _)| c);
    let private = kem.prepare_decapsulation_key(&keys[0]);
    let public = kem.prepare_encapsulation_key(keys[0].encapsulation_key());

    println!("{:16} µs in a loop  in a batch  gain", kem.backend());
    compare(
        "keygen",
        || (0..ITEMS).map(|i| kem.generate_with_rng(&mut tape(i))).collect(),
        || batch.generate_with_rng(ITEMS, &mut tape(0)),
    );
    compare(
        "encaps",
        || eks().map(|ek| kem.encapsulate_with_rng(ek, &mut tape(0))).collect(),
        || batch.encapsulate_with_rng(eks(), &mut tape(0)),
    );
    compare(
        "decaps",
        || keys.iter().zip(cs()).map(|(dk, c)| kem.decapsulate(dk, c)).collect(),
        || batch.decapsulate(keys.iter().zip(cs())),
    );
    compare(
        "prepared encaps",
        || keys.iter().map(|_| public.encapsulate_with_rng(&mut tape(0))).collect(),
        || batch.encapsulate_prepared_with_rng(&public, ITEMS, &mut tape(0)),
    );
    compare(
        "prepared decaps",
        || cs().map(|c| private.decapsulate(c)).collect(),
        || batch.decapsulate_prepared(&private, cs()),
    );
    Ok(())
}

/// The two take turns, and the best round of each counts.
fn compare<T>(job: &str, mut looped: impl FnMut() -> T, mut batched: impl FnMut() -> T) {
    let time = |work: &mut dyn FnMut() -> T| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64() * 1e6 / ITEMS as f64
    };
    let (mut in_loop, mut in_batch) = (f64::MAX, f64::MAX);
    for _ in 0..ROUNDS {
        in_loop = in_loop.min(time(&mut looped));
        in_batch = in_batch.min(time(&mut batched));
    }
    println!("{job:16} {in_loop:12.1} {in_batch:11.1} {:5.2}", in_loop / in_batch);
}
