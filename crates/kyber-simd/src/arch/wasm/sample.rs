//! SamplePolyCBD (FIPS 203, Algorithm 8). The tables are in registers, so the lookups reach no memory.

use core::arch::wasm32::*;

use kyber_core::backend::Noise;

use super::Simd128;
use super::lanes::I16x8;
use crate::lanes::Lanes;
use crate::single::vectors::{Coefficients, Room, fill_in_loop};

/// The polynomial of `noise`. Output: |c| ≤ η.
#[inline(always)]
pub fn sample_noise<'a>(noise: &Noise, room: &'a mut Room) -> &'a mut Coefficients {
    match noise.eta {
        2 => fill_in_loop::<Simd128>(room, |i| from_four_bits(chunk(noise, i))),
        3 => fill_in_loop::<Simd128>(room, |i| from_six_bits(chunk(noise, i))),
        eta => unreachable!("no parameter set has η = {eta}"),
    }
}

/// The bytes of vector `i`.
#[inline(always)]
fn chunk<const LEN: usize>(noise: &Noise, i: usize) -> [u8; LEN] {
    *noise.bytes()[LEN * i..].first_chunk().expect("there are 32 vectors")
}

/// A byte is two fields. Each of its two lanes takes a copy, and moves its own field to the top.
#[inline(always)]
fn from_four_bits(bytes: [u8; 4]) -> I16x8 {
    let four = u32x4_splat(u32::from_le_bytes(bytes));
    let windows = i8x16_shuffle::<0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3>(four, four);
    Simd128.binomial::<4>((I16x8(windows) * I16x8(u32x4_splat(1 << 16 | 1 << 12))) >> 12)
}

/// Three bytes are four fields. Each lane takes the bytes of its own, and moves it to the top.
#[inline(always)]
fn from_six_bits([a, b, c, d, e, f]: [u8; 6]) -> I16x8 {
    let to_top = I16x8(i16x8(1 << 10, 1 << 4, 1 << 6, 1, 1 << 10, 1 << 4, 1 << 6, 1));
    let six = u64x2_splat(u64::from_le_bytes([a, b, c, d, e, f, 0, 0]));
    let windows = i8x16_shuffle::<0, 1, 0, 1, 1, 2, 1, 2, 3, 4, 3, 4, 4, 5, 4, 5>(six, six);
    Simd128.binomial::<6>((I16x8(windows) * to_top) >> 10)
}
