//! The hashing seam. Keccak is most of the time, so this decides the speed.
//!
//! The scheme *announces* the long jobs of an operation, the matrix and its long hashes, as soon
//! as it has their inputs, and *asks* for each result only when it needs it. A backend that runs
//! several Keccak states at once fills its idle lanes with the announced work. The portable backend
//! computes each result when asked, and so never holds more than an entry of the matrix.

use super::{MAX_RANK, Noise, NttPoly, Row};

/// The most that the long hash absorbs: z and an ML-KEM-1024 ciphertext.
pub const MAX_LONG_INPUT: usize = 32 + 1568;

/// The hash functions of FIPS 203, section 4.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HashFunction {
    /// SHA3-512.
    G,
    /// SHA3-256.
    H,
    /// SHAKE256, which is also the PRF and round-3 Kyber's KDF.
    J,
}

/// What tells the functions of FIPS 202 apart.
#[derive(Clone, Copy)]
pub struct Padding {
    /// The bytes in a block.
    pub rate: usize,
    /// The domain bits and the first bit of the padding.
    pub delimiter: u8,
}

/// The XOF of SampleNTT.
pub const SHAKE128: Padding = Padding { rate: 168, delimiter: 0x1f };

impl Padding {
    /// The padding of `function`.
    #[inline]
    pub const fn of(function: HashFunction) -> Self {
        match function {
            HashFunction::G => Self { rate: 72, delimiter: 0x06 },
            HashFunction::H => Self { rate: 136, delimiter: 0x06 },
            HashFunction::J => Self { rate: 136, delimiter: 0x1f },
        }
    }
}

/// Whether the rows wanted are those of Â or of Âᵀ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixOrder {
    /// Â, for key generation.
    Plain,
    /// Âᵀ, for encryption.
    Transposed,
}

impl MatrixOrder {
    /// The two bytes that follow ρ in the input of SampleNTT for row `i`, column `j`.
    #[inline]
    pub const fn suffix(self, i: usize, j: usize) -> [u8; 2] {
        debug_assert!(i < MAX_RANK && j < MAX_RANK);
        match self {
            Self::Plain => [j as u8, i as u8],
            Self::Transposed => [i as u8, j as u8],
        }
    }
}

/// All the hashing of one operation.
pub trait Hasher {
    /// Announces the matrix of seed `rho`, at most once.
    fn start_matrix(&mut self, rho: &[u8; 32], order: MatrixOrder);

    /// Row `i` of the announced matrix, by SampleNTT (FIPS 203, Algorithm 7). Output: 0 ≤ c < q.
    fn matrix_row(&mut self, i: usize) -> Row<'_>;

    /// The same as k polynomials, for a key that keeps them.
    fn write_matrix_row(&mut self, i: usize, row: &mut [NttPoly]);

    /// Announces a long hash, H or J, of `len` ≤ [`MAX_LONG_INPUT`] bytes.
    ///
    /// A second may start before the first is finished, once that has had all of its bytes.
    fn start_long_hash(&mut self, function: HashFunction, len: usize);

    /// Gives the newest long hash its next bytes. All but the first 32 of the hash must be public.
    fn absorb(&mut self, bytes: &[u8]);

    /// Ends the oldest long hash, which has had all of its bytes.
    fn finish_long_hash(&mut self, digest: &mut [u8; 32]);

    /// Hashes `seed` ‖ `suffix`, with at most 32 bytes of suffix, into 64 bytes for G and 32 otherwise.
    fn short_hash(
        &mut self,
        function: HashFunction,
        seed: &[u8; 32],
        suffix: &[u8],
        digest: &mut [u8],
    );

    /// Fills each `noise[n]` with PRF_η(`seed`, `first` + n), for its own η (FIPS 203, equation 4.3).
    fn prf(&mut self, seed: &[u8; 32], first: usize, noise: &mut [Noise]);
}
