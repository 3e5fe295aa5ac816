//! Thirty-two 16-bit lanes.

use core::arch::x86_64::*;
use core::ops::{Shl, Shr};

use kyber_core::backend::field::{Q, Q_INVERSE};

use super::{Avx512, bits};
use crate::lanes::{Lanes, Vector, align_frame, impl_operators};

/// A 512-bit register. Only [`Avx512`] makes one.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct I16x32(pub(super) __m512i);

impl Lanes for Avx512 {
    const WIDTH: usize = 32;
    type Vector = I16x32;
    type Sums = __m512i;

    #[inline(always)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2")]
        #[target_feature(enable = "bmi1,bmi2,popcnt")]
        fn with_features<R>(kernel: impl FnOnce() -> R) -> R {
            align_frame::<__m512i>();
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
    fn splat(self, value: i16) -> I16x32 {
        // SAFETY: `self` proves AVX-512.
        I16x32(unsafe { _mm512_set1_epi16(value) })
    }

    #[inline(always)]
    fn load(self, source: &[i16]) -> I16x32 {
        // SAFETY: `self` proves AVX-512, and the slice is 64 bytes.
        I16x32(unsafe { _mm512_loadu_si512(source[..32].as_ptr().cast()) })
    }

    #[inline(always)]
    fn load_bytes(self, source: &[u8]) -> I16x32 {
        // SAFETY: `self` proves AVX-512, and the slice is 64 bytes.
        I16x32(unsafe { _mm512_loadu_si512(source[..64].as_ptr().cast()) })
    }

    #[inline(always)]
    fn load_blocks<'a>(self, block: impl Fn(usize) -> &'a [u8; 16]) -> I16x32 {
        let (a, b, c, d) = (block(0), block(1), block(2), block(3));
        // SAFETY: `self` proves AVX-512, and each array is 16 bytes.
        unsafe {
            let low = _mm256_loadu2_m128i(b.as_ptr().cast(), a.as_ptr().cast());
            let high = _mm256_loadu2_m128i(d.as_ptr().cast(), c.as_ptr().cast());
            I16x32(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high))
        }
    }

    #[inline(always)]
    fn dot(self, a: I16x32, b: I16x32) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_madd_epi16(a.0, b.0) }
    }

    #[inline(always)]
    fn add_dot(self, sums: __m512i, a: I16x32, b: I16x32) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_add_epi32(sums, self.dot(a, b)) }
    }

    #[inline(always)]
    fn reduce_sums(self, even: __m512i, odd: __m512i) -> I16x32 {
        let (low, high) = I16x32(even).pair_with(I16x32(odd));
        let multiple = low * self.splat(Q_INVERSE);
        // SAFETY: `self` proves AVX-512.
        high - I16x32(unsafe { _mm512_mulhi_epi16(multiple.0, self.splat(Q).0) })
    }

    #[inline(always)]
    fn lift(self, a: I16x32) -> I16x32 {
        // As unsigned numbers, a negative a is the larger of a and a + q.
        // SAFETY: `self` proves AVX-512.
        I16x32(unsafe { _mm512_min_epu16(a.0, (a + self.splat(Q)).0) })
    }

    #[inline(always)]
    fn load_fields<const D: usize>(self, bytes: &[u8]) -> Option<I16x32> {
        Some(bits::unpack::<D>(self, bytes))
    }

    #[inline(always)]
    fn store_fields<const D: usize>(self, fields: I16x32, bytes: &mut [u8]) -> bool {
        bits::pack::<D>(self, fields, bytes);
        true
    }

    /// The table is in a register, so the lookup reaches no memory.
    #[inline(always)]
    fn load_noise(self, bytes: &[u8], factor: i16) -> Option<I16x32> {
        // The lookup takes five bits, of which the last belongs to the next coefficient.
        const DIFFERENCES: [[i16; 16]; 2] =
            [[0, 1, 1, 2, -1, 0, 0, 1, -1, 0, 0, 1, -2, -1, -1, 0]; 2];
        let table = self.load(DIFFERENCES.as_flattened()) * self.splat(factor);
        // SAFETY: `self` proves AVX-512 BW and VBMI, and the slice is 16 bytes.
        unsafe {
            let four_each = _mm512_cvtepu16_epi64(_mm_loadu_si128(bytes[..16].as_ptr().cast()));
            let offsets = _mm512_set1_epi64(4 << 16 | 8 << 32 | 12 << 48);
            Some(I16x32(_mm512_permutexvar_epi16(
                _mm512_multishift_epi64_epi8(offsets, four_each),
                table.0,
            )))
        }
    }
}

