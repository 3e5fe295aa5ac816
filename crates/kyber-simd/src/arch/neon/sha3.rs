//! Two-way Keccak with EOR3, RAX1, XAR and BCAX throughout.
//!
//! These leave so few temporaries that the state stays in registers if each step of a round runs
//! over all of it, as in FIPS 202. The row-by-row order of [`crate::keccak::permute`] would spill.

use core::arch::aarch64::*;
use core::array;

use super::keccak::{Pairs, U64x2};
use crate::keccak::{MOD_5, ROUND_CONSTANTS, SOURCES, Source, State, Word};
use crate::unroll::unroll;

cpufeatures::new!(features, "sha3");

/// Proof that the CPU has the SHA3 instructions.
#[derive(Clone, Copy)]
pub struct Sha3(pub(super) ());

impl Sha3 {
    #[inline]
    pub fn detect() -> Option<Self> {
        features::get().then_some(Self(()))
    }

    /// Permutes the two states of one `pair`.
    #[inline(always)]
    pub fn permute_pair<const COUNT: usize>(self, words: &mut Pairs<COUNT>, pair: usize) {
        // SAFETY: `self` proves SHA3.
        unsafe { permute_pair(words, pair) }
    }

    /// Permutes one state, in both lanes.
    #[inline(always)]
    pub fn permute_one(self, state: &mut State) {
        let bytes = state.0.as_chunks_mut().0;
        // SAFETY: the target has NEON.
        let mut words =
            array::from_fn(|i| [U64x2(unsafe { vdupq_n_u64(u64::from_le_bytes(bytes[i])) })]);
        self.permute_pair(&mut words, 0);
        for (bytes, [word]) in bytes.iter_mut().zip(&words) {
            // SAFETY: the target has NEON.
            *bytes = unsafe { vgetq_lane_u64::<0>(word.0) }.to_le_bytes();
        }
    }
}

#[inline(never)]
#[target_feature(enable = "sha3")]
fn permute_pair<const COUNT: usize>(words: &mut Pairs<COUNT>, pair: usize) {
    let mut a = array::from_fn(|i| words[i][pair]);
    for &constant in &ROUND_CONSTANTS {
        round(&mut a, constant);
    }
    for (target, word) in words.iter_mut().zip(&a) {
        target[pair] = *word;
    }
}

#[inline]
#[target_feature(enable = "sha3")]
fn round(a: &mut [U64x2; 25], constant: u64) {
    let mut parities = [a[0].0; 5];
    for (x, parity) in parities.iter_mut().enumerate() {
        *parity = veor3q_u64(veor3q_u64(a[x].0, a[x + 5].0, a[x + 10].0), a[x + 15].0, a[x + 20].0);
    }
    let mut theta = [a[0]; 5];
    for (x, theta) in theta.iter_mut().enumerate() {
        *theta = U64x2(vrax1q_u64(parities[MOD_5[x + 4]], parities[MOD_5[x + 1]]));
    }

    // θ, ρ and π. XAR's intrinsic wants a literal, but the compiler selects it for this pattern.
    let mut b = *a;
    unroll(
        25,
        #[inline(always)]
        |i| {
            let Source { word, column, rotation } = SOURCES[i];
            let mixed = a[word].xor(theta[column]);
            b[i] = if rotation == 0 { mixed } else { mixed.rotate(rotation) };
        },
    );

    // χ and ι
    for y in 0..5 {
        for x in 0..5 {
            let [b0, b1, b2] = [x, MOD_5[x + 1], MOD_5[x + 2]].map(|x| b[x + 5 * y].0);
            a[x + 5 * y].0 = vbcaxq_u64(b0, b2, b1);
        }
    }
    a[0] = a[0].xor_constant(constant);
}
