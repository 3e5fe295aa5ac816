//! Every kernel of every backend against a slow, obvious model, up to the bounds that its trait states.
//!
//! `kyber_workspace::scope` says how to size these tests for an emulator.

mod harness;
mod model;

mod encode;
mod field;
mod fused;
mod hasher;
#[cfg(panic = "unwind")]
mod misuse;
mod multiply;
mod ntt;
mod sample;
mod wide;
