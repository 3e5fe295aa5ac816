//! FIPS 203, sections 5 and 6, with an operation in each lane. It mirrors `kyber-core`'s `scheme/`.
//!
//! `pke.rs` is K-PKE, `kem.rs` the KEM around it, and `family.rs` all that differs in round-3 Kyber.
//! `prepare.rs` lays out a key that all lanes share. Byte strings are transposed words, so a string
//! of n bytes is n/2 vectors. All arithmetic is in `kyber-simd`'s `wide/`.

mod family;
mod kem;
mod pke;
mod prepare;

use alloc::boxed::Box;
use alloc::vec;

use kyber_simd::Backend;
use kyber_simd::backend::HashFunction::{G, H, J};
use kyber_simd::backend::wide::{
    Candidates, PairedPoly, Sponge, Wide, WideNttPoly, WideSeed, wipe_vectors, zero_vector,
};
use kyber_simd::backend::{ENCODED_POLY_LEN, HashFunction, Lanes, Parameters};

pub use self::prepare::SharedKey;
use crate::heap::{boxed, repeated};

/// The words of an encoded polynomial.
pub const POLY_WORDS: usize = ENCODED_POLY_LEN >> 1;

/// A byte string of every operation.
pub type Words<L> = [<L as Lanes>::Vector];

/// The encapsulation keys of a group.
#[derive(Clone, Copy)]
pub enum PublicKey<'a, L: Wide> {
    /// Each lane has its own ek, which has passed the checks of FIPS 203.
    Encoded(&'a Words<L>),
    Prepared(&'a SharedKey<L>),
}

/// The decapsulation keys of a group.
#[derive(Clone, Copy)]
pub enum PrivateKey<'a, L: Wide> {
    /// Each lane has its own, in the four parts of FIPS 203.
    Encoded {
        dk_pke: &'a Words<L>,
        ek: &'a Words<L>,
        h: &'a WideSeed<L>,
        z: &'a WideSeed<L>,
    },
    Prepared(&'a SharedKey<L>),
}

/// The algorithms, and the memory in which they work. Nothing in it lasts from one call to the next.
pub struct Scheme<L: Wide> {
    lanes: L,
    parameters: Parameters,
    /// It is told which values become public.
    backend: Backend,
    pub hasher: Hasher<L>,
    /// Each lane's Â, or its Âᵀ with t̂ as one more row.
    matrix: Box<[PairedPoly<L>]>,
    candidates: Box<[Candidates]>,
    /// Each lane's decoded ŝ, in decryption.
    s_hat: Box<[PairedPoly<L>]>,
    /// k + 1 polynomials: a vector, and then its products with the rows of a matrix.
    polys: Box<[WideNttPoly<L>]>,
}

impl<L: Wide> Scheme<L> {
    pub fn new(lanes: L, parameters: Parameters, backend: Backend) -> Self {
        let (Parameters { k, eta1, .. }, zero) = (parameters, zero_vector(lanes));
        let sponge = boxed(
            #[inline(always)]
            || Sponge::new(lanes),
        );
        let entries = |count| {
            repeated(
                count,
                #[inline(always)]
                || PairedPoly(WideNttPoly::filled(zero)),
            )
        };
        Self {
            lanes,
            parameters,
            backend,
            hasher: Hasher { sponge, zero, noise: vec![zero; 32 * eta1].into() },
            matrix: entries((k + 1) * k),
            candidates: vec![Candidates::EMPTY; L::WIDTH].into(),
            s_hat: entries(k),
            polys: repeated(
                k + 1,
                #[inline(always)]
                || WideNttPoly::filled(zero),
            ),
        }
    }

    /// Zeroes all that is secret. Only decryption with distinct keys writes `s_hat`.
    pub fn wipe(&mut self, has_s_hat: bool) {
        self.hasher.sponge.wipe();
        wipe_vectors(self.lanes, &mut self.hasher.noise);
        let s_hat = self.s_hat.iter_mut().filter(|_| has_s_hat).map(|entry| &mut entry.0);
        self.polys.iter_mut().chain(s_hat).for_each(|poly| wipe_vectors(self.lanes, &mut poly.c));
    }
}

/// The hash functions of FIPS 203, section 4.1. The `parts` of an input are joined end to end.
pub struct Hasher<L: Wide> {
    pub sponge: Box<Sponge<L>>,
    zero: L::Vector,
    /// The last output of the PRF.
    noise: Box<Words<L>>,
}

impl<L: Wide> Hasher<L> {
    /// The bytes of `suffix` follow the parts in every lane.
    fn g(&mut self, parts: &[&Words<L>], suffix: &[u8]) -> [WideSeed<L>; 2] {
        let mut digest = [self.blank_seed(); 2];
        self.sponge.hash(G, parts, suffix, digest.as_flattened_mut());
        digest
    }

    fn h(&mut self, parts: &[&Words<L>]) -> WideSeed<L> {
        self.digest(H, parts)
    }

    fn j(&mut self, parts: &[&Words<L>]) -> WideSeed<L> {
        self.digest(J, parts)
    }

    /// PRF_η(`seed`, `n`), which has 64η bytes.
    fn prf(&mut self, eta: usize, seed: &WideSeed<L>, n: usize) -> &Words<L> {
        let noise = &mut self.noise[..32 * eta];
        self.sponge.hash(J, &[seed], &[n as u8], noise);
        noise
    }

    fn digest(&mut self, function: HashFunction, parts: &[&Words<L>]) -> WideSeed<L> {
        let mut digest = self.blank_seed();
        self.sponge.hash(function, parts, &[], &mut digest);
        digest
    }

    pub fn blank_seed(&self) -> WideSeed<L> {
        [self.zero; 16]
    }
}
