//! Where the inverse NTT must reduce, worked out at compile time from the bound on its input.
//!
//! In a batch all lanes of a vector have the same bound, so each vector is reduced only when it has to
//! be. A schedule that could overflow does not compile.

use crate::bounds::{LARGEST_REDUCED, after_multiply};

/// Which vectors one pass reduces, and when. Bit i of each set stands for vector i of the pass.
pub struct Reductions {
    pub before_layer: [u32; 4],
    pub at_end: u32,
    /// |c| ≤ this after the pass.
    pub bound: i32,
}

/// Plans a pass of `layers` layers on inputs with |c| ≤ `input`, whose outputs must have |c| ≤ `limit`.
pub const fn plan(layers: usize, input: i32, limit: i32) -> Reductions {
    let mut plan = Reductions { before_layer: [0; 4], at_end: 0, bound: 0 };
    let mut bounds = [input; 16];
    let mut step = 0;
    while step < layers << layers {
        let (layer, a) = (step >> layers, step & ((1 << layers) - 1));
        let b = a | 1 << layer;
        while a != b && bounds[a] + bounds[b] > i16::MAX as i32 {
            let larger = if bounds[a] >= bounds[b] { a } else { b };
            bounds[larger] = LARGEST_REDUCED;
            plan.before_layer[layer] |= 1 << larger;
        }
        if a != b {
            bounds[a] += bounds[b];
            // The difference has the same bound as the sum, and is then multiplied by ζ.
            bounds[b] = after_multiply(bounds[a]);
        }
        step += 1;
    }
    let mut i = 0;
    while i < 1 << layers {
        if bounds[i] > limit {
            bounds[i] = LARGEST_REDUCED;
            plan.at_end |= 1 << i;
        }
        plan.bound = if bounds[i] > plan.bound { bounds[i] } else { plan.bound };
        i += 1;
    }
    assert!(plan.bound <= limit);
    plan
}
