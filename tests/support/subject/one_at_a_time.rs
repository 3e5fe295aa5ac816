//! A loop over the single operations.
//!
//! A key in bytes can be parsed and then used, or go into one call that does both. The items take turns.

use std::fmt;

use kyber_simd::{Ciphertext, EncapsulationKey, Error, Kem, ParameterSet, Seed};

use super::{KeyPair, Sent, Subject};
use crate::{Exhausted, Tape};

pub struct OneAtATime<P: ParameterSet>(pub Kem<P>);

impl<P: ParameterSet> Subject for OneAtATime<P> {
    fn keys_from_seeds(&mut self, seeds: &[[u8; 64]]) -> Vec<KeyPair> {
        let seeds = seeds.iter().map(|seed| Seed::from_bytes(seed).unwrap());
        seeds.map(|seed| self.0.key_from_seed(&seed).into()).collect()
    }

    fn generate(&mut self, count: usize, rng: &mut Tape<'_>) -> Result<Vec<KeyPair>, Exhausted> {
        (0..count).map(|_| self.0.generate_with_rng(rng).map(KeyPair::from)).collect()
    }

    fn encapsulate(
        &mut self,
        eks: &[&[u8]],
        rng: &mut Tape<'_>,
    ) -> Result<Vec<Result<Sent, Error>>, Exhausted> {
        let mut encapsulate = |i: usize, ek: &[u8]| match (i % 2, EncapsulationKey::from_bytes(ek))
        {
            (0, _) => Ok(self.0.encapsulate_encoded_with_rng(ek, rng)?.map(Sent::from)),
            (_, Ok(ek)) => Ok(Ok(self.0.encapsulate_with_rng(&ek, rng)?.into())),
            (_, Err(error)) => Ok(Err(error)),
        };
        eks.iter().enumerate().map(|(i, ek)| encapsulate(i, ek)).collect()
    }

    fn encapsulate_prepared(
        &mut self,
        ek: &[u8],
        count: usize,
        rng: &mut Tape<'_>,
    ) -> Result<Vec<Sent>, Exhausted> {
        let key = self.0.prepare_encapsulation_key(&EncapsulationKey::from_bytes(ek).unwrap());
        (0..count).map(|_| key.encapsulate_with_rng(rng).map(Sent::from)).collect()
    }

    fn decapsulate(&mut self, pairs: &[(&[u8], &[u8])]) -> Vec<[u8; 32]> {
        let decapsulate = |(i, &(dk, c)): (usize, &(&[u8], &[u8]))| {
            let c = Ciphertext::from_bytes(c).unwrap();
            let secret = match i % 2 {
                0 => self.0.decapsulate_expanded(dk, &c).unwrap(),
                _ => self.0.decapsulate(&self.0.key_from_expanded_bytes(dk).unwrap(), &c),
            };
            *secret.as_bytes()
        };
        pairs.iter().enumerate().map(decapsulate).collect()
    }

    fn decapsulate_prepared(&mut self, dk: &[u8], ciphertexts: &[&[u8]]) -> Vec<[u8; 32]> {
        let key = self.0.prepare_decapsulation_key(&self.0.key_from_expanded_bytes(dk).unwrap());
        let ciphertexts = ciphertexts.iter().map(|c| Ciphertext::from_bytes(c).unwrap());
        ciphertexts.map(|c| *key.decapsulate(&c).as_bytes()).collect()
    }
}

impl<P: ParameterSet> fmt::Display for OneAtATime<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}, one at a time", P::ALGORITHM, self.0.backend())
    }
}
