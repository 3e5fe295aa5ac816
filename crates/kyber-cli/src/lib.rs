//! The command's reader as a library, for the fuzzer. The command itself starts in `main.rs`.
//!
//! This is empty without the feature `unstable-backend`, and any release may change it.

#![cfg(feature = "unstable-backend")]
#![forbid(unsafe_code)]

mod decrypt;
#[allow(missing_docs, reason = "it is no public interface")]
pub mod first_line;
pub mod read;
