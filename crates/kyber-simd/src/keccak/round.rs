//! The rounds of Keccak-f\[1600\] (FIPS 202, section 3). Word x + 5y of a state is its lane (x, y).

use crate::unroll::unroll;

/// The same 64-bit lane of one or more states.
pub trait Word: Copy {
    /// a ⊕ b.
    fn xor(self, other: Self) -> Self;

    /// a ⊕ b ⊕ c.
    #[inline(always)]
    fn xor3(self, b: Self, c: Self) -> Self {
        self.xor(b).xor(c)
    }

    /// a ⊕ `constant`, in every state.
    fn xor_constant(self, constant: u64) -> Self;

    /// a rotated left by 0 < `bits` < 64, which inlining makes a constant.
    fn rotate(self, bits: u32) -> Self;

    /// a ⊕ (¬b ∧ c).
    fn chi(self, b: Self, c: Self) -> Self;

    /// Reads a word of the state. A backend overrides this and the next to keep the state in memory.
    #[inline(always)]
    fn read(slot: &Self) -> Self {
        *slot
    }

    /// Writes a word of the state.
    #[inline(always)]
    fn write(self, slot: &mut Self) {
        *slot = self;
    }
}

/// The constants of ι, from the shift register of Algorithm 5.
pub const ROUND_CONSTANTS: [u64; 24] = {
    let mut constants = [0; 24];
    let (mut register, mut t) = (1_u8, 0);
    while t < 24 * 7 {
        constants[t / 7] |= (register as u64 & 1) << ((1 << (t % 7)) - 1);
        register = (register << 1) ^ ((register >> 7) * 0x71);
        t += 1;
    }
    constants
};

/// For each word of the next state, the word that π moves there and the rotation that ρ gives it.
pub const SOURCES: [Source; 25] = {
    let mut sources = [Source { word: 0, column: 0, rotation: 0 }; 25];
    let (mut x, mut y, mut t) = (1, 0, 0);
    while t < 24 {
        let source = Source { word: x + 5 * y, column: x, rotation: (t + 1) * (t + 2) / 2 % 64 };
        (x, y) = (y, (2 * x + 3 * y) % 5);
        sources[x + 5 * y] = source;
        t += 1;
    }
    sources
};

/// An entry of [`SOURCES`].
#[derive(Clone, Copy)]
pub struct Source {
    pub word: usize,
    pub column: usize,
    pub rotation: u32,
}

/// x mod 5 for x < 10, without a division at any optimisation level.
pub const MOD_5: [usize; 10] = [0, 1, 2, 3, 4, 0, 1, 2, 3, 4];

/// Keccak-f\[1600\].
///
/// Going back and forth between two states, and gathering θ's parities as each row is written, is
/// the form in which the compiler spills least.
#[inline(always)]
pub fn permute<W: Word>(a: &mut [W; 25]) {
    let mut parities = [a[0]; 5];
    for (x, parity) in parities.iter_mut().enumerate() {
        *parity = a[x].xor(a[x + 5]).xor(a[x + 10]).xor(a[x + 15]).xor(a[x + 20]);
    }
    let mut b = [a[0]; 25];
    for &[first, second] in ROUND_CONSTANTS.as_chunks().0 {
        round(a, &mut b, &mut parities, first);
        round(&b, a, &mut parities, second);
    }
}

#[inline(always)]
fn round<W: Word>(a: &[W; 25], next: &mut [W; 25], parities: &mut [W; 5], constant: u64) {
    let mut theta = *parities;
    for (x, theta) in theta.iter_mut().enumerate() {
        *theta = parities[MOD_5[x + 4]].xor(parities[MOD_5[x + 1]].rotate(1));
    }
    row::<W, 3>(a, &theta, next, parities, constant);
    row::<W, 4>(a, &theta, next, parities, constant);
    row::<W, 0>(a, &theta, next, parities, constant);
    row::<W, 1>(a, &theta, next, parities, constant);
    row::<W, 2>(a, &theta, next, parities, constant);
}

/// Row `Y` of the next state. Row 3 comes first, which measured best.
#[inline(always)]
fn row<W: Word, const Y: usize>(
    a: &[W; 25],
    theta: &[W; 5],
    next: &mut [W; 25],
    parities: &mut [W; 5],
    constant: u64,
) {
    // θ, ρ and π
    let mut b = *theta;
    for (x, b) in b.iter_mut().enumerate() {
        let Source { word, column, rotation } = SOURCES[x + 5 * Y];
        let mixed = W::read(&a[word]).xor(theta[column]);
        *b = if rotation == 0 { mixed } else { mixed.rotate(rotation) };
    }
    // χ and ι
    for x in 0..5 {
        let mut word = b[x].chi(b[MOD_5[x + 1]], b[MOD_5[x + 2]]);
        if (x, Y) == (0, 0) {
            word = word.xor_constant(constant);
        }
        word.write(&mut next[x + 5 * Y]);
        parities[x] = if Y == 3 { word } else { parities[x].xor(word) };
    }
}

/// Keccak-f\[1600\] for a CPU with 32 registers and a three-way XOR, where nothing need spill.
///
/// θ takes 25 of those, or with `PLAIN_XOR` 30 of two inputs.
#[inline(always)]
pub fn permute_in_registers<W: Word, const PLAIN_XOR: bool>(a: &mut [W; 25]) {
    for &constant in &ROUND_CONSTANTS {
        round_in_registers::<W, PLAIN_XOR>(a, constant);
    }
}

#[inline(always)]
fn round_in_registers<W: Word, const PLAIN_XOR: bool>(a: &mut [W; 25], constant: u64) {
    // θ
    let mut parities = [a[0]; 5];
    for (x, parity) in parities.iter_mut().enumerate() {
        *parity = a[x].xor3(a[x + 5], a[x + 10]).xor3(a[x + 15], a[x + 20]);
    }
    let mut mixed = *a;
    for x in 0..5 {
        let (left, right) = (parities[MOD_5[x + 4]], parities[MOD_5[x + 1]].rotate(1));
        for y in 0..5 {
            let word = a[x + 5 * y];
            mixed[x + 5 * y] =
                if PLAIN_XOR { word.xor(left.xor(right)) } else { word.xor3(left, right) };
        }
    }
    unroll(
        5,
        #[inline(always)]
        |y| {
            // ρ and π
            let mut b = parities;
            for (x, b) in b.iter_mut().enumerate() {
                let Source { word, rotation, .. } = SOURCES[x + 5 * y];
                *b = if rotation == 0 { mixed[word] } else { mixed[word].rotate(rotation) };
            }
            // χ
            for x in 0..5 {
                a[x + 5 * y] = b[x].chi(b[MOD_5[x + 1]], b[MOD_5[x + 2]]);
            }
        },
    );
    // ι
    a[0] = a[0].xor_constant(constant);
}

impl Word for u64 {
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn xor_constant(self, constant: u64) -> Self {
        self ^ constant
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        self.rotate_left(bits)
    }

    #[inline(always)]
    fn chi(self, b: Self, c: Self) -> Self {
        self ^ (!b & c)
    }
}
