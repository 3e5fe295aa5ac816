//! The two samplers.

use kyber_core::backend::field::Q;
use kyber_core::backend::{N, Noise, NttPoly, portable};

use super::bits::Unpacker;
use super::vectors::{Coefficients, update};
use crate::keccak::{Permute, SHAKE128, State};
use crate::lanes::{Lanes, Vector};
use crate::unroll::unroll;

/// The candidates in a block of SHAKE128.
pub const CANDIDATES: usize = 112;

/// The blocks that an entry of the matrix takes, but for the 0.8% that take more.
pub const BLOCKS_PER_ENTRY: usize = 3;

/// Three words of SHAKE128 are 16 candidates: eight from the start of words 0 and 1, and eight from the end
/// of words 1 and 2. These lookups give each candidate its two bytes.
pub const WINDOWS: [[u8; 16]; 2] = [
    [0, 1, 1, 2, 3, 4, 4, 5, 6, 7, 7, 8, 9, 10, 10, 11],
    [4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11, 12, 13, 14, 14, 15],
];

/// The first of the two words that hold candidates 8`n` to 8`n` + 7.
#[inline(always)]
#[cfg_attr(
    not(feature = "unstable-backend"),
    allow(dead_code, reason = "x86 needs it for batches only")
)]
pub const fn window_start(n: usize) -> usize {
    3 * (n >> 1) + (n & 1)
}

/// For each set of accepted lanes in a block, the lookup that moves them to its front.
pub static COMPACTIONS: Compactions = {
    let mut lookups = [[0; 16]; 256];
    let mut accepted = 0;
    while accepted < 256 {
        let (mut lane, mut count) = (0, 0);
        while lane < 8 {
            if accepted >> lane & 1 == 1 {
                lookups[accepted][2 * count] = 2 * lane;
                lookups[accepted][2 * count + 1] = 2 * lane + 1;
                count += 1;
            }
            lane += 1;
        }
        accepted += 1;
    }
    Compactions(lookups)
};

#[repr(align(16))]
pub struct Compactions(pub [[u8; 16]; 256]);

/// How many lanes of a block are in `set`. AArch64 counts bits only in vector registers, so it has a table.
#[inline(always)]
pub fn accepted_count(set: usize) -> usize {
    const COUNTS: &[u8; 256] = &{
        let mut counts = [0; 256];
        let mut set = 0;
        while set < 256 {
            counts[set] = set.count_ones() as u8;
            set += 1;
        }
        counts
    };
    if !cfg!(target_arch = "aarch64") {
        return set.count_ones() as usize;
    }
    let count = usize::from(COUNTS[set]);
    // SAFETY: a byte has eight bits. Knowing so, the compiler drops its callers' bounds checks.
    unsafe { core::hint::assert_unchecked(count <= 8) };
    count
}

/// Lines 4 to 16 of Algorithm 7 on one block, without a branch, for 8 or 16 lanes.
///
/// Block j of `windows(i)` has the two words from [`window_start`] of that block's number. This writes the
/// candidates below q to the front of `accepted`, and returns how many they are.
#[inline(always)]
pub fn accept_candidates<L: Lanes>(
    lanes: L,
    windows: impl Fn(usize) -> L::Vector,
    accepted: &mut [i16; CANDIDATES],
) -> usize {
    const { assert!(CANDIDATES.is_multiple_of(L::WIDTH)) };
    let (vectors, blocks) = const { (CANDIDATES / L::WIDTH, L::WIDTH / 8) };

    // All the masks come first: they are slow to reach the integer registers, and the stores wait for them.
    // If the compiler saw the multiplier, it would replace the multiplication by three instructions.
    let to_top = lanes.load(core::hint::black_box(&[[16, 1]; 8]).as_flattened());
    let mut candidates = [lanes.splat(0); CANDIDATES / 8];
    let mut masks = [0; CANDIDATES / 8];
    unroll(
        vectors,
        #[inline(always)]
        |i| {
            let two_bytes =
                windows(i).lookup(lanes.load_blocks(|j| &WINDOWS[(i * blocks + j) & 1]));
            candidates[i] = (two_bytes * to_top) >> 4;
            masks[i] = lanes.splat(Q).greater_than(candidates[i]).mask_bits();
        },
    );

    let mut count = 0;
    unroll(
        vectors,
        #[inline(always)]
        |i| {
            let set = |j: usize| masks[i] as usize >> (8 * j) & 0xff;
            let compacted = candidates[i].lookup(lanes.load_blocks(|j| &COMPACTIONS.0[set(j)]));
            for j in 0..blocks {
                let target = accepted[count..].first_chunk_mut().expect("count ≤ candidates seen");
                compacted.store_block(j, target);
                count += accepted_count(set(j));
            }
        },
    );
    count
}

/// Squeezes more blocks from `xof`, until the `entry` that has `count` coefficients is complete.
#[cold]
#[inline(never)]
pub fn finish_entry(cpu: impl Permute, xof: &mut State, entry: &mut NttPoly, mut count: usize) {
    while count < N {
        cpu.permute_one(xof, &[]);
        count = portable::accept_candidates(&xof.0[..SHAKE128.rate], entry, count);
    }
}

/// SamplePolyCBD (Algorithm 8) of 256 fields of `BITS` = 2η bits, a vector at a time.
pub struct ScaledNoise<'a, L: Lanes, const BITS: usize> {
    lanes: L,
    bytes: &'a [u8],
    fields: Unpacker<L, BITS>,
}

impl<'a, L: Lanes, const BITS: usize> ScaledNoise<'a, L, BITS> {
    #[inline(always)]
    pub fn new(lanes: L, bytes: &'a [u8]) -> Self {
        Self { lanes, bytes: &bytes[..32 * BITS], fields: Unpacker::new(lanes) }
    }

    /// Vector `i` times `factor`, not reduced.
    #[inline(always)]
    pub fn vector(&self, i: usize, factor: i16) -> L::Vector {
        let &Self { lanes, bytes, fields } = self;
        if BITS == 4
            && let Some(noise) = lanes.load_noise(&bytes[i * (L::WIDTH >> 1)..], factor)
        {
            return noise;
        }
        lanes.binomial::<BITS>(fields.vector(bytes, i)) * lanes.splat(factor)
    }
}

/// Adds `factor` · SamplePolyCBD₂(`noise`) to `f`.
#[inline(always)]
pub fn add_scaled_noise<L: Lanes>(lanes: L, noise: &Noise, factor: i16, f: &mut Coefficients) {
    assert!(noise.eta == 2, "every parameter set has η₂ = 2");
    let noise = ScaledNoise::<L, 4>::new(lanes, noise.bytes());
    update(
        lanes,
        f,
        #[inline(always)]
        |i, c| c + noise.vector(i, factor),
    );
}

/// Adds `addend` to each coefficient of `f` whose bit of the secret `bits` is set.
#[inline(always)]
pub fn add_where_set<L: Lanes>(lanes: L, bits: &[u8; 32], addend: i16, f: &mut Coefficients) {
    let fields = Unpacker::<L, 1>::new(lanes);
    update(
        lanes,
        f,
        #[inline(always)]
        |i, c| c + fields.vector(bits, i) * lanes.splat(addend),
    );
}
