//! What the conformance tests run against: an algorithm on a backend, many items at a time.
//!
//! Everything crosses as bytes, so each test is compiled once. A new way into the library joins all
//! of the tests by implementing [`Subject`] and appearing in [`subjects`].

mod batched;
#[cfg(feature = "gpu")]
pub mod device;
mod one_at_a_time;
#[cfg(feature = "fpga")]
pub mod simulated;

use std::fmt::Display;

use kyber_batch::Batch;
use kyber_simd::{
    Algorithm, Backend, Ciphertext, DecapsulationKey, Error, Kem, ParameterSet, SharedSecret,
};

use self::batched::Batched;
use self::one_at_a_time::OneAtATime;
use crate::{Exhausted, Tape, scope, with_parameter_set};

/// The operations of the KEM. Results are in the order of the inputs, and inputs are valid unless
/// the method can return an [`Error`]. `Display` names the subject in a failure.
pub trait Subject: Display {
    /// How many operations run at once.
    fn lanes(&self) -> usize {
        1
    }

    /// Derives the key of each seed, d ‖ z.
    fn keys_from_seeds(&mut self, seeds: &[[u8; 64]]) -> Vec<KeyPair>;

    /// Generates `count` keys.
    fn generate(&mut self, count: usize, rng: &mut Tape<'_>) -> Result<Vec<KeyPair>, Exhausted>;

    /// Checks each key, and encapsulates to those that pass.
    fn encapsulate(
        &mut self,
        eks: &[&[u8]],
        rng: &mut Tape<'_>,
    ) -> Result<Vec<Result<Sent, Error>>, Exhausted>;

    /// Prepares `ek`, and encapsulates to it `count` times.
    fn encapsulate_prepared(
        &mut self,
        ek: &[u8],
        count: usize,
        rng: &mut Tape<'_>,
    ) -> Result<Vec<Sent>, Exhausted>;

    /// Decapsulates each pair of an expanded key and a ciphertext.
    fn decapsulate(&mut self, pairs: &[(&[u8], &[u8])]) -> Vec<[u8; 32]>;

    /// Prepares the expanded key `dk`, and decapsulates each ciphertext with it.
    fn decapsulate_prepared(&mut self, dk: &[u8], ciphertexts: &[&[u8]]) -> Vec<[u8; 32]>;

    /// Checks an expanded key, unless this subject leaves that to `Kem::key_from_expanded_bytes`.
    fn check_expanded_key(&mut self, _dk: &[u8]) -> Option<Result<(), Error>> {
        None
    }

    /// [`Self::encapsulate`] to valid keys, with exactly the `randomness` that they need.
    fn encapsulate_valid(&mut self, eks: &[&[u8]], randomness: &[[u8; 32]]) -> Vec<Sent> {
        let mut tape = Tape::new(randomness.as_flattened());
        let results = self.encapsulate(eks, &mut tape).expect("32 bytes for each key");
        assert!(tape.rest.is_empty(), "{self} left randomness unused");
        results.into_iter().map(|result| result.expect("a valid key")).collect()
    }
}

/// Every subject for `algorithm`, on every backend in [`scope`].
///
/// With `KYBER_TEST_SUBJECT=gpu` or `fpga` in the environment, that device is the only subject instead.
pub fn subjects(algorithm: Algorithm) -> Vec<Box<dyn Subject>> {
    match std::env::var("KYBER_TEST_SUBJECT").as_deref() {
        Err(_) => {}
        #[cfg(feature = "gpu")]
        Ok("gpu") => return vec![device::subject(algorithm)],
        #[cfg(feature = "fpga")]
        Ok("fpga") => return vec![Box::new(simulated::Core::start(algorithm, &[]))],
        Ok(other) => {
            panic!("no subject '{other}': there are `gpu` and `fpga`, each with its feature")
        }
    }
    let on = |backend| with_parameter_set!(algorithm, subjects_on(backend));
    scope::backends().into_iter().flat_map(on).collect()
}

fn subjects_on<P: ParameterSet>(backend: Backend) -> Vec<Box<dyn Subject>> {
    vec![
        Box::new(OneAtATime(Kem::<P>::with_backend(backend))),
        Box::new(Batched(Batch::<P>::with_backend(backend))),
    ]
}

/// The plainest subject, which the published answers vouch for: the portable backend, one at a time.
pub fn reference(algorithm: Algorithm) -> Box<dyn Subject> {
    fn portable<P: ParameterSet>() -> Box<dyn Subject> {
        Box::new(OneAtATime(Kem::<P>::with_backend(Backend::PORTABLE)))
    }
    with_parameter_set!(algorithm, portable())
}

/// A key pair in the byte formats of FIPS 203.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyPair {
    /// The encapsulation key.
    pub ek: Vec<u8>,
    /// The expanded decapsulation key.
    pub dk: Vec<u8>,
}

/// The result of an encapsulation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sent {
    /// The ciphertext.
    pub c: Vec<u8>,
    /// The shared secret.
    pub secret: [u8; 32],
}

impl<P: ParameterSet> From<DecapsulationKey<P>> for KeyPair {
    fn from(dk: DecapsulationKey<P>) -> Self {
        Self {
            ek: dk.encapsulation_key().as_bytes().to_vec(),
            dk: dk.to_expanded_bytes().as_bytes().to_vec(),
        }
    }
}

impl<P: ParameterSet> From<(Ciphertext<P>, SharedSecret)> for Sent {
    fn from((c, secret): (Ciphertext<P>, SharedSecret)) -> Self {
        Self { c: c.as_bytes().to_vec(), secret: *secret.as_bytes() }
    }
}
