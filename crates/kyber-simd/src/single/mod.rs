//! The kernels of one operation at a time, written once for every instruction set.
//!
//! The files mirror `kyber_core`'s portable backend, whose traits state each kernel's bounds.

mod add;
mod bits;
mod encode;
pub(crate) mod multiply;
pub(crate) mod ntt;
pub(crate) mod sample;
mod scheduler;
mod workspace;

use core::any::Any;
use core::ops;

use kyber_core::Backend;
use kyber_core::backend::{
    EncodedPoly, HashFunction, Kernels, MatrixUse, Multiplicand, N, Noise, Ntt, NttPoly, Plain,
    Poly, Workspace, kernels_of,
};

use self::sample::CANDIDATES;
use crate::keccak::{Padding, Permute, State};
use crate::lanes::{Lanes, kernel};

/// What a backend adds to its lanes, for single operations with `WAYS` Keccak states at a time.
pub(crate) trait Cpu<const WAYS: usize>: Lanes + Permute {
    /// A number of states that is cheaper to permute than `WAYS`, if there is one.
    const FEW: usize = WAYS;

    /// The name of the backend.
    fn name(self) -> &'static str;

    /// Permutes every state. It must beat two calls of [`Permute::permute_one`].
    fn permute_all(self, states: [&mut State; WAYS]);

    /// Permutes at least the first [`FEW`](Self::FEW) states.
    #[inline(always)]
    fn permute_few(self, states: [&mut State; WAYS]) {
        self.permute_all(states);
    }

    /// Writes the candidates of a SHAKE128 block that are below q to the front of `accepted`, and
    /// returns how many they are.
    fn accept_candidates(self, xof: &State, accepted: &mut [i16; CANDIDATES]) -> usize;

    /// [`Ntt::ntt`]. A backend overrides this and the next two if unrolled transforms do not suit it.
    #[inline(always)]
    fn ntt(self, f: &Poly, f_hat: &mut NttPoly) {
        kernel!(self, ntt::ntt(self, f, f_hat));
    }

    /// [`Ntt::inverse_ntt`].
    #[inline(always)]
    fn inverse_ntt(self, f_hat: &NttPoly, f: &mut Poly) {
        kernel!(self, ntt::inverse_ntt(self, f_hat, f));
    }

    /// [`Kernels::noise_ntt`].
    #[inline(always)]
    fn noise_ntt(self, noise: &Noise, f_hat: &mut NttPoly) {
        let bytes = noise.bytes();
        match noise.eta {
            2 => kernel!(self, sample::noise_ntt::<Self, 4>(self, bytes, f_hat)),
            3 => kernel!(self, sample::noise_ntt::<Self, 6>(self, bytes, f_hat)),
            eta => unreachable!("no parameter set has η = {eta}"),
        }
    }
}

/// The kernels of `C`.
pub(crate) struct Vectorized<C, const WAYS: usize>(pub C);

/// The token inside `backend`, if that is made of `C`'s kernels. Its type decides, and not its name.
#[cfg_attr(not(feature = "unstable-backend"), allow(dead_code, reason = "only batches ask"))]
pub(crate) fn token_of<C: Cpu<WAYS>, const WAYS: usize>(backend: Backend) -> Option<C> {
    let kernels: &dyn Any = kernels_of(backend);
    kernels.downcast_ref::<Vectorized<C, WAYS>>().map(|kernels| kernels.0)
}

impl<C: Cpu<WAYS>, const WAYS: usize> Ntt for Vectorized<C, WAYS> {
    fn ntt(&self, f: &Poly, f_hat: &mut NttPoly) {
        self.0.ntt(f, f_hat);
    }

    fn inverse_ntt(&self, f_hat: &NttPoly, f: &mut Poly) {
        self.0.inverse_ntt(f_hat, f);
    }
}

impl<C: Cpu<WAYS>, const WAYS: usize> Kernels for Vectorized<C, WAYS> {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn hash_public(&self, bytes: &[u8]) -> [u8; 32] {
        let (mut state, (blocks, rest)) = (State::ZERO, bytes.as_chunks());
        self.0.absorb_blocks(&mut state, blocks);
        state.xor_last(rest, Padding::of(HashFunction::H).delimiter);
        self.0.permute_one(&mut state, &[]);
        state.0.as_chunks().0[0]
    }

