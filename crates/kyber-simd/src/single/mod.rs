//! The kernels of one operation at a time, written once for every instruction set.
//!
//! The files mirror `kyber_core`'s portable backend, whose traits state each kernel's bounds. `fused.rs`
//! puts their stages together into the kernels that the scheme calls.

mod bits;
mod encode;
mod fused;
pub mod looped_ntt;
pub(crate) mod multiply;
pub(crate) mod ntt;
pub(crate) mod sample;
mod scheduler;
pub(crate) mod vectors;
mod workspace;

use core::any::Any;
use core::mem::MaybeUninit;

use kyber_core::Backend;
use kyber_core::backend::{
    EncodedPoly, HashFunction, Kernels, MatrixUse, Multiplicands, Noise, Ntt, NttPoly, Plain, Poly,
    Row, Workspace, kernels_of,
};

use self::multiply::Multiplicand;
use self::ntt::InverseScale;
use self::sample::CANDIDATES;
use self::vectors::{Coefficients, Room};
use crate::keccak::{Interleaved, LaneSet, Padding, Permute, State, States};
use crate::lanes::{Lanes, kernel};

/// The Keccak states that `C` permutes at once.
type Group<C> = States<<C as Cpu>::Word>;

/// What a backend adds to its lanes, for single operations.
pub trait Cpu: Lanes + Permute {
    /// The same word of a group of Keccak states.
    type Word: Interleaved;

    /// The lanes of a group.
    const WAYS: usize = Group::<Self>::WAYS;

    /// The lanes of a second group that [`permute_both`](Self::permute_both) permutes.
    const EXTRA_LANES: usize = 0;

    /// The name of the backend.
    fn name(self) -> &'static str;

    /// [`Kernels::form`].
    fn form(self) -> &'static str {
        ""
    }

    /// How many lanes of the first group are worth filling on this CPU.
    #[inline(always)]
    fn lanes(self) -> usize {
        Self::WAYS
    }

    /// Permutes the states in the `busy` lanes, which are two or more, and may permute the others.
    fn permute_group(self, states: &mut Group<Self>, busy: LaneSet);

    /// Permutes the first group, and the first [`EXTRA_LANES`](Self::EXTRA_LANES) of the second.
    #[inline(always)]
    fn permute_both(self, [first, _]: &mut [Group<Self>; 2]) {
        self.permute_group(first, LaneSet::first(Self::WAYS));
    }

    /// Writes the candidates in a `lane`'s SHAKE128 block that are below q to the front of `accepted`, and
    /// returns how many they are.
    fn accept_candidates(
        self,
        xofs: &Group<Self>,
        lane: usize,
        accepted: &mut [i16; CANDIDATES],
    ) -> usize;

    /// NTT (FIPS 203, Algorithm 9), in place. By default this and the next two are compiled once, and the fused kernels call them.
    #[inline(always)]
    fn ntt(self, f: &mut Coefficients) {
        #[inline(never)]
        fn once<L: Lanes>(lanes: L, f: &mut Coefficients) {
            kernel!(lanes, ntt::ntt(lanes, f));
        }
        if const { Self::KEEPS_LOOPS } { looped_ntt::ntt(self, f) } else { once(self, f) }
    }

    /// NTT(SamplePolyCBD(`noise`)).
    #[inline(always)]
    fn noise_ntt<'a>(self, noise: &Noise, room: &'a mut Room) -> &'a mut Coefficients {
        #[inline(never)]
        fn once<'a, L: Lanes>(lanes: L, noise: &Noise, room: &'a mut Room) -> &'a mut Coefficients {
            kernel!(lanes, ntt::noise_ntt(lanes, noise, room))
        }
        once(self, noise, room)
    }

    /// NTT⁻¹ (Algorithm 10) times a `scale`, in place.
    #[inline(always)]
    fn inverse_ntt(self, f: &mut Coefficients, scale: &InverseScale) {
        #[inline(never)]
        fn once<L: Lanes>(lanes: L, f: &mut Coefficients, scale: &InverseScale) {
            kernel!(lanes, ntt::inverse_ntt(lanes, f, scale));
        }
        if const { Self::KEEPS_LOOPS } {
            looped_ntt::inverse_ntt(self, f, scale)
        } else {
            once(self, f, scale)
        }
    }
}

/// The kernels of `C`.
pub struct Vectorized<C>(pub C);

