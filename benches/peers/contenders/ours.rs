//! This library, through its public interface.

use kyber_simd::{
    Algorithm, Backend, Ciphertext, EncapsulationKey, Kem, ParameterSet, Seed, SharedSecret,
};
use kyber_workspace::{Tape, with_parameter_set};

use crate::contender::{Contender, Output};
use crate::row::Job;
use crate::workload::Case;

const NAME: &str = "kyber-simd";

pub fn contender(algorithm: Algorithm, job: Job, backend: Backend) -> Contender {
    with_parameter_set!(algorithm, single(job, backend))
}

fn single<P: ParameterSet>(job: Job, backend: Backend) -> Contender {
    let kem = Kem::<P>::with_backend(backend);
    let ek = |case: &Case| EncapsulationKey::<P>::from_bytes(&case.ek).unwrap();
    let dk = move |case: &Case| kem.key_from_expanded_bytes(&case.dk).unwrap();
    let ciphertext = |case: &Case| Ciphertext::<P>::from_bytes(&case.ciphertext).unwrap();
    match job {
        Job::Generate => Contender::from_bytes(NAME, move |case, output| {
            let dk = kem.key_from_seed(&Seed::from_bytes(&case.seed).unwrap());
            output.emit(dk.encapsulation_key().as_bytes());
            output.emit_key(&dk, |dk| dk.to_expanded_bytes().as_bytes().to_vec());
        }),
        Job::Encapsulate => Contender::from_bytes(NAME, move |case, output| {
            let sent = kem.encapsulate_encoded_with_rng(&case.ek, &mut Tape::new(&case.randomness));
            emit_sent(sent.as_ref().unwrap().as_ref().unwrap(), output);
        }),
        Job::Decapsulate => Contender::from_bytes(NAME, move |case, output| {
            output.emit(kem.decapsulate_expanded(&case.dk, &ciphertext(case)).unwrap().as_bytes());
        }),
        Job::DecapsulateParsed => Contender::with_each_key(NAME, dk, move |dk, case, output| {
            output.emit(kem.decapsulate(dk, &ciphertext(case)).as_bytes());
        }),
        Job::EncapsulatePrepared => Contender::with_one_key(
            NAME,
            move |case| kem.prepare_encapsulation_key(&ek(case)),
            |key, case, output| emit_sent(&key.encapsulate_deterministic(&case.randomness), output),
        ),
        Job::DecapsulatePrepared => Contender::with_one_key(
            NAME,
            move |case| kem.prepare_decapsulation_key(&dk(case)),
            move |key, case, output| output.emit(key.decapsulate(&ciphertext(case)).as_bytes()),
        ),
    }
}

pub(super) fn emit_sent<P: ParameterSet>(
    (c, secret): &(Ciphertext<P>, SharedSecret),
    output: &mut Output,
) {
    output.emit(c.as_bytes());
    output.emit(secret.as_bytes());
}
