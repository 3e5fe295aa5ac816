//! The jobs of `checks/constant-time`, which tell the interpreter what is secret.

use kyber_constant_time::{Observer, Variant, run_jobs};
use kyber_simd::Backend;
use kyber_simd::backend::with_declassifier;

use crate::arguments::Arguments;

// SAFETY: the interpreter supplies these, and they change no byte's value.
unsafe extern "C" {
    safe fn mark_secret(bytes: *const u8, len: usize);
    safe fn mark_public(bytes: *const u8, len: usize);
    safe fn expect_secret(bytes: *const u8, len: usize);
}

/// The argument is the name of the algorithm.
pub fn run(backend: Backend, mut arguments: Arguments) {
    let algorithm = arguments.text().parse().expect("an algorithm");
    let backend = with_declassifier(backend, |bytes| mark_public(bytes.as_ptr(), bytes.len()));
    // What depends on a secret does not depend on its value, so one variant is enough.
    run_jobs(algorithm, backend, Variant::Accepted, &Interpreter);
}

struct Interpreter;

impl Observer for Interpreter {
    fn mark_secret(&self, bytes: &mut [u8]) {
        mark_secret(bytes.as_mut_ptr(), bytes.len());
    }

    fn expect_secret(&self, bytes: &[u8]) {
        expect_secret(bytes.as_ptr(), bytes.len());
    }

    fn run(&self, _name: &str, job: &mut dyn FnMut()) {
        job();
    }
}
