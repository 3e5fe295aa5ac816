//! The command's reader as a library, for the fuzzer. The command itself starts in `main.rs`.
//!
//! This is empty without the feature `unstable-backend`, and any release may change it.

#![cfg(feature = "unstable-backend")]
#![forbid(unsafe_code)]
#![allow(missing_docs, clippy::should_implement_trait, reason = "it is no public interface")]

mod decrypt;
pub mod first_line;
pub mod read;
