//! Encoding, compression and comparison.

use kyber_core::backend::field::Q;
use kyber_core::backend::{EncodedPoly, N, NttPoly, Poly, is_within};

use super::bits::{Unpacker, pack};
use crate::lanes::{Lanes, Vector};
use crate::unroll::unroll;

#[inline(always)]
pub fn encode<L: Lanes>(lanes: L, f_hat: &NttPoly, bytes: &mut EncodedPoly) {
    for i in 0..const { N / L::WIDTH } {
        let reduced = lanes.reduce(lanes.load(&f_hat.0[i * L::WIDTH..]));
        pack::<L, 12>(lanes, lanes.lift(reduced), bytes, i);
    }
}

#[inline(always)]
pub fn decode<L: Lanes>(lanes: L, bytes: &EncodedPoly, f_hat: &mut NttPoly) {
    let fields = Unpacker::<L, 12>::new(lanes);
    unroll(
        const { N / L::WIDTH },
        #[inline(always)]
        |i| {
            fields.vector(bytes, i).store(&mut f_hat.0[i * L::WIDTH..]);
        },
    );
}

#[inline(always)]
pub fn is_reduced<L: Lanes>(lanes: L, bytes: &EncodedPoly) -> bool {
    let fields = Unpacker::<L, 12>::new(lanes);
    let mut too_large = lanes.splat(0);
    unroll(
        const { N / L::WIDTH },
        #[inline(always)]
        |i| {
            too_large = too_large | fields.vector(bytes, i).greater_than(lanes.splat(Q - 1));
        },
    );
    too_large.mask_bits() == 0
}

#[inline(always)]
pub fn compress<L: Lanes, const D: usize>(lanes: L, f: &Poly, bytes: &mut [u8]) {
    debug_assert!(is_within(&f.0, 2 * Q));
    let bytes = &mut bytes[..32 * D];
    for i in 0..const { N / L::WIDTH } {
        pack::<L, D>(lanes, lanes.compress::<D>(lanes.load(&f.0[i * L::WIDTH..])), bytes, i);
    }
}

#[inline(always)]
pub fn decompress<L: Lanes, const D: usize>(lanes: L, bytes: &[u8], f: &mut Poly) {
    let (bytes, fields) = (&bytes[..32 * D], Unpacker::<L, D>::new(lanes));
    unroll(
        const { N / L::WIDTH },
        #[inline(always)]
        |i| {
            lanes.decompress::<D>(fields.vector(bytes, i)).store(&mut f.0[i * L::WIDTH..]);
        },
    );
}

#[inline(always)]
pub fn difference<L: Lanes>(lanes: L, a: &[u8], b: &[u8]) -> u32 {
    assert_eq!(a.len(), b.len());
    let (len, zero) = (2 * L::WIDTH, lanes.splat(0));
    // The last vector may overlap the one before.
    let mut bits = lanes.load_bytes(&a[a.len() - len..]) ^ lanes.load_bytes(&b[b.len() - len..]);
    for (a, b) in a.chunks_exact(len).zip(b.chunks_exact(len)) {
        bits = bits | (lanes.load_bytes(a) ^ lanes.load_bytes(b));
    }
    (bits.greater_than(zero) | zero.greater_than(bits)).mask_bits()
}
