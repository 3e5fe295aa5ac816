//! The primitives of the stand-ins. Where instruction sets differ, these refuse or follow NEON and WebAssembly.

use std::arch::asm;
use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use kyber_simd::backend::field::{Q, Q_INVERSE};
use kyber_simd::backend::single::Cpu;
use kyber_simd::backend::wide::{BreakEven, SecondState, Wide, WideState};
use kyber_simd::backend::{Lanes, Vector};

use crate::StandIn;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct I16x8(__m128i);

/// Applies an instruction to two vectors. As assembly, it stays what the trait asked for, whatever the optimiser sees.
macro_rules! sse {
    ($instruction:literal, $a:expr, $b:expr $(, $immediate:literal)?) => {{
        let (I16x8(mut a), I16x8(b)) = ($a, $b);
        // SAFETY: the instruction touches only these registers, and a stand-in needs SSSE3.
        unsafe {
            asm!(
                concat!($instruction, " {0}, {1}" $(, ", ", $immediate)?),
                inout(xmm_reg) a,
                in(xmm_reg) b,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        I16x8(a)
    }};
}

macro_rules! impl_operators {
    ($($operator:ident::$method:ident => $instruction:literal),+) => {$(
        impl $operator for I16x8 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                sse!($instruction, self, other)
            }
        }
    )+};
}

impl_operators! {
    Add::add => "paddw", Sub::sub => "psubw", Mul::mul => "pmullw",
    BitAnd::bitand => "pand", BitOr::bitor => "por", BitXor::bitxor => "pxor"
}

impl I16x8 {
    #[inline(always)]
    fn new(lanes: [i16; 8]) -> Self {
        // SAFETY: any 16 bytes are a vector.
        Self(unsafe { std::mem::transmute::<[i16; 8], __m128i>(lanes) })
    }

    #[inline(always)]
    fn lanes(self) -> [i16; 8] {
        // SAFETY: any 16 bytes are eight lanes.
        unsafe { std::mem::transmute::<__m128i, [i16; 8]>(self.0) }
    }

    /// The operand that makes a shift one of `bits`. WebAssembly would take a larger count modulo 16.
    #[inline(always)]
    fn count(bits: usize) -> Self {
        assert!(bits < 16);
        Self::new([bits as i16, 0, 0, 0, 0, 0, 0, 0])
    }

    #[inline(always)]
    fn pair_with(self, other: Self) -> (Self, Self) {
        let (even, odd) =
            (Self::new([-1, 0, -1, 0, -1, 0, -1, 0]), Self::new([0, -1, 0, -1, 0, -1, 0, -1]));
        let by_16 = Self::new([16, 0, 0, 0, 0, 0, 0, 0]);
        ((self & even) | sse!("pslld", other, by_16), sse!("psrld", self, by_16) | (other & odd))
    }
}

impl Shl<usize> for I16x8 {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        sse!("psllw", self, Self::count(bits))
    }
}

impl Shr<usize> for I16x8 {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        sse!("psrlw", self, Self::count(bits))
    }
}

impl Vector for I16x8 {
    #[inline(always)]
    fn store(self, target: &mut [i16]) {
        target[..8].copy_from_slice(&self.lanes());
    }

    #[inline(always)]
    fn store_block_bytes(self, _: usize, target: &mut [u8; 16]) {
        // SAFETY: a vector is any 16 bytes.
        *target = unsafe { std::mem::transmute::<__m128i, [u8; 16]>(self.0) };
    }

    #[inline(always)]
    fn store_block(self, _: usize, target: &mut [i16; 8]) {
        self.store(target);
    }

    /// The other CPUs saturate (−2¹⁵)², where x86 wraps. Every kernel passes a constant as `other`.
    #[inline(always)]
    fn mul_rounded(self, other: Self) -> Self {
        assert!(sse!("pcmpeqw", other, Self::new([i16::MIN; 8])).mask_bits() == 0);
        sse!("pmulhrsw", self, other)
    }

    #[inline(always)]
    fn greater_than(self, other: Self) -> Self {
        sse!("pcmpgtw", self, other)
    }

