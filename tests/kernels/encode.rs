//! Encoding, compression and comparison. The other backends' packing is reached through their fused kernels.

use kyber_core::backend::{
    ENCODED_POLY_LEN, Kernels, NttPoly, PlainKernels, Poly, portable::Portable,
};
use kyber_workspace::{Stream, scope};
use proptest::collection::vec;
use proptest::prelude::any;
use proptest::sample::select;

use crate::harness::{
    JUNK, all_kernels, below, every_value, for_random, misaligned, polys, written_by,
};
use crate::model::{self, Coefficients, Q};

const WIDTHS: &[usize] = &[1, 4, 5, 10, 11];

fn check_encode(f: &Coefficients) {
    let encode = |bytes: &mut [u8]| Portable.encode(&NttPoly(*f), bytes.try_into().unwrap());
    let expected = model::byte_encode(12, &f.map(model::reduce));
    assert_eq!(written_by(ENCODED_POLY_LEN, encode), expected, "{f:?}");
}

fn check_decode(kernels: &dyn Kernels, bytes: &[u8]) {
    let mut f = NttPoly(JUNK);
    misaligned(bytes, |bytes| kernels.decode(bytes.try_into().unwrap(), &mut f));
    // The trait leaves open whether values from q up are reduced.
    assert!(f.0.iter().all(|c| (0..4096).contains(c)), "{}: {:?}", kernels.name(), f.0);
    let expected = model::byte_decode(12, bytes).map(model::reduce);
    assert_eq!(f.0.map(model::reduce), expected, "{}", kernels.name());
}

fn check_compress(d: usize, f: &Coefficients) {
    let found = written_by(32 * d, |bytes| Portable.compress(d, &Poly(*f), bytes));
    let expected = f.map(|c| model::compress(d, c));
    assert_eq!(model::byte_decode(d, &found), expected, "d = {d}, {f:?}");
}

fn check_decompress(d: usize, bytes: &[u8]) {
    let mut f = Poly(JUNK);
    misaligned(bytes, |bytes| Portable.decompress(d, bytes, &mut f));
    let expected = model::byte_decode(d, bytes).map(|y| model::decompress(d, y));
    assert_eq!(f.0, expected, "d = {d}");
}

/// Eight coefficients fill whole bytes, so positions modulo 8 cover every alignment of the bits.
#[test]
fn encode_every_representative() {
    every_value(i16::MIN..=i16::MAX, 8).for_each(|f| check_encode(&f));
}

#[test]
fn decode_every_value() {
    for kernels in all_kernels() {
        every_value(0..=4095, 32).for_each(|f| check_decode(kernels, &model::byte_encode(12, &f)));
    }
}

#[test]
fn compress_every_representative() {
    for &d in WIDTHS {
        every_value(below(2 * Q), 32).for_each(|f| check_compress(d, &f));
    }
}

#[test]
fn decompress_every_value() {
    for &d in WIDTHS {
        for f in every_value(0..=(1 << d) - 1, 32) {
            check_decompress(d, &model::byte_encode(d, &f));
        }
    }
}

#[test]
fn random_polynomials() {
    let inputs = (select(WIDTHS), polys(below(2 * Q)), polys(i16::MIN..=i16::MAX));
    for_random(500, inputs, |_, (d, bounded, any)| {
        check_compress(*d, bounded);
        check_encode(any);
    });
}

#[test]
fn random_bytes() {
    for_random(500, (select(WIDTHS), vec(any::<u8>(), ENCODED_POLY_LEN)), |kernels, (d, bytes)| {
        check_decompress(*d, &bytes[..32 * d]);
        check_decode(kernels, bytes);
    });
}

#[test]
fn the_modulus_check_sees_every_field() {
    for kernels in all_kernels() {
        for position in scope::sweep(0..256) {
            for (others, value) in
                [0, Q - 1].into_iter().flat_map(|c| [Q - 1, Q, 4095].map(|v| (c, v)))
            {
                let f = std::array::from_fn(|i| if i == position { value } else { others });
                let bytes = model::byte_encode(12, &f).try_into().unwrap();
                assert_eq!(
                    kernels.is_reduced(&bytes),
                    value < Q,
                    "{}: {value} at {position}",
                    kernels.name()
                );
            }
        }
    }
}

#[test]
fn difference_sees_every_bit() {
    for kernels in all_kernels() {
        for len in [64, 96, 128, 160, 320, 352, 1568] {
            let a = Stream::new("difference").bytes(len);
            let differs = |b: &[u8]| misaligned(b, |b| kernels.difference(&a, b)) != 0;
            assert!(!differs(&a), "{}: {len} equal bytes", kernels.name());
            for bit in scope::sweep(0..8 * len) {
                let mut b = a.clone();
                b[bit / 8] ^= 1 << (bit % 8);
                assert!(differs(&b), "{}: bit {bit} of {len} bytes", kernels.name());
            }
        }
    }
}

/// Differences that are gathered by XOR or by addition could cancel.
#[test]
fn differences_do_not_cancel() {
    for kernels in all_kernels() {
        for distance in [1, 2, 4, 8, 16, 32, 64, 128] {
            for (first, second) in [(0x80, 0x80), (0x01, 0xff), (0xff, 0xff)] {
                let mut b = [0; 256];
                (b[7], b[7 + distance]) = (first, second);
                assert_ne!(kernels.difference(&[0; 256], &b), 0, "{}: {b:?}", kernels.name());
            }
        }
        assert_ne!(kernels.difference(&[0; 256], &[0xff; 256]), 0, "{}", kernels.name());
    }
}
