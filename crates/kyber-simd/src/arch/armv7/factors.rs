//! The constant factors, laid out as the assembly loads them.

use kyber_core::backend::field::{Factor, GAMMAS, INVERSE_128, MONTGOMERY_RADIX, Q_INVERSE, ZETAS};

/// Eight factors in two vectors, as the `multiply` of `arithmetic.s` takes them.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Factors {
    z: [i16; 8],
    zq: [i16; 8],
}

impl Factors {
    const UNUSED: Self = Self { z: [0; 8], zq: [0; 8] };

    /// `factor` in lane 0. This and the next divide, so they are for compile time only.
    #[inline]
    pub const fn single(factor: Factor) -> Self {
        let mut factors = Self::UNUSED;
        factors.set(0, factor);
        factors
    }

    #[inline]
    const fn set(&mut self, lane: usize, factor: Factor) {
        self.z[lane] = factor.times(MONTGOMERY_RADIX).value;
        self.zq[lane] = self.z[lane].wrapping_mul(Q_INVERSE);
    }
}

/// The ζs of one transform. They form a tree: node 1 is the layer with len = 128, and the halves of
/// node i are nodes 2i and 2i + 1.
#[repr(C)]
pub struct Zetas {
    /// len = 128, 64 and 32: node i in lane i. The inverse has 128⁻¹ in lane 0, and folded into lane 1.
    pub outer: Factors,
    /// The other layers, for each 32 coefficients.
    pub blocks: [Block; 8],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Block {
    /// len = 16 in lane 1, and len = 8 in lanes 2 and 3.
    middle: Factors,
    /// len = 4. Lanes 2v and 2v + 1 are for what was vector v before the transposition.
    len_4: Factors,
    /// len = 2, likewise, for the first and the second half of each vector.
    len_2: [Factors; 2],
}

pub static FORWARD: Zetas = Zetas::new(&ZETAS);

pub static INVERSE: Zetas = {
    // Algorithm 10 takes each layer's ζs in the opposite order.
    let mut tree = ZETAS;
    let mut node = 1_usize;
    while node < 128 {
        tree[node] = ZETAS[node ^ ((1 << node.ilog2()) - 1)];
        node += 1;
    }
    (tree[0], tree[1]) = (INVERSE_128, tree[1].times(INVERSE_128));
    Zetas::new(&tree)
};

impl Zetas {
    const fn new(tree: &[Factor; 128]) -> Self {
        let mut zetas = Self { outer: Factors::UNUSED, blocks: [Block::UNUSED; 8] };
        let mut i = 0;
        while i < 8 {
            zetas.outer.set(i, tree[i]);
            zetas.blocks[i] = Block::new(tree, 8 + i);
            i += 1;
        }
        zetas
    }
}

impl Block {
    const UNUSED: Self =
        Self { middle: Factors::UNUSED, len_4: Factors::UNUSED, len_2: [Factors::UNUSED; 2] };

    const fn new(tree: &[Factor; 128], root: usize) -> Self {
        let mut block = Self::UNUSED;
        block.middle.set(1, tree[root]);
        block.middle.set(2, tree[2 * root]);
        block.middle.set(3, tree[2 * root + 1]);
        let mut lane = 0;
        while lane < 8 {
            let node = 4 * root + (lane >> 1);
            block.len_4.set(lane, tree[node]);
            block.len_2[0].set(lane, tree[2 * node]);
            block.len_2[1].set(lane, tree[2 * node + 1]);
            lane += 1;
        }
        block
    }
}

/// The γ of each coefficient pair, in order.
pub static TWISTS: [Factors; 16] = {
    let mut twists = [Factors::UNUSED; 16];
    let mut pair = 0;
    while pair < 128 {
        twists[pair >> 3].set(pair & 7, GAMMAS[pair]);
        pair += 1;
    }
    twists
};
