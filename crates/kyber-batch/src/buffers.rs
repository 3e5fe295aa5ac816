//! The pipeline's memory. Bytes are held as transposed words, two bytes to a vector.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::convert::identity;

use kyber_simd::backend::wide::{Candidates, PairedPoly, Wide, WidePoly};
use kyber_simd::backend::{ENCODED_POLY_LEN, Lanes, Multiplicand, Parameters, Plain};
use zeroize::optimization_barrier;

use crate::kernels::kernel;

/// The words of a seed, a message or a digest.
pub const SEED_WORDS: usize = 32 >> 1;

/// The words of an encoded polynomial.
pub const POLY_WORDS: usize = ENCODED_POLY_LEN >> 1;

pub type Words<L> = Box<[<L as Lanes>::Vector]>;
pub type SeedWords<L> = [<L as Lanes>::Vector; SEED_WORDS];

pub struct Buffers<L: Wide> {
    // Public.
    pub ek: Words<L>,
    pub ek_hash: SeedWords<L>,
    pub c: Words<L>,
    pub candidates: Box<[Candidates]>,
    /// Each lane's Â, or its Âᵀ with t̂ as one more row.
    pub matrix: Box<[PairedPoly<L>]>,
    /// The same Âᵀ and t̂ for all lanes.
    pub shared_matrix: Box<[Multiplicand]>,

    // Secret.
    pub seeds: Seeds<L>,
    /// The output of the PRF.
    pub noise: Words<L>,
    /// An encoded ŝ, or c′.
    pub encoded: Words<L>,
    /// ŝ, ŷ or the transformed u, and then its product with each row of a matrix.
    pub polys: Box<[WidePoly<L>]>,
    /// Each lane's ŝ.
    pub s_hat: Box<[PairedPoly<L>]>,
    /// The same ŝ for all lanes.
    pub shared_s_hat: Box<[Multiplicand]>,
    /// Whether one of those two has been written since the last wipe.
    pub holds_s_hat: bool,
}

/// The secrets of 32 bytes.
pub struct Seeds<L: Wide> {
    /// d in key generation, and otherwise the message.
    pub m: SeedWords<L>,
    /// The output of G: (ρ, σ) or (K, r).
    pub g: [SeedWords<L>; 2],
    pub z: SeedWords<L>,
    pub secret: SeedWords<L>,
}

impl<L: Wide> Seeds<L> {
    fn filled(zero: L::Vector) -> Self {
        let zero = [zero; SEED_WORDS];
        Self { m: zero, g: [zero; 2], z: zero, secret: zero }
    }
}

impl<L: Wide> Buffers<L> {
    pub fn new(lanes: L, parameters: &Parameters) -> Self {
        let Parameters { k, eta1, .. } = *parameters;
        let zero = kernel!(lanes, lanes.splat(0));
        let words = |bytes: usize| vec![zero; bytes >> 1].into();
        Self {
            ek: words(parameters.encapsulation_key_len()),
            ek_hash: [zero; SEED_WORDS],
            c: words(parameters.ciphertext_len()),
            candidates: vec![Candidates::EMPTY; L::WIDTH].into(),
            matrix: zero_polys(lanes, (k + 1) * k, PairedPoly),
            shared_matrix: vec![Multiplicand::ZERO; (k + 1) * k].into(),
            seeds: Seeds::filled(zero),
            noise: words(64 * eta1),
            encoded: words(parameters.ciphertext_len().max(k * ENCODED_POLY_LEN)),
            polys: zero_polys(lanes, k + 1, identity),
            s_hat: zero_polys(lanes, k, PairedPoly),
            shared_s_hat: vec![Multiplicand::ZERO; k].into(),
            holds_s_hat: false,
        }
    }

    pub fn wipe(&mut self, lanes: L) {
        let zero = kernel!(lanes, lanes.splat(0));
        let wipe = |vectors: &mut [L::Vector]| {
            kernel!(lanes, vectors.fill(zero));
            optimization_barrier(vectors);
        };
        self.seeds = Seeds::filled(zero);
        optimization_barrier(&self.seeds);
        wipe(&mut self.noise);
        wipe(&mut self.encoded);
        self.polys.iter_mut().for_each(|poly| wipe(&mut poly.c));
        if core::mem::take(&mut self.holds_s_hat) {
            self.s_hat.iter_mut().for_each(|entry| wipe(&mut entry.0.c));
            self.shared_s_hat.iter_mut().for_each(Plain::wipe);
        }
    }
}

/// A polynomial takes up to 16 KiB. `vec!` would put several on the stack, above all in a debug build.
#[inline(never)]
fn zero_polys<L: Wide, T>(lanes: L, count: usize, wrap: impl Fn(WidePoly<L>) -> T) -> Box<[T]> {
    let mut polys = Vec::with_capacity(count);
    for _ in 0..count {
        polys.push(wrap(WidePoly::zero(lanes)));
    }
    polys.into()
}
