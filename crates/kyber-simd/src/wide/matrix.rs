//! SampleNTT (FIPS 203, Algorithm 7) for every lane. All that it sees is public.
//!
//! Lanes reject at different places, so each gathers its own candidates, which are then transposed.
//! Every lane takes three SHAKE128 blocks, without a branch. The 0.8% that need more finish alone.

use core::hint::black_box;

use kyber_core::backend::field::Q;
use kyber_core::backend::{N, NttPoly, Plain};

use super::{PairedPoly, Sponge, Wide, WideWord};
use crate::keccak::{SHAKE128, State};
use crate::lanes::{MAX_WIDTH, Vector, kernel};
use crate::single::sample::{
    BLOCKS_PER_ENTRY, CANDIDATES, COMPACTIONS, WINDOWS, accepted_count, finish_entry, window_start,
};
use crate::unroll::unroll;

/// The accepted candidates of one lane.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Candidates {
    /// Little-endian coefficients, with room for three blocks and the overhang of a vector store.
    pub bytes: [u8; 2 * (BLOCKS_PER_ENTRY * CANDIDATES + MAX_WIDTH)],
    /// How many there are: at most two blocks' worth when another is added.
    pub count: usize,
}

impl Candidates {
    /// None yet.
    pub const EMPTY: Self = Self { bytes: Plain::ZERO, count: 0 };
}

/// Samples entries of the matrices.
pub struct MatrixSampler<'a, L: Wide> {
    /// The instruction set.
    pub lanes: L,
    /// Its states are overwritten.
    pub sponge: &'a mut Sponge<L>,
    /// Room for each lane.
    pub candidates: &'a mut [Candidates],
}

impl<L: Wide> MatrixSampler<'_, L> {
    /// Sets `entry` to SampleNTT(ρ ‖ `suffix`), for each lane's `rho`.
    pub fn sample(&mut self, rho: &[L::Vector], suffix: [u8; 2], entry: &mut PairedPoly<L>) {
        let (lanes, candidates) = (self.lanes, &mut self.candidates[..L::WIDTH]);
        candidates.iter_mut().for_each(|lane| lane.count = 0);
        self.sponge.absorb(SHAKE128, &[rho], &suffix);
        for _ in 0..BLOCKS_PER_ENTRY {
            self.sponge.permute();
            let Sponge { state, second, .. } = &mut *self.sponge;
            let block = second.state.first_chunk_mut().expect("a block is less than a state");
            kernel!(lanes, {
                for (plain, &word) in block.iter_mut().zip(&*state) {
                    *plain = lanes.unslice(word);
                }
                lanes.accept_wide(block, candidates);
            });
        }
        for (lane, candidates) in candidates.iter_mut().enumerate() {
            if candidates.count < N {
                finish_alone(lanes, self.sponge, lane, candidates);
            }
        }
        kernel!(lanes, transpose_pairs(lanes, candidates, entry));
    }
}

/// [`Wide::accept_wide`] by a table of compactions. Each block of a vector serves another state.
#[inline(always)]
pub fn accept_by_lookup<L: Wide>(
    lanes: L,
    block: &[WideWord<L>; 21],
    candidates: &mut [Candidates],
) {
    // If the compiler saw these constants, it would replace each use by two or three instructions.
    let (windows, to_top, q) = black_box((&WINDOWS, &[16, 1], &[Q, Q]));
    let windows = [lanes.load_blocks(|_| &windows[0]), lanes.load_blocks(|_| &windows[1])];
    let (to_top, q) = (lanes.splat_pair(to_top), lanes.splat_pair(q));

    for r in 0..4 {
        unroll(
            2,
            #[inline(always)]
            |half| {
                append(
                    lanes,
                    &mut candidates[2 * r + half..],
                    #[inline(always)]
                    |step| {
                        let word = window_start(step);
                        let halves: [_; 2] =
                            lanes.zip_halves(block[word][r], block[word + 1][r]).into();
                        let values = (halves[half].lookup(windows[step & 1]) * to_top) >> 4;
                        (values, q.greater_than(values).mask_bits())
                    },
                );
            },
        );
    }
}

