//! Eight 16-bit lanes.

use core::arch::aarch64::*;
use core::ops::{Shl, Shr};

use kyber_core::backend::field::{Q, Q_INVERSE};

use super::Neon;
use super::keccak::Form;
use crate::lanes::{Lanes, Vector, impl_operators};

/// A 128-bit register.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct I16x8(pub(super) int16x8_t);

impl Lanes for Neon {
    const WIDTH: usize = 8;
    type Vector = I16x8;
    /// Each lane has a sum of its own. Neighbours are added only once, in the reduction.
    type Sums = [int32x4_t; 2];

    /// Each kernel gets a frame of its own, so the stack to wipe is the deepest of them and not their sum.
    #[inline(never)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn splat(self, value: i16) -> I16x8 {
        // SAFETY: the target has NEON.
        I16x8(unsafe { vdupq_n_s16(value) })
    }

    #[inline(always)]
    fn load(self, source: &[i16]) -> I16x8 {
        // SAFETY: the target has NEON, and the slice is 8 lanes.
        I16x8(unsafe { vld1q_s16(source[..8].as_ptr()) })
    }

    #[inline(always)]
    fn load_bytes(self, source: &[u8]) -> I16x8 {
        // SAFETY: the target has NEON, and the slice is 16 bytes.
        I16x8::from_bytes(unsafe { vld1q_u8(source[..16].as_ptr()) })
    }

    #[inline(always)]
    fn load_blocks<'a>(self, block: impl Fn(usize) -> &'a [u8; 16]) -> I16x8 {
        self.load_bytes(block(0))
    }

    #[inline(always)]
    fn dot(self, I16x8(a): I16x8, I16x8(b): I16x8) -> Self::Sums {
        // SAFETY: the target has NEON.
        unsafe { [vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)] }
    }

    #[inline(always)]
    fn add_dot(self, [low, high]: Self::Sums, I16x8(a): I16x8, I16x8(b): I16x8) -> Self::Sums {
        // SAFETY: the target has NEON.
        unsafe { [vmlal_s16(low, vget_low_s16(a), vget_low_s16(b)), vmlal_high_s16(high, a, b)] }
    }

    #[inline(always)]
    fn reduce_sums(self, even: Self::Sums, odd: Self::Sums) -> I16x8 {
        // SAFETY: the target has NEON.
        unsafe {
            let even = vreinterpretq_s16_s32(vpaddq_s32(even[0], even[1]));
            let odd = vreinterpretq_s16_s32(vpaddq_s32(odd[0], odd[1]));
            let (low, high) = (I16x8(vtrn1q_s16(even, odd)), I16x8(vtrn2q_s16(even, odd)));
            let multiple = low * self.splat(Q_INVERSE);
            // NEON's high product is doubled.
            high - I16x8(vshrq_n_s16::<1>(vqdmulhq_n_s16(multiple.0, Q)))
        }
    }
}

impl_operators! { I16x8:
    Add::add => vaddq_s16,
    Sub::sub => vsubq_s16,
    Mul::mul => vmulq_s16,
    BitAnd::bitand => vandq_s16,
    BitOr::bitor => vorrq_s16,
    BitXor::bitxor => veorq_s16,
}

impl Shl<usize> for I16x8 {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vshlq_s16(self.0, vdupq_n_s16(bits as i16)) })
    }
}

impl Shr<usize> for I16x8 {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe {
            let unsigned = vreinterpretq_u16_s16(self.0);
            vreinterpretq_s16_u16(vshlq_u16(unsigned, vdupq_n_s16(-(bits as i16))))
        })
    }
}

impl I16x8 {
    #[inline(always)]
    fn bytes(self) -> uint8x16_t {
        // SAFETY: the target has NEON.
        unsafe { vreinterpretq_u8_s16(self.0) }
    }

    #[inline(always)]
    fn from_bytes(bytes: uint8x16_t) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vreinterpretq_s16_u8(bytes) })
    }

    #[inline(always)]
    fn pairs(self) -> int32x4_t {
        // SAFETY: the target has NEON.
        unsafe { vreinterpretq_s32_s16(self.0) }
    }

    #[inline(always)]
    pub(super) fn from_pairs(pairs: int32x4_t) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vreinterpretq_s16_s32(pairs) })
    }
}

impl Vector for I16x8 {
    #[inline(always)]
    fn store(self, target: &mut [i16]) {
        // SAFETY: the target has NEON, and the slice is 8 lanes.
        unsafe { vst1q_s16(target[..8].as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn store_block_bytes(self, _: usize, target: &mut [u8; 16]) {
        // SAFETY: the target has NEON, and the array is 16 bytes.
        unsafe { vst1q_u8(target.as_mut_ptr(), self.bytes()) }
    }

    #[inline(always)]
    fn store_block(self, _: usize, target: &mut [i16; 8]) {
        self.store(target);
    }

    #[inline(always)]
    fn mul_rounded(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vqrdmulhq_s16(self.0, other.0) })
    }

    #[inline(always)]
    fn greater_than(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vreinterpretq_s16_u16(vcgtq_s16(self.0, other.0)) })
    }

    #[inline(always)]
    fn mask_bits(self) -> u32 {
        let weights = Neon(Form::Four).load(&[1, 2, 4, 8, 16, 32, 64, 128]);
        // SAFETY: the target has NEON.
        u32::from(unsafe { vaddvq_s16((self & weights).0) } as u16)
    }

    #[inline(always)]
    fn lookup(self, indices: Self) -> Self {
        // SAFETY: the target has NEON.
        Self::from_bytes(unsafe { vqtbl1q_u8(self.bytes(), indices.bytes()) })
    }

    #[inline(always)]
    fn zip_pairs(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.pairs(), other.pairs());
        // SAFETY: the target has NEON.
        unsafe { (Self::from_pairs(vzip1q_s32(a, b)), Self::from_pairs(vzip2q_s32(a, b))) }
    }

    #[inline(always)]
    fn unzip_pairs(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.pairs(), other.pairs());
        // SAFETY: the target has NEON.
        unsafe { (Self::from_pairs(vuzp1q_s32(a, b)), Self::from_pairs(vuzp2q_s32(a, b))) }
    }

    #[inline(always)]
    fn zip_blocks(self, other: Self) -> (Self, Self) {
        (self, other)
    }

    #[inline(always)]
    fn unzip_blocks(self, other: Self) -> (Self, Self) {
        (self, other)
    }
}
