//! Where the random bytes of a group come from.

use core::convert::Infallible;

use kyber_simd::rand_core::TryCryptoRng;

use crate::slot::Slot;

/// A source of the bytes that go into [`Slot::seed`].
pub trait Source {
    type Error;

    /// Draws `len` bytes for each slot, in order.
    fn draw(&mut self, slots: &mut [Slot], len: usize) -> Result<(), Self::Error>;
}

/// For jobs that need no randomness, or bring their own.
pub struct NoDraws;

impl Source for NoDraws {
    type Error = Infallible;

    fn draw(&mut self, _slots: &mut [Slot], _len: usize) -> Result<(), Infallible> {
        Ok(())
    }
}

/// The caller's generator gets one call for each item, since some generators depend on where calls end.
pub struct Generator<'a, R: ?Sized>(pub &'a mut R);

impl<R: TryCryptoRng + ?Sized> Source for Generator<'_, R> {
    type Error = R::Error;

    fn draw(&mut self, slots: &mut [Slot], len: usize) -> Result<(), R::Error> {
        slots
            .iter_mut()
            .try_for_each(|slot| self.0.try_fill_bytes(&mut slot.seed.as_flattened_mut()[..len]))
    }
}

/// The operating system gets one call for a whole group, since each takes a good part of an operation.
#[cfg(feature = "getrandom")]
pub struct System;

#[cfg(feature = "getrandom")]
impl Source for System {
    type Error = kyber_simd::Error;

    fn draw(&mut self, slots: &mut [Slot], len: usize) -> Result<(), Self::Error> {
        use kyber_simd::backend::{MAX_WIDTH, Wiped};

        let fill =
            |bytes: &mut [u8]| getrandom::fill(bytes).map_err(|_| kyber_simd::Error::Randomness);
        match slots {
            [] => return Ok(()),
            [slot] => return fill(&mut slot.seed.as_flattened_mut()[..len]),
            _ => {}
        }
        let mut bytes = Wiped::<[u8; 64 * MAX_WIDTH]>::ZERO;
        fill(&mut bytes[..len * slots.len()])?;
        for (i, slot) in slots.iter_mut().enumerate() {
            slot.seed.as_flattened_mut()[..len].copy_from_slice(&bytes[len * i..][..len]);
        }
        Ok(())
    }
}
