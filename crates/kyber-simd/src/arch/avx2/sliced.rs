//! Keccak on sixteen states, sliced so that rotations are almost free.
//!
//! A word of all the states is four vectors. In vector j, byte k of each block holds bit 4k + j of the
//! word, and the byte's eight bits are eight states. Rotating left by r then takes vector (j − r) mod 4
//! and rotates its bytes: one instruction or none, where 64-bit lanes need three.

use core::arch::asm;
use core::arch::x86_64::*;

use super::lanes::I16x16;
use super::{Avx2, hide};
use crate::keccak::{MOD_5, ROUND_CONSTANTS, SOURCES, Source};
use crate::lanes::{Lanes, Vector, align_frame};
use crate::unroll::unroll;
use crate::wide::{SecondState, Wide, WideState, WideWord};

type Word = WideWord<Avx2>;

/// From the plain layout to the sliced one. Each step is a transposition: three bits of a bit's position
/// in its word change places with three bits of the number of its state.
#[inline(always)]
pub fn slice(lanes: Avx2, [a, b, c, d]: Word) -> Word {
    let ((a, b), (c, d)) = (swap_bits::<4>(lanes, a, b), swap_bits::<4>(lanes, c, d));
    let ((a, b), (c, d)) = (zip_bytes(a, b), zip_bytes(c, d));
    swap_low_bits(lanes, [a, b, c, d])
}

/// The inverse of [`slice`].
#[inline(always)]
pub fn unslice(lanes: Avx2, word: Word) -> Word {
    let [a, b, c, d] = swap_low_bits(lanes, word);
    let ((a, b), (c, d)) = (unzip_bytes(lanes, a, b), unzip_bytes(lanes, c, d));
    let ((a, b), (c, d)) = (swap_bits::<4>(lanes, a, b), swap_bits::<4>(lanes, c, d));
    [a, b, c, d]
}

/// Exchanges the number of the vector with the low two bits of the bit number.
#[inline(always)]
fn swap_low_bits(lanes: Avx2, [a, b, c, d]: Word) -> Word {
    let ((a, b), (c, d)) = (swap_bits::<1>(lanes, a, b), swap_bits::<1>(lanes, c, d));
    let ((a, c), (b, d)) = (swap_bits::<2>(lanes, a, c), swap_bits::<2>(lanes, b, d));
    [a, b, c, d]
}

/// In each field of 2 · `BITS` bits, exchanges the upper half in `a` with the lower half in `b`.
#[inline(always)]
fn swap_bits<const BITS: usize>(lanes: Avx2, a: I16x16, b: I16x16) -> (I16x16, I16x16) {
    let lower_halves = lanes.splat(const { (0xffff / ((1 << BITS) + 1)) as i16 });
    let differences = ((a >> BITS) ^ b) & lower_halves;
    (a ^ (differences << BITS), b ^ differences)
}

#[inline(always)]
fn zip_bytes(I16x16(a): I16x16, I16x16(b): I16x16) -> (I16x16, I16x16) {
    // SAFETY: the vectors prove AVX2.
    unsafe { (I16x16(_mm256_unpacklo_epi8(a, b)), I16x16(_mm256_unpackhi_epi8(a, b))) }
}

#[inline(always)]
fn unzip_bytes(lanes: Avx2, a: I16x16, b: I16x16) -> (I16x16, I16x16) {
    let even_first = lanes.load_blocks(|_| &[0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15]);
    // If the compiler saw the constant, it would merge it into a longer sequence of shuffles.
    // SAFETY: `lanes` proves AVX2.
    let even_first = unsafe { hide(even_first) };
    lanes.zip_halves(a.lookup(even_first), b.lookup(even_first))
}

/// The constants of ι, sliced: a block for each round and vector.
static SLICED_CONSTANTS: [[[u8; 16]; 4]; 24] = {
    let mut sliced = [[[0; 16]; 4]; 24];
    let mut i = 0;
    while i < 24 * 64 {
        let (round, bit) = (i / 64, i % 64);
        sliced[round][bit % 4][bit / 4] = 0xff * (ROUND_CONSTANTS[round] >> bit & 1) as u8;
        i += 1;
    }
    sliced
};

/// Five words, one for each column: their parities, or what θ adds to them.
type Columns = [Word; 5];

/// The rows are computed in this order, because it keeps the fewest of θ's vectors waiting in registers.
const ROWS: [usize; 5] = [4, 3, 0, 1, 2];

