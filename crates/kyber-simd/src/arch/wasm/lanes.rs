//! Eight 16-bit lanes.

use core::arch::wasm32::*;
use core::ops::{Shl, Shr};

use kyber_core::backend::field::{Q, Q_INVERSE};

use super::Simd128;
use crate::lanes::{Lanes, Vector, impl_operators};

/// A 128-bit value.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct I16x8(pub(super) v128);

impl Lanes for Simd128 {
    const WIDTH: usize = 8;
    /// A module is downloaded, so its size counts.
    const KEEPS_LOOPS: bool = true;
    type Vector = I16x8;
    type Sums = v128;

    /// Each kernel is a function of its own, since engines optimise a function at a time, the hottest first.
    #[inline(never)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn splat(self, value: i16) -> I16x8 {
        I16x8(i16x8_splat(value))
    }

    #[inline(always)]
    fn load(self, source: &[i16]) -> I16x8 {
        // SAFETY: the slice is 16 bytes.
        I16x8(unsafe { v128_load(source[..8].as_ptr().cast()) })
    }

    #[inline(always)]
    fn load_bytes(self, source: &[u8]) -> I16x8 {
        // SAFETY: the slice is 16 bytes.
        I16x8(unsafe { v128_load(source[..16].as_ptr().cast()) })
    }

    #[inline(always)]
    fn load_blocks<'a>(self, block: impl Fn(usize) -> &'a [u8; 16]) -> I16x8 {
        self.load_bytes(block(0))
    }

    #[inline(always)]
    fn dot(self, a: I16x8, b: I16x8) -> v128 {
        i32x4_dot_i16x8(a.0, b.0)
    }

    #[inline(always)]
    fn add_dot(self, sums: v128, a: I16x8, b: I16x8) -> v128 {
        i32x4_add(sums, self.dot(a, b))
    }

    /// There is no high product, but a dot product with (q, 0) gives the whole one.
    #[inline(always)]
    fn reduce_sums(self, even: v128, odd: v128) -> I16x8 {
        let clear_low_halves = |sums: v128| {
            let multiple = I16x8(sums) * self.splat(Q_INVERSE);
            i32x4_sub(sums, self.dot(multiple, I16x8(i32x4_splat(Q.into()))))
        };
        I16x8(v128_or(u32x4_shr(clear_low_halves(even), 16), clear_low_halves(odd)))
    }
}

impl_operators! { I16x8:
    Add::add => i16x8_add,
    Sub::sub => i16x8_sub,
    Mul::mul => i16x8_mul,
    BitAnd::bitand => v128_and,
    BitOr::bitor => v128_or,
    BitXor::bitxor => v128_xor,
}

impl Shl<usize> for I16x8 {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        Self(u16x8_shl(self.0, bits as u32))
    }
}

impl Shr<usize> for I16x8 {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        Self(u16x8_shr(self.0, bits as u32))
    }
}

impl Vector for I16x8 {
    #[inline(always)]
    fn store(self, target: &mut [i16]) {
        // SAFETY: the slice is 16 bytes.
        unsafe { v128_store(target[..8].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn store_block_bytes(self, _: usize, target: &mut [u8; 16]) {
        // SAFETY: the array is 16 bytes.
        unsafe { v128_store(target.as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn store_block(self, _: usize, target: &mut [i16; 8]) {
        self.store(target);
    }

    #[inline(always)]
    fn mul_rounded(self, other: Self) -> Self {
        Self(i16x8_q15mulr_sat(self.0, other.0))
    }

    #[inline(always)]
    fn greater_than(self, other: Self) -> Self {
        Self(i16x8_gt(self.0, other.0))
    }

    #[inline(always)]
    fn mask_bits(self) -> u32 {
        i16x8_bitmask(self.0).into()
    }

    #[inline(always)]
    fn lookup(self, indices: Self) -> Self {
        Self(i8x16_swizzle(self.0, indices.0))
    }

    #[inline(always)]
    fn zip_pairs(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        (Self(i32x4_shuffle::<0, 4, 1, 5>(a, b)), Self(i32x4_shuffle::<2, 6, 3, 7>(a, b)))
    }

    #[inline(always)]
    fn unzip_pairs(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        (Self(i32x4_shuffle::<0, 2, 4, 6>(a, b)), Self(i32x4_shuffle::<1, 3, 5, 7>(a, b)))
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
