//! graviola, which has ML-KEM-768 only, through the entry points that it keeps for known-answer
//! tests. They skip the clearing of registers and stack that its documented ones do.

use graviola::key_agreement::mlkem768::{Ciphertext, DecapKey, EncapKey, Message};
use kyber_simd::Algorithm;

use super::HOLDS_MATRIX;
use crate::contender::{Contender, Output};
use crate::row::Job;
use crate::workload::Case;

const NAME: &str = "graviola";

pub fn contender(algorithm: Algorithm, job: Job) -> Option<Contender> {
    if algorithm != Algorithm::MlKem768 {
        return None;
    }
    #[cfg(target_arch = "x86_64")]
    super::assert_avx2(NAME);
    let ek = |case: &Case| EncapKey::from_bytes(case.ek[..].try_into().unwrap()).unwrap();
    let dk = |case: &Case| DecapKey::keygen_internal(&case.seed);
    let contender = match job {
        Job::Generate => Contender::from_bytes(NAME, move |case, output| {
            let dk = dk(case);
            // Its public key is stored as bytes, so exporting it is only a copy.
            output.emit_key(&dk, |dk| {
                [&dk.encapsulation_key().as_bytes()[..], &dk.as_bytes()].concat()
            });
        }),
        Job::Encapsulate => {
            Contender::from_bytes(NAME, move |case, output| encapsulate(ek(case), case, output))
        }
        // It cannot import an expanded key.
        Job::Decapsulate => return None,
        Job::DecapsulateParsed => {
            Contender::with_each_key(NAME, dk, decapsulate).unranked_if(true, HOLDS_MATRIX)
        }
        Job::EncapsulatePrepared => Contender::with_one_key(NAME, ek, |ek, case, output| {
            encapsulate(ek.clone(), case, output)
        }),
        Job::DecapsulatePrepared => Contender::with_one_key(NAME, dk, decapsulate),
    };
    Some(contender)
}

fn encapsulate(ek: EncapKey, case: &Case, output: &mut Output) {
    let (secret, c) = ek.encaps_internal(Message(case.randomness));
    output.emit(c.as_ref());
    output.emit(secret.as_ref());
}

fn decapsulate(dk: &DecapKey, case: &Case, output: &mut Output) {
    let c = Ciphertext::from(<[u8; 1088]>::try_from(&case.ciphertext[..]).unwrap());
    output.emit(dk.decaps_internal(&c).as_ref());
}
