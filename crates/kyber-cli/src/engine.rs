//! The cryptography on one chunk of records.

use std::sync::Once;

use kyber_batch::Batch;
use kyber_simd::{
    Ciphertext, DecapsulationKey, EncapsulationKey, PreparedDecapsulationKey,
    PreparedEncapsulationKey, Seed, SharedSecret,
};

use crate::read::{Decoder, Kind, PrivateKey, Record, Result, Set};

pub type Encapsulations<P> = Vec<(Ciphertext<P>, SharedSecret)>;

/// The source of each thread's engine.
pub struct Engines<P: Set> {
    /// The records that an engine wants at once, if that is more than a CPU takes.
    pub chunk_len: Option<usize>,
    pub make: Box<dyn Fn() -> Box<dyn Engine<P>> + Sync>,
}

/// One thread's means of running batches, on a CPU or a GPU.
pub trait Engine<P: Set> {
    fn generate(&mut self, count: usize) -> Result<Vec<DecapsulationKey<P>>>;

    fn keys_from_seeds(&mut self, seeds: Vec<&Seed<P>>) -> Result<Vec<DecapsulationKey<P>>>;

    fn encapsulate(&mut self, keys: &[EncapsulationKey<P>]) -> Result<Encapsulations<P>>;

    fn encapsulate_prepared(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        count: usize,
    ) -> Result<Encapsulations<P>>;

    fn decapsulate(
        &mut self,
        keys: &[DecapsulationKey<P>],
        ciphertexts: &[Ciphertext<P>],
    ) -> Result<Vec<SharedSecret>>;

    fn decapsulate_prepared(
        &mut self,
        key: &PreparedDecapsulationKey<P>,
        ciphertexts: &[Ciphertext<P>],
    ) -> Result<Vec<SharedSecret>>;
}

impl<P: Set> Engine<P> for Batch<P> {
    fn generate(&mut self, count: usize) -> Result<Vec<DecapsulationKey<P>>> {
        Ok(self.generate(count)?)
    }

    fn keys_from_seeds(&mut self, seeds: Vec<&Seed<P>>) -> Result<Vec<DecapsulationKey<P>>> {
        Ok(self.keys_from_seeds(seeds))
    }

    fn encapsulate(&mut self, keys: &[EncapsulationKey<P>]) -> Result<Encapsulations<P>> {
        Ok(self.encapsulate(keys)?)
    }

    fn encapsulate_prepared(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        count: usize,
    ) -> Result<Encapsulations<P>> {
        Ok(self.encapsulate_prepared(key, count)?)
    }

    fn decapsulate(
        &mut self,
        keys: &[DecapsulationKey<P>],
        ciphertexts: &[Ciphertext<P>],
    ) -> Result<Vec<SharedSecret>> {
        Ok(self.decapsulate(keys.iter().zip(ciphertexts)))
    }

    fn decapsulate_prepared(
        &mut self,
        key: &PreparedDecapsulationKey<P>,
        ciphertexts: &[Ciphertext<P>],
    ) -> Result<Vec<SharedSecret>> {
        Ok(self.decapsulate_prepared(key, ciphertexts))
    }
}

impl<P: Set> dyn Engine<P> + '_ {
    pub fn private_keys<'a>(
        &mut self,
        decoder: &Decoder<P>,
        records: impl ExactSizeIterator<Item = &'a Record>,
    ) -> Result<Vec<DecapsulationKey<P>>> {
        let keys = collect_exactly(records.map(|record| decoder.private_key_or_seed(record)))?;
        let seeds = keys.iter().filter_map(|key| match key {
            PrivateKey::Seed(seed) => Some(seed),
            PrivateKey::Whole(_) => None,
        });
        // A vector tells the batch its length, so that the results are allocated once.
        let expanded = self.keys_from_seeds(seeds.collect())?;
        if expanded.len() == keys.len() {
            return Ok(expanded);
        }
        let mut expanded = expanded.into_iter();
        let in_order = keys.into_iter().map(|key| match key {
            PrivateKey::Seed(_) => expanded.next().expect("each seed gave a key"),
            PrivateKey::Whole(key) => {
                note_if_unreduced(&key);
                *key
            }
        });
        Ok(in_order.collect())
    }

    /// The public key of each record, be it of a public or a private key.
    pub fn public_halves(
        &mut self,
        decoder: &Decoder<P>,
        records: &[Record],
    ) -> Result<Vec<EncapsulationKey<P>>> {
        if records.iter().all(|record| record.kind == Kind::PrivateKey) {
            let keys = self.private_keys(decoder, records.iter())?;
            return Ok(keys.iter().map(|key| key.encapsulation_key().clone()).collect());
        }
        collect_exactly(records.iter().map(|record| decoder.public_half(record)))
    }
}

/// FIPS 203 lets the coefficients of ŝ be q or more, but some programs do not. This says so once.
pub fn note_if_unreduced<P: Set>(key: &DecapsulationKey<P>) {
    const Q: u32 = 3329;
    static ONCE: Once = Once::new();
    // ŝ starts the expanded key, and is as long as the public key without ρ.
    let expanded = key.to_expanded_bytes();
    let (pairs, _) = expanded.as_bytes()[..EncapsulationKey::<P>::LEN - 32].as_chunks();
    // A coefficient above q − 1 makes the difference wrap and sets its top bit, with no branch on it.
    let borrows = pairs.iter().fold(0, |borrows, &[low, middle, high]| {
        let pair = u32::from_le_bytes([low, middle, high, 0]);
        borrows | (Q - 1).wrapping_sub(pair & 0xfff) | (Q - 1).wrapping_sub(pair >> 12)
    });
    if borrows >> 31 == 1 {
        let note = "a private key has coefficients that are not below 3329. FIPS 203 allows that, \
                    but OpenSSL and BoringSSL refuse such a key";
        ONCE.call_once(|| crate::tell("note", note));
    }
}

/// Allocates once. `collect` cannot know that no item fails, and would copy and wipe as it grows.
pub fn collect_exactly<T>(items: impl ExactSizeIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut all = Vec::with_capacity(items.len());
    for item in items {
        all.push(item?);
    }
    Ok(all)
}
