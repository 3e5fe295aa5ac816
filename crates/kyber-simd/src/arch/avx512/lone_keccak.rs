//! Keccak on one state, with two rows to a 128-bit register. That is a ninth fewer instructions than the
//! same state takes in one lane of four.
//!
//! π takes word x of every new row from the old row x, so one shuffle gathers it for two new rows.

use core::arch::x86_64::*;

use super::Avx512;
use super::keccak::{CHI, XOR3};
use crate::keccak::{Block, MOD_5, Permute, ROUND_CONSTANTS, SOURCES, State};
use crate::unroll::unroll;

/// The rows in the two halves of each set of five registers. Row 0 has no partner, and fills both.
const ROWS: [[usize; 2]; 3] = [[0, 0], [1, 2], [3, 4]];

/// Register x of each set has the words of column x.
type Registers = [[__m128i; 5]; 3];

impl Permute for Avx512 {
    #[inline(always)]
    fn permute_one(self, state: &mut State, more_blocks: &[Block]) {
        // SAFETY: `self` proves AVX-512 F and VL.
        unsafe { permute(state, more_blocks) }
    }
}

#[inline(never)]
#[target_feature(enable = "avx512f,avx512vl")]
fn permute(state: &mut State, more_blocks: &[Block]) {
    let mut a = [[_mm_setzero_si128(); 5]; 3];
    add(&mut a, &state.0);
    let mut more_blocks = more_blocks.iter();
    loop {
        for &constant in &ROUND_CONSTANTS {
            round(&mut a, constant);
        }
        let Some(block) = more_blocks.next() else { break };
        add(&mut a, block);
    }
    let words = state.0.as_chunks_mut().0;
    for_each_register(
        #[inline(always)]
        |set, x| {
            let [low, high] = ROWS[set];
            words[x + 5 * high] = _mm_extract_epi64::<1>(a[set][x]).to_le_bytes();
            words[x + 5 * low] = _mm_cvtsi128_si64(a[set][x]).to_le_bytes();
        },
    );
}

/// XORs `bytes` into the start of the state.
#[inline]
#[target_feature(enable = "avx512f,avx512vl")]
fn add<const LEN: usize>(a: &mut Registers, bytes: &[u8; LEN]) {
    let word = |i: usize| bytes.as_chunks().0.get(i).map_or(0, |&word| i64::from_le_bytes(word));
    for_each_register(
        #[inline(always)]
        |set, x| {
            let [low, high] = ROWS[set];
            a[set][x] =
                _mm_xor_si128(a[set][x], _mm_set_epi64x(word(x + 5 * high), word(x + 5 * low)));
        },
    );
}

#[inline]
#[target_feature(enable = "avx512f,avx512vl")]
fn round(a: &mut Registers, constant: u64) {
    // θ. Each parity ends up in both halves of its register.
    let mut parities = a[0];
    unroll(
        5,
        #[inline(always)]
        |x| {
            let pairs = _mm_xor_si128(a[1][x], a[2][x]);
            parities[x] =
                _mm_ternarylogic_epi64::<XOR3>(pairs, _mm_shuffle_epi32::<0x4e>(pairs), a[0][x]);
        },
    );
    let mut mixed = *a;
    for_each_register(
        #[inline(always)]
        |set, x| {
            let right = _mm_rol_epi64::<1>(parities[MOD_5[x + 1]]);
            mixed[set][x] = _mm_xor_si128(a[set][x], _mm_xor_si128(parities[MOD_5[x + 4]], right));
        },
    );

    // ρ and π
    let mut b = mixed;
    for_each_register(
        #[inline(always)]
        |set, x| {
            let (low, high) = (SOURCES[x + 5 * ROWS[set][0]], SOURCES[x + 5 * ROWS[set][1]]);
            let source = &mixed[(x + 1) >> 1];
            let words = match ROWS[(x + 1) >> 1][1] == x {
                true => _mm_unpackhi_epi64(source[low.column], source[high.column]),
                false => _mm_unpacklo_epi64(source[low.column], source[high.column]),
            };
            b[set][x] =
                _mm_rolv_epi64(words, _mm_set_epi64x(high.rotation.into(), low.rotation.into()));
        },
    );

    // χ and ι
    for_each_register(
        #[inline(always)]
        |set, x| {
            let row = &b[set];
            a[set][x] = _mm_ternarylogic_epi64::<CHI>(row[x], row[MOD_5[x + 1]], row[MOD_5[x + 2]]);
        },
    );
    a[0][0] = _mm_xor_si128(a[0][0], _mm_set1_epi64x(constant as i64));
}

#[inline(always)]
fn for_each_register(mut body: impl FnMut(usize, usize)) {
    unroll(
        3,
        #[inline(always)]
        |set| {
            unroll(
                5,
                #[inline(always)]
                |x| body(set, x),
            );
        },
    );
}
