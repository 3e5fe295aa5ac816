//! This library's `Batch`, through its public interface. The time includes allocating the results,
//! and wiping and freeing them.

use kyber_batch::{
    Algorithm, Backend, Batch, Ciphertext, EncapsulationKey, Kem, ParameterSet, Seed,
};
use kyber_workspace::{Tape, with_parameter_set};

use super::ours::emit_sent;
use crate::contender::Contender;
use crate::row::Job;
use crate::workload::Case;

const NAME: &str = "kyber-batch";

pub fn contender(algorithm: Algorithm, job: Job, backend: Backend) -> Contender {
    with_parameter_set!(algorithm, batched(job, backend))
}

fn batched<P: ParameterSet>(job: Job, backend: Backend) -> Contender {
    let (kem, mut batch) = (Kem::<P>::with_backend(backend), Batch::<P>::with_backend(backend));
    let dk = move |case: &Case| kem.key_from_expanded_bytes(&case.dk).unwrap();
    let randomness =
        |cases: &[Case]| cases.iter().flat_map(|case| case.randomness).collect::<Vec<u8>>();
    match job {
        Job::Generate => Contender::of_group(
            NAME,
            |_| (),
            move |(), cases, output| {
                let seeds = cases.iter().map(|case| Seed::from_bytes(&case.seed).unwrap());
                for dk in &batch.keys_from_seeds(seeds) {
                    output.emit(dk.encapsulation_key().as_bytes());
                    output.emit_key(dk, |dk| dk.to_expanded_bytes().as_bytes().to_vec());
                }
            },
        ),
        Job::Encapsulate => {
            Contender::of_group(NAME, randomness, move |randomness, cases, output| {
                let eks = cases.iter().map(|case| &case.ek);
                for sent in
                    &batch.encapsulate_encoded_with_rng(eks, &mut Tape::new(randomness)).unwrap()
                {
                    emit_sent(sent.as_ref().unwrap(), output);
                }
            })
        }
        Job::DecapsulateParsed => {
            let parse = move |cases: &[Case]| cases.iter().map(dk).collect::<Vec<_>>();
            Contender::of_group(NAME, parse, move |keys, cases, output| {
                let cs = cases.iter().map(|case| Ciphertext::from_bytes(&case.ciphertext).unwrap());
                for secret in &batch.decapsulate(keys.iter().zip(cs)) {
                    output.emit(secret.as_bytes());
                }
            })
        }
        Job::EncapsulatePrepared => {
            let prepare = move |cases: &[Case]| {
                let ek = EncapsulationKey::from_bytes(&cases[0].ek).unwrap();
                (kem.prepare_encapsulation_key(&ek), randomness(cases))
            };
            Contender::of_group(NAME, prepare, move |(key, randomness), cases, output| {
                let mut tape = Tape::new(randomness);
                for sent in
                    &batch.encapsulate_prepared_with_rng(key, cases.len(), &mut tape).unwrap()
                {
                    emit_sent(sent, output);
                }
            })
        }
        Job::DecapsulatePrepared => {
            let prepare = move |cases: &[Case]| kem.prepare_decapsulation_key(&dk(&cases[0]));
            Contender::of_group(NAME, prepare, move |key, cases, output| {
                let cs = cases.iter().map(|case| &case.ciphertext);
                for secret in &batch.decapsulate_prepared_encoded(key, cs) {
                    output.emit(secret.as_ref().unwrap().as_bytes());
                }
            })
        }
        Job::Decapsulate => unreachable!("a batch takes private keys that are parsed"),
    }
}
