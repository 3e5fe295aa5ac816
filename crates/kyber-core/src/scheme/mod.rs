//! FIPS 203, sections 5 and 6, for any parameters and backend.
//!
//! Nothing here is generic: the typed entry points size the buffers and pass slices.
//! `pke.rs` is K-PKE, `kem.rs` the KEM around it, and `family.rs` all that differs in round-3 Kyber.

mod family;
mod kem;
mod pke;

use crate::backend::{
    HashFunction, Hasher, Kernels, MAX_RANK, Multiplicand, Noise, NttPoly, Parameters, Plain, Poly,
    Wiped,
};
use crate::parameter_set::Vector;
use crate::{Backend, ParameterSet};

/// One operation in progress.
pub(crate) struct Scheme<'a> {
    parameters: &'a Parameters,
    kernels: &'a dyn Kernels,
    declassify: fn(&[u8]),
    hasher: &'a mut dyn Hasher,
    noise: &'a mut [Noise; 2 * MAX_RANK + 1],
    scratch: &'a mut Scratch,
    /// The vector that every row is multiplied by: ŝ, ŷ or the transformed u.
    multiplicands: &'a mut [Multiplicand],
}

/// Whether an operation samples the matrix, or has no need to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Matrix {
    Sampled,
    NotSampled,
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

/// Polynomials on their way from one kernel to the next.
#[derive(Clone, Copy)]
struct Scratch {
    f: Poly,
    g: Poly,
    f_hat: NttPoly,
}

impl Plain for Scratch {
    const ZERO: Self = Self { f: Plain::ZERO, g: Plain::ZERO, f_hat: Plain::ZERO };
}

impl Scheme<'_> {
    /// Runs `operation` with the buffers that `P` needs, and wipes them.
    pub fn run<P: ParameterSet>(
        backend: Backend,
        matrix: Matrix,
        operation: &mut dyn FnMut(&mut Scheme<'_>),
    ) {
        let mut multiplicands = Wiped::<Vector<P, Multiplicand>>::ZERO;
        let parameters = const { &Parameters::of(P::ALGORITHM) };
        Self::run_with(backend, parameters, matrix, multiplicands.as_mut(), operation);
    }

    /// H(ek) on its own, which needs no buffers.
    pub fn hash_key(backend: Backend, ek: &[u8]) -> [u8; 32] {
        let mut digest = [0; 32];
        backend.kernels.with_hasher(0, &mut |hasher| {
            hasher.start_long_hash(HashFunction::H, ek.len());
            hasher.absorb(ek);
            hasher.finish_long_hash(&mut digest);
        });
        digest
    }

    fn run_with(
        backend: Backend,
        parameters: &Parameters,
        matrix: Matrix,
        multiplicands: &mut [Multiplicand],
        operation: &mut dyn FnMut(&mut Scheme<'_>),
    ) {
        let Backend { kernels, declassify } = backend;
        let mut noise = Wiped::<[Noise; _]>::ZERO;
        let mut scratch = Wiped::<Scratch>::ZERO;
        let k = if matrix == Matrix::Sampled { parameters.k } else { 0 };
        kernels.with_hasher(k, &mut |hasher| {
            let (noise, scratch) = (&mut *noise, &mut *scratch);
            operation(&mut Scheme {
                parameters,
                kernels,
                declassify,
                hasher,
                noise,
                scratch,
                multiplicands,
            });
        });
    }
}
