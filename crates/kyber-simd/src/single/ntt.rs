//! The NTT of one polynomial.
//!
//! Once a butterfly's two ends are in the same vector, each pair of vectors is zipped before the
//! layer, which parts them again. Two more zips restore the standard's order, which costs less than
//! reordering every matrix entry would.
//!
//! Each layer runs over the whole polynomial, and the compiler spills what does not fit. On AVX2 that
//! takes a quarter less time than passes over eight registers, whose four butterflies at a time are
//! too few to hide the latency of a multiplication.

use kyber_core::backend::field::{Factor, INVERSE_128, Q, ZETAS};
use kyber_core::backend::{N, Noise, is_within};

use super::sample::ScaledNoise;
use super::vectors::{Coefficients, Room, fill};
use crate::butterflies::{first_layers_of_small, forward_layer, inverse_layer};
use crate::lanes::{FactorTable, Lanes, Vector};
use crate::unroll::unroll;

/// Input: |c| < q. Output: |c| < 6q.
#[inline(always)]
pub fn ntt<L: Lanes>(lanes: L, f: &mut Coefficients) {
    debug_assert!(is_within(f, Q));
    let mut registers = [lanes.splat(0); 32];
    let v = load(lanes, f, &mut registers);
    forward::<L, 128>(lanes, v);
    forward::<L, 64>(lanes, v);
    finish_ntt(lanes, v);
    store::<L>(v, f);
    debug_assert!(is_within(f, 6 * Q));
}

/// NTT(SamplePolyCBD(`noise`)). Output: |c| < 6q.
#[inline(always)]
pub fn noise_ntt<'a, L: Lanes>(
    lanes: L,
    noise: &Noise,
    room: &'a mut Room,
) -> &'a mut Coefficients {
    let mut registers = [lanes.splat(0); 32];
    let v = &mut registers[..const { N / L::WIDTH }];
    match noise.eta {
        2 => start_noise_ntt::<L, 4>(lanes, noise.bytes(), v),
        3 => start_noise_ntt::<L, 6>(lanes, noise.bytes(), v),
        eta => unreachable!("no parameter set has η = {eta}"),
    }
    finish_ntt(lanes, v);
    let f_hat = fill::<L>(
        room,
        #[inline(always)]
        |i| v[i],
    );
    debug_assert!(is_within(f_hat, 6 * Q));
    f_hat
}

/// The first two layers, on the noise of 256 fields of `BITS` = 2η bits. Output: |c| < 2.2q.
#[inline(always)]
fn start_noise_ntt<L: Lanes, const BITS: usize>(lanes: L, bytes: &[u8], v: &mut [L::Vector]) {
    let (noise, quarter) = (ScaledNoise::<L, BITS>::new(lanes, bytes), v.len() >> 2);
    unroll(
        quarter,
        #[inline(always)]
        |i| {
            [v[i], v[i + quarter], v[i + 2 * quarter], v[i + 3 * quarter]] = first_layers_of_small(
                #[inline(always)]
                |j, factor| noise.vector(i + j * quarter, factor),
            );
        },
    );
}

/// The last five layers. Input: |c| < 2.2q.
#[inline(always)]
fn finish_ntt<L: Lanes>(lanes: L, v: &mut [L::Vector]) {
    forward::<L, 32>(lanes, v);
    forward::<L, 16>(lanes, v);
    forward::<L, 8>(lanes, v);
    forward::<L, 4>(lanes, v);
    forward::<L, 2>(lanes, v); // |c| < 5.6q
    shuffle(v, Vector::zip_pairs);
    shuffle(v, Vector::zip_blocks);
}

/// A constant by which the inverse NTT multiplies its result. It costs nothing, since the last layer
/// has to divide by 128 anyway.
pub struct InverseScale {
    /// The factor of that layer's sums, and of its differences.
    pub(super) sums: Factor,
    pub(super) differences: Factor,
}

impl InverseScale {
    pub(super) const ONE: &Self = &Self::new(1);

    /// Divides, so it is for compile time only.
    #[inline]
    const fn new(constant: i32) -> Self {
        let sums = Factor::new(constant).times(INVERSE_128);
        Self { sums, differences: sums.times(ZETAS[1]) }
    }

    /// 2^d.
    #[inline(always)]
    pub(super) fn for_compression(d: usize) -> &'static Self {
        const POWERS: &[InverseScale; 12] = &{
            let mut powers = [const { InverseScale::new(1) }; 12];
            let mut d = 0;
            while d < powers.len() {
                powers[d] = InverseScale::new(1 << d);
                d += 1;
            }
            powers
        };
        &POWERS[d]
    }
}

