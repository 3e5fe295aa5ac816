//! Runs ML-KEM-768's operations and kernels on one backend, for `checks/costs/run`.
//!
//! ```text
//! kyber-costs BACKEND [CALLS]
//! ```
//!
//! It prints a line of `job nanoseconds items` for each. An emulator counts one call. Where time is real,
//! as in Node, ask for many `CALLS`. With the feature `peer`, `BACKEND` may be `aws-lc-sys`.

mod batches;
mod jobs;
#[cfg(feature = "peer")]
mod peer;

use std::process::ExitCode;

use kyber_costs::{Meter, backend_named};
use kyber_simd::{Kyber512, Kyber768, Kyber1024};

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("kyber-costs: {message}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), String> {
    let mut arguments = std::env::args().skip(1);
    let name = arguments.next().ok_or("usage: kyber-costs BACKEND [CALLS]")?;
    let calls = arguments.next().unwrap_or_else(|| "1".into());
    let calls =
        calls.parse().map_err(|_| format!("'{calls}' is not a positive number of calls"))?;
    let meter = Meter { calls };
    meter.measure("nothing", || ());

    #[cfg(feature = "peer")]
    if name == "aws-lc-sys" {
        peer::operations(&meter);
        return Ok(());
    }
    let backend = backend_named(&name)?;
    jobs::operations(&meter, backend);
    batches::operations(&meter, backend);
    jobs::kernels(&meter, backend);
    jobs::hashing(&meter, backend);
    // These are the columns of Table 2 in Kim and Seo's paper on ARMv7.
    if cfg!(target_arch = "arm") {
        jobs::operations_of::<Kyber512>(&meter, backend);
        jobs::operations_of::<Kyber768>(&meter, backend);
        jobs::operations_of::<Kyber1024>(&meter, backend);
    }
    Ok(())
}
