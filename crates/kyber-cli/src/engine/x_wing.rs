//! X-Wing runs one operation at a time, since the curve takes most of its time.

use kyber_hybrid::{
    Backend, Ciphertext, DecapsulationKey, EncapsulationKey, PreparedDecapsulationKey,
    PreparedEncapsulationKey, Seed, SharedSecret, XWing,
};

use super::{Encapsulations, Engine, Engines, Scheme, collect_exactly};
use crate::machine::Machine;
use crate::read::{Problem, Result};

impl Scheme for XWing {
    type PreparedPublic = PreparedEncapsulationKey;
    type PreparedPrivate = PreparedDecapsulationKey;

    fn engines(Machine { backend, gpu, .. }: Machine) -> Result<Engines<Self>> {
        if gpu.is_some() {
            return Err(
                Problem::usage("X-Wing does not run on a GPU").remedy("leave out --backend")
            );
        }
        Ok(Engines {
            chunk_len: None,
            make: Box::new(move || Box::new(Self::with_backend(backend))),
        })
    }

    fn prepare_public(backend: Backend, key: &EncapsulationKey) -> PreparedEncapsulationKey {
        Self::with_backend(backend).prepare_encapsulation_key(key)
    }

    fn prepare_private(backend: Backend, key: &DecapsulationKey) -> PreparedDecapsulationKey {
        Self::with_backend(backend).prepare_decapsulation_key(key)
    }
}

impl Engine<Self> for XWing {
    fn generate(&mut self, count: usize) -> Result<Vec<DecapsulationKey>> {
        collect_exactly((0..count).map(|_| Ok(Self::generate(self)?)))
    }

    fn keys_from_seeds(&mut self, seeds: Vec<&Seed>) -> Result<Vec<DecapsulationKey>> {
        Ok(seeds.into_iter().map(|seed| self.key_from_seed(seed)).collect())
    }

    fn encapsulate(&mut self, keys: &[EncapsulationKey]) -> Result<Encapsulations<Self>> {
        collect_exactly(keys.iter().map(|key| Ok(Self::encapsulate(self, key)?)))
    }

    fn encapsulate_prepared(
        &mut self,
        key: &PreparedEncapsulationKey,
        count: usize,
    ) -> Result<Encapsulations<Self>> {
        collect_exactly((0..count).map(|_| Ok(key.encapsulate()?)))
    }

    fn decapsulate(
        &mut self,
        keys: &[DecapsulationKey],
        ciphertexts: &[Ciphertext],
    ) -> Result<Vec<SharedSecret>> {
        let pairs = keys.iter().zip(ciphertexts);
        Ok(pairs
            .map_while(|(key, ciphertext)| Self::decapsulate(self, key, ciphertext).ok())
            .collect())
    }

    fn decapsulate_prepared(
        &mut self,
        key: &PreparedDecapsulationKey,
        ciphertexts: &[Ciphertext],
    ) -> Result<Vec<SharedSecret>> {
        Ok(ciphertexts.iter().map_while(|ciphertext| key.decapsulate(ciphertext).ok()).collect())
    }
}
