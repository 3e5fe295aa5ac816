//! The batch.

use std::fmt;

use kyber_batch::{Batch, Ciphertext, EncapsulationKey, Error, Kem, ParameterSet, Seed};

use super::{KeyPair, Sent, Subject};
use crate::{Exhausted, Tape};

pub struct Batched<P: ParameterSet>(pub Batch<P>);

impl<P: ParameterSet> Batched<P> {
    fn kem(&self) -> Kem<P> {
        Kem::with_backend(self.0.backend())
    }
}

impl<P: ParameterSet> Subject for Batched<P> {
    fn lanes(&self) -> usize {
        self.0.lanes()
    }

    fn keys_from_seeds(&mut self, seeds: &[[u8; 64]]) -> Vec<KeyPair> {
        let seeds = seeds.iter().map(|seed| Seed::from_bytes(seed).unwrap());
        convert(self.0.keys_from_seeds(seeds))
    }

    fn generate(&mut self, count: usize, rng: &mut Tape<'_>) -> Result<Vec<KeyPair>, Exhausted> {
        self.0.generate_with_rng(count, rng).map(convert)
    }

    fn encapsulate(
        &mut self,
        eks: &[&[u8]],
        rng: &mut Tape<'_>,
    ) -> Result<Vec<Result<Sent, Error>>, Exhausted> {
        let results = self.0.encapsulate_encoded_with_rng(eks, rng)?;
        Ok(results.into_iter().map(|result| result.map(Sent::from)).collect())
    }

    fn encapsulate_prepared(
        &mut self,
        ek: &[u8],
        count: usize,
        rng: &mut Tape<'_>,
    ) -> Result<Vec<Sent>, Exhausted> {
        let key = self.kem().prepare_encapsulation_key(&EncapsulationKey::from_bytes(ek).unwrap());
        self.0.encapsulate_prepared_with_rng(&key, count, rng).map(convert)
    }

    fn decapsulate(&mut self, pairs: &[(&[u8], &[u8])]) -> Vec<[u8; 32]> {
        let kem = self.kem();
        let parse = |&(dk, c): &(&[u8], &[u8])| {
            (kem.key_from_expanded_bytes(dk).unwrap(), Ciphertext::from_bytes(c).unwrap())
        };
        self.0
            .decapsulate(pairs.iter().map(parse))
            .iter()
            .map(|secret| *secret.as_bytes())
            .collect()
    }

    fn decapsulate_prepared(&mut self, dk: &[u8], ciphertexts: &[&[u8]]) -> Vec<[u8; 32]> {
        let key =
            self.kem().prepare_decapsulation_key(&self.kem().key_from_expanded_bytes(dk).unwrap());
        let results = self.0.decapsulate_prepared_encoded(&key, ciphertexts);
        results.into_iter().map(|secret| *secret.unwrap().as_bytes()).collect()
    }
}

fn convert<T: Into<U>, U>(results: Vec<T>) -> Vec<U> {
    results.into_iter().map(T::into).collect()
}

impl<P: ParameterSet> fmt::Display for Batched<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}, batched", P::ALGORITHM, self.0.backend())
    }
}
