//! What only a batch promises. The conformance suite runs through it as well.
//!
//! `kyber_workspace::scope` says how to size these tests for an emulator.

mod counts;
mod lanes;
mod memory;
mod watched_heap;

use kyber_batch::{Batch, ParameterSet};
use kyber_workspace::scope;

/// A batch on each backend in scope.
fn batches<P: ParameterSet>() -> impl Iterator<Item = Batch<P>> {
    scope::backends().into_iter().map(Batch::with_backend)
}
