//! Drawing the random bytes of many items, for batches on a CPU or a GPU.

use rand_core::TryCryptoRng;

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
