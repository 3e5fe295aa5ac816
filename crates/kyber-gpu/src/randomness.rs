//! Where the random bytes of a chunk come from. They are always drawn on the host.

use kyber_simd::rand_core::TryCryptoRng;

use crate::{GpuError, WithRngError};

/// The most that an item takes.
pub const MAX_DRAW: usize = 64;

pub trait Source {
    type Error: From<GpuError>;

    /// False for jobs that need no randomness, or bring their own.
    const DRAWS: bool = true;

    /// Fills `bytes` for several items, in order, each of which takes `each`.
    fn draw(&mut self, bytes: &mut [u8], each: usize) -> Result<(), Self::Error>;
}

pub struct NoDraws;

impl Source for NoDraws {
    type Error = GpuError;
    const DRAWS: bool = false;

    fn draw(&mut self, _bytes: &mut [u8], _each: usize) -> Result<(), GpuError> {
        Ok(())
    }
}

/// The caller's generator gets one call for each item, since some generators depend on where calls end.
pub struct Generator<'a, R: ?Sized>(pub &'a mut R);

impl<R: TryCryptoRng + ?Sized> Source for Generator<'_, R> {
    type Error = WithRngError<R::Error>;

    fn draw(&mut self, bytes: &mut [u8], each: usize) -> Result<(), Self::Error> {
        let mut items = bytes.chunks_mut(each);
        items.try_for_each(|item| self.0.try_fill_bytes(item)).map_err(WithRngError::Rng)
    }
}

/// The operating system gets one call for all of them.
pub struct System;

impl Source for System {
    type Error = GpuError;

    fn draw(&mut self, bytes: &mut [u8], _each: usize) -> Result<(), GpuError> {
        getrandom::fill(bytes).map_err(|_| GpuError::Randomness)
    }
}
