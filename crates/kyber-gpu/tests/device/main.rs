//! The interface, on the first OpenCL device. Every test here is ignored unless asked for, and then fails if
//! there is no device. `checks/gpu/run` runs them.
//!
//! The workspace's conformance suite and published vectors are compiled here as they are. They find their
//! subjects and their macro in `kyber_workspace`, so this crate stands in for it, and offers the device.

extern crate self as kyber_workspace;

pub use support::{Exhausted, Stream, Tape, fixtures, scope, with_parameter_set};

#[cfg(feature = "bench")]
mod bench;
mod interface;
mod subject;

#[path = "../../../../tests/conformance"]
mod conformance {
    mod accumulated;
    mod modulus;
    mod prepared;
    mod randomness;
    mod rejection;
}

#[path = "../../../../tests/vectors"]
mod vectors {
    mod acvp;
    pub mod exchange;
    pub mod files;
    mod modulus;
    mod round_3;
    mod unlucky;
}
use self::vectors::{exchange, files};

/// Makes six tests of each `fn(Algorithm)`, all ignored.
#[macro_export]
macro_rules! test_each_algorithm {
    ($($(#[$attribute:meta])* $function:ident),+ $(,)?) => {
        support::test_each_algorithm!($(#[ignore = "needs an OpenCL device"] $function),+);
    };
}
