//! The seam between the scheme and a CPU. **Unstable: any release may change this module.**
//!
//! The scheme is compiled once and calls a backend through [`Kernels`], a whole polynomial or hash
//! at a time, so the dynamic call costs nothing measurable. [`Ntt`] is the transform, [`Hasher`] all
//! the hashing of an operation, and [`Kernels`] the rest.
//!
//! The easy way to a backend is [`PlainKernels`], which all default to the portable code. Override those
//! that the CPU can do better, and [`Composed`] makes [`Kernels`] of them.
//!
//! Each kernel computes the standard's function modulo q, in the standard's order and without a
//! scale factor. Only the representatives differ: they are signed, and each kernel states their
//! bounds. No kernel but SampleNTT may branch, index or divide on the values that it is given.

mod composed;
pub mod field;
pub(crate) mod handle;
mod hashing;
mod kernels;
mod parameters;
pub mod parts;
mod plain;
mod poly;
pub mod portable;
mod randomness;
mod stack;
mod wipe;
mod workspace;

/// The parts of reading and writing key files that X-Wing's have in common with ML-KEM's.
#[cfg(feature = "pkix")]
pub mod key_files {
    pub use crate::pkix::diagnosis::diagnose;
    pub use crate::pkix::pem::{PRIVATE_KEY, PUBLIC_KEY, decode, encode};
}

pub use self::composed::Composed;
pub use self::handle::{declassify, from_kernels, kernels_of, with_declassifier};
pub use self::hashing::{HashFunction, Hasher, MAX_LONG_INPUT, MatrixOrder, Padding, SHAKE128};
pub use self::kernels::Kernels;
pub use self::parameters::{Family, MAX_RANK, Parameters, check_length};
pub use self::plain::{Ntt, PlainKernels};
pub use self::poly::{
    ENCODED_POLY_LEN, EncodedPoly, Multiplicands, N, Noise, NttPoly, Poly, Row, is_within,
};
pub use self::randomness::{Draw, Drawn, draw_from};
pub use self::stack::{Depth, wipe_stack, with_wiped_stack};
pub use self::wipe::{Plain, Wiped};
pub use self::workspace::{MatrixUse, Workspace};
#[cfg(feature = "getrandom")]
pub use crate::system::System;
