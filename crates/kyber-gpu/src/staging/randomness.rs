//! The random bytes at the start of input records. They are always drawn on the host.

use std::sync::atomic::{AtomicBool, Ordering};

use kyber_simd::backend::{Draw, Wiped};

use super::Inputs;
use crate::GpuError;
use crate::records::SEED_LEN;

/// The items that share one call to the operating system.
const ITEMS_PER_CALL: usize = 64;

pub enum Randomness<'a, E> {
    /// The job needs none, or its items bring their own.
    None,
    /// From the operating system, on several threads.
    System,
    /// From the caller's generator: in the order of the items, and nothing for one that the host has refused.
    Caller(Draw<'a, E>),
}

impl<E: From<GpuError>> Randomness<'_, E> {
    pub fn draw_into(&mut self, inputs: &mut Inputs<'_>) -> Result<(), E> {
        match self {
            Self::None => Ok(()),
            Self::System => Ok(draw_from_system(inputs)?),
            Self::Caller(draw) => {
                let len = inputs.drawn_len;
                let items =
                    (0..inputs.intake.count).zip(inputs.records.chunks_mut(inputs.record_len));
                let mut accepted = items.filter(|&(i, _)| inputs.intake.status(i).is_ok());
                accepted.try_for_each(|(_, record)| draw(&mut record[..len], len))
            }
        }
    }
}

fn draw_from_system(inputs: &mut Inputs<'_>) -> Result<(), GpuError> {
    let Inputs { record_len, drawn_len, threads, .. } = *inputs;
    let count = inputs.intake.count;
    let records = &mut inputs.records[..count * record_len];
    let has_failed = AtomicBool::new(false);
    threads.run(records.chunks_mut(threads.share_of(count) * record_len), |share| {
        if scatter_random_bytes(share, record_len, drawn_len).is_err() {
            has_failed.store(true, Ordering::Relaxed);
        }
    });
    if has_failed.into_inner() { Err(GpuError::Randomness) } else { Ok(()) }
}

fn scatter_random_bytes(
    records: &mut [u8],
    record_len: usize,
    drawn_len: usize,
) -> Result<(), getrandom::Error> {
    if drawn_len == record_len {
        return getrandom::fill(records);
    }
    let mut bytes = Wiped::<[u8; SEED_LEN * ITEMS_PER_CALL]>::ZERO;
    for records in records.chunks_mut(ITEMS_PER_CALL * record_len) {
        let bytes = &mut bytes[..records.len() / record_len * drawn_len];
        getrandom::fill(bytes)?;
        for (record, bytes) in records.chunks_mut(record_len).zip(bytes.chunks(drawn_len)) {
            record[..drawn_len].copy_from_slice(bytes);
        }
    }
    Ok(())
}
