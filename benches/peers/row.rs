//! The rows of the table.

use kyber_core::backend::{Family, Parameters};
use kyber_simd::Algorithm;

/// The work of one operation. Every job takes its randomness as an argument and ciphertexts as bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// From a seed to a private key in the crate's own form, and the public key's bytes.
    Generate,
    /// From a public key's bytes, with the modulus check.
    Encapsulate,
    /// From an expanded key's bytes, with the hash check.
    Decapsulate,
    /// With a key that is parsed already, but does not hold its matrix.
    DecapsulateParsed,
    /// To one key, with whatever the crate can compute ahead.
    EncapsulatePrepared,
    /// With one key, likewise.
    DecapsulatePrepared,
}

impl Job {
    /// Whether all the operations of a round use the same key.
    pub fn has_one_key(self) -> bool {
        matches!(self, Self::EncapsulatePrepared | Self::DecapsulatePrepared)
    }

    /// Whether the job includes one of the input checks of FIPS 203, section 7.
    pub fn has_input_check(self) -> bool {
        matches!(self, Self::Encapsulate | Self::Decapsulate)
    }
}

/// One line of the table, for any algorithm.
pub struct Row {
    pub name: &'static str,
    job: Job,
    /// Whether we do a round in one call of a `Batch`. The peers have no such call, and loop.
    pub is_batched: bool,
    /// The operations that are timed together.
    pub round_len: usize,
}

pub const ROWS: &[Row] = &[
    Row::single("keygen", Job::Generate),
    Row::single("encaps", Job::Encapsulate),
    Row::single("decaps", Job::Decapsulate),
    Row::single("encaps-prepared", Job::EncapsulatePrepared),
    Row::single("decaps-prepared", Job::DecapsulatePrepared),
    Row::batched("batch-keygen", Job::Generate),
    Row::batched("batch-encaps", Job::Encapsulate),
    Row::batched("batch-decaps", Job::DecapsulateParsed),
    Row::batched("batch-encaps-prepared", Job::EncapsulatePrepared),
    Row::batched("batch-decaps-prepared", Job::DecapsulatePrepared),
];

impl Row {
    const fn single(name: &'static str, job: Job) -> Self {
        Self { name, job, is_batched: false, round_len: 32 }
    }

    const fn batched(name: &'static str, job: Job) -> Self {
        Self { name, job, is_batched: true, round_len: 256 }
    }

    /// Round-3 Kyber specifies no check of a private key, so its decapsulation starts after ours.
    pub fn job_for(&self, algorithm: Algorithm) -> Job {
        match (self.job, Parameters::of(algorithm).family) {
            (Job::Decapsulate, Family::Kyber) => Job::DecapsulateParsed,
            (job, _) => job,
        }
    }
}