/// The token inside `backend`, if that is made of `C`'s kernels. Its type decides, and not its name.
#[cfg_attr(not(feature = "unstable-backend"), allow(dead_code, reason = "only batches ask"))]
pub(crate) fn token_of<C: Cpu>(backend: Backend) -> Option<C> {
    let kernels: &dyn Any = kernels_of(backend);
    kernels.downcast_ref::<Vectorized<C>>().map(|kernels| kernels.0)
}

#[inline(always)]
fn entry(vector: &mut Multiplicands, i: usize) -> &mut Multiplicand {
    &mut vector.as_chunks_mut().0[i]
}

#[inline(always)]
fn operands<'a>(row: Row<'a>, vector: &'a Multiplicands) -> (&'a [NttPoly], &'a [Multiplicand]) {
    let Row::Decoded(row) = row else { unreachable!("the workspace has room for every row") };
    (row, vector.as_chunks().0)
}

impl<C: Cpu> Ntt for Vectorized<C> {
    fn ntt(&self, f: &Poly, f_hat: &mut NttPoly) {
        kernel!(self.0, {
            f_hat.0 = f.0;
            self.0.ntt(&mut f_hat.0);
        });
    }

    fn inverse_ntt(&self, f_hat: &NttPoly, f: &mut Poly) {
        kernel!(self.0, {
            f.0 = f_hat.0;
            self.0.inverse_ntt(&mut f.0, InverseScale::ONE);
        });
    }
}

impl<C: Cpu> Kernels for Vectorized<C> {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn form(&self) -> &'static str {
        self.0.form()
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

    fn prepare_multiplicand(&self, g_hat: &NttPoly, vector: &mut Multiplicands, i: usize) {
        let multiplicand = entry(vector, i);
        kernel!(self.0, multiply::prepare_multiplicand(self.0, &g_hat.0, multiplicand));
    }

    fn inner_product(&self, row: Row<'_>, vector: &Multiplicands, h_hat: &mut NttPoly) {
        let (f_hat, g_hat) = operands(row, vector);
        kernel!(
            self.0,
            h_hat.0 = *multiply::inner_product(self.0, f_hat, g_hat, &mut MaybeUninit::uninit())
        );
    }

    fn decode(&self, bytes: &EncodedPoly, f_hat: &mut NttPoly) {
        kernel!(self.0, encode::decode(self.0, bytes, f_hat));
    }

    fn is_reduced(&self, bytes: &EncodedPoly) -> bool {
        kernel!(self.0, encode::is_reduced(self.0, bytes))
    }

    fn difference(&self, a: &[u8], b: &[u8]) -> u32 {
        kernel!(self.0, encode::difference(self.0, a, b))
    }

    fn prepare_noise(
        &self,
        noise: &Noise,
        vector: &mut Multiplicands,
        i: usize,
        encoded: Option<&mut EncodedPoly>,
    ) {
        let multiplicand = entry(vector, i);
        kernel!(self.0, fused::prepare_noise(self.0, noise, multiplicand, encoded));
    }

    fn prepare_compressed(&self, du: usize, bytes: &[u8], vector: &mut Multiplicands, i: usize) {
        let multiplicand = entry(vector, i);
        kernel!(self.0, fused::prepare_compressed(self.0, du, bytes, multiplicand));
    }

    fn encode_product(
        &self,
        row: Row<'_>,
        s_hat: &Multiplicands,
        e: &Noise,
        bytes: &mut EncodedPoly,
    ) {
        let (row, s_hat) = operands(row, s_hat);
        kernel!(self.0, fused::encode_product(self.0, row, s_hat, e, bytes));
    }

    fn compress_product(
        &self,
        row: Row<'_>,
        y_hat: &Multiplicands,
        e: &Noise,
        m: Option<&[u8; 32]>,
        d: usize,
        bytes: &mut [u8],
    ) {
        let (row, y_hat) = operands(row, y_hat);
        kernel!(self.0, fused::compress_product(self.0, row, y_hat, e, m, d, bytes));
    }

    fn recover_message(
        &self,
        s_hat: Row<'_>,
        u_hat: &Multiplicands,
        dv: usize,
        c2: &[u8],
        m: &mut [u8; 32],
    ) {
        let (s_hat, u_hat) = operands(s_hat, u_hat);
        kernel!(self.0, fused::recover_message(self.0, s_hat, u_hat, dv, c2, m));
    }
}
