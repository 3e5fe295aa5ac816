//! Encoding, compression and comparison.

use kyber_core::backend::field::Q;
use kyber_core::backend::{EncodedPoly, NttPoly};

use super::bits::{Unpacker, pack};
use super::vectors::{Coefficients, Room, fill, for_each_constant_vector, for_each_vector, vector};
use crate::lanes::{Lanes, Vector};

#[inline(always)]
pub fn encode<L: Lanes>(lanes: L, f_hat: &Coefficients, bytes: &mut EncodedPoly) {
    for_each_vector::<L>(
        #[inline(always)]
        |i| pack::<L, 12>(lanes, lanes.lift(lanes.reduce(vector(lanes, f_hat, i))), bytes, i),
    );
}

#[inline(always)]
pub fn decode<L: Lanes>(lanes: L, bytes: &EncodedPoly, f_hat: &mut NttPoly) {
    let fields = Unpacker::<L, 12>::new(lanes);
    for_each_constant_vector::<L>(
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
    for_each_constant_vector::<L>(
        #[inline(always)]
        |i| {
            too_large = too_large | fields.vector(bytes, i).greater_than(lanes.splat(Q - 1));
        },
    );
    too_large.mask_bits() == 0
}

/// ByteEncode_D(Compress_D(f)), from 2^D · f.
#[inline(always)]
pub fn compress_scaled<L: Lanes, const D: usize>(
    lanes: L,
    scaled: &Coefficients,
    bytes: &mut [u8],
) {
    let bytes = &mut bytes[..32 * D];
    for_each_vector::<L>(
        #[inline(always)]
        |i| pack::<L, D>(lanes, lanes.compress_scaled::<D>(vector(lanes, scaled, i)), bytes, i),
    );
}

/// Decompress_D(ByteDecode_D(`bytes`)). Output: 0 ≤ c < q.
#[inline(always)]
pub fn decompress<'a, L: Lanes, const D: usize>(
    lanes: L,
    bytes: &[u8],
    room: &'a mut Room,
) -> &'a mut Coefficients {
    let (bytes, fields) = (&bytes[..32 * D], Unpacker::<L, D>::new(lanes));
    fill::<L>(
        room,
        #[inline(always)]
        |i| lanes.decompress::<D>(fields.vector(bytes, i)),
    )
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