/// Keccak-f\[1600\]: one round an iteration, from `state` to `second` and back.
///
/// A state is 100 vectors, so the round says what stays in registers: a row, five parities, and those of
/// θ's vectors that a later row needs. Volatile accesses keep the compiler from trying for more.
#[inline(never)]
#[target_feature(enable = "avx2")]
pub fn permute(lanes: Avx2, state: &mut WideState<Avx2>, second: &mut SecondState<Avx2>) {
    align_frame::<I16x16>();
    let (mut from, mut to) = (state, &mut second.state);
    let [mut theta, mut next_theta] = second.columns.each_mut();
    let mut parities = [[lanes.splat(0); 4]; 5];
    unroll(
        4,
        #[inline(always)]
        |j| {
            unroll(
                5,
                #[inline(always)]
                |x| {
                    unroll(
                        5,
                        #[inline(always)]
                        |y| parities[x][j] = parities[x][j] ^ from[x + 5 * y][j],
                    );
                },
            );
            write_theta(lanes, &parities, j, theta);
        },
    );

    for constant in &SLICED_CONSTANTS {
        unroll(
            4,
            #[inline(always)]
            |j| {
                let mut loaded = [[None; 4]; 5];
                unroll(
                    5,
                    #[inline(always)]
                    |step| {
                        let y = ROWS[step];
                        let b = rho_pi(lanes, from, theta, &mut loaded, j, y);
                        unroll(
                            5,
                            #[inline(always)]
                            |x| {
                                let mut word = b[x]
                                    ^ I16x16(_mm256_andnot_si256(
                                        b[MOD_5[x + 1]].0,
                                        b[MOD_5[x + 2]].0,
                                    ));
                                // No constant has a bit in vector 2.
                                if (x, y) == (0, 0) && j != 2 {
                                    word = word
                                        ^ lanes.load_blocks(
                                            #[inline(always)]
                                            |_| &constant[j],
                                        );
                                }
                                write(&mut to[x + 5 * y][j], word);
                                parities[x][j] =
                                    if step == 0 { word } else { pin(parities[x][j] ^ word) };
                            },
                        );
                    },
                );
                write_theta(lanes, &parities, j, next_theta);
            },
        );
        (from, to, theta, next_theta) = (to, from, next_theta, theta);
    }
}

/// Writes as much of θ's addend as can be computed once vectors 0 to `last` of the parities are known.
/// Its vector j needs vectors j and j − 1 of the parities, modulo 4, so its vector 0 comes last.
#[inline(always)]
fn write_theta(lanes: Avx2, parities: &Columns, last: usize, theta: &mut Columns) {
    const KNOWN: [&[usize]; 4] = [&[], &[1], &[2], &[3, 0]];
    let known = KNOWN[last];
    unroll(
        known.len(),
        #[inline(always)]
        |i| {
            let (j, (source, bytes)) = (known[i], rotation(known[i], 1));
            unroll(
                5,
                #[inline(always)]
                |x| {
                    let rotated = rotate_bytes(lanes, parities[MOD_5[x + 1]][source], bytes);
                    write(&mut theta[x][j], parities[MOD_5[x + 4]][j] ^ rotated);
                },
            );
        },
    );
}

/// Vector `j` of row `y` after θ, ρ and π. `loaded` has those vectors of `theta` that were read before.
#[inline(always)]
fn rho_pi(
    lanes: Avx2,
    a: &WideState<Avx2>,
    theta: &Columns,
    loaded: &mut [[Option<I16x16>; 4]; 5],
    j: usize,
    y: usize,
) -> [I16x16; 5] {
    let mut b = [lanes.splat(0); 5];
    unroll(
        5,
        #[inline(always)]
        |x| {
            let Source { word, column, rotation: bits } = SOURCES[x + 5 * y];
            let (source, bytes) = rotation(j, bits);
            let theta = match loaded[column][source] {
                Some(theta) => theta,
                None => read(&theta[column][source]),
            };
            loaded[column][source] = Some(theta);
            b[x] = rotate_bytes(lanes, theta ^ read(&a[word][source]), bytes);
        },
    );
    b
}

#[inline(always)]
fn read(v: &I16x16) -> I16x16 {
    // SAFETY: the pointer is from a reference.
    unsafe { core::ptr::read_volatile(v) }
}

#[inline(always)]
fn write(target: &mut I16x16, v: I16x16) {
    // SAFETY: the pointer is from a reference.
    unsafe { core::ptr::write_volatile(target, v) }
}

/// Makes the compiler compute `v` here, rather than hold its terms for later.
#[inline]
#[target_feature(enable = "avx2")]
fn pin(mut v: I16x16) -> I16x16 {
    // SAFETY: the assembly is a comment.
    unsafe { asm!("/* {0} */", inout(ymm_reg) v.0, options(nomem, nostack, preserves_flags)) };
    v
}

/// Says how to get vector `j` of a word that is rotated left by `bits`: which of the word's vectors to
/// take, and by how many bytes to rotate that left.
#[inline(always)]
const fn rotation(j: usize, bits: u32) -> (usize, usize) {
    let source = (j + 64 - bits as usize) & 3;
    (source, ((bits as usize + source - j) >> 2) & 15)
}

#[inline(always)]
fn rotate_bytes(lanes: Avx2, v: I16x16, bytes: usize) -> I16x16 {
    const INDICES: &[[u8; 16]; 16] = &{
        let mut indices = [[0; 16]; 16];
        let mut i = 0;
        while i < 16 * 16 {
            indices[i / 16][i % 16] = ((i + 16 - i / 16) % 16) as u8;
            i += 1;
        }
        indices
    };
    v.lookup(lanes.load_blocks(
        #[inline(always)]
        |_| &INDICES[bytes],
    ))
}
