//! Keccak on eight states, on four and on one, with native rotations and ternary logic.
//!
//! Four are cheaper: Intel has a third port for 256-bit vectors, and Zen 4 runs 512 bits in halves.

use core::arch::x86_64::*;

use super::Avx512;
use crate::arch::avx2::transpose;
use crate::keccak::{Block, Permute, State, Word, permute_in_registers};
use crate::lanes::align_frame;
use crate::unroll::unroll;

/// The truth tables of a, b and c, from which those of `vpternlogq` are made.
const ABC: (i32, i32, i32) = (0xf0, 0xcc, 0xaa);
const XOR3: i32 = ABC.0 ^ ABC.1 ^ ABC.2;
const CHI: i32 = ABC.0 ^ (!ABC.1 & ABC.2);

/// The same word of eight states. Only code that has checked for AVX-512 makes one.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct U64x8(pub(super) __m512i);

/// Likewise of four.
#[derive(Clone, Copy)]
struct U64x4(__m256i);

impl Permute for Avx512 {
    #[inline(always)]
    fn permute_one(self, state: &mut State, more_blocks: &[Block]) {
        // SAFETY: `self` proves AVX-512 F and VL.
        unsafe { permute_one(state, more_blocks) }
    }
}

#[inline(never)]
#[target_feature(enable = "avx512f")]
pub(super) fn permute_eight(states: [&mut State; 8]) {
    align_frame::<__m512i>();
    let mut words = [U64x8(_mm512_setzero_si512()); 25];
    unroll(
        7,
        #[inline(always)]
        |group| {
            let i = 4 * group;
            let mut rows = [_mm512_setzero_si512(); 4];
            for (j, row) in rows.iter_mut().enumerate() {
                let (low, high) = (load(states[j], i), load(states[j + 4], i));
                *row = _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high);
            }
            for (word, column) in words[i..].iter_mut().zip(transpose_halves(rows)) {
                *word = U64x8(column);
            }
        },
    );
    permute_in_registers(&mut words);
    unroll(
        7,
        #[inline(always)]
        |group| {
            let i = 4 * group;
            let word = |j: usize| words[(i + j).min(24)].0;
            for (j, row) in
                transpose_halves([word(0), word(1), word(2), word(3)]).into_iter().enumerate()
            {
                store(states[j], i, _mm512_castsi512_si256(row));
                store(states[j + 4], i, _mm512_extracti64x4_epi64::<1>(row));
            }
        },
    );
}

#[inline(never)]
#[target_feature(enable = "avx512f,avx512vl")]
pub(super) fn permute_four(mut states: [&mut State; 4]) {
    align_frame::<__m256i>();
    let mut words = [U64x4(_mm256_setzero_si256()); 25];
    unroll(
        7,
        #[inline(always)]
        |group| {
            let i = 4 * group;
            let rows =
                [load(states[0], i), load(states[1], i), load(states[2], i), load(states[3], i)];
            for (word, column) in words[i..].iter_mut().zip(transpose(rows)) {
                *word = U64x4(column);
            }
        },
    );
    permute_in_registers(&mut words);
    unroll(
        7,
        #[inline(always)]
        |group| {
            let i = 4 * group;
            let word = |j: usize| words[(i + j).min(24)].0;
            for (state, row) in
                states.iter_mut().zip(transpose([word(0), word(1), word(2), word(3)]))
            {
                store(state, i, row);
            }
        },
    );
}

