//! No secret outlives its owner: not in dropped storage, and not in the dead stack.
//!
//! Only release builds promise a clean or a small stack, so debug builds list those tests as ignored.
//! `checks/profiles/run` runs them under each profile. `tests/batch/memory.rs` searches a batch's scratch,
//! and `optional.rs`, which is a test of `checks/profiles`, searches after the parts that bring other crates.

mod budget;
mod dropped;
mod operations;
mod secrets;
mod stack;
