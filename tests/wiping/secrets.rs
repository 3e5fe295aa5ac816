//! One exchange, every secret in it, and a search for them.

use std::collections::BTreeSet;
use std::mem::MaybeUninit;

use kyber_batch::backend::{Family, Parameters};
use kyber_batch::{DecapsulationKey, Kem, ParameterSet};
use sha3::{Digest, Sha3_256, Sha3_512};
use shake::{ExtendableOutput, Shake256};

use crate::stack::as_found;

/// Each eight bytes of each secret, in order, so that a spilled Keccak word is found too.
pub struct Secrets(Vec<(u64, &'static str)>);

impl Secrets {
    pub fn new(named: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> Self {
        let mut words = Vec::new();
        for (name, bytes) in named {
            words.extend(bytes.as_chunks().0.iter().map(|&word| (u64::from_ne_bytes(word), name)));
        }
        words.sort_unstable();
        Self(words)
    }

    /// Those of generating `dk`, and of encapsulating to it with `random`.
    pub fn of<P: ParameterSet>(kem: Kem<P>, dk: &DecapsulationKey<P>, random: &[u8; 32]) -> Self {
        let Parameters { family, k, .. } = Parameters::of(P::ALGORITHM);
        let (seed, ek) = (dk.seed().unwrap().as_bytes(), dk.encapsulation_key());
        let (d_and_k, m) = match family {
            Family::MlKem => ([&seed[..32], &[k as u8]].concat(), *random),
            Family::Kyber => (seed[..32].to_vec(), Sha3_256::digest(random).into()),
        };
        let sigma = Sha3_512::digest(d_and_k)[32..].to_vec();
        let k_and_r = Sha3_512::digest([m, Sha3_256::digest(ek).into()].concat());
        let noise = |seed: &[u8], count: usize| {
            let mut outputs = vec![[0; 128]; count];
            for (n, output) in (0..).zip(&mut outputs) {
                Shake256::digest_xof([seed, &[n]].concat(), output);
            }
            outputs.concat()
        };
        let s_hat = dk.to_expanded_bytes().as_bytes()[..384 * k].to_vec();
        let decoded = s_hat.as_chunks().0.iter().flat_map(|&[a, b, c]: &[u8; 3]| {
            let pair = u32::from_le_bytes([a, b, c, 0]);
            [pair as u16 & 0xfff, (pair >> 12) as u16].into_iter().flat_map(u16::to_ne_bytes)
        });
        Self::new([
            ("the seed", seed.to_vec()),
            ("ŝ decoded", decoded.collect()),
            ("ŝ", s_hat),
            ("the noise of the key", noise(&sigma, 2 * k)),
            ("σ", sigma),
            ("the message", [*random, m].concat()),
            ("K or r", k_and_r.to_vec()),
            ("the noise of the ciphertext", noise(&k_and_r[32..], 2 * k + 1)),
            ("the shared secret", kem.encapsulate_deterministic(ek, random).1.as_bytes().to_vec()),
        ])
    }

    /// The same, but for the pieces of `bytes`.
    #[allow(dead_code, reason = "only one of the two test programs calls it")]
    pub fn without(&self, bytes: &[u8]) -> Self {
        let is_kept = |(word, _): &&(u64, _)| !bytes.as_chunks().0.contains(&word.to_ne_bytes());
        Self(self.0.iter().filter(is_kept).copied().collect())
    }

    /// The names of those that have a piece anywhere in `memory`.
    pub fn found_in(&self, memory: &[u8]) -> BTreeSet<&'static str> {
        // Most of a searched stack was never reached.
        let untouched = memory.as_chunks().0.iter().take_while(|&&word| word == [0; 8]).count();
        let words = memory[8 * untouched.saturating_sub(1)..]
            .array_windows()
            .map(|&window| u64::from_ne_bytes(window));
        let places = words
            .filter(|&word| word != 0)
            .filter_map(|word| self.0.binary_search_by_key(&word, |&(secret, _)| secret).ok());
        places.map(|place| self.0[place].1).collect()
    }

    /// Checks that `value` holds some of them, and that its storage holds none once it is dropped.
    pub fn assert_wiped_on_drop<T>(&self, value: T) {
        let mut storage = MaybeUninit::new(value);
        let search = |storage: &mut MaybeUninit<T>| self.found_in(as_found(storage));
        let name = std::any::type_name::<T>();
        assert!(!search(&mut storage).is_empty(), "the search finds nothing in a live {name}");
        // SAFETY: the value is live, and is not used again.
        unsafe { storage.assume_init_drop() };
        assert_eq!(search(&mut storage), [].into(), "in a dropped {name}");
    }
}
