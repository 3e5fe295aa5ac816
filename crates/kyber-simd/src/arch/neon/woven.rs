//! The permutations of `woven.s`.

use core::arch::asm;

use super::keccak::Pairs;
use super::sha3::Sha3;
use crate::keccak::{ROUND_CONSTANTS, State};

static TERMINATED_CONSTANTS: [u64; 25] = {
    let mut constants = [0; 25];
    *constants.first_chunk_mut().expect("there are 24 rounds") = ROUND_CONSTANTS;
    constants
};

/// Permutes one state in general-purpose registers.
#[inline(always)]
pub fn permute_one(state: &mut State) {
    // SAFETY: a state is 25 words in a row.
    unsafe { permute::<1, false, false, 8>(state.0.as_mut_ptr().cast()) }
}

/// The same for the state in one `lane` of four.
#[inline(always)]
pub fn permute_lane(words: &mut Pairs<2>, lane: usize) {
    // SAFETY: the lane is within each word's 32 bytes.
    unsafe { permute::<1, false, false, 32>(words.as_mut_ptr().cast::<u64>().add(lane & 3)) }
}

/// Permutes the first three of four states.
#[inline(always)]
pub fn permute_three(_: Sha3, words: &mut Pairs<2>) {
    // SAFETY: the token proves SHA3, and each word has 32 bytes.
    unsafe { permute::<1, true, true, 32>(words.as_mut_ptr().cast()) }
}

/// Permutes four states.
#[inline(always)]
pub fn permute_four(words: &mut Pairs<2>) {
    // SAFETY: each word has 32 bytes.
    unsafe { permute::<2, true, false, 32>(words.as_mut_ptr().cast()) }
}

/// Permutes eight states, four at a time.
#[cfg(feature = "unstable-backend")]
#[inline(always)]
pub fn permute_eight(sha3: Option<Sha3>, words: &mut Pairs<4>) {
    for first in [0, 4] {
        // SAFETY: the token proves SHA3, and each word has 64 bytes.
        unsafe {
            let states = words.as_mut_ptr().cast::<u64>().add(first);
            match sha3 {
                Some(_) => permute::<2, true, true, 64>(states),
                None => permute::<2, true, false, 64>(states),
            }
        }
    }
}

/// Permutes eight states, one at a time.
#[cfg(feature = "unstable-backend")]
#[inline(always)]
pub fn permute_eight_in_turn(words: &mut Pairs<4>) {
    for lane in 0..8 {
        // SAFETY: the lane is within each word's 64 bytes.
        unsafe { permute::<1, false, false, 64>(words.as_mut_ptr().cast::<u64>().add(lane)) }
    }
}

/// `woven.s` explains the parameters.
///
/// # Safety
///
/// `states` must point to 25 groups of one word for each state, `STRIDE` bytes apart. With `SHA3`, the CPU must
/// have those instructions.
#[inline(never)]
unsafe fn permute<const SCALARS: u8, const VECTOR: bool, const SHA3: bool, const STRIDE: usize>(
    states: *mut u64,
) {
    // SAFETY: the assembly touches only the states, the constants and a frame of its own. It restores x19,
    // which cannot be named here.
    unsafe {
        asm!(
            ".arch_extension sha3",
            include_str!("woven.s"),
            SCALARS = const SCALARS,
            VECTOR = const VECTOR as u8,
            SHA3 = const SHA3 as u8,
            STRIDE = const STRIDE,
            inout("x25") states => _,
            inout("x26") TERMINATED_CONSTANTS.as_ptr() => _,
            out("x20") _, out("x21") _, out("x22") _, out("x23") _, out("x24") _, out("x27") _, out("x28") _,
            out("x0") _, out("x1") _, out("x2") _, out("x3") _, out("x4") _, out("x5") _, out("x6") _, out("x7") _,
            out("x8") _, out("x9") _, out("x10") _, out("x11") _, out("x12") _, out("x13") _, out("x14") _,
            out("x15") _, out("x16") _, out("x17") _, out("x30") _,
            out("v0") _, out("v1") _, out("v2") _, out("v3") _, out("v4") _, out("v5") _, out("v6") _, out("v7") _,
            out("v8") _, out("v9") _, out("v10") _, out("v11") _, out("v12") _, out("v13") _, out("v14") _,
            out("v15") _, out("v16") _, out("v17") _, out("v18") _, out("v19") _, out("v20") _, out("v21") _,
            out("v22") _, out("v23") _, out("v24") _, out("v25") _, out("v26") _, out("v27") _, out("v28") _,
            out("v29") _, out("v30") _, out("v31") _,
        );
    }
}
