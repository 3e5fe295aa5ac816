//! A workspace on the stack, with one vector and one output of the PRF.

use super::hasher::OnDemand;
use crate::backend::{Noise, NttPoly, PlainKernels, Wiped, Workspace, wipe_stack};

pub fn with_workspace(
    kernels: &impl PlainKernels,
    k: usize,
    operation: &mut dyn FnMut(Workspace<'_>),
) {
    match k {
        ..=2 => with_room_for::<_, 2>(kernels, k, operation),
        3 => with_room_for::<_, 3>(kernels, k, operation),
        _ => with_room_for::<_, 4>(kernels, k, operation),
    }
}

/// Not inlined, so that the lower ranks fit a microcontroller's stack.
#[inline(never)]
fn with_room_for<P: PlainKernels, const RANK: usize>(
    kernels: &P,
    k: usize,
    operation: &mut dyn FnMut(Workspace<'_>),
) {
    let mut noise = Wiped::<[Noise; 1]>::ZERO;
    let mut multiplicands = Wiped::<[NttPoly; RANK]>::ZERO;
    operation(Workspace {
        hasher: &mut OnDemand::new(kernels, k),
        noise: &mut *noise,
        multiplicands: &mut *multiplicands,
        decoded: &mut [],
    });
    wipe_stack(P::DEPTH);
}
