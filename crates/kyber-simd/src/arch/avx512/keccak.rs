//! Keccak on eight states and on four, with native rotations and ternary logic.
//!
//! Four are cheaper: Intel has a third port for 256-bit vectors, and Zen 4 runs 512 bits in halves.

use core::arch::x86_64::*;
use core::sync::atomic::AtomicU8;
use core::sync::atomic::Ordering::Relaxed;

use crate::keccak::{Interleaved, States, Word, permute_in_registers};
use crate::lanes::align_frame;
use crate::unroll::unroll;

/// The truth tables of a, b and c, from which those of `vpternlogq` are made.
const ABC: (i32, i32, i32) = (0xf0, 0xcc, 0xaa);
pub(super) const XOR3: i32 = ABC.0 ^ ABC.1 ^ ABC.2;
pub(super) const CHI: i32 = ABC.0 ^ (!ABC.1 & ABC.2);

/// The same word of eight states. Only code that has checked for AVX-512 makes one.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct U64x8(pub(super) __m512i);

/// Likewise of four.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct U64x4(__m256i);

/// Whether the CPU is a Zen 4, which runs four XORs of 256 bits a cycle but only two ternary operations.
#[inline(always)]
pub(super) fn prefers_plain_xor() -> bool {
    const UNKNOWN: u8 = 2;
    static ANSWER: AtomicU8 = AtomicU8::new(UNKNOWN);

    #[cold]
    fn ask() -> bool {
        // SAFETY: every x86-64 has the instruction. Only an enclave may not use it.
        #[allow(unused_unsafe, reason = "it is safe since Rust 1.94")]
        let signature = if cfg!(target_env = "sgx") { 0 } else { unsafe { __cpuid(1) }.eax };
        // No other CPU of family 19h has AVX-512.
        let is_zen_4 = (signature >> 8 & 0xf) + (signature >> 20 & 0xff) == 0x19;
        ANSWER.store(is_zen_4.into(), Relaxed);
        is_zen_4
    }

    match ANSWER.load(Relaxed) {
        UNKNOWN => ask(),
        answer => answer == 1,
    }
}

#[inline(never)]
#[target_feature(enable = "avx512f")]
pub(super) fn permute_eight([low, high]: &mut [States<U64x4>; 2]) {
    align_frame::<__m512i>();
    let mut words = [U64x8(_mm512_setzero_si512()); 25];
    unroll(
        25,
        #[inline(always)]
        |i| {
            let low = _mm512_castsi256_si512(low.0[i].0);
            words[i] = U64x8(_mm512_inserti64x4::<1>(low, high.0[i].0));
        },
    );
    permute_in_registers::<_, false>(&mut words);
    unroll(
        25,
        #[inline(always)]
        |i| {
            low.0[i].0 = _mm512_castsi512_si256(words[i].0);
            high.0[i].0 = _mm512_extracti64x4_epi64::<1>(words[i].0);
        },
    );
}

#[inline(never)]
#[target_feature(enable = "avx512f,avx512vl")]
pub(super) fn permute_four<const PLAIN_XOR: bool>(States(states): &mut States<U64x4>) {
    align_frame::<__m256i>();
    let mut words = *states;
    permute_in_registers::<_, PLAIN_XOR>(&mut words);
    *states = words;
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

// SAFETY: it is a transparent vector of four 64-bit lanes.
unsafe impl Interleaved for U64x4 {}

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
