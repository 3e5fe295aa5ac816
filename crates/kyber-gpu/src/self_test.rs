//! The known-answer test at start-up. Each driver compiles the kernels anew, and some compilers are wrong.
//!
//! The inputs are fixed, and the answers are the CPU's. They cover every kernel, more than one tile, a matrix
//! entry that needs a fourth block, keys that fail the modulus check and the hash check, and implicit rejection.

use kyber_simd::backend::parts;
use kyber_simd::{
    Ciphertext, DecapsulationKey, EncapsulationKey, Error, ExpandedKey, ParameterSet, Seed,
    SharedSecret,
};

use crate::records::{SECRET_LEN, Status};
use crate::staging::Randomness;
use crate::{GpuBatch, GpuError};

const COUNT: usize = 70;
/// The item whose keys are spoilt.
const REFUSED: usize = 1;

type Sent<P> = (Ciphertext<P>, SharedSecret);

/// The seed of an item, and in its first half the item's other random bytes.
fn bytes_of(item: usize) -> [u8; 64] {
    std::array::from_fn(|i| (item + 37 * i) as u8)
}

pub fn seeds<P: ParameterSet>() -> impl Iterator<Item = Seed<P>> {
    (0..COUNT).map(|item| Seed::from_bytes(&bytes_of(item)).expect("64 bytes"))
}

/// Gives each item in turn its fixed bytes.
fn fixed_draws() -> impl FnMut(&mut [u8], usize) -> Result<(), GpuError> {
    let mut numbers = 0..;
    move |bytes, each| {
        for (item, number) in bytes.chunks_mut(each).zip(&mut numbers) {
            item.copy_from_slice(&bytes_of(number)[..each]);
        }
        Ok(())
    }
}

pub fn run<P: ParameterSet>(batch: &mut GpuBatch<P>) -> Result<(), GpuError> {
    let kem = kyber_simd::kem::<P>();
    let encapsulate = |item, dk: &DecapsulationKey<P>| {
        parts::encapsulate(kem, dk.encapsulation_key().as_bytes(), &bytes_of(item).as_chunks().0[0])
    };
    let [mut eks, mut dks, mut cs, mut secrets] =
        [EncapsulationKey::<P>::LEN, ExpandedKey::<P>::LEN, Ciphertext::<P>::LEN, SECRET_LEN]
            .map(|len| vec![0; COUNT * len]);
    let mut statuses = [Ok(()); COUNT];

    let keys: Vec<_> = seeds().map(|seed| kem.key_from_seed(&seed)).collect();
    let all_seeds: Vec<_> = (0..COUNT).flat_map(bytes_of).collect();
    batch.keys_from_seeds_flat(&all_seeds, &mut eks, &mut dks)?;
    let expanded: Vec<_> = keys.iter().map(DecapsulationKey::to_expanded_bytes).collect();
    require("generate", holds(&dks, expanded.iter().map(ExpandedKey::as_bytes), None))?;

    let sent: Vec<_> = keys.iter().enumerate().map(|(item, dk)| encapsulate(item, dk)).collect();
    eks[REFUSED * EncapsulationKey::<P>::LEN + 400..][..3].fill(0xff);
    let randomness = Randomness::Caller(&mut fixed_draws());
    batch.encapsulate_flat_from(&eks, &mut cs, &mut secrets, &mut statuses, randomness, None)?;
    require("encapsulate", refuses_one(&statuses, Error::UnreducedKey))?;
    require("encapsulate", holds_sent(&cs, &secrets, &sent, Some(REFUSED)))?;

    let altered = every_other_altered(&sent, &mut cs);
    // This is the last byte of H(ek), which only z follows.
    dks[(REFUSED + 1) * ExpandedKey::<P>::LEN - 33] ^= 1;
    batch.decapsulate_flat(&dks, &cs, &mut secrets, &mut statuses)?;
    let expected: Vec<_> =
        keys.iter().zip(&altered).map(|(dk, c)| kem.decapsulate(dk, c)).collect();
    require("decapsulate", refuses_one(&statuses, Error::InconsistentKey))?;
    require("decapsulate", holds(&secrets, expected.iter().map(secret_bytes), Some(REFUSED)))?;

    let sent: Vec<_> = (0..COUNT).map(|item| encapsulate(item, &keys[0])).collect();
    let public = kem.prepare_encapsulation_key(keys[0].encapsulation_key());
    let randomness = Randomness::Caller(&mut fixed_draws());
    batch.encapsulate_prepared_flat_from(&public, &mut cs, &mut secrets, randomness)?;
    require("encapsulate_prepared", holds_sent(&cs, &secrets, &sent, None))?;

    let altered = every_other_altered(&sent, &mut cs);
    let private = kem.prepare_decapsulation_key(&keys[0]);
    batch.decapsulate_prepared_flat(&private, &cs, &mut secrets)?;
    let expected: Vec<_> = altered.iter().map(|c| private.decapsulate(c)).collect();
    require("decapsulate_prepared", holds(&secrets, expected.iter().map(secret_bytes), None))
}

/// Returns the ciphertexts, and writes them to `buffer`. The altered bits are spread from the first byte to the last.
fn every_other_altered<P: ParameterSet>(sent: &[Sent<P>], buffer: &mut [u8]) -> Vec<Ciphertext<P>> {
    let alter = |(item, (bytes, (c, _))): (usize, (&mut [u8], &Sent<P>))| {
        bytes.copy_from_slice(c.as_bytes());
        bytes[item * (Ciphertext::<P>::LEN - 1) / (COUNT - 1)] ^= item as u8 & 1;
        parts::ciphertext(bytes)
    };
    buffer.chunks_mut(Ciphertext::<P>::LEN).zip(sent).enumerate().map(alter).collect()
}

/// Whether `buffer` holds the `expected` items, leaving out the one that is `skipped`.
fn holds<'a>(
    buffer: &[u8],
    expected: impl Iterator<Item = &'a [u8]>,
    skipped: Option<usize>,
) -> bool {
    let mut items = buffer.chunks(buffer.len() / COUNT).zip(expected).enumerate();
    items.all(|(item, (found, expected))| found == expected || Some(item) == skipped)
}

fn holds_sent<P: ParameterSet>(
    cs: &[u8],
    secrets: &[u8],
    sent: &[Sent<P>],
    skipped: Option<usize>,
) -> bool {
    holds(cs, sent.iter().map(|(c, _)| c.as_bytes()), skipped)
        && holds(secrets, sent.iter().map(|(_, secret)| secret_bytes(secret)), skipped)
}

fn secret_bytes(secret: &SharedSecret) -> &[u8] {
    secret.as_bytes()
}

fn refuses_one(statuses: &[Status], error: Error) -> bool {
    let expected = (0..COUNT).map(|item| if item == REFUSED { Err(error) } else { Ok(()) });
    statuses.iter().copied().eq(expected)
}

fn require(kernel: &'static str, is_right: bool) -> Result<(), GpuError> {
    is_right.then_some(()).ok_or(GpuError::SelfTest { kernel })
}
