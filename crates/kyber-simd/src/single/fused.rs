//! The fused kernels: a line or two of K-PKE each, as [`Kernels`](kyber_core::backend::Kernels) defines them.
//!
//! Each is a row of stages that work on one local polynomial. Where that fits the registers, it never
//! reaches memory. Each stage matches on its own parameter, so no stage is compiled more than it must be.

use core::mem::MaybeUninit;

use kyber_core::backend::field::Q;
use kyber_core::backend::{EncodedPoly, Noise, NttPoly, is_within};

use super::encode::{compress_scaled, decompress, encode};
use super::multiply::{Multiplicand, inner_product, prepare_multiplicand};
use super::ntt::InverseScale;
use super::vectors::{update, vector};
use super::{Cpu, sample};

#[inline(always)]
pub fn prepare_noise<C: Cpu>(
    cpu: C,
    noise: &Noise,
    multiplicand: &mut Multiplicand,
    encoded: Option<&mut EncodedPoly>,
) {
    let room = &mut MaybeUninit::uninit();
    let f_hat = cpu.noise_ntt(noise, room);
    prepare_multiplicand(cpu, f_hat, multiplicand);
    if let Some(bytes) = encoded {
        encode(cpu, f_hat, bytes);
    }
}

#[inline(always)]
pub fn prepare_compressed<C: Cpu>(
    cpu: C,
    du: usize,
    bytes: &[u8],
    multiplicand: &mut Multiplicand,
) {
    let room = &mut MaybeUninit::uninit();
    let u = match du {
        10 => decompress::<C, 10>(cpu, bytes, room),
        11 => decompress::<C, 11>(cpu, bytes, room),
        _ => unreachable!("no parameter set has du = {du}"),
    };
    cpu.ntt(u);
    prepare_multiplicand(cpu, u, multiplicand);
}

#[inline(always)]
pub fn encode_product<C: Cpu>(
    cpu: C,
    row: &[NttPoly],
    s_hat: &[Multiplicand],
    e: &Noise,
    bytes: &mut EncodedPoly,
) {
    let rooms = (&mut MaybeUninit::uninit(), &mut MaybeUninit::uninit());
    let e_hat = cpu.noise_ntt(e, rooms.0);
    let t_hat = inner_product(cpu, row, s_hat, rooms.1);
    update(
        cpu,
        t_hat,
        #[inline(always)]
        |i, product| product + vector(cpu, e_hat, i), // |c| < 7q
    );
    encode(cpu, t_hat, bytes);
}

/// The inverse NTT multiplies by 2^d for free, and compression is cheapest from that multiple.
#[inline(always)]
pub fn compress_product<C: Cpu>(
    cpu: C,
    row: &[NttPoly],
    y_hat: &[Multiplicand],
    e: &Noise,
    m: Option<&[u8; 32]>,
    d: usize,
    bytes: &mut [u8],
) {
    let room = &mut MaybeUninit::uninit();
    let f = inner_product(cpu, row, y_hat, room);
    cpu.inverse_ntt(f, InverseScale::for_compression(d));
    sample::add_scaled_noise(cpu, e, 1 << d, f); // |c| < q + 2¹²
    if let Some(m) = m {
        // A set bit is decompressed to (q + 1)/2, which is 1/2 modulo q.
        sample::add_where_set(cpu, m, 1 << (d - 1), f);
    }
    debug_assert!(is_within(f, 3 * Q));
    match d {
        4 => compress_scaled::<C, 4>(cpu, f, bytes),
        5 => compress_scaled::<C, 5>(cpu, f, bytes),
        10 => compress_scaled::<C, 10>(cpu, f, bytes),
        11 => compress_scaled::<C, 11>(cpu, f, bytes),
        _ => unreachable!("no parameter set has d = {d}"),
    }
}

#[inline(always)]
pub fn recover_message<C: Cpu>(
    cpu: C,
    s_hat: &[NttPoly],
    u_hat: &[Multiplicand],
    dv: usize,
    c2: &[u8],
    m: &mut [u8; 32],
) {
    let rooms = (&mut MaybeUninit::uninit(), &mut MaybeUninit::uninit());
    let doubled = inner_product(cpu, s_hat, u_hat, rooms.0);
    cpu.inverse_ntt(doubled, InverseScale::for_compression(1));
    let v = match dv {
        4 => decompress::<C, 4>(cpu, c2, rooms.1),
        5 => decompress::<C, 5>(cpu, c2, rooms.1),
        _ => unreachable!("no parameter set has dv = {dv}"),
    };
    update(
        cpu,
        doubled,
        #[inline(always)]
        |i, product| vector(cpu, v, i) + vector(cpu, v, i) - product, // 2w, with |c| < 3q
    );
    compress_scaled::<C, 1>(cpu, doubled, m);
}