/// Input: |c| < q. Output: |c| < q.
///
/// Only sums grow, and 16 bits hold 9.8q, so a value is reduced when it is the third sum in a row.
#[inline(always)]
pub fn inverse_ntt<L: Lanes>(lanes: L, f: &mut Coefficients, scale: &InverseScale) {
    debug_assert!(is_within(f, Q));
    let mut registers = [lanes.splat(0); 32];
    let v = load(lanes, f, &mut registers);
    shuffle(v, Vector::unzip_blocks);
    shuffle(v, Vector::unzip_pairs);
    inverse::<L, 2>(lanes, v);
    unzip::<L, 2>(v);
    inverse::<L, 4>(lanes, v);
    unzip::<L, 4>(v);
    inverse::<L, 8>(lanes, v); // |c| < 8q in the even vectors, and q in the odd
    reduce_where(lanes, v, |i| i & 1 == 0);
    unzip::<L, 8>(v);
    inverse::<L, 16>(lanes, v);
    unzip::<L, 16>(v);
    inverse::<L, 32>(lanes, v);
    inverse::<L, 64>(lanes, v); // |c| < 8q where all three layers summed, and 4q elsewhere
    reduce_where(lanes, v, |i| (i * L::WIDTH) & (16 | 32 | 64) == 0);

    let half = v.len() >> 1;
    let scaled_zeta = lanes.splat_factor(scale.differences);
    inverse_layer(lanes, v, half, |_| scaled_zeta);
    let scale = lanes.splat_factor(scale.sums);
    unroll(
        half,
        #[inline(always)]
        |i| v[i] = lanes.multiply(v[i], scale),
    );
    store::<L>(v, f);
}

/// The layer len = `LEN` of Algorithm 9.
#[inline(always)]
fn forward<L: Lanes, const LEN: usize>(lanes: L, v: &mut [L::Vector]) {
    if LEN < 8 {
        shuffle(v, Vector::zip_pairs);
    } else if LEN < L::WIDTH {
        shuffle(v, Vector::zip_blocks);
    }
    let zetas = const { &lane_zetas(L::WIDTH, LEN, Direction::Forward) };
    let distance = const { LEN.div_ceil(L::WIDTH) };
    forward_layer(
        lanes,
        v,
        distance,
        #[inline(always)]
        |group| zetas.load(lanes, group * distance),
    );
}

/// The layer len = `LEN` of Algorithm 10, which leaves the vectors as [`forward`] zipped them.
#[inline(always)]
fn inverse<L: Lanes, const LEN: usize>(lanes: L, v: &mut [L::Vector]) {
    let zetas = const { &lane_zetas(L::WIDTH, LEN, Direction::Inverse) };
    let distance = const { LEN.div_ceil(L::WIDTH) };
    inverse_layer(
        lanes,
        v,
        distance,
        #[inline(always)]
        |group| zetas.load(lanes, group * distance),
    );
}

/// Undoes the zip that comes before the forward layer `LEN`.
#[inline(always)]
fn unzip<L: Lanes, const LEN: usize>(v: &mut [L::Vector]) {
    if LEN < 8 {
        shuffle(v, Vector::unzip_pairs);
    } else if LEN < L::WIDTH {
        shuffle(v, Vector::unzip_blocks);
    }
}

pub enum Direction {
    Forward,
    Inverse,
}

/// The ζ of each of the 128 butterflies of the layer `len`, in the order in which the lanes hold them.
#[inline]
pub const fn lane_zetas(width: usize, len: usize, direction: Direction) -> FactorTable<128> {
    let groups = 128 / len;
    let mut zetas = [Factor::ONE; 128];
    let mut lane = 0;
    while lane < 128 {
        // Zipping makes the groups that share a vector, or a block, alternate within it.
        let group = if len >= width {
            lane / len
        } else if len >= 8 {
            lane / width * (width / len) + lane / 8 % (width / len)
        } else {
            lane / 8 * (8 / len) + lane / 2 % (8 / len)
        };
        zetas[lane] = match direction {
            Direction::Forward => ZETAS[groups + group],
            Direction::Inverse => ZETAS[2 * groups - 1 - group],
        };
        lane += 1;
    }
    FactorTable::new(zetas)
}

#[inline(always)]
fn reduce_where<L: Lanes>(lanes: L, v: &mut [L::Vector], is_large: impl Fn(usize) -> bool) {
    unroll(
        v.len(),
        #[inline(always)]
        |i| {
            if is_large(i) {
                v[i] = lanes.reduce(v[i]);
            }
        },
    );
}

#[inline(always)]
fn shuffle<V: Vector>(v: &mut [V], operation: impl Fn(V, V) -> (V, V)) {
    unroll(
        v.len() >> 1,
        #[inline(always)]
        |i| {
            (v[2 * i], v[2 * i + 1]) = operation(v[2 * i], v[2 * i + 1]);
        },
    );
}

/// Loads `f` into as many `registers` as it takes, and returns those.
#[inline(always)]
fn load<'a, L: Lanes>(
    lanes: L,
    f: &[i16; N],
    registers: &'a mut [L::Vector; 32],
) -> &'a mut [L::Vector] {
    let v = &mut registers[..const { N / L::WIDTH }];
    unroll(
        v.len(),
        #[inline(always)]
        |i| v[i] = lanes.load(&f[i * L::WIDTH..]),
    );
    v
}

#[inline(always)]
fn store<L: Lanes>(v: &[L::Vector], f: &mut [i16; N]) {
    unroll(
        v.len(),
        #[inline(always)]
        |i| v[i].store(&mut f[i * L::WIDTH..]),
    );
}
