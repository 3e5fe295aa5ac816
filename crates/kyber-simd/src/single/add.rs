//! Sums and differences.

use kyber_core::backend::N;

use crate::lanes::{Lanes, Vector};

/// f ← `operation`(f, g), lane by lane.
#[inline(always)]
pub fn combine<L: Lanes>(
    lanes: L,
    f: &mut [i16; N],
    g: &[i16; N],
    operation: impl Fn(L::Vector, L::Vector) -> L::Vector,
) {
    for (f, g) in f.chunks_exact_mut(L::WIDTH).zip(g.chunks_exact(L::WIDTH)) {
        operation(lanes.load(f), lanes.load(g)).store(f);
    }
}
