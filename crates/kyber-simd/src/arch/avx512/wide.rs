//! Batches of thirty-two. Rotations are native, so Keccak keeps the plain layout.

use core::arch::x86_64::*;

use super::Avx512;
use super::keccak::U64x8;
use super::lanes::I16x32;
use super::sample::accept;
use crate::keccak::permute_in_registers;
use crate::lanes::{Lanes, Vector, align_frame};
use crate::single::sample::CANDIDATES;
use crate::unroll::unroll;
use crate::wide::{BreakEven, Candidates, SecondState, Wide, WideState, WideWord};

impl Wide for Avx512 {
    const MERGES_FOUR_LAYERS: bool = true;

    /// Modelled: the times of groups on Zen 4, against single operations scaled by their gain on Ice Lake.
    const BREAK_EVEN: BreakEven = BreakEven {
        generate: 25,
        encapsulate: 30,
        decapsulate: 32,
        encapsulate_prepared: 25,
        decapsulate_prepared: 21,
    };

    #[inline(always)]
    fn splat_pair(self, pair: &[i16; 2]) -> I16x32 {
        // SAFETY: `self` proves AVX-512, and the pair is four bytes.
        I16x32(unsafe { _mm512_set1_epi32(pair.as_ptr().cast::<i32>().read_unaligned()) })
    }

    #[inline(always)]
    fn zip_lanes(self, I16x32(a): I16x32, I16x32(b): I16x32) -> (I16x32, I16x32) {
        // SAFETY: `self` proves AVX-512.
        unsafe { (I16x32(_mm512_unpacklo_epi16(a, b)), I16x32(_mm512_unpackhi_epi16(a, b))) }
    }

    #[inline(always)]
    fn zip_halves(self, I16x32(a): I16x32, I16x32(b): I16x32) -> (I16x32, I16x32) {
        // SAFETY: `self` proves AVX-512.
        unsafe { (I16x32(_mm512_unpacklo_epi64(a, b)), I16x32(_mm512_unpackhi_epi64(a, b))) }
    }

    #[inline(always)]
    fn pair_lanes(self, a: I16x32, b: I16x32) -> (I16x32, I16x32) {
        a.pair_with(b)
    }

    #[inline(always)]
    fn permute_wide(self, state: &mut WideState<Self>, _second: &mut SecondState<Self>) {
        for r in 0..4 {
            let vectors = state.as_flattened_mut()[r..].first_chunk_mut().expect("3 + 97 ≤ 100");
            // SAFETY: `self` proves AVX-512 F.
            unsafe { permute_every_fourth(vectors) }
        }
    }

    #[inline(always)]
    fn accept_wide(self, block: &[WideWord<Self>; 21], candidates: &mut [Candidates]) {
        for r in 0..4 {
            accept_eight(self, |word| block[word][r], &mut candidates[2 * r..][..26]);
        }
    }
}

/// Permutes the eight states whose word i is `vectors[4 * i]`.
#[inline(never)]
#[target_feature(enable = "avx512f")]
fn permute_every_fourth(vectors: &mut [I16x32; 97]) {
    align_frame::<__m512i>();
    let mut words = [U64x8(vectors[0].0); 25];
    for (i, word) in words.iter_mut().enumerate() {
        *word = U64x8(vectors[4 * i].0);
    }
    permute_in_registers::<_, false>(&mut words);
    for (i, word) in words.iter().enumerate() {
        vectors[4 * i] = I16x32(word.0);
    }
}

/// Samples a block for eight states. Half h of block j of each `word` belongs to `states[8 * j + h]`.
///
/// Six words are 32 candidates, and the last three another 16.
#[inline(always)]
fn accept_eight(cpu: Avx512, word: impl Fn(usize) -> I16x32, states: &mut [Candidates]) {
    let state = |i: usize| 8 * (i >> 1) + (i & 1);
    let mut counts = [0; 8];
    unroll(
        8,
        #[inline(always)]
        |i| counts[i] = states[state(i)].count.min(2 * CANDIDATES),
    );
    unroll(
        4,
        #[inline(always)]
        |group| {
            let two_words = |i: usize| -> [I16x32; 2] {
                let first = 6 * group + i;
                cpu.zip_halves(word(first.min(20)), word((first + 1).min(20))).into()
            };
            let (first, second, third) = (two_words(0), two_words(2), two_words(4));
            let present = if group < 3 { u32::MAX } else { 0xffff };
            unroll(
                8,
                #[inline(always)]
                |i| {
                    let (j, h) = (i >> 1, i & 1);
                    let four_words: [I16x32; 2] = first[h].zip_blocks(second[h]).into();
                    let (front, len) =
                        accept(cpu, gather(cpu, four_words[j >> 1], third[h], j), present);
                    let target = states[state(i)].bytes[2 * counts[i]..][..64].as_mut_ptr().cast();
                    // SAFETY: `cpu` proves AVX-512, and the slice is 64 bytes.
                    unsafe { _mm512_storeu_si512(target, front.0) };
                    counts[i] += len;
                },
            );
        },
    );
    unroll(
        8,
        #[inline(always)]
        |i| states[state(i)].count = counts[i],
    );
}

/// The 12-bit fields of 48 bytes: half j mod 2 of `four_words`, and then block j of `two_words`.
#[inline(always)]
fn gather(cpu: Avx512, four_words: I16x32, two_words: I16x32, j: usize) -> I16x32 {
    const INDICES: &[[u8; 64]; 4] = &{
        let mut indices = [[0; 64]; 4];
        let mut i = 0;
        while i < 4 * 64 {
            let (j, lane) = (i / 64, i % 64 / 2);
            let byte = 3 * lane / 2 + i % 2;
            let start = if byte < 32 { 32 * (j % 2) } else { 64 + 16 * j - 32 };
            indices[j][i % 64] = (start + byte) as u8;
            i += 1;
        }
        indices
    };
    // SAFETY: `cpu` proves AVX-512 BW and VBMI.
    let fields = unsafe {
        let bytes =
            _mm512_permutex2var_epi8(four_words.0, cpu.load_bytes(&INDICES[j]).0, two_words.0);
        _mm512_srlv_epi16(bytes, cpu.splat_pair(&[0, 4]).0)
    };
    I16x32(fields) & cpu.splat(0xfff)
}
