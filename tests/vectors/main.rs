//! The published test vectors, on every backend. They are not part of the repository:
//!
//! ```text
//! checks/vectors/fetch
//! checks/vectors/run
//! ```
//!
//! Each module names the files that it reads from the folder `KYBER_VECTORS`. A missing file is a failure, and
//! each test counts its cases.

mod acvp;
mod exchange;
mod files;
mod hybrid;
mod modulus;
mod nist_generator;
mod round_3;
mod unlucky;
