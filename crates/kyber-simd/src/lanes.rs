//! Vectors of 16-bit lanes: all that the arithmetic needs to know of a CPU.
//!
//! A vector is one, two or four *blocks* of 128 bits. Every instruction set moves data cheaply within
//! a block and less so between blocks, and the shuffles here keep to that distinction.
//!
//! Whatever handles vectors is `#[inline(always)]`, closures too, and is entered through
//! [`Lanes::run`]. Code that is not inlined there loses the CPU features, and calls each intrinsic.

use core::mem::MaybeUninit;
use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};
use core::panic::{RefUnwindSafe, UnwindSafe};

use kyber_core::backend::field::{Factor, Q, Q_INVERSE};

/// The most lanes that any vector has.
pub const MAX_WIDTH: usize = 32;

/// ⌈2²⁶/q⌉, for [`Lanes::compress_scaled`].
pub const RECIPROCAL_OF_Q: i16 = (1_u32 << 26).div_ceil(Q as u32) as i16;

/// An instruction set. Only detection makes a value of such a type, so its methods are safe.
pub trait Lanes: Copy + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {
    /// The lanes in a vector: 8, 16 or 32.
    const WIDTH: usize;

    /// Whether single operations keep their loops, for smaller code, and are not unrolled. It needs eight lanes.
    const KEEPS_LOOPS: bool = false;

    /// A register. Only this token makes one, so it too is proof of the CPU check.
    type Vector: Vector;

    /// 32-bit sums of products, one for each pair of lanes.
    type Sums: Copy;

    /// Calls `kernel`, an `#[inline(always)]` closure, with this instruction set enabled.
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R;

    /// Zeroes the vector registers, which a signal or a lazily bound call would put on the stack.
    #[inline(always)]
    fn wipe_registers(self) {}

    /// `value` in every lane.
    fn splat(self, value: i16) -> Self::Vector;

    /// The first [`WIDTH`](Self::WIDTH) items of `source`.
    fn load(self, source: &[i16]) -> Self::Vector;

    /// The first 2 · [`WIDTH`](Self::WIDTH) bytes of `source`, as little-endian lanes.
    fn load_bytes(self, source: &[u8]) -> Self::Vector;

    /// The vector whose block j is `block(j)`.
    fn load_blocks<'a>(self, block: impl Fn(usize) -> &'a [u8; 16]) -> Self::Vector;

    /// a₀b₀ + a₁b₁ for each pair of lanes.
    fn dot(self, a: Self::Vector, b: Self::Vector) -> Self::Sums;

    /// `sums` + [`dot`](Self::dot).
    fn add_dot(self, sums: Self::Sums, a: Self::Vector, b: Self::Vector) -> Self::Sums;

    /// Montgomery reduction of `even` into the even lanes and of `odd` into the odd ones.
    ///
    /// Input: |s| < 2³⁰. Output: s · 2⁻¹⁶ mod q, with |c| ≤ |s|/2¹⁶ + q/2.
    fn reduce_sums(self, even: Self::Sums, odd: Self::Sums) -> Self::Vector;

    /// The first [`WIDTH`](Self::WIDTH) `D`-bit fields of `bytes`, or always `None` if this CPU has
    /// nothing better than lookups within blocks.
    #[inline(always)]
    fn load_fields<const D: usize>(self, _bytes: &[u8]) -> Option<Self::Vector> {
        None
    }

    /// The inverse of [`load_fields`](Self::load_fields), or always `false`.
    #[inline(always)]
    fn store_fields<const D: usize>(self, _fields: Self::Vector, _bytes: &mut [u8]) -> bool {
        false
    }

    /// `factor` in every lane.
    #[inline(always)]
    fn splat_factor(self, factor: Factor) -> Factors<Self::Vector> {
        Factors { value: self.splat(factor.value), quotient: self.splat(factor.quotient) }
    }

    /// a · `factors` mod q, by Barrett's method. Output: |c| ≤ q · (1/2 + |a|/2¹⁶) < q.
    #[inline(always)]
    fn multiply(self, a: Self::Vector, factors: Factors<Self::Vector>) -> Self::Vector {
        a * factors.value - a.mul_rounded(factors.quotient) * self.splat(Q)
    }

    /// A smaller representative of any `a`. Output: |c| < 2q/3, and `bounds.rs` has the exact figure.
    #[inline(always)]
    fn reduce(self, a: Self::Vector) -> Self::Vector {
        a - a.mul_rounded(self.splat(Factor::ONE.quotient)) * self.splat(Q)
    }

    /// The representative in 0..q of `a`. Input: |c| < q.
    #[inline(always)]
    fn lift(self, a: Self::Vector) -> Self::Vector {
        a + (self.splat(0).greater_than(a) & self.splat(Q))
    }

    /// Lines 3 to 5 of Algorithm 8, on `fields` of `BITS` = 2η bits. Output: |c| ≤ η.
    ///
    /// The tables are in registers, so the lookups reach no memory.
    #[inline(always)]
    fn binomial<const BITS: usize>(self, fields: Self::Vector) -> Self::Vector {
        if BITS == 4 {
            // Each entry is x − y + 2. A lane's high byte looks up entry 0.
            let table = self.load_blocks(|_| &[2, 3, 3, 4, 1, 2, 2, 3, 1, 2, 2, 3, 0, 1, 1, 2]);
            table.lookup(fields) - self.splat(0x0202)
        } else {
            let ones = self.load_blocks(|_| &[0, 1, 1, 2, 1, 2, 2, 3, 0, 0, 0, 0, 0, 0, 0, 0]);
            ones.lookup(fields & self.splat(7)) - ones.lookup(fields >> 3)
        }
    }

    /// SamplePolyCBD₂ (FIPS 203, Algorithm 8) of the first WIDTH/2 `bytes`, times `factor`, or always `None`
    /// if this CPU has nothing better than [`binomial`](Self::binomial) and a multiplication.
    #[inline(always)]
    fn load_noise(self, _bytes: &[u8], _factor: i16) -> Option<Self::Vector> {
        None
    }

    /// Compress_`D`(u) (FIPS 203, equation 4.7) from any x ≡ 2^`D` · u but −2¹⁵.
    ///
    /// Write x = 2^D · u − nq. Then ⌈2^D · u / q⌋ = n + ⌈x/q⌋. Only its low D bits are wanted, and modulo
    /// 2^D the unknown n is −x · q⁻¹.
    #[inline(always)]
    fn compress_scaled<const D: usize>(self, x: Self::Vector) -> Self::Vector {
        // The first product is 2¹¹ · x/q, and the second rounds it to ⌈x/q⌋. Its error is less than the
        // distance from any x/q to a half, and the tests try every x.
        let quotient = (x - self.splat(1))
            .mul_rounded(self.splat(RECIPROCAL_OF_Q))
            .mul_rounded(self.splat(1 << 4));
        (quotient - x * self.splat(Q_INVERSE)) & self.splat((1 << D) - 1)
    }

    /// Decompress_D (FIPS 203, equation 4.8). Output: 0 ≤ c < q.
    #[inline(always)]
    fn decompress<const D: usize>(self, y: Self::Vector) -> Self::Vector {
        (y << (15 - D)).mul_rounded(self.splat(Q))
    }
}