/// One state in the first lane of the four, which takes less time than scalar code.
#[inline(never)]
#[target_feature(enable = "avx512f,avx512vl")]
fn permute_one(state: &mut State, more_blocks: &[Block]) {
    let word = |bytes: &[u8; 8]| U64x4(_mm256_set1_epi64x(i64::from_le_bytes(*bytes)));
    let bytes = state.0.as_chunks_mut().0;
    let mut words = [word(&[0; 8]); 25];
    unroll(
        25,
        #[inline(always)]
        |i| words[i] = word(&bytes[i]),
    );
    let mut more_blocks = more_blocks.iter();
    loop {
        permute_in_registers(&mut words);
        let Some(block) = more_blocks.next() else { break };
        let block = block.as_chunks().0;
        unroll(
            block.len(),
            #[inline(always)]
            |i| words[i] = words[i].xor(word(&block[i])),
        );
    }
    unroll(
        25,
        #[inline(always)]
        |i| {
            bytes[i] = _mm_cvtsi128_si64(_mm256_castsi256_si128(words[i].0)).to_le_bytes();
        },
    );
}

/// Transposes four by four words in each 256-bit half.
#[inline]
#[target_feature(enable = "avx512f")]
fn transpose_halves([a, b, c, d]: [__m512i; 4]) -> [__m512i; 4] {
    let (ab_even, ab_odd) = (_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b));
    let (cd_even, cd_odd) = (_mm512_unpacklo_epi64(c, d), _mm512_unpackhi_epi64(c, d));
    let first = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
    let second = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
    [
        _mm512_permutex2var_epi64(ab_even, first, cd_even),
        _mm512_permutex2var_epi64(ab_odd, first, cd_odd),
        _mm512_permutex2var_epi64(ab_even, second, cd_even),
        _mm512_permutex2var_epi64(ab_odd, second, cd_odd),
    ]
}

/// Four words of `state`, from word `i`.
#[inline]
#[target_feature(enable = "avx512f")]
fn load(state: &State, i: usize) -> __m256i {
    // SAFETY: the slice is 32 bytes.
    unsafe { _mm256_loadu_si256(state.0[8 * i..][..32].as_ptr().cast()) }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn store(state: &mut State, i: usize, words: __m256i) {
    // SAFETY: the slice is 32 bytes.
    unsafe { _mm256_storeu_si256(state.0[8 * i..][..32].as_mut_ptr().cast(), words) }
}

impl Word for U64x8 {
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512 F.
        Self(unsafe { _mm512_xor_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn xor3(self, b: Self, c: Self) -> Self {
        // SAFETY: `self` proves AVX-512 F.
        Self(unsafe { _mm512_ternarylogic_epi64::<XOR3>(self.0, b.0, c.0) })
    }

    #[inline(always)]
    fn xor_constant(self, constant: u64) -> Self {
        // SAFETY: `self` proves AVX-512 F.
        self.xor(Self(unsafe { _mm512_set1_epi64(constant as i64) }))
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX-512 F.
        Self(unsafe { _mm512_rolv_epi64(self.0, _mm512_set1_epi64(bits.into())) })
    }

    #[inline(always)]
    fn chi(self, b: Self, c: Self) -> Self {
        // SAFETY: `self` proves AVX-512 F.
        Self(unsafe { _mm512_ternarylogic_epi64::<CHI>(self.0, b.0, c.0) })
    }
}

impl Word for U64x4 {
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512 VL.
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn xor3(self, b: Self, c: Self) -> Self {
        // SAFETY: `self` proves AVX-512 VL.
        Self(unsafe { _mm256_ternarylogic_epi64::<XOR3>(self.0, b.0, c.0) })
    }

    #[inline(always)]
    fn xor_constant(self, constant: u64) -> Self {
        // SAFETY: `self` proves AVX-512 VL.
        self.xor(Self(unsafe { _mm256_set1_epi64x(constant as i64) }))
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX-512 VL.
        Self(unsafe { _mm256_rolv_epi64(self.0, _mm256_set1_epi64x(bits.into())) })
    }

    #[inline(always)]
    fn chi(self, b: Self, c: Self) -> Self {
        // SAFETY: `self` proves AVX-512 VL.
        Self(unsafe { _mm256_ternarylogic_epi64::<CHI>(self.0, b.0, c.0) })
    }
}
