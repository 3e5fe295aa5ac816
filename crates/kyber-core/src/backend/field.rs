//! Arithmetic modulo q, and the constants of the NTT.
//!
//! Whatever may see a secret uses wrapping operations, since an overflow check is a branch.

/// The modulus.
pub const Q: i16 = 3329;

/// q⁻¹ mod 2¹⁶, for Montgomery reduction.
pub const Q_INVERSE: i16 = -3327;
const _: () = assert!(Q.wrapping_mul(Q_INVERSE) == 1);

/// 2¹⁶ mod q: the factor that Montgomery reduction removes.
pub const MONTGOMERY_RADIX: Factor = Factor::new(2).pow(16);

/// 128⁻¹ mod q: the factor that ends the inverse NTT.
pub const INVERSE_128: Factor = Factor::new(128).pow(Q as u32 - 2);

/// ζ^BitRev₇(i) with ζ = 17: the multipliers of Algorithms 9 and 10.
pub const ZETAS: [Factor; 128] = powers_of_zeta(1, 0);

/// ζ^(2·BitRev₇(i) + 1): the γ of coefficient pair i in Algorithm 11.
pub const GAMMAS: [Factor; 128] = powers_of_zeta(2, 1);

const fn powers_of_zeta(step: u32, offset: u32) -> [Factor; 128] {
    let mut powers = [Factor::ONE; 128];
    let mut i = 0;
    while i < 128 {
        let reversed = (i as u8).reverse_bits() as u32 >> 1;
        powers[i] = Factor::new(17).pow(step * reversed + offset);
        i += 1;
    }
    powers
}

/// A public constant, with the quotient that Barrett multiplication needs.
///
/// This takes three 16-bit multiplies, as Montgomery's method does, but leaves no factor behind, and
/// x86, Arm and wasm all have its rounding multiply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Factor {
    /// The constant, with |value| < q/2.
    pub value: i16,
    /// ⌈value · 2¹⁵ / q⌋.
    pub quotient: i16,
}

impl Factor {
    /// Multiplying by this only reduces.
    pub const ONE: Self = Self::new(1);

    /// Divides, so it is for compile time only.
    #[inline]
    pub const fn new(constant: i32) -> Self {
        const HALF: i32 = Q as i32 >> 1;
        let value = (constant + HALF).rem_euclid(Q as i32) - HALF;
        let quotient = ((value << 15) + HALF).div_euclid(Q as i32);
        Self { value: value as i16, quotient: quotient as i16 }
    }

    /// The product of two constants.
    #[inline]
    pub const fn times(self, other: Self) -> Self {
        Self::new(self.value as i32 * other.value as i32)
    }

    /// A power of a constant.
    #[inline]
    pub const fn pow(self, exponent: u32) -> Self {
        match exponent {
            0 => Self::ONE,
            _ if exponent & 1 == 1 => self.times(self.pow(exponent - 1)),
            _ => self.times(self).pow(exponent >> 1),
        }
    }
}

/// a · `factor` mod q.
///
/// The stored quotient is off by at most 1/2, and so the estimate of a · factor / q by at most
/// 1/2 + |a|/2¹⁶. Output: |c| ≤ q · (1/2 + |a|/2¹⁶), and |c| < q for every a.
#[inline]
pub const fn multiply(a: i16, factor: Factor) -> i16 {
    let estimate = (a as i32).wrapping_mul(factor.quotient as i32).wrapping_add(1 << 14) >> 15;
    a.wrapping_mul(factor.value).wrapping_sub((estimate as i16).wrapping_mul(Q))
}

/// a · 2⁻¹⁶ mod q. Input: |a| < 2³⁰. Output: |c| ≤ |a|/2¹⁶ + q/2.
#[inline]
pub const fn montgomery_reduce(a: i32) -> i16 {
    let multiple = (a as i16).wrapping_mul(Q_INVERSE) as i32;
    (a.wrapping_sub(multiple.wrapping_mul(Q as i32)) >> 16) as i16
}

/// The representative of any `a` in 0..q.
#[inline]
pub const fn canonical(a: i16) -> u16 {
    let a = non_negative(a);
    a.wrapping_sub(divide_by_q(a).wrapping_mul(Q as u32)) as u16
}

/// Compress_d (FIPS 203, equation 4.7) of any representative, for d ≤ 11.
#[inline]
pub const fn compress(d: usize, a: i16) -> u16 {
    let rounded = divide_by_q((non_negative(a) << d).wrapping_add(Q as u32 >> 1));
    rounded as u16 & ((1 << d) - 1)
}

/// Decompress_d (FIPS 203, equation 4.8). Output: 0 ≤ c < q.
#[inline]
pub const fn decompress(d: usize, y: u16) -> i16 {
    ((y as u32).wrapping_mul(Q as u32).wrapping_add(1 << (d - 1)) >> d) as i16
}

/// A representative below 20q.
const fn non_negative(a: i16) -> u32 {
    (a as i32).wrapping_add(10 * Q as i32) as u32
}

/// ⌊n / q⌋ without a division. Exact for n < 2²⁸: the reciprocal's error is then below 2⁻¹² < 1/q.
const fn divide_by_q(n: u32) -> u32 {
    const RECIPROCAL: u64 = (1_u64 << 40).div_ceil(Q as u64);
    ((n as u64).wrapping_mul(RECIPROCAL) >> 40) as u32
}
