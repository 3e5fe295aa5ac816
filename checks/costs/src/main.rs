//! Runs ML-KEM-768's operations and kernels on one backend, for `checks/costs/run`.
//!
//! ```text
//! kyber-costs BACKEND [CALLS]
//! ```
//!
//! It prints a line of `job nanoseconds items` for each. An emulator counts one call. Where time is real,
//! as in Node, ask for many `CALLS`.

mod batches;
mod jobs;

use std::process::ExitCode;

use kyber_costs::{Meter, backend_named};
use kyber_simd::Backend;

fn main() -> ExitCode {
    match parse_arguments() {
        Ok((backend, meter)) => {
            meter.measure("nothing", || ());
            jobs::operations(&meter, backend);
            batches::operations(&meter, backend);
            jobs::kernels(&meter, backend);
            jobs::hashing(&meter, backend);
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("kyber-costs: {message}");
            ExitCode::FAILURE
        }
    }
}

fn parse_arguments() -> Result<(Backend, Meter), String> {
    let mut arguments = std::env::args().skip(1);
    let name = arguments.next().ok_or("usage: kyber-costs BACKEND [CALLS]")?;
    let backend = backend_named(&name)?;
    let calls = arguments.next().unwrap_or_else(|| "1".into());
    let calls =
        calls.parse().map_err(|_| format!("'{calls}' is not a positive number of calls"))?;
    Ok((backend, Meter { calls }))
}
