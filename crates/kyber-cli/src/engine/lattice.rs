//! ML-KEM and Kyber run in batches, on a CPU or a GPU.

use std::sync::Once;

use kyber_batch::Batch;
use kyber_simd::{
    Backend, Ciphertext, DecapsulationKey, EncapsulationKey, Kem, PreparedDecapsulationKey,
    PreparedEncapsulationKey, Seed, SharedSecret,
};

use super::{Encapsulations, Engine, Engines, Scheme};
use crate::machine::Machine;
use crate::read::{Lattice, Result};

impl<P: Lattice> Scheme for P {
    type PreparedPublic = PreparedEncapsulationKey<P>;
    type PreparedPrivate = PreparedDecapsulationKey<P>;

    fn engines(Machine { backend, gpu, .. }: Machine) -> Result<Engines<P>> {
        if let Some(gpu) = gpu {
            return gpu.engines();
        }
        let make = move || Box::new(Batch::<P>::with_backend(backend)) as _;
        Ok(Engines { chunk_len: None, make: Box::new(make) })
    }

    fn prepare_public(backend: Backend, key: &Self::Public) -> Self::PreparedPublic {
        Kem::with_backend(backend).prepare_encapsulation_key(key)
    }

    fn prepare_private(backend: Backend, key: &Self::Private) -> Self::PreparedPrivate {
        Kem::with_backend(backend).prepare_decapsulation_key(key)
    }

    fn note_oddities(key: &Self::Private) {
        note_if_unreduced(key);
    }
}

impl<P: Lattice> Engine<P> for Batch<P> {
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

/// FIPS 203 lets the coefficients of ŝ be q or more, but some programs do not. This says so once.
fn note_if_unreduced<P: Lattice>(key: &DecapsulationKey<P>) {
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
