//! The operating system's generator.

use rand_core::{TryCryptoRng, TryRng, utils};

use crate::Error;

/// Fails with this crate's error, since mapping the error of a result would move its secret.
pub struct System;

impl TryRng for System {
    type Error = Error;

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        getrandom::fill(bytes).map_err(|_| Error::Randomness)
    }

    fn try_next_u32(&mut self) -> Result<u32, Error> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Error> {
        utils::next_word_via_fill(self)
    }
}

impl TryCryptoRng for System {}
