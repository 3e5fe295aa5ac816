//! Runs each job with each variant of its secrets, for an emulator to compare.
//!
//! ```text
//! paths BACKEND [ALGORITHM…]
//! ```
//!
//! It prints the lines of `kyber-costs`, in which all variants of a job have one name.

mod arena;

use std::hint::black_box;
use std::num::NonZeroU32;

use kyber_batch::Algorithm;
use kyber_constant_time::{Observer, Variant, planted, run_jobs};
use kyber_costs::Meter;

const METER: Meter = Meter { calls: NonZeroU32::MIN };

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let backend = kyber_costs::backend_named(&arguments.next().ok_or("usage: paths BACKEND")?)?;
    let mut algorithms = arguments.map(|name| name.parse()).collect::<Result<Vec<_>, _>>()?;
    if algorithms.is_empty() {
        algorithms.extend(Algorithm::ALL);
    }
    for variant in Variant::ALL {
        METER.measure("planted", || planted::branch(black_box(variant.byte())));
    }
    // SAFETY: the jobs keep nothing, and standard output has its buffer by now.
    let run = |algorithm, variant, label| unsafe {
        arena::rewinding(|| run_jobs(algorithm, backend, variant, &Metered(label)));
    };
    // The first call of anything also fills caches, such as that of CPU detection.
    run(algorithms[0], Variant::Accepted, None);
    for algorithm in algorithms {
        Variant::ALL.into_iter().for_each(|variant| run(algorithm, variant, Some(algorithm)));
    }
    Ok(())
}

/// Measures each job under the name of this algorithm, if there is one.
struct Metered(Option<Algorithm>);

impl Observer for Metered {
    fn run(&self, name: &str, job: &mut dyn FnMut()) {
        match self.0 {
            Some(algorithm) => METER.measure(&format!("{algorithm}/{name}"), job),
            None => job(),
        }
    }
}
