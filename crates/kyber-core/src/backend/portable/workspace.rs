//! A workspace on the stack, with one row of the matrix.

use super::hasher::OnDemand;
use crate::backend::{Depth, Multiplicand, Noise, NttPoly, Plain, Wiped, Workspace, wipe_stack};

pub fn with_workspace(k: usize, operation: &mut dyn FnMut(Workspace<'_>)) {
    match k {
        ..=2 => with_room_for::<2, 5>(k, operation),
        3 => with_room_for::<3, 7>(k, operation),
        _ => with_room_for::<4, 9>(k, operation),
    }
}

/// Not inlined, so that the lower ranks fit a microcontroller's stack.
#[inline(never)]
fn with_room_for<const RANK: usize, const NOISES: usize>(
    k: usize,
    operation: &mut dyn FnMut(Workspace<'_>),
) {
    const { assert!(NOISES == 2 * RANK + 1) };
    let mut row = [NttPoly::ZERO; RANK];
    let mut noise = Wiped::<[Noise; NOISES]>::ZERO;
    let mut multiplicands = Wiped::<[Multiplicand; RANK]>::ZERO;
    let mut decoded = Wiped::<[NttPoly; RANK]>::ZERO;
    operation(Workspace {
        hasher: &mut OnDemand::new(&mut row[..k]),
        noise: &mut noise[..2 * k + 1],
        multiplicands: &mut multiplicands[..k],
        decoded: &mut decoded[..k],
    });
    wipe_stack(Depth::PORTABLE_KERNELS);
}
