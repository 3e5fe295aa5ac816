//! SamplePolyCBD (FIPS 203, Algorithm 8). The tables are in registers, so the lookups reach no memory.

use core::arch::wasm32::*;

use kyber_core::backend::{N, Noise};

use super::Simd128;
use super::lanes::I16x8;
use crate::lanes::{Lanes, Vector};

/// Sets `f` to the polynomial of `noise`. Output: |c| ≤ η.
#[inline(always)]
pub fn sample_noise(noise: &Noise, f: &mut [i16; N]) {
    match noise.eta {
        2 => from_four_bits(noise.bytes(), f),
        3 => from_six_bits(noise.bytes(), f),
        eta => unreachable!("no parameter set has η = {eta}"),
    }
}

/// Looks up sixteen coefficients at a time as bytes, and then widens them.
#[inline(always)]
fn from_four_bits(bytes: &[u8], f: &mut [i16; N]) {
    let differences = i8x16(0, 1, 1, 2, -1, 0, 0, 1, -1, 0, 0, 1, -2, -1, -1, 0);
    for (bytes, f) in bytes.as_chunks().0.iter().zip(f.as_chunks_mut::<16>().0) {
        let bytes = u16x8_extend_low_u8x16(u64x2_splat(u64::from_le_bytes(*bytes)));
        let fields = v128_and(v128_or(bytes, u16x8_shl(bytes, 4)), u8x16_splat(0x0f));
        let coefficients = i8x16_swizzle(differences, fields);
        I16x8(i16x8_extend_low_i8x16(coefficients)).store(f);
        I16x8(i16x8_extend_high_i8x16(coefficients)).store(&mut f[8..]);
    }
}

/// Three bytes are four fields. Each lane takes the bytes of its own, and moves it to the top.
#[inline(always)]
fn from_six_bits(bytes: &[u8], f: &mut [i16; N]) {
    let to_top = I16x8(i16x8(1 << 10, 1 << 4, 1 << 6, 1, 1 << 10, 1 << 4, 1 << 6, 1));
    for (&[a, b, c, d, e, g], f) in bytes.as_chunks().0.iter().zip(f.as_chunks_mut::<8>().0) {
        let six = u64x2_splat(u64::from_le_bytes([a, b, c, d, e, g, 0, 0]));
        let windows = i8x16_shuffle::<0, 1, 0, 1, 1, 2, 1, 2, 3, 4, 3, 4, 4, 5, 4, 5>(six, six);
        Simd128.binomial::<6>((I16x8(windows) * to_top) >> 10).store(f);
    }
}
