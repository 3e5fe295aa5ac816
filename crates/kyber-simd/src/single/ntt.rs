//! The NTT of one polynomial, in two passes that each hold eight vectors.
//!
//! The outer pass does the three widest layers, on vectors that lie 32 coefficients apart. The inner
//! pass does the other four on adjacent vectors. Once a butterfly's two ends are in the same vector,
//! each pair of vectors is zipped before the layer, which parts them again. Two more zips restore
//! the standard's order, which costs less than reordering every matrix entry would.

use kyber_core::backend::field::{Factor, INVERSE_128, Q, ZETAS};
use kyber_core::backend::{N, NttPoly, Poly, is_within};

use crate::butterflies::{forward_layer, inverse_layer, splat_zetas};
use crate::lanes::{FactorTable, Lanes, Vector};

/// Input: |c| < q. Output: |c| < 6q.
#[inline(always)]
pub fn ntt<L: Lanes>(lanes: L, f: &Poly, f_hat: &mut NttPoly) {
    debug_assert!(is_within(&f.0, Q));
    for start in (0..32).step_by(L::WIDTH) {
        let v = &mut load(lanes, &f.0, start, 32);
        forward_layer(lanes, v, 4, splat_zetas(lanes, |i| 1 + i));
        forward_layer(lanes, v, 2, splat_zetas(lanes, |i| 2 + i));
        forward_layer(lanes, v, 1, splat_zetas(lanes, |i| 4 + i));
        store(v, &mut f_hat.0, start, 32); // |c| < 2.8q
    }
    for start in (0..N).step_by(8 * L::WIDTH) {
        let v = &mut load(lanes, &f_hat.0, start, L::WIDTH);
        inner_forward::<L, 16>(lanes, v, start);
        inner_forward::<L, 8>(lanes, v, start);
        inner_forward::<L, 4>(lanes, v, start);
        inner_forward::<L, 2>(lanes, v, start); // |c| < 5.5q
        shuffle(v, Vector::zip_pairs);
        shuffle(v, Vector::zip_blocks);
        store(v, &mut f_hat.0, start, L::WIDTH);
    }
    debug_assert!(is_within(&f_hat.0, 6 * Q));
}

/// Input: |c| < q. Output: |c| < q.
#[inline(always)]
pub fn inverse_ntt<L: Lanes>(lanes: L, f_hat: &NttPoly, f: &mut Poly) {
    debug_assert!(is_within(&f_hat.0, Q));
    for start in (0..N).step_by(8 * L::WIDTH) {
        let v = &mut load(lanes, &f_hat.0, start, L::WIDTH);
        shuffle(v, Vector::unzip_blocks);
        shuffle(v, Vector::unzip_pairs);
        inner_inverse::<L, 2>(lanes, v, start);
        inner_inverse::<L, 4>(lanes, v, start);
        inner_inverse::<L, 8>(lanes, v, start); // |c| < 8q, and then reduced to |c| < q
        inner_inverse::<L, 16>(lanes, v, start);
        store(v, &mut f.0, start, L::WIDTH); // |c| < 2q
    }
    for start in (0..32).step_by(L::WIDTH) {
        let v = &mut load(lanes, &f.0, start, 32);
        inverse_layer(lanes, v, 1, splat_zetas(lanes, |i| 7 - i));
        inverse_layer(lanes, v, 2, splat_zetas(lanes, |i| 3 - i));
        // Only these two are sums of sums, below 8q. The others are below 2q.
        (v[0], v[4]) = (lanes.reduce(v[0]), lanes.reduce(v[4]));
        // The last layer also divides by 128.
        let scaled_zeta = lanes.splat_factor(const { ZETAS[1].times(INVERSE_128) });
        inverse_layer(
            lanes,
            v,
            4,
            #[inline(always)]
            |_| scaled_zeta,
        );
        for sum in &mut v[..4] {
            *sum = lanes.multiply(*sum, lanes.splat_factor(INVERSE_128));
        }
        store(v, &mut f.0, start, 32);
    }
}

/// The layer len = `LEN` of Algorithm 9, on the eight vectors from coefficient `start`.
#[inline(always)]
fn inner_forward<L: Lanes, const LEN: usize>(lanes: L, v: &mut [L::Vector; 8], start: usize) {
    let zetas = const { &lane_zetas(L::WIDTH, LEN, Direction::Forward) };
    if LEN < 8 {
        shuffle(v, Vector::zip_pairs);
    } else if LEN < L::WIDTH {
        shuffle(v, Vector::zip_blocks);
    }
    let distance = const { LEN.div_ceil(L::WIDTH) };
    let first = start >> const { (2 * L::WIDTH).ilog2() };
    forward_layer(
        lanes,
        v,
        distance,
        #[inline(always)]
        |i| zetas.load(lanes, first + i * distance),
    );
}

/// The layer len = `LEN` of Algorithm 10, likewise.
#[inline(always)]
fn inner_inverse<L: Lanes, const LEN: usize>(lanes: L, v: &mut [L::Vector; 8], start: usize) {
    let zetas = const { &lane_zetas(L::WIDTH, LEN, Direction::Inverse) };
    let distance = const { LEN.div_ceil(L::WIDTH) };
    let first = start >> const { (2 * L::WIDTH).ilog2() };
    inverse_layer(
        lanes,
        v,
        distance,
        #[inline(always)]
        |i| zetas.load(lanes, first + i * distance),
    );
    if LEN == 8 {
        for i in [0, 2, 4, 6] {
            v[i] = lanes.reduce(v[i]);
        }
    }
    if LEN < 8 {
        shuffle(v, Vector::unzip_pairs);
    } else if LEN < L::WIDTH {
        shuffle(v, Vector::unzip_blocks);
    }
}

enum Direction {
    Forward,
    Inverse,
}

/// The ζ of each of the 128 butterflies of the layer `len`, in the order in which the lanes hold them.
const fn lane_zetas(width: usize, len: usize, direction: Direction) -> FactorTable<128> {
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
fn shuffle<V: Vector>(v: &mut [V; 8], operation: impl Fn(V, V) -> (V, V)) {
    for i in [0, 2, 4, 6] {
        (v[i], v[i + 1]) = operation(v[i], v[i + 1]);
    }
}

#[inline(always)]
fn load<L: Lanes>(lanes: L, f: &[i16; N], start: usize, stride: usize) -> [L::Vector; 8] {
    let mut v = [lanes.splat(0); 8];
    for (i, v) in v.iter_mut().enumerate() {
        *v = lanes.load(&f[start + i * stride..]);
    }
    v
}

#[inline(always)]
fn store<V: Vector>(v: &[V; 8], f: &mut [i16; N], start: usize, stride: usize) {
    for (i, v) in v.iter().enumerate() {
        v.store(&mut f[start + i * stride..]);
    }
}
