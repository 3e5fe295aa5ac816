//! ByteEncode and ByteDecode (FIPS 203, Algorithms 5 and 6) of 32 fields, which are 4D bytes.
//!
//! Four fields share a 64-bit word, and VBMI moves bytes between any two words of a vector.

use core::arch::x86_64::*;

use super::Avx512;
use super::lanes::I16x32;
use crate::lanes::Lanes;

/// The first 32 fields of `bytes`.
#[inline(always)]
pub fn unpack<const D: usize>(cpu: Avx512, bytes: &[u8]) -> I16x32 {
    let layout = const { &Layout::new(D) };
    let packed = if bytes.len() >= 64 {
        cpu.load_bytes(bytes).0
    } else {
        // SAFETY: `cpu` proves AVX-512, and the mask selects the 4D bytes of the slice.
        unsafe { _mm512_maskz_loadu_epi32((1 << D) - 1, bytes[..4 * D].as_ptr().cast()) }
    };
    // SAFETY: `cpu` proves AVX-512 VBMI.
    let fields = unsafe {
        let words = _mm512_permutexvar_epi8(cpu.load_bytes(&layout.to_words).0, packed);
        _mm512_multishift_epi64_epi8(cpu.load_bytes(&layout.bit_offsets).0, words)
    };
    I16x32(fields) & cpu.splat((1 << D) - 1)
}

/// Writes `fields`, each below 2^`D`, to the first 4D `bytes`.
#[inline(always)]
pub fn pack<const D: usize>(cpu: Avx512, fields: I16x32, bytes: &mut [u8]) {
    let layout = const { &Layout::new(D) };
    // SAFETY: `cpu` proves AVX-512 BW and VBMI, and the mask selects the 4D bytes of the slice.
    unsafe {
        let pairs = _mm512_madd_epi16(fields.0, _mm512_set1_epi32(1 | 1 << (16 + D)));
        // With the first pair at the top of its half, the two pairs meet in the middle of the word.
        let joined = _mm512_sllv_epi32(pairs, _mm512_set1_epi64(32 - 2 * D as i64));
        let packed = if D & 1 == 0 {
            let words = _mm512_srlv_epi64(joined, _mm512_set1_epi64(32 - 2 * D as i64));
            _mm512_permutexvar_epi8(cpu.load_bytes(&layout.from_first_word).0, words)
        } else {
            // Every second word starts in the middle of a byte.
            let shifts = _mm_set_epi64x(28 - 2 * D as i64, 32 - 2 * D as i64);
            let words = _mm512_srlv_epi64(joined, _mm512_broadcast_i32x4(shifts));
            _mm512_or_si512(
                _mm512_permutexvar_epi8(cpu.load_bytes(&layout.from_first_word).0, words),
                _mm512_permutexvar_epi8(cpu.load_bytes(&layout.from_last_word).0, words),
            )
        };
        _mm512_mask_storeu_epi32(bytes[..4 * D].as_mut_ptr().cast(), (1 << D) - 1, packed);
    }
}

#[repr(C, align(64))]
struct Layout {
    /// For each word, the eight packed bytes that start with its fields.
    to_words: [u8; 64],
    /// For each byte of the lanes, the bit of its word at which it starts.
    bit_offsets: [u8; 64],
    /// For each packed byte, its place in the word that has its first bit.
    from_first_word: [u8; 64],
    /// Likewise for its last bit.
    from_last_word: [u8; 64],
}

impl Layout {
    #[inline]
    const fn new(d: usize) -> Self {
        const fn place(byte: usize, word: usize, d: usize) -> u8 {
            (8 * word + byte - 4 * d * word / 8) as u8
        }
        let mut layout = Self {
            to_words: [0; 64],
            bit_offsets: [0; 64],
            from_first_word: [0; 64],
            from_last_word: [0; 64],
        };
        let mut i = 0;
        while i < 64 {
            let (first_bit, byte) = (4 * d * (i / 8), i % 8);
            layout.to_words[i] = (first_bit / 8 + byte) as u8;
            layout.bit_offsets[i] = (first_bit % 8 + d * (byte / 2) + 8 * (byte % 2)) as u8;
            if i < 4 * d {
                layout.from_first_word[i] = place(i, 8 * i / (4 * d), d);
                layout.from_last_word[i] = place(i, (8 * i + 7) / (4 * d), d);
            }
            i += 1;
        }
        layout
    }
}
