//! Every backend that this CPU can run, per operation and per kernel.
//!
//! ```text
//! cargo bench                                     # all
//! cargo bench --bench backends -- ML-KEM-768      # those whose names match
//! ```

mod batches;
mod hashing;
mod kernels;
mod operations;

use std::time::Duration;

use criterion::{Bencher, Criterion};
use kyber_simd::Backend;

fn main() {
    // There are about 70 benchmarks a backend, each of microseconds, so short runs suffice.
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(150))
        .measurement_time(Duration::from_millis(600))
        .sample_size(40)
        .nresamples(5000)
        .configure_from_args();
    operations::bench(&mut criterion);
    batches::bench(&mut criterion);
    kernels::bench(&mut criterion);
    hashing::bench(&mut criterion);
    criterion.final_summary();
}

/// Times `routine` on each backend, as `name/backend`.
fn compare(
    criterion: &mut Criterion,
    name: &str,
    mut routine: impl FnMut(&mut Bencher<'_>, Backend),
) {
    let mut group = criterion.benchmark_group(name);
    for backend in kyber_simd::backends() {
        group.bench_function(backend.name(), |bencher| routine(bencher, backend));
    }
}
