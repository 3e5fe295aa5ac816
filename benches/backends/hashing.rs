//! The hasher's jobs. Each time includes setting the hasher up and wiping it, which `idle` shows alone.

use std::hint::black_box;

use criterion::Criterion;
use kyber_core::backend::{
    HashFunction, Hasher, MatrixOrder, MatrixUse, Noise, NttPoly, Plain, kernels_of,
};

use crate::compare;

pub fn bench(criterion: &mut Criterion) {
    let mut job = |name: &str, k: usize, work: &mut dyn FnMut(&mut dyn Hasher)| {
        compare(criterion, &format!("hasher/{name}"), |bencher, backend| {
            bencher.iter(|| {
                let kernels = black_box(kernels_of(backend));
                kernels
                    .with_workspace(k, MatrixUse::Sampled, &mut |workspace| work(workspace.hasher));
            });
        });
    };
    let (seed, ek) = ([1; 32], [2; 1184]);
    let mut noise = [Noise::ZERO; 7];
    noise.iter_mut().for_each(|noise| noise.eta = 2);

    job("idle", 0, &mut |_| {});
    job("G", 0, &mut |hasher| hasher.short_hash(HashFunction::G, &seed, &seed, &mut [0; 64]));
    job("prf/7", 0, &mut |hasher| hasher.prf(&seed, 0, &mut noise));
    job("H/1184", 0, &mut |hasher| beside_hash_of(&ek, hasher, |_| {}));

    // Each matrix has a new seed, or the branch predictor would learn its rejection sampling.
    let (mut counter, mut row) = (0_u64, [NttPoly::ZERO; 4]);
    let mut matrix = |hasher: &mut dyn Hasher, k: usize| {
        counter += 1;
        let mut rho = [0; 32];
        rho[..8].copy_from_slice(&counter.to_le_bytes());
        hasher.start_matrix(&rho, MatrixOrder::Transposed);
        for i in 0..k {
            hasher.write_matrix_row(i, black_box(&mut row[..k]));
        }
    };
    for k in 2..=4 {
        job(&format!("matrix/k={k}"), k, &mut |hasher| matrix(hasher, k));
    }
    job("matrix-and-H/k=3", 3, &mut |hasher| {
        beside_hash_of(&ek, hasher, |hasher| matrix(hasher, 3))
    });
}

fn beside_hash_of(bytes: &[u8], hasher: &mut dyn Hasher, work: impl FnOnce(&mut dyn Hasher)) {
    hasher.start_long_hash(HashFunction::H, bytes.len());
    hasher.absorb(bytes);
    work(hasher);
    hasher.finish_long_hash(&mut [0; 32]);
}
