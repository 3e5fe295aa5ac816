//! Drawing the random bytes of many items, for batches on a CPU or a GPU, and handing on bytes that were drawn before.

use core::convert::Infallible;

use rand_core::{TryCryptoRng, TryRng, utils};

/// Fills a buffer with the random bytes of several items, in order. The second argument is how many
/// each item takes.
pub type Draw<'a, E> = &'a mut dyn FnMut(&mut [u8], usize) -> Result<(), E>;

/// A [`Draw`] from the caller's generator, whose errors go through `convert`.
///
/// It makes one call for each item, since the output of some generators depends on where calls end.
pub fn draw_from<R: TryCryptoRng + ?Sized, E>(
    rng: &mut R,
    convert: fn(R::Error) -> E,
) -> impl FnMut(&mut [u8], usize) -> Result<(), E> {
    move |mut bytes, each| {
        while let Some(item) = bytes.split_off_mut(..each.max(1)) {
            rng.try_fill_bytes(item).map_err(convert)?;
        }
        Ok(())
    }
}

/// A generator that hands out bytes which were drawn before, in order. It panics if they run out.
pub struct Drawn<'a>(pub &'a [u8]);

impl TryRng for Drawn<'_> {
    type Error = Infallible;

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.copy_from_slice(self.0.split_off(..bytes.len()).expect("enough were drawn"));
        Ok(())
    }

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }
}

impl TryCryptoRng for Drawn<'_> {}
