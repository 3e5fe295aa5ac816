//! Programs of ML-KEM-1024 as people write them, with plain locals, fit the promised stack.

use std::hint::black_box;

use kyber_batch::{Backend, Batch, EncapsulationKey, Kem, MlKem1024};
use kyber_workspace::{Stream, scope};

use crate::stack::depth_of;

/// A thread of 64 KiB keeps a few of them for its own start and its local storage.
const BUDGET: usize = 58 << 10;

fn exchange(backend: Backend) {
    let (kem, rng) = (Kem::<MlKem1024>::with_backend(backend), &mut Stream::new("budget"));
    let dk = kem.generate_with_rng(rng).unwrap();
    let ek = EncapsulationKey::from_bytes(dk.encapsulation_key().as_bytes()).unwrap();
    let (ciphertext, sent) = kem.encapsulate_with_rng(&ek, rng).unwrap();
    assert_eq!(kem.decapsulate(&dk, &ciphertext), sent);

    let mut batch = Batch::<MlKem1024>::with_backend(backend);
    let count = black_box(batch.lanes() + 1);
    let received = batch.decapsulate(vec![(&dk, &ciphertext); count]);
    assert!(received.iter().all(|secret| *secret == sent));

    let keys = batch.generate_with_rng(count, rng).unwrap();
    let sent =
        batch.encapsulate_with_rng(keys.iter().map(|dk| dk.encapsulation_key()), rng).unwrap();
    assert_eq!(kem.decapsulate(&keys[0], &sent[0].0), sent[0].1);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build: checks/profiles/run")]
fn an_exchange_with_a_batch_fits_a_small_thread() {
    for backend in scope::backends() {
        let depth = depth_of(&mut || exchange(backend));
        println!("{backend}: {:.1} KiB of stack", depth as f64 / 1024.0);
        assert!(depth <= BUDGET, "{backend}: {depth} bytes");
    }
}
