//! The inputs that all contenders share, and the outputs that all must give.

use kyber_simd::{Algorithm, Backend, Kem, ParameterSet, Seed};
use kyber_workspace::{Stream, with_parameter_set};

use crate::row::Job;

/// Rounds cycle through this many groups of cases: too many for a branch predictor to learn the
/// rejection sampling of each key.
const GROUPS: usize = 8;

/// One exchange, as bytes.
pub struct Case {
    pub seed: [u8; 64],
    pub randomness: [u8; 32],
    pub ek: Vec<u8>,
    pub dk: Vec<u8>,
    pub ciphertext: Vec<u8>,
    pub secret: [u8; 32],
}

impl Case {
    fn new<P: ParameterSet>(seed: [u8; 64], randomness: [u8; 32]) -> Self {
        let kem = Kem::<P>::with_backend(Backend::PORTABLE);
        let dk = kem.key_from_seed(&Seed::from_bytes(&seed).unwrap());
        let (c, secret) = kem.encapsulate_deterministic(dk.encapsulation_key(), &randomness);
        Self {
            seed,
            randomness,
            ek: dk.encapsulation_key().as_bytes().to_vec(),
            dk: dk.to_expanded_bytes().as_bytes().to_vec(),
            ciphertext: c.as_bytes().to_vec(),
            secret: *secret.as_bytes(),
        }
    }

    /// What a contender emits for `job`.
    pub fn expected(&self, job: Job) -> Vec<u8> {
        match job {
            Job::Generate => [&self.ek[..], &self.dk].concat(),
            Job::Encapsulate | Job::EncapsulatePrepared => {
                [&self.ciphertext[..], &self.secret].concat()
            }
            Job::Decapsulate | Job::DecapsulateParsed | Job::DecapsulatePrepared => {
                self.secret.to_vec()
            }
        }
    }
}

/// The cases of one row. A round times one group.
pub struct Workload {
    pub job: Job,
    pub groups: Vec<Vec<Case>>,
}

impl Workload {
    pub fn new(algorithm: Algorithm, job: Job, round_len: usize) -> Self {
        let group = |index| with_parameter_set!(algorithm, group(index, job, round_len));
        Self { job, groups: (0..GROUPS).map(group).collect() }
    }
}

fn group<P: ParameterSet>(index: usize, job: Job, len: usize) -> Vec<Case> {
    let mut stream = Stream::new(&format!("peers {index}"));
    let shared_seed = job.has_one_key().then(|| stream.array());
    (0..len)
        .map(|_| Case::new::<P>(shared_seed.unwrap_or_else(|| stream.array()), stream.array()))
        .collect()
}