/// For 14 steps, appends the lanes of `find(step)` that its mask accepts: block j to `candidates[8 * j]`.
#[inline(always)]
fn append<L: Wide>(
    lanes: L,
    candidates: &mut [Candidates],
    find: impl Fn(usize) -> (L::Vector, u32),
) {
    /// A mask is slow to reach the integer registers, so it is found this many steps before its use.
    const LEAD: usize = 3;
    let (candidates, blocks) = (&mut candidates[..L::WIDTH - 7], L::WIDTH >> 3);
    let mut counts = [0; MAX_WIDTH / 8];
    unroll(
        blocks,
        #[inline(always)]
        |j| counts[j] = candidates[8 * j].count.min(2 * CANDIDATES),
    );
    let mut found = [(lanes.splat(0), 0); 14];
    unroll(
        LEAD,
        #[inline(always)]
        |step| found[step] = find(step),
    );
    unroll(
        14,
        #[inline(always)]
        |step| {
            if step + LEAD < 14 {
                found[step + LEAD] = find(step + LEAD);
            }
            let (values, mask) = found[step];
            let set = |j: usize| mask as usize >> (8 * j) & 0xff;
            let compacted = values.lookup(lanes.load_blocks(|j| &COMPACTIONS.0[set(j)]));
            unroll(
                blocks,
                #[inline(always)]
                |j| {
                    let bytes = candidates[8 * j].bytes.as_mut_ptr();
                    // SAFETY: the count began at 224 or less, and has grown by at most 8 up to 13 times.
                    compacted
                        .store_block_bytes(j, unsafe { &mut *bytes.add(2 * counts[j]).cast() });
                    counts[j] += accepted_count(set(j));
                },
            );
        },
    );
    unroll(
        blocks,
        #[inline(always)]
        |j| candidates[8 * j].count = counts[j],
    );
}

/// Takes one lane's state out of the sponge, and squeezes it until the lane has enough.
#[cold]
fn finish_alone<L: Wide>(lanes: L, sponge: &Sponge<L>, lane: usize, candidates: &mut Candidates) {
    let mut xof = State::ZERO;
    kernel!(
        lanes,
        for (bytes, &word) in xof.0.as_chunks_mut::<8>().0.iter_mut().zip(&sponge.state) {
            let mut two_states = [[0; 16]; MAX_WIDTH / 8];
            let vector = lanes.unslice(word)[(lane & 7) >> 1];
            unroll(
                L::WIDTH >> 3,
                #[inline(always)]
                |j| vector.store_block_bytes(j, &mut two_states[j]),
            );
            *bytes = two_states[lane >> 3].as_chunks().0[lane & 1];
        }
    );
    let mut rest = NttPoly::ZERO;
    finish_entry(lanes, &mut xof, &mut rest, candidates.count);
    for (bytes, c) in
        candidates.bytes.as_chunks_mut().0.iter_mut().zip(rest.0).skip(candidates.count)
    {
        *bytes = c.to_le_bytes();
    }
}

/// Transposes pairs of coefficients as 32-bit units, which is a stage less than single ones take.
#[inline(always)]
fn transpose_pairs<L: Wide>(lanes: L, candidates: &[Candidates], entry: &mut PairedPoly<L>) {
    let candidates = &candidates[..L::WIDTH];
    for (column, output) in entry.0.c.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        unroll(
            2,
            #[inline(always)]
            |parity| {
                let mut rows = [lanes.splat(0); 4];
                unroll(
                    4,
                    #[inline(always)]
                    |i| {
                        rows[i] = lanes.load_blocks(|j| {
                            &candidates[8 * j + 2 * i + parity].bytes.as_chunks().0[column]
                        });
                    },
                );
                let (ac, bd) = (rows[0].zip_pairs(rows[2]), rows[1].zip_pairs(rows[3]));
                (output[parity], output[2 + parity]) = ac.0.zip_pairs(bd.0);
                (output[4 + parity], output[6 + parity]) = ac.1.zip_pairs(bd.1);
            },
        );
    }
}
