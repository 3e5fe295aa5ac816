//! Keccak on one state, with a plane to a register: word x of register y is lane (x, y).
//!
//! π then leaves a column in each register, where χ is one instruction, and a transposition brings
//! the planes back. That is a quarter of the instructions of a scalar round. The last three words
//! of a register are unused.

use core::arch::x86_64::*;

use super::keccak::U64x8;
use crate::keccak::{Block, MOD_5, ROUND_CONSTANTS, SOURCES, Source, State, Word};

/// For each plane, the word that π moves to each row of a column, and the rotation that ρ gives it.
const PI_RHO: [([i64; 8], [i64; 8]); 5] = {
    let mut tables = [([0; 8], [0; 8]); 5];
    let mut i = 0;
    while i < 25 {
        let Source { column, rotation, .. } = SOURCES[i];
        tables[i % 5].0[i / 5] = column as i64;
        tables[i % 5].1[i / 5] = rotation as i64;
        i += 1;
    }
    tables
};

/// [`permute_one`](crate::keccak::Permute::permute_one).
#[target_feature(enable = "avx512f")]
pub fn permute_one(state: &mut State, more_blocks: &[Block]) {
    let mut planes = [_mm512_setzero_si512(); 5];
    for (y, plane) in planes.iter_mut().enumerate() {
        *plane = load(&state.0[40 * y..]);
    }
    let mut more_blocks = more_blocks.iter();
    loop {
        for &constant in &ROUND_CONSTANTS {
            planes = round(planes, constant);
        }
        let Some(block) = more_blocks.next() else { break };
        for (y, plane) in planes[..4].iter_mut().enumerate() {
            *plane = _mm512_xor_si512(*plane, load(&block[40 * y..]));
        }
    }
    // Each store overwrites the unused words of the one before.
    for (y, plane) in planes.into_iter().enumerate() {
        // SAFETY: the slice is 64 bytes.
        unsafe { _mm512_storeu_si512(state.0[40 * y..][..64].as_mut_ptr().cast(), plane) }
    }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn round(planes: [__m512i; 5], constant: u64) -> [__m512i; 5] {
    let [a, b, c, d, e] = planes;
    // θ
    let parities = U64x8(a).xor3(U64x8(e), U64x8(b)).xor3(U64x8(c), U64x8(d));
    let left = U64x8(_mm512_permutexvar_epi64(vector([4, 0, 1, 2, 3, 5, 6, 7]), parities.0));
    let right =
        U64x8(_mm512_permutexvar_epi64(vector([1, 2, 3, 4, 0, 5, 6, 7]), parities.rotate(1).0));
    // π and ρ
    let mut moved = [left; 5];
    for (y, (words, rotations)) in PI_RHO.into_iter().enumerate() {
        let column = _mm512_permutexvar_epi64(vector(words), U64x8(planes[y]).xor3(left, right).0);
        moved[y] = U64x8(_mm512_rolv_epi64(column, vector(rotations)));
    }
    // χ
    let mut columns = planes;
    for (x, column) in columns.iter_mut().enumerate() {
        *column = moved[x].chi(moved[MOD_5[x + 1]], moved[MOD_5[x + 2]]).0;
    }
    let mut planes = transpose(columns);
    // ι
    planes[0] = _mm512_xor_si512(planes[0], vector([constant as i64, 0, 0, 0, 0, 0, 0, 0]));
    planes
}

/// Transposes five by five words.
#[inline]
#[target_feature(enable = "avx512f")]
fn transpose([a, b, c, d, e]: [__m512i; 5]) -> [__m512i; 5] {
    // a₀b₀a₂b₂a₄b₄e₀e₂, c₀d₀c₂d₂c₄d₄, a₁b₁a₃b₃··e₁e₃ and c₁d₁c₃d₃.
    let (ab_even, cd_even) = (_mm512_unpacklo_epi64(a, b), _mm512_unpacklo_epi64(c, d));
    let (ab_odd, cd_odd) = (_mm512_unpackhi_epi64(a, b), _mm512_unpackhi_epi64(c, d));
    let abe_even =
        _mm512_mask_permutexvar_epi64(ab_even, 0xc0, vector([0, 0, 0, 0, 0, 0, 0, 2]), e);
    let abe_odd = _mm512_mask_permutexvar_epi64(ab_odd, 0xc0, vector([0, 0, 0, 0, 0, 0, 1, 3]), e);
    let (first, second) = (vector([0, 1, 8, 9, 6, 5, 6, 7]), vector([2, 3, 10, 11, 7, 5, 6, 7]));
    [
        _mm512_permutex2var_epi64(abe_even, first, cd_even),
        _mm512_permutex2var_epi64(abe_odd, first, cd_odd),
        _mm512_permutex2var_epi64(abe_even, second, cd_even),
        _mm512_permutex2var_epi64(abe_odd, second, cd_odd),
        _mm512_mask_blend_epi64(
            0x0f,
            e,
            _mm512_permutex2var_epi64(abe_even, vector([4, 5, 12, 13, 4, 5, 6, 7]), cd_even),
        ),
    ]
}

/// The first 64 `bytes`, or all of them and then zeroes. They are whole words.
#[inline]
#[target_feature(enable = "avx512f")]
fn load(bytes: &[u8]) -> __m512i {
    let present = (1_u32 << (bytes.len() >> 3).min(8)) - 1;
    // SAFETY: the mask selects only words of the slice.
    unsafe { _mm512_maskz_loadu_epi64(present as u8, bytes.as_ptr().cast()) }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn vector([a, b, c, d, e, f, g, h]: [i64; 8]) -> __m512i {
    _mm512_setr_epi64(a, b, c, d, e, f, g, h)
}
