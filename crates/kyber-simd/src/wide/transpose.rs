//! Turns each operation's own bytes into transposed words and back, 16 bytes at a time.

use super::Wide;
use crate::lanes::{Vector, kernel};
use crate::unroll::unroll;

/// Fills `words` from the start of `bytes(item)`, for each of [`WIDTH`](crate::lanes::Lanes::WIDTH) items.
pub fn transpose_in<L: Wide, T, const LEN: usize>(
    lanes: L,
    items: &[T],
    bytes: impl Fn(&T) -> &[u8; LEN],
    words: &mut [L::Vector],
) {
    kernel!(lanes, {
        let items = &items[..L::WIDTH];
        for (column, words) in words.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let mut rows = [lanes.splat(0); 8];
            unroll(
                8,
                #[inline(always)]
                |i| {
                    rows[i] =
                        lanes.load_blocks(|j| &bytes(&items[8 * j + i]).as_chunks().0[column]);
                },
            );
            *words = transpose(lanes, rows);
        }
    });
}

/// The inverse of [`transpose_in`].
pub fn transpose_out<L: Wide, T, const LEN: usize>(
    lanes: L,
    words: &[L::Vector],
    items: &mut [T],
    bytes: impl Fn(&mut T) -> &mut [u8; LEN],
) {
    kernel!(lanes, {
        let items = &mut items[..L::WIDTH];
        for (column, &words) in words.as_chunks::<8>().0.iter().enumerate() {
            let rows = transpose(lanes, words);
            unroll(
                L::WIDTH,
                #[inline(always)]
                |item| {
                    let target = &mut bytes(&mut items[item]).as_chunks_mut().0[column];
                    rows[item & 7].store_block_bytes(item >> 3, target);
                },
            );
        }
    });
}

/// Transposes the 8 × 8 lanes of each block.
#[inline(always)]
fn transpose<L: Wide>(lanes: L, rows: [L::Vector; 8]) -> [L::Vector; 8] {
    shuffle(lanes, shuffle(lanes, shuffle(lanes, rows)))
}

/// Interleaves the first half of the vectors with the second, within each 128-bit block, as one riffles
/// a deck of cards. If a lane's position is the number of its vector followed by its number in the
/// block, this rotates the bits of every position left by one.
#[inline(always)]
pub(super) fn shuffle<L: Wide, const COUNT: usize>(
    lanes: L,
    v: [L::Vector; COUNT],
) -> [L::Vector; COUNT] {
    let mut shuffled = v;
    unroll(
        COUNT >> 1,
        #[inline(always)]
        |i| {
            (shuffled[2 * i], shuffled[2 * i + 1]) = lanes.zip_lanes(v[i], v[i + (COUNT >> 1)]);
        },
    );
    shuffled
}
