//! The primitives that only move data. Every byte of the inputs differs, so one run shows where each goes.

use kyber_simd::backend::Vector;
use kyber_simd::backend::wide::Wide;

use crate::{expect, vector};

pub fn check<L: Wide>(lanes: L) {
    // Lane i of two vectors in a row.
    let bytes: [u8; 128] = std::array::from_fn(|i| 100 + i as u8);
    let lane = |i: usize| i16::from_le_bytes(bytes.as_chunks().0[i]);
    let (width, a, b) = (L::WIDTH, vector(lanes, lane), vector(lanes, |i| lane(L::WIDTH + i)));

    expect::<L>("load", a, lane);
    expect::<L>("load_bytes", lanes.load_bytes(&bytes), lane);
    expect::<L>("load_blocks", lanes.load_blocks(|j| &bytes.as_chunks().0[3 - j]), |i| {
        lane(8 * (3 - i / 8) + i % 8)
    });
    expect::<L>("splat", lanes.splat(lane(0)), |_| lane(0));
    expect::<L>("splat_pair", lanes.splat_pair(&[lane(0), lane(1)]), |i| lane(i % 2));
    for j in 0..width / 8 {
        let (mut as_bytes, mut as_lanes) = ([0; 16], [0; 8]);
        a.store_block_bytes(j, &mut as_bytes);
        a.store_block(j, &mut as_lanes);
        assert!(as_bytes == bytes.as_chunks().0[j], "store_block_bytes is not as defined");
        assert!(
            as_lanes == std::array::from_fn(|i| lane(8 * j + i)),
            "store_block is not as defined"
        );
    }

    // Interleaves units of `unit` lanes, within each span of `span` lanes.
    let expect_zip = |primitive: &str, zipped: (L::Vector, L::Vector), unit: usize, span: usize| {
        for (half, found) in [zipped.0, zipped.1].into_iter().enumerate() {
            expect::<L>(primitive, found, |i| {
                let place = (half * span + i % span) / unit;
                lane(place % 2 * width + i / span * span + place / 2 * unit + i % unit)
            });
        }
    };
    expect_zip("zip_lanes", lanes.zip_lanes(a, b), 1, 8);
    expect_zip("zip_pairs", a.zip_pairs(b), 2, 8);
    expect_zip("zip_halves", lanes.zip_halves(a, b), 4, 8);
    expect_zip("zip_blocks", a.zip_blocks(b), 8, width);
    expect_zip("pair_lanes", lanes.pair_lanes(a, b), 1, 2);
    let (pairs, blocks) = (a.zip_pairs(b), a.zip_blocks(b));
    expect_zip("unzip_pairs", pairs.0.unzip_pairs(pairs.1), width, width);
    expect_zip("unzip_blocks", blocks.0.unzip_blocks(blocks.1), width, width);

    lookups(lanes, a, &bytes);
    masks(lanes);
}

/// Every index that is allowed, in every place.
fn lookups<L: Wide>(lanes: L, table: L::Vector, bytes: &[u8]) {
    let allowed: Vec<u8> = (0..16).chain(128..=255).collect();
    for first in 0..allowed.len() {
        let indices: Vec<u8> =
            allowed.iter().copied().cycle().skip(first).take(2 * L::WIDTH).collect();
        let byte = |i: usize| {
            if indices[i] < 16 { bytes[i / 16 * 16 + usize::from(indices[i])] } else { 0 }
        };
        expect::<L>("lookup", table.lookup(lanes.load_bytes(&indices)), |i| {
            i16::from_le_bytes([byte(2 * i), byte(2 * i + 1)])
        });
    }
}

/// Every mask in every block.
fn masks<L: Wide>(lanes: L) {
    for mask in (0..256_u32).flat_map(|block| (0..L::WIDTH / 8).map(move |j| block << (8 * j))) {
        assert!(
            vector(lanes, |i| -((mask >> i & 1) as i16)).mask_bits() == mask,
            "mask_bits is not as defined"
        );
    }
}
