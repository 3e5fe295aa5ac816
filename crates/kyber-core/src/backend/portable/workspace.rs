//! A workspace on the stack, with one row of the matrix.

use super::hasher::OnDemand;
use crate::backend::{
    MAX_RANK, Multiplicand, Noise, NttPoly, Plain, Poly, Wiped, Workspace, wipe_stack,
};

/// The stack that the scheme and the portable kernels use when optimised.
const OPERATION_STACK_KIB: usize = 3;

pub fn with_workspace(k: usize, operation: &mut dyn FnMut(Workspace<'_>)) {
    match k {
        MAX_RANK => with_room_for::<MAX_RANK>(k, operation),
        _ => with_room_for::<{ MAX_RANK - 1 }>(k, operation),
    }
}

/// Not inlined, so that the lower ranks fit a microcontroller's stack.
#[inline(never)]
fn with_room_for<const RANK: usize>(k: usize, operation: &mut dyn FnMut(Workspace<'_>)) {
    let mut row = [NttPoly::ZERO; RANK];
    let mut noise = Wiped::<[Noise; 2 * MAX_RANK + 1]>::ZERO;
    let mut multiplicands = Wiped::<[Multiplicand; RANK]>::ZERO;
    let mut polys = Wiped::<[Poly; 2]>::ZERO;
    let mut ntt_poly = Wiped::<NttPoly>::ZERO;
    operation(Workspace {
        hasher: &mut OnDemand::new(&mut row[..k]),
        noise: &mut noise[..2 * k + 1],
        multiplicands: &mut multiplicands[..k],
        polys: &mut polys,
        ntt_poly: &mut ntt_poly,
    });
    wipe_stack::<OPERATION_STACK_KIB>();
}
