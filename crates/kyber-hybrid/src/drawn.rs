//! A generator that gives bytes which were drawn before.

use core::convert::Infallible;

use kyber_simd::rand_core::{TryCryptoRng, TryRng, utils};

/// It serves one draw, of all its bytes.
pub struct Drawn<'a>(pub &'a [u8]);

impl TryRng for Drawn<'_> {
    type Error = Infallible;

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.copy_from_slice(core::mem::take(&mut self.0));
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
