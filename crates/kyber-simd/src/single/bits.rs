//! ByteEncode and ByteDecode (FIPS 203, Algorithms 5 and 6), a vector at a time.
//!
//! The eight lanes of a block are D bytes. A byte lookup moves each field to or from its place, and
//! a multiplication by a power of two stands in for the per-lane shift that not every CPU has.

use core::hint::black_box;

use kyber_core::backend::N;

use crate::lanes::{Lanes, MAX_WIDTH, Vector};

/// A lookup index that gives zero.
const NOTHING: u8 = 0x80;

/// Reads the `D`-bit fields of a polynomial.
#[derive(Clone, Copy)]
pub struct Unpacker<L: Lanes, const D: usize> {
    lanes: L,
    to_top: L::Vector,
}

impl<L: Lanes, const D: usize> Unpacker<L, D> {
    const LAYOUT: &Unpacking = &Unpacking::new(D, L::WIDTH);

    #[inline(always)]
    pub fn new(lanes: L) -> Self {
        // If the compiler saw the constant, it would replace the multiplication by three instructions.
        Self { lanes, to_top: lanes.load(black_box(&Self::LAYOUT.to_top)) }
    }

    /// Vector `i`. `bytes` may stop short of 32D if it has 16 from the start of each block.
    #[inline(always)]
    pub fn vector(self, bytes: &[u8], i: usize) -> L::Vector {
        let Self { lanes, to_top } = self;
        if let Some(fields) = lanes.load_fields::<D>(&bytes[i * D * (L::WIDTH >> 3)..]) {
            return fields;
        }
        let windows = lanes.load_blocks(
            #[inline(always)]
            |j| {
                let start = Self::LAYOUT.window_starts[i * (L::WIDTH >> 3) + j];
                bytes[start..].first_chunk().expect("windows end in the input")
            },
        );
        let indices = 2 * i * L::WIDTH;
        let last_two = windows.lookup(lanes.load_bytes(&Self::LAYOUT.last_two_bytes[indices..]));
        let mut fields = last_two * to_top;
        if D == 11 {
            // The only width whose fields can touch three bytes.
            let third = windows.lookup(lanes.load_bytes(&Self::LAYOUT.byte_before[indices..]));
            fields = fields | (third * to_top) >> 8;
        }
        fields >> (16 - D)
    }
}

/// Writes `fields`, each below 2^`D`, as vector `i` of a polynomial's 32D bytes.
///
/// Overwrites bytes of later vectors, so they must be packed in order.
#[inline(always)]
pub fn pack<L: Lanes, const D: usize>(lanes: L, fields: L::Vector, bytes: &mut [u8], i: usize) {
    if D == 1 {
        let bits = fields.greater_than(lanes.splat(0)).mask_bits().to_le_bytes();
        let len = L::WIDTH >> 3;
        return bytes[i * len..][..len].copy_from_slice(&bits[..len]);
    }
    let blocks = L::WIDTH >> 3;
    if lanes.store_fields::<D>(fields, &mut bytes[D * i * blocks..]) {
        return;
    }
    let layout = const { &Packing::new(D) };
    let to_offset = lanes.load(&layout.to_offset);
    let shifted = fields * to_offset;
    let mut packed = lanes.splat(0);
    for indices in &layout.phases[..layout.phase_count] {
        packed = packed | shifted.lookup(lanes.load_blocks(|_| indices));
    }
    if D == 11 {
        packed =
            packed | ((fields >> 8) * to_offset).lookup(lanes.load_blocks(|_| &layout.third_bytes));
    }
    for j in 0..blocks {
        let target = &mut bytes[D * (i * blocks + j)..32 * D];
        if let Some(target) = target.first_chunk_mut() {
            packed.store_block_bytes(j, target);
        } else {
            let mut block = [0; 16];
            packed.store_block_bytes(j, &mut block);
            target[..D].copy_from_slice(&block[..D]);
        }
    }
}

#[repr(C, align(64))]
struct Unpacking {
    /// For each lane, the indices in its window of the two bytes in which its field ends.
    last_two_bytes: [u8; 2 * N],
    /// Likewise the byte before those, as the lane's low byte.
    byte_before: [u8; 2 * N],
    /// The power of two that moves the end of the field to the top of the lane.
    to_top: [i16; MAX_WIDTH],
    /// For each block, the start of its window: 16 bytes of the polynomial that include its own.
    window_starts: [usize; N / 8],
}

impl Unpacking {
    const fn new(d: usize, width: usize) -> Self {
        let mut layout = Self {
            last_two_bytes: [NOTHING; 2 * N],
            byte_before: [NOTHING; 2 * N],
            to_top: [0; MAX_WIDTH],
            window_starts: [0; N / 8],
        };
        let mut lane = 0;
        while lane < N {
            // The blocks of a vector share a window if they fit one, and it is loaded once.
            let first_lane = if width * d <= 128 { lane - lane % width } else { lane - lane % 8 };
            let start = first_lane * d / 8;
            let start = if start + 16 <= 32 * d { start } else { 32 * d - 16 };
            layout.window_starts[lane / 8] = start;
            let last_bit = (lane + 1) * d - 1;
            let last = (last_bit / 8 - start) as u8;
            layout.last_two_bytes[2 * lane + 1] = last;
            if last >= 1 {
                layout.last_two_bytes[2 * lane] = last - 1;
            }
            if last >= 2 {
                layout.byte_before[2 * lane] = last - 2;
            }
            layout.to_top[lane % MAX_WIDTH] = 1 << (7 - last_bit % 8);
            lane += 1;
        }
        layout
    }
}

#[repr(C, align(64))]
struct Packing {
    /// The power of two that gives a field the offset that it has in its first byte.
    to_offset: [i16; MAX_WIDTH],
    /// Lookups that place the shifted fields. Fields that share a byte are in different phases.
    phases: [[u8; 16]; 3],
    /// A lookup that places the bits which the shift pushed out of a lane.
    third_bytes: [u8; 16],
    phase_count: usize,
}

impl Packing {
    const fn new(d: usize) -> Self {
        let mut layout = Self {
            to_offset: [0; MAX_WIDTH],
            phases: [[NOTHING; 16]; 3],
            third_bytes: [NOTHING; 16],
            phase_count: if d == 5 { 3 } else { 2 },
        };
        let mut lane = 0;
        while lane < MAX_WIDTH {
            let field = lane % 8;
            let (first, offset) = (field * d / 8, field * d % 8);
            layout.to_offset[lane] = 1 << offset;
            let phase = &mut layout.phases[field % layout.phase_count];
            phase[first] = 2 * field as u8;
            if offset + d > 8 {
                phase[first + 1] = 2 * field as u8 + 1;
            }
            if offset + d > 16 {
                layout.third_bytes[first + 2] = 2 * field as u8 + 1;
            }
            lane += 1;
        }
        layout
    }
}
