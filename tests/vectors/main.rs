//! The published test vectors, on every backend. They are not part of the repository:
//!
//! ```text
//! KYBER_VECTORS=FOLDER cargo test --test vectors -- --ignored
//! ```
//!
//! Each module names the files that it reads from that folder. A missing file is a failure, and
//! each test counts its cases.

mod acvp;
mod exchange;
mod files;
mod modulus;
mod round_3;
mod unlucky;
