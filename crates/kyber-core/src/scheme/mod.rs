//! FIPS 203, sections 5 and 6, for any parameters and backend.
//!
//! Nothing here is generic: the typed entry points pass slices, and the backend lends the rest. So it
//! is compiled once, in this crate. `pke.rs` is K-PKE, `noise.rs` its PRF, `kem.rs` the KEM around it, and `family.rs` all
//! that differs in round-3 Kyber. `prepare.rs` does once what the uses of one key would repeat, and
//! `two_step.rs` encapsulates to a key that arrives in two parts.

mod family;
pub(crate) mod kem;
mod noise;
pub(crate) mod pke;
pub(crate) mod prepare;
#[cfg(feature = "hazmat")]
pub(crate) mod two_step;

use crate::backend::parts::{KeyParts, PreparedPrivateParts, PreparedPublicParts};
use crate::backend::{Kernels, MatrixUse, Parameters, Workspace};
use crate::{Algorithm, Backend};

/// One operation in progress.
struct Scheme<'a> {
    parameters: Parameters,
    kernels: &'a dyn Kernels,
    declassify: fn(&[u8]),
    workspace: Workspace<'a>,
}

/// An encapsulation key.
#[derive(Clone, Copy)]
pub(crate) enum PublicKey<'a> {
    /// The bytes of FIPS 203, which have passed its checks. Where only c₁ is made, they are ρ alone.
    Encoded(&'a [u8]),
    Prepared(PreparedPublicParts<'a>),
}

/// A decapsulation key.
#[derive(Clone, Copy)]
pub(crate) enum PrivateKey<'a> {
    Encoded(KeyParts<'a>),
    Prepared(PreparedPrivateParts<'a>),
}

impl PublicKey<'_> {
    fn matrix_use(self) -> MatrixUse {
        match self {
            Self::Encoded(_) => MatrixUse::Sampled,
            Self::Prepared(_) => MatrixUse::NotSampled,
        }
    }
}

impl Scheme<'_> {
    /// Runs `operation` in a workspace. That is then wiped, and so is the stack that `operation` used.
    fn run(
        algorithm: Algorithm,
        Backend { kernels, declassify }: Backend,
        matrix: MatrixUse,
        mut operation: impl FnMut(&mut Scheme<'_>),
    ) {
        let parameters = Parameters::of(algorithm);
        kernels.with_workspace(parameters.k, matrix, &mut |workspace| {
            operation(&mut Scheme { parameters, kernels, declassify, workspace });
        });
    }
}