impl_operators! { I16x32:
    Add::add => _mm512_add_epi16,
    Sub::sub => _mm512_sub_epi16,
    Mul::mul => _mm512_mullo_epi16,
    BitAnd::bitand => _mm512_and_si512,
    BitOr::bitor => _mm512_or_si512,
    BitXor::bitxor => _mm512_xor_si512,
}

impl Shl<usize> for I16x32 {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_sll_epi16(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }
}

impl Shr<usize> for I16x32 {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_srl_epi16(self.0, _mm_cvtsi32_si128(bits as i32)) })
    }
}

impl I16x32 {
    /// a₀a₁…, b₀b₁… → a₀b₀a₂b₂…, a₁b₁a₃b₃….
    #[inline(always)]
    pub(super) fn pair_with(self, other: Self) -> (Self, Self) {
        /// The truth table of a ? b : c.
        const SELECT: i32 = 0xca;
        let (a, b) = (self.0, other.0);
        // SAFETY: `self` proves AVX-512 VBMI2.
        unsafe {
            let middle = _mm512_shrdi_epi32::<16>(a, b); // a₁b₀a₃b₂…
            let odd_lanes = _mm512_set1_epi32(!0xffff);
            (
                Self(_mm512_ternarylogic_epi32::<SELECT>(odd_lanes, middle, a)),
                Self(_mm512_ternarylogic_epi32::<SELECT>(odd_lanes, b, middle)),
            )
        }
    }

    #[inline(always)]
    fn block(self, j: usize) -> __m128i {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            match j {
                0 => _mm512_castsi512_si128(self.0),
                1 => _mm512_extracti32x4_epi32::<1>(self.0),
                2 => _mm512_extracti32x4_epi32::<2>(self.0),
                _ => _mm512_extracti32x4_epi32::<3>(self.0),
            }
        }
    }
}

impl Vector for I16x32 {
    #[inline(always)]
    fn store(self, target: &mut [i16]) {
        // SAFETY: `self` proves AVX-512, and the slice is 64 bytes.
        unsafe { _mm512_storeu_si512(target[..32].as_mut_ptr().cast(), self.0) }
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
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_mulhrs_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn greater_than(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_movm_epi16(_mm512_cmpgt_epi16_mask(self.0, other.0)) })
    }

    #[inline(always)]
    fn mask_bits(self) -> u32 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_movepi16_mask(self.0) }
    }

    #[inline(always)]
    fn lookup(self, indices: Self) -> Self {
        // SAFETY: `self` proves AVX-512.
        Self(unsafe { _mm512_shuffle_epi8(self.0, indices.0) })
    }

    #[inline(always)]
    fn zip_pairs(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        // SAFETY: `self` proves AVX-512.
        unsafe { (Self(_mm512_unpacklo_epi32(a, b)), Self(_mm512_unpackhi_epi32(a, b))) }
    }

    #[inline(always)]
    fn unzip_pairs(self, other: Self) -> (Self, Self) {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let (a, b) = (_mm512_castsi512_ps(self.0), _mm512_castsi512_ps(other.0));
            let even = _mm512_shuffle_ps::<0b10_00_10_00>(a, b);
            let odd = _mm512_shuffle_ps::<0b11_01_11_01>(a, b);
            (Self(_mm512_castps_si512(even)), Self(_mm512_castps_si512(odd)))
        }
    }

    #[inline(always)]
    fn zip_blocks(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        // SAFETY: `self` proves AVX-512.
        unsafe {
            (
                Self(_mm512_permutex2var_epi64(a, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), b)),
                Self(_mm512_permutex2var_epi64(
                    a,
                    _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15),
                    b,
                )),
            )
        }
    }

    #[inline(always)]
    fn unzip_blocks(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        // SAFETY: `self` proves AVX-512.
        unsafe {
            (
                Self(_mm512_shuffle_i64x2::<0b10_00_10_00>(a, b)),
                Self(_mm512_shuffle_i64x2::<0b11_01_11_01>(a, b)),
            )
        }
    }
}