    #[inline(always)]
    fn mask_bits(self) -> u32 {
        let Self(bytes) = sse!("packsswb", self, Self::new([0; 8]));
        // SAFETY: every x86-64 has SSE2.
        unsafe { _mm_movemask_epi8(bytes) as u32 }
    }

    /// On the other CPUs, indices 16 to 127 give zero too.
    #[inline(always)]
    fn lookup(self, indices: Self) -> Self {
        sse!("pshufb", self, indices | sse!("pcmpgtb", indices, Self::new([0x0f0f; 8])))
    }

    #[inline(always)]
    fn zip_pairs(self, other: Self) -> (Self, Self) {
        (sse!("punpckldq", self, other), sse!("punpckhdq", self, other))
    }

    #[inline(always)]
    fn unzip_pairs(self, other: Self) -> (Self, Self) {
        (sse!("shufps", self, other, "0x88"), sse!("shufps", self, other, "0xdd"))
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

impl<const IS_WASM: bool> Lanes for StandIn<IS_WASM> {
    const WIDTH: usize = 8;
    const KEEPS_LOOPS: bool = IS_WASM;
    type Vector = I16x8;
    type Sums = I16x8;

    #[inline(always)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn splat(self, value: i16) -> I16x8 {
        I16x8::new([value; 8])
    }

    #[inline(always)]
    fn load(self, source: &[i16]) -> I16x8 {
        I16x8::new(*source.first_chunk().expect("eight lanes"))
    }

    #[inline(always)]
    fn load_bytes(self, source: &[u8]) -> I16x8 {
        // SAFETY: every x86-64 has SSE2, and the slice is 16 bytes.
        I16x8(unsafe { _mm_loadu_si128(source[..16].as_ptr().cast()) })
    }

    #[inline(always)]
    fn load_blocks<'a>(self, block: impl Fn(usize) -> &'a [u8; 16]) -> I16x8 {
        self.load_bytes(block(0))
    }

    #[inline(always)]
    fn dot(self, a: I16x8, b: I16x8) -> I16x8 {
        sse!("pmaddwd", a, b)
    }

    #[inline(always)]
    fn add_dot(self, sums: I16x8, a: I16x8, b: I16x8) -> I16x8 {
        sse!("paddd", sums, self.dot(a, b))
    }

    #[inline(always)]
    fn reduce_sums(self, even: I16x8, odd: I16x8) -> I16x8 {
        let (low, high) = even.pair_with(odd);
        high - sse!("pmulhw", low * self.splat(Q_INVERSE), self.splat(Q))
    }
}

impl<const IS_WASM: bool> Wide for StandIn<IS_WASM>
where
    Self: Cpu<Vector = I16x8>,
{
    const MERGES_FOUR_LAYERS: bool = !IS_WASM;

    /// No batch runs on a stand-in.
    const BREAK_EVEN: BreakEven = BreakEven {
        generate: usize::MAX,
        encapsulate: usize::MAX,
        decapsulate: usize::MAX,
        encapsulate_prepared: usize::MAX,
        decapsulate_prepared: usize::MAX,
    };

    #[inline(always)]
    fn splat_pair(self, &[a, b]: &[i16; 2]) -> I16x8 {
        I16x8::new([a, b, a, b, a, b, a, b])
    }

    #[inline(always)]
    fn zip_lanes(self, a: I16x8, b: I16x8) -> (I16x8, I16x8) {
        (sse!("punpcklwd", a, b), sse!("punpckhwd", a, b))
    }

    #[inline(always)]
    fn zip_halves(self, a: I16x8, b: I16x8) -> (I16x8, I16x8) {
        (sse!("punpcklqdq", a, b), sse!("punpckhqdq", a, b))
    }

    #[inline(always)]
    fn pair_lanes(self, a: I16x8, b: I16x8) -> (I16x8, I16x8) {
        a.pair_with(b)
    }

    fn permute_wide(self, _: &mut WideState<Self>, _: &mut SecondState<Self>) {
        panic!("each backend has its own, so nothing can stand in for it")
    }
}
