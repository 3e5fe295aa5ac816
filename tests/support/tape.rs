//! A generator that plays given bytes.

use std::{error::Error, fmt};

use kyber_simd::rand_core::{TryCryptoRng, TryRng};

/// Plays its bytes in order, notes the size of each draw, and fails when too few are left.
pub struct Tape<'a> {
    /// The bytes not yet drawn.
    pub rest: &'a [u8],
    /// The size of each successful draw.
    pub draws: Vec<usize>,
}

/// The error of a [`Tape`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exhausted;

impl<'a> Tape<'a> {
    /// A tape of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, draws: Vec::new() }
    }
}

impl TryRng for Tape<'_> {
    type Error = Exhausted;

    fn try_next_u32(&mut self) -> Result<u32, Exhausted> {
        panic!("the library promises to draw bytes")
    }

    fn try_next_u64(&mut self) -> Result<u64, Exhausted> {
        panic!("the library promises to draw bytes")
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Exhausted> {
        bytes.copy_from_slice(self.rest.split_off(..bytes.len()).ok_or(Exhausted)?);
        self.draws.push(bytes.len());
        Ok(())
    }
}

impl TryCryptoRng for Tape<'_> {}

impl fmt::Display for Exhausted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the tape has too few bytes left")
    }
}

impl Error for Exhausted {}
