//! The command's readers as a library, for the fuzzer. The command itself starts in `main.rs`.
//!
//! This is empty without the feature `unstable-backend`, and any release may change it.

#![cfg(feature = "unstable-backend")]
#![forbid(unsafe_code)]
#![allow(missing_docs, clippy::should_implement_trait, reason = "it is no public interface")]

pub mod age_file;
pub mod first_line;
pub mod read;
mod unlock_key;
