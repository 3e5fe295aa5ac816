//! Rejection sampling by `vpcompressw`.

use core::arch::x86_64::*;

use kyber_core::backend::field::Q;

use super::lanes::I16x32;
use super::{Avx512, bits};
use crate::keccak::State;
use crate::lanes::{Lanes, Vector};
use crate::single::sample::CANDIDATES;

/// Lines 4 to 16 of Algorithm 7 on one block, which is three and a half vectors of candidates.
#[inline(always)]
pub fn accept_candidates(cpu: Avx512, xof: &State, accepted: &mut [i16; CANDIDATES]) -> usize {
    let mut count = 0;
    for i in 0..3 {
        let (front, len) = accept(cpu, bits::unpack::<12>(cpu, &xof.0[48 * i..]), u32::MAX);
        front.store(&mut accepted[count..]);
        count += len;
    }
    let (front, len) = accept(cpu, bits::unpack::<12>(cpu, &xof.0[48 * 3..]), 0xffff);
    let target = accepted[count..][..16].as_mut_ptr().cast();
    // SAFETY: `cpu` proves AVX-512, and the slice is 32 bytes.
    unsafe { _mm256_storeu_si256(target, _mm512_castsi512_si256(front.0)) };
    count + len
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