    fn with_workspace(
        &self,
        k: usize,
        matrix: MatrixUse,
        operation: &mut dyn FnMut(Workspace<'_>),
    ) {
        kernel!(self.0, workspace::with_workspace(self.0, k, matrix, operation));
    }

    fn noise_ntt(&self, noise: &Noise, f_hat: &mut NttPoly) {
        self.0.noise_ntt(noise, f_hat);
    }

    fn add_noise(&self, noise: &Noise, f: &mut Poly) {
        let (lanes, bytes) = (self.0, noise.bytes());
        match noise.eta {
            2 => kernel!(lanes, sample::add_noise::<C, 4>(lanes, bytes, f)),
            3 => kernel!(lanes, sample::add_noise::<C, 6>(lanes, bytes, f)),
            eta => unreachable!("no parameter set has η = {eta}"),
        }
    }

    fn add(&self, f: &mut [i16; N], g: &[i16; N]) {
        kernel!(self.0, add::combine(self.0, f, g, ops::Add::add));
    }

    fn subtract(&self, f: &mut [i16; N], g: &[i16; N]) {
        kernel!(self.0, add::combine(self.0, f, g, ops::Sub::sub));
    }

    fn prepare_multiplicand(&self, g_hat: &NttPoly, multiplicand: &mut Multiplicand) {
        kernel!(self.0, multiply::prepare_multiplicand(self.0, g_hat, multiplicand));
    }

    fn inner_product(&self, f_hat: &[NttPoly], g_hat: &[Multiplicand], h_hat: &mut NttPoly) {
        let lanes = self.0;
        match f_hat.len() {
            2 => kernel!(lanes, multiply::inner_product::<C, 2>(lanes, f_hat, g_hat, h_hat)),
            3 => kernel!(lanes, multiply::inner_product::<C, 3>(lanes, f_hat, g_hat, h_hat)),
            4 => kernel!(lanes, multiply::inner_product::<C, 4>(lanes, f_hat, g_hat, h_hat)),
            k => unreachable!("no parameter set has k = {k}"),
        }
    }

    fn encode(&self, f_hat: &NttPoly, bytes: &mut EncodedPoly) {
        kernel!(self.0, encode::encode(self.0, f_hat, bytes));
    }

    fn decode(&self, bytes: &EncodedPoly, f_hat: &mut NttPoly) {
        kernel!(self.0, encode::decode(self.0, bytes, f_hat));
    }

    fn is_reduced(&self, bytes: &EncodedPoly) -> bool {
        kernel!(self.0, encode::is_reduced(self.0, bytes))
    }

    fn compress(&self, d: usize, f: &Poly, bytes: &mut [u8]) {
        let lanes = self.0;
        match d {
            1 => kernel!(lanes, encode::compress::<C, 1>(lanes, f, bytes)),
            4 => kernel!(lanes, encode::compress::<C, 4>(lanes, f, bytes)),
            5 => kernel!(lanes, encode::compress::<C, 5>(lanes, f, bytes)),
            10 => kernel!(lanes, encode::compress::<C, 10>(lanes, f, bytes)),
            11 => kernel!(lanes, encode::compress::<C, 11>(lanes, f, bytes)),
            _ => unreachable!("no parameter set has d = {d}"),
        }
    }

    fn decompress(&self, d: usize, bytes: &[u8], f: &mut Poly) {
        let lanes = self.0;
        match d {
            1 => kernel!(lanes, encode::decompress::<C, 1>(lanes, bytes, f)),
            4 => kernel!(lanes, encode::decompress::<C, 4>(lanes, bytes, f)),
            5 => kernel!(lanes, encode::decompress::<C, 5>(lanes, bytes, f)),
            10 => kernel!(lanes, encode::decompress::<C, 10>(lanes, bytes, f)),
            11 => kernel!(lanes, encode::decompress::<C, 11>(lanes, bytes, f)),
            _ => unreachable!("no parameter set has d = {d}"),
        }
    }

    fn difference(&self, a: &[u8], b: &[u8]) -> u32 {
        kernel!(self.0, encode::difference(self.0, a, b))
    }
}
