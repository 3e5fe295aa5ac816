//! The two samplers.

use kyber_core::backend::field::Q;
use kyber_core::backend::{N, NttPoly, Poly};

use super::bits::Unpacker;
use super::ntt::small_ntt;
use crate::keccak::State;
use crate::lanes::{Lanes, Vector};
use crate::unroll::unroll;

/// The candidates in a block of SHAKE128.
pub const CANDIDATES: usize = 112;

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
/// Writes the candidates below q to the front of `accepted`, and returns how many they are.
#[inline(always)]
pub fn accept_candidates<L: Lanes>(
    lanes: L,
    xof: &State,
    accepted: &mut [i16; CANDIDATES],
) -> usize {
    const { assert!(CANDIDATES.is_multiple_of(L::WIDTH)) };
    let (vectors, blocks) = const { (CANDIDATES / L::WIDTH, L::WIDTH / 8) };

    // All the masks come first: they are slow to reach the integer registers, and the stores wait for them.
    let fields = Unpacker::<L, 12>::new(lanes);
    let mut candidates = [lanes.splat(0); CANDIDATES / 8];
    let mut masks = [0; CANDIDATES / 8];
    unroll(
        vectors,
        #[inline(always)]
        |i| {
            candidates[i] = fields.vector(&xof.0, i);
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

/// The NTT of Algorithm 8 on `bytes`, which are 256 fields of `BITS` = 2η bits.
#[inline(always)]
pub fn noise_ntt<L: Lanes, const BITS: usize>(lanes: L, bytes: &[u8], f_hat: &mut NttPoly) {
    let (bytes, fields) = (&bytes[..32 * BITS], Unpacker::<L, BITS>::new(lanes));
    small_ntt(
        lanes,
        #[inline(always)]
        |i| lanes.binomial::<BITS>(fields.vector(bytes, i)),
        f_hat,
    );
}

/// Algorithm 8, added to `f`.
#[inline(always)]
pub fn add_noise<L: Lanes, const BITS: usize>(lanes: L, bytes: &[u8], f: &mut Poly) {
    let (bytes, fields) = (&bytes[..32 * BITS], Unpacker::<L, BITS>::new(lanes));
    unroll(
        const { N / L::WIDTH },
        #[inline(always)]
        |i| {
            let coefficients = &mut f.0[i * L::WIDTH..];
            (lanes.load(coefficients) + lanes.binomial::<BITS>(fields.vector(bytes, i)))
                .store(coefficients);
        },
    );
}
