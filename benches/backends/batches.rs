//! Batches of ML-KEM-768. Each time is for 64 operations.

use criterion::Criterion;
use kyber_batch::{Batch, MlKem768};
use kyber_workspace::Stream;

use crate::compare;

const COUNT: usize = 64;

pub fn bench(criterion: &mut Criterion) {
    let (kem, mut batch) = (kyber_batch::kem::<MlKem768>(), Batch::<MlKem768>::new());
    let Ok(keys) = batch.generate_with_rng(COUNT, &mut Stream::new("batches"));
    let eks = || keys.iter().map(|dk| dk.encapsulation_key());
    let Ok(sent) = batch.encapsulate_with_rng(eks(), &mut Stream::new("messages"));
    let cs = || sent.iter().map(|(c, _)| c);
    let private = kem.prepare_decapsulation_key(&keys[0]);
    let public = kem.prepare_encapsulation_key(private.encapsulation_key());

    let mut job = |name: &str, run: &dyn Fn(&mut Batch<MlKem768>) -> usize| {
        compare(criterion, &format!("ML-KEM-768/batch-of-{COUNT}/{name}"), |bencher, backend| {
            let mut batch = Batch::with_backend(backend);
            bencher.iter(|| run(&mut batch));
        });
    };
    job("keygen", &|batch| batch.generate(COUNT).unwrap().len());
    job("encaps", &|batch| batch.encapsulate(eks()).unwrap().len());
    job("decaps", &|batch| batch.decapsulate(keys.iter().zip(cs())).len());
    job("encaps-prepared", &|batch| batch.encapsulate_prepared(&public, COUNT).unwrap().len());
    job("decaps-prepared", &|batch| batch.decapsulate_prepared(&private, cs()).len());
}
