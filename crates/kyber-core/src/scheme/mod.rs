//! FIPS 203, sections 5 and 6, for any parameters and backend.
//!
//! Nothing here is generic: the typed entry points pass slices, and the backend lends the rest.
//! `pke.rs` is K-PKE, `kem.rs` the KEM around it, and `family.rs` all that differs in round-3 Kyber.

mod family;
mod kem;
mod pke;

use crate::backend::{Kernels, MatrixUse, NttPoly, Parameters, Workspace};
use crate::{Algorithm, Backend};

/// One operation in progress.
pub(crate) struct Scheme<'a> {
    parameters: Parameters,
    kernels: &'a dyn Kernels,
    declassify: fn(&[u8]),
    workspace: Workspace<'a>,
}

/// A public key as K-PKE.Encrypt uses it.
#[derive(Clone, Copy)]
pub(crate) struct PublicKey<'a> {
    pub t_hat: &'a [NttPoly],
    /// Âᵀ row by row, or `None` if it has been announced to the hasher.
    pub a_hat_transposed: Option<&'a [NttPoly]>,
    /// H(ek), or `None` if it is the hasher's long hash.
    pub hash: Option<&'a [u8; 32]>,
}

/// A private key as decapsulation uses it.
#[derive(Clone, Copy)]
pub(crate) struct PrivateKey<'a> {
    pub s_hat: &'a [NttPoly],
    pub z: &'a [u8; 32],
    pub public: PublicKey<'a>,
}

impl Scheme<'_> {
    /// Runs `operation` in a workspace that is then wiped.
    pub fn run(
        algorithm: Algorithm,
        Backend { kernels, declassify }: Backend,
        matrix: MatrixUse,
        operation: &mut dyn FnMut(&mut Scheme<'_>),
    ) {
        let parameters = Parameters::of(algorithm);
        kernels.with_workspace(parameters.k, matrix, &mut |workspace| {
            operation(&mut Scheme { parameters, kernels, declassify, workspace });
        });
    }
}
