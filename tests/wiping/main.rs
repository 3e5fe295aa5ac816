//! No secret outlives its owner: not in dropped storage, and not in the dead stack.
//!
//! `tests/batch/memory.rs` does the same for a batch's scratch.

mod dropped;
// Only an optimised build promises this, since others copy values that they never name.
#[cfg(not(debug_assertions))]
mod operations;
mod secrets;
#[cfg(not(debug_assertions))]
mod stack;
