//! RustCrypto's ml-kem, with its default features: keys hold their matrix, and nothing is wiped.

#![expect(deprecated, reason = "it discourages expanded keys, which one row starts from")]

use kyber_simd::Algorithm;
use ml_kem::{Decapsulate, ExpandedKeyEncoding, KeyExport};

use super::HOLDS_MATRIX;
use crate::contender::{Contender, Output};
use crate::row::Job;
use crate::workload::Case;

const NAME: &str = "ml-kem";

/// The bounds of its generic keys are private, so this cannot be a function.
macro_rules! contender {
    ($set:ident, $job:expr) => {{
        use ml_kem::$set::{DecapsulationKey, EncapsulationKey};
        let ek = |case: &Case| EncapsulationKey::new(case.ek[..].try_into().unwrap()).unwrap();
        let dk =
            |case: &Case| DecapsulationKey::from_expanded(case.dk[..].try_into().unwrap()).unwrap();
        let encapsulate = |ek: &EncapsulationKey, case: &Case, output: &mut Output| {
            let (c, secret) = ek.encapsulate_deterministic((&case.randomness).into());
            output.emit(&c);
            output.emit(&secret);
        };
        let decapsulate = |dk: &DecapsulationKey, case: &Case, output: &mut Output| {
            output.emit(&dk.decapsulate(case.ciphertext[..].try_into().unwrap()));
        };
        match $job {
            Job::Generate => Contender::from_bytes(NAME, |case, output| {
                let dk = DecapsulationKey::from_seed(case.seed.into());
                output.emit(&dk.encapsulation_key().to_bytes());
                output.emit_key(&dk, |dk| dk.to_expanded_bytes().to_vec());
            }),
            Job::Encapsulate => {
                Contender::from_bytes(NAME, move |case, out| encapsulate(&ek(case), case, out))
            }
            Job::Decapsulate => {
                Contender::from_bytes(NAME, move |case, out| decapsulate(&dk(case), case, out))
            }
            Job::DecapsulateParsed => {
                Contender::with_each_key(NAME, dk, decapsulate).unranked_if(true, HOLDS_MATRIX)
            }
            Job::EncapsulatePrepared => Contender::with_one_key(NAME, ek, encapsulate),
            Job::DecapsulatePrepared => Contender::with_one_key(NAME, dk, decapsulate),
        }
    }};
}

pub fn contender(algorithm: Algorithm, job: Job) -> Option<Contender> {
    match algorithm {
        Algorithm::MlKem512 => Some(contender!(ml_kem_512, job)),
        Algorithm::MlKem768 => Some(contender!(ml_kem_768, job)),
        Algorithm::MlKem1024 => Some(contender!(ml_kem_1024, job)),
        _ => None,
    }
}
