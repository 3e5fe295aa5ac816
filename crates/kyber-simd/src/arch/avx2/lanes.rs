//! Sixteen 16-bit lanes.

use core::arch::x86_64::*;
use core::ops::{Shl, Shr};

use kyber_core::backend::field::{Q, Q_INVERSE};

use super::Avx2;
use crate::lanes::{Lanes, Vector, align_frame, impl_operators};

/// A 256-bit register. Only [`Avx2`] makes one.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct I16x16(pub(super) __m256i);

impl Lanes for Avx2 {
    const WIDTH: usize = 16;
    type Vector = I16x16;
    type Sums = __m256i;

    #[inline(always)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_features<R>(kernel: impl FnOnce() -> R) -> R {
            align_frame::<__m256i>();
            kernel()
        }
        // SAFETY: `self` proves these features.
        unsafe { with_features(kernel) }
    }

    #[inline(always)]
    fn wipe_registers(self) {
        self.zero_registers();
    }

    #[inline(always)]
    fn splat(self, value: i16) -> I16x16 {
        // SAFETY: `self` proves AVX2.
        I16x16(unsafe { _mm256_set1_epi16(value) })
    }

    #[inline(always)]
    fn load(self, source: &[i16]) -> I16x16 {
        // SAFETY: `self` proves AVX2, and the slice is 32 bytes.
        I16x16(unsafe { _mm256_loadu_si256(source[..16].as_ptr().cast()) })
    }

    #[inline(always)]
    fn load_bytes(self, source: &[u8]) -> I16x16 {
        // SAFETY: `self` proves AVX2, and the slice is 32 bytes.
        I16x16(unsafe { _mm256_loadu_si256(source[..32].as_ptr().cast()) })
    }

    #[inline(always)]
    fn load_blocks<'a>(self, block: impl Fn(usize) -> &'a [u8; 16]) -> I16x16 {
        let (low, high) = (block(0), block(1));
        // SAFETY: `self` proves AVX2, and each array is 16 bytes.
        I16x16(unsafe { _mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast()) })
    }

    #[inline(always)]
    fn dot(self, a: I16x16, b: I16x16) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_madd_epi16(a.0, b.0) }
    }

    #[inline(always)]
    fn add_dot(self, sums: __m256i, a: I16x16, b: I16x16) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_add_epi32(sums, self.dot(a, b)) }
    }

    #[inline(always)]
    fn reduce_sums(self, even: __m256i, odd: __m256i) -> I16x16 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let low = I16x16(_mm256_blend_epi16::<0xaa>(even, _mm256_slli_epi32::<16>(odd)));
            let high = I16x16(_mm256_blend_epi16::<0xaa>(_mm256_srli_epi32::<16>(even), odd));
            let multiple = low * self.splat(Q_INVERSE);
            high - I16x16(_mm256_mulhi_epi16(multiple.0, self.splat(Q).0))
        }
    }
}

impl_operators! { I16x16:
    Add::add => _mm256_add_epi16,
    Sub::sub => _mm256_sub_epi16,
    Mul::mul => _mm256_mullo_epi16,
    BitAnd::bitand => _mm256_and_si256,
    BitOr::bitor => _mm256_or_si256,
    BitXor::bitxor => _mm256_xor_si256,
}

impl Shl<usize> for I16x16 {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_sll_epi16(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }
}

impl Shr<usize> for I16x16 {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_srl_epi16(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }
}

impl I16x16 {
    #[inline(always)]
    fn block(self, j: usize) -> __m128i {
        // SAFETY: `self` proves AVX2.
        unsafe {
            if j == 0 {
                _mm256_castsi256_si128(self.0)
            } else {
                _mm256_extracti128_si256::<1>(self.0)
            }
        }
    }
}

impl Vector for I16x16 {
    #[inline(always)]
    fn store(self, target: &mut [i16]) {
        // SAFETY: `self` proves AVX2, and the slice is 32 bytes.
        unsafe { _mm256_storeu_si256(target[..16].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn store_block_bytes(self, j: usize, target: &mut [u8; 16]) {
        // SAFETY: the array is 16 bytes.
        unsafe { _mm_storeu_si128(target.as_mut_ptr().cast(), self.block(j)) }
    }

    #[inline(always)]
    fn store_block(self, j: usize, target: &mut [i16; 8]) {
        // SAFETY: the array is 16 bytes.
        unsafe { _mm_storeu_si128(target.as_mut_ptr().cast(), self.block(j)) }
    }

    #[inline(always)]
    fn mul_rounded(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_mulhrs_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn greater_than(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_cmpgt_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn mask_bits(self) -> u32 {
        // SAFETY: `self` proves AVX2.
        let each_byte_twice = unsafe { _mm256_movemask_epi8(_mm256_packs_epi16(self.0, self.0)) };
        (each_byte_twice as u32 >> 8) & 0xffff
    }

    #[inline(always)]
    fn lookup(self, indices: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_shuffle_epi8(self.0, indices.0) })
    }

    #[inline(always)]
    fn zip_pairs(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        // SAFETY: `self` proves AVX2.
        unsafe { (Self(_mm256_unpacklo_epi32(a, b)), Self(_mm256_unpackhi_epi32(a, b))) }
    }

    #[inline(always)]
    fn unzip_pairs(self, other: Self) -> (Self, Self) {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let (a, b) = (_mm256_castsi256_ps(self.0), _mm256_castsi256_ps(other.0));
            let even = _mm256_shuffle_ps::<0b10_00_10_00>(a, b);
            let odd = _mm256_shuffle_ps::<0b11_01_11_01>(a, b);
            (Self(_mm256_castps_si256(even)), Self(_mm256_castps_si256(odd)))
        }
    }

    #[inline(always)]
    fn zip_blocks(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        // SAFETY: `self` proves AVX2.
        unsafe {
            (
                Self(_mm256_permute2x128_si256::<0x20>(a, b)),
                Self(_mm256_permute2x128_si256::<0x31>(a, b)),
            )
        }
    }

    #[inline(always)]
    fn unzip_blocks(self, other: Self) -> (Self, Self) {
        self.zip_blocks(other)
    }
}
