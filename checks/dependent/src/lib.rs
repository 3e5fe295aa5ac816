//! The part that builds without an operating system.

#![no_std]

use kyber_batch::rand_core::TryCryptoRng;
use kyber_batch::{Batch, MlKem768};

/// Whether both sides of a batch of exchanges agree.
pub fn exchange<R: TryCryptoRng>(count: usize, rng: &mut R) -> Result<bool, R::Error> {
    let mut batch = Batch::<MlKem768>::new();
    let keys = batch.generate_with_rng(count, rng)?;
    let sent = batch.encapsulate_with_rng(keys.iter().map(|dk| dk.encapsulation_key()), rng)?;
    let received = batch.decapsulate(keys.iter().zip(sent.iter().map(|(c, _)| c)));
    Ok(sent.iter().map(|(_, secret)| secret).eq(&received))
}
