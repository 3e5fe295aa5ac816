//! Two-way Keccak with EOR3, RAX1, XAR and BCAX.
//!
//! These leave so few temporaries that the state stays in registers if each step of a round runs
//! over all of it, as in FIPS 202. The row-by-row order of [`crate::keccak::permute`] would spill.

use core::arch::aarch64::*;
use core::arch::asm;

use super::keccak::U64x2;
use crate::keccak::{MOD_5, ROUND_CONSTANTS, SOURCES, Source, States, Word};
use crate::unroll::unroll;

cpufeatures::new!(features, "sha3");

/// The rows whose χ uses BCAX.
///
/// Apple's cores run the SHA3 instructions on every vector pipe. Arm's run them on one, where using
/// them throughout is slower than plain NEON, so most of χ is left to the other pipes.
const BCAX_ROWS: usize = if cfg!(target_vendor = "apple") { 5 } else { 1 };

/// Proof that the CPU has the SHA3 instructions.
#[derive(Clone, Copy)]
pub(super) struct Sha3(pub(super) ());

impl Sha3 {
    #[inline]
    pub fn detect() -> Option<Self> {
        features::get().then_some(Self(()))
    }

    #[inline(always)]
    pub fn permute_two(self, states: &mut States<U64x2>) {
        // SAFETY: `self` proves SHA3.
        unsafe { permute_two(states) }
    }
}

#[inline(never)]
#[target_feature(enable = "sha3")]
fn permute_two(states: &mut States<U64x2>) {
    permute(&mut states.0);
}

#[inline]
#[target_feature(enable = "sha3")]
pub(super) fn permute(words: &mut [U64x2; 25]) {
    for &constant in &ROUND_CONSTANTS {
        round(words, constant);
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
            a[x + 5 * y].0 =
                if y < BCAX_ROWS { vbcaxq_u64(b0, b2, b1) } else { chi_without_bcax(b0, b1, b2) };
        }
    }
    a[0] = a[0].xor_constant(constant);
}

/// a ⊕ (¬b ∧ c) as two instructions, which the compiler would merge if they were intrinsics.
#[inline(always)]
fn chi_without_bcax(a: uint64x2_t, b: uint64x2_t, c: uint64x2_t) -> uint64x2_t {
    let result;
    // SAFETY: the target has NEON, and these touch only their operands.
    unsafe {
        asm!(
            "bic {result:v}.16b, {c:v}.16b, {b:v}.16b",
            "eor {result:v}.16b, {result:v}.16b, {a:v}.16b",
            result = out(vreg) result, a = in(vreg) a, b = in(vreg) b, c = in(vreg) c,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    result
}
