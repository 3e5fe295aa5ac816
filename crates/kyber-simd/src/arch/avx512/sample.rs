//! Rejection sampling by `vpcompressw`.

use core::arch::x86_64::*;

use kyber_core::backend::field::Q;

use super::Avx512;
use super::keccak::U64x4;
use super::lanes::I16x32;
use crate::keccak::States;
use crate::lanes::{Lanes, Vector};
use crate::single::sample::CANDIDATES;
use crate::unroll::unroll;

/// Where the two bytes of each of 32 candidates lie, once [`gather`] has six words in a vector.
#[repr(align(64))]
struct Places([u8; 64]);

const PLACES: &Places = &{
    let mut places = [0; 64];
    let mut i = 0;
    while i < 64 {
        let byte = 3 * (i / 2) / 2 + i % 2;
        let word = byte / 8;
        places[i] = (32 * (word % 2) + 8 * (word / 2) + byte % 8) as u8;
        i += 1;
    }
    Places(places)
};

/// Lines 4 to 16 of Algorithm 7 on one block, which is three and a half vectors of candidates.
#[inline(always)]
pub fn accept_candidates(
    cpu: Avx512,
    xofs: &States<U64x4>,
    lane: usize,
    accepted: &mut [i16; CANDIDATES],
) -> usize {
    // Every load comes before the first store, whose address is late, so that no load has to wait for it.
    let (places, mut fronts) = (cpu.load_bytes(&PLACES.0), [(cpu.splat(0), 0); 4]);
    unroll(
        4,
        #[inline(always)]
        |i| {
            let candidates = gather(cpu, &xofs.0[6 * i..], lane, places);
            fronts[i] = accept(cpu, candidates, if i < 3 { u32::MAX } else { 0xffff });
        },
    );
    let mut count = 0;
    unroll(
        3,
        #[inline(always)]
        |i| {
            fronts[i].0.store(&mut accepted[count..]);
            count += fronts[i].1;
        },
    );
    let ((half, len), target) = (fronts[3], accepted[count..][..16].as_mut_ptr().cast());
    // SAFETY: `cpu` proves AVX-512, and the slice is 32 bytes.
    unsafe { _mm256_storeu_si256(target, _mm512_castsi512_si256(half.0)) };
    count + len
}

/// The 32 candidates that a `lane` has in the first six `words`, or 16 in the first three if that is all.
///
/// A vector has two words of each lane. Loads at shifted addresses put those of three vectors side by side,
/// which spares the one port that Intel has for shuffles.
#[inline(always)]
fn gather(cpu: Avx512, words: &[U64x4], lane: usize, I16x32(places): I16x32) -> I16x32 {
    let pair =
        |i: usize| words[..2 * i + 3].as_ptr().cast::<i64>().wrapping_add(7 * i + (lane & 3));
    // SAFETY: `cpu` proves AVX-512 BW and VBMI, and each load is within the slice that `pair` takes.
    let fields = unsafe {
        let mut six = _mm512_mask_loadu_epi64(_mm512_loadu_epi64(pair(0)), 0x22, pair(1));
        if words.len() > 7 {
            six = _mm512_mask_loadu_epi64(six, 0x44, pair(2));
        }
        let bytes = _mm512_permutexvar_epi8(places, six);
        _mm512_srlv_epi16(bytes, _mm512_set1_epi32(4 << 16))
    };
    I16x32(fields) & cpu.splat(0xfff)
}

/// Moves to the front those `candidates` that the mask `present` has and that are below q, and
/// counts them.
///
/// Zen 4 is very slow to compress into memory, and with zero-masking it waits for the old value of
/// the destination, so the vector is compressed onto itself.
#[inline(always)]
pub fn accept(cpu: Avx512, I16x32(candidates): I16x32, present: u32) -> (I16x32, usize) {
    // SAFETY: `cpu` proves AVX-512 BW and VBMI2.
    unsafe {
        let below_q = _mm512_mask_cmplt_epu16_mask(present, candidates, cpu.splat(Q).0);
        let front = _mm512_mask_compress_epi16(candidates, below_q, candidates);
        (I16x32(front), below_q.count_ones() as usize)
    }
}
