//! Everything that handles a secret, once, for the three checks of `checks/constant-time/run`.
//!
//! | check | uses |
//! |---|---|
//! | No secret reaches a branch or an address | `bin/taint.rs`, under Valgrind |
//! | Every secret takes the same path | `bin/paths/`, in an emulator |
//! | No division | The assembly of this library, which instantiates the generic code |
//!
//! Each check must also find its fault in [`planted`]. `checks/proofs` runs the same jobs on AVX-512.

#![no_std]

extern crate alloc;

mod inputs;
mod jobs;
pub mod planted;

use kyber_batch::{
    Algorithm, Backend, Kyber512, Kyber768, Kyber1024, MlKem512, MlKem768, MlKem1024,
};

pub use self::inputs::Variant;

/// What a check does to the jobs.
pub trait Observer {
    /// Learns that `bytes` are secret.
    fn mark_secret(&self, _bytes: &mut [u8]) {}

    /// Sees a result that depends on a secret.
    fn expect_secret(&self, _bytes: &[u8]) {}

    /// Calls `job` once.
    fn run(&self, name: &str, job: &mut dyn FnMut());
}

/// Runs every job of `algorithm` on `backend`. All variants have the same public key.
pub fn run_jobs(algorithm: Algorithm, backend: Backend, variant: Variant, observer: &dyn Observer) {
    let run = match algorithm {
        Algorithm::MlKem512 => jobs::of_ml_kem::<MlKem512>,
        Algorithm::MlKem768 => jobs::of_ml_kem::<MlKem768>,
        Algorithm::MlKem1024 => jobs::of_ml_kem::<MlKem1024>,
        Algorithm::Kyber512 => jobs::all::<Kyber512>,
        Algorithm::Kyber768 => jobs::all::<Kyber768>,
        Algorithm::Kyber1024 => jobs::all::<Kyber1024>,
        other => unimplemented!("{other} has no jobs"),
    };
    run(backend, variant, observer);
}