/// A register of signed 16-bit lanes. Arithmetic wraps, and `>>` shifts zeroes in.
pub trait Vector:
    Copy
    + Send
    + Sync
    + Unpin
    + UnwindSafe
    + RefUnwindSafe
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    /// Writes the lanes to the start of `target`.
    fn store(self, target: &mut [i16]);

    /// Writes block `j` as bytes.
    fn store_block_bytes(self, j: usize, target: &mut [u8; 16]);

    /// Writes block `j` as lanes.
    fn store_block(self, j: usize, target: &mut [i16; 8]);

    /// ⌊a · b / 2¹⁵ + 1/2⌋. The two must not both be −2¹⁵.
    fn mul_rounded(self, other: Self) -> Self;

    /// A mask: −1 in the lanes that are greater than those of `other`, and 0 elsewhere.
    fn greater_than(self, other: Self) -> Self;

    /// A mask as an integer, whose bit i is lane i.
    fn mask_bits(self) -> u32;

    /// Byte i is byte `indices[i]` of the same block, or 0 if the index is 128 or more.
    /// Indices 16 to 127 are not allowed.
    fn lookup(self, indices: Self) -> Self;

    /// Within each block, interleaves pairs of lanes: a₀a₁a₂a₃, b₀b₁b₂b₃ → a₀b₀a₁b₁, a₂b₂a₃b₃.
    fn zip_pairs(self, other: Self) -> (Self, Self);

    /// The inverse of [`zip_pairs`](Self::zip_pairs).
    fn unzip_pairs(self, other: Self) -> (Self, Self);

    /// Interleaves whole blocks in the same way. With one block a vector it does nothing.
    fn zip_blocks(self, other: Self) -> (Self, Self);

    /// The inverse of [`zip_blocks`](Self::zip_blocks).
    fn unzip_blocks(self, other: Self) -> (Self, Self);
}

/// A [`Factor`] for each lane.
#[derive(Clone, Copy)]
pub struct Factors<V> {
    /// The constants.
    pub value: V,
    /// Their Barrett quotients.
    pub quotient: V,
}

/// `LEN` factors, laid out to be loaded as vectors.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct FactorTable<const LEN: usize> {
    values: [i16; LEN],
    quotients: [i16; LEN],
}

impl<const LEN: usize> FactorTable<LEN> {
    /// Lays out `factors`.
    pub const fn new(factors: [Factor; LEN]) -> Self {
        let mut table = Self { values: [0; LEN], quotients: [0; LEN] };
        let mut i = 0;
        while i < LEN {
            table.values[i] = factors[i].value;
            table.quotients[i] = factors[i].quotient;
            i += 1;
        }
        table
    }

    /// Vector `i` of the table.
    #[inline(always)]
    pub fn load<L: Lanes>(&self, lanes: L, i: usize) -> Factors<L::Vector> {
        Factors {
            value: lanes.load(&self.values[i * L::WIDTH..]),
            quotient: lanes.load(&self.quotients[i * L::WIDTH..]),
        }
    }
}

/// Aligns the caller's stack frame as a `V` is.
///
/// LLVM does not do so for spills alone, and then half of them may straddle two cache lines, which
/// makes the NTT take 1.6 times as long.
#[inline(always)]
pub fn align_frame<V>() {
    let anchor = MaybeUninit::<V>::uninit();
    zeroize::optimization_barrier(&anchor);
}

/// Implements the operators of [`Vector`] for a register newtype, as `Trait::method => intrinsic`.
///
/// The caller vouches that a value of the type proves the CPU to have those intrinsics.
macro_rules! impl_operators {
    ($vector:ty: $($operator:ident::$method:ident => $intrinsic:path),+ $(,)?) => {$(
        impl core::ops::$operator for $vector {
            type Output = Self;

            #[inline(always)]
            #[allow(unused_unsafe, reason = "wasm's intrinsics are safe")]
            fn $method(self, other: Self) -> Self {
                // SAFETY: `self` exists, so the CPU has the instruction.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )+};
}
pub(crate) use impl_operators;

/// [`Lanes::run`] on an expression. A function could not put the attribute on the closure.
macro_rules! kernel {
    ($lanes:expr, $body:expr) => {
        $crate::lanes::Lanes::run(
            $lanes,
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use kernel;
