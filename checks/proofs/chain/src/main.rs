//! Theorem 6: in the scheme, each kernel gets what it was proved for.
//!
//! This runs the source of both schemes on kernels that compute nothing. Each checks its arguments against
//! `contracts.rs`, and marks its results with what the contract promises. Which kernels the scheme calls depends on the
//! operation and the algorithm alone, so one run of each covers every input.

#![forbid(unsafe_code)]

extern crate alloc;
// The batch's scheme calls its kernels by name, so it is compiled here, where that name leads to `wide.rs`.
extern crate self as kyber_simd;

#[path = "../../../../crates/kyber-batch/src/heap.rs"]
mod heap;
#[path = "../../../../crates/kyber-batch/src/scheme/mod.rs"]
mod scheme;

#[path = "../../src/contracts.rs"]
mod contracts;
mod marks;
mod single;
mod wide;

mod backend {
    pub use kyber_core::backend::*;

    pub(crate) use crate::wide::{self, Lanes};
}

use std::error::Error;

use kyber_core::backend::parts::PreparedPrivateParts;
use kyber_core::backend::{Parameters, from_kernels};
use kyber_core::two_step::TwoStep;
use kyber_core::{Algorithm, Backend, Kem, ParameterSet};
use kyber_core::{Kyber512, Kyber768, Kyber1024, MlKem512, MlKem768, MlKem1024};

use self::scheme::{POLY_WORDS, PrivateKey, PublicKey, Scheme, SharedKey};
use self::single::Contracts;
use self::wide::Token;

/// The argument is `single` or `batch`.
fn main() -> Result<(), Box<dyn Error>> {
    let scheme = std::env::args().nth(1).filter(|name| name == "single" || name == "batch");
    let scheme = scheme.ok_or("usage: kyber-chain single|batch")?;
    for kernels in [&Contracts { has_room: true }, &Contracts { has_room: false }] {
        every_algorithm(from_kernels(kernels), scheme == "batch")?;
    }
    println!("theorem 6: each kernel of the {scheme} scheme gets what it needs");
    Ok(())
}

fn every_algorithm(backend: Backend, is_batched: bool) -> Result<(), Box<dyn Error>> {
    for algorithm in Algorithm::ALL {
        let run = match algorithm {
            Algorithm::MlKem512 => every_operation::<MlKem512>,
            Algorithm::MlKem768 => every_operation::<MlKem768>,
            Algorithm::MlKem1024 => every_operation::<MlKem1024>,
            Algorithm::Kyber512 => every_operation::<Kyber512>,
            Algorithm::Kyber768 => every_operation::<Kyber768>,
            Algorithm::Kyber1024 => every_operation::<Kyber1024>,
            other => return Err(format!("{other} is not checked").into()),
        };
        run(backend, is_batched)?;
    }
    if !is_batched {
        two_steps::<MlKem512>(backend)?;
        two_steps::<MlKem768>(backend)?;
        two_steps::<MlKem1024>(backend)?;
    }
    Ok(())
}

fn every_operation<P: ParameterSet>(
    backend: Backend,
    is_batch: bool,
) -> Result<(), kyber_core::Error> {
    let kem = Kem::<P>::with_backend(backend);
    let dk = kem.generate()?;
    let prepared = [kem.prepare_decapsulation_key(&dk), kem.generate_prepared()?];
    if is_batch {
        prepared.iter().for_each(|key| {
            every_batch(Parameters::of(P::ALGORITHM), backend, PreparedPrivateParts::of(key))
        });
        return Ok(());
    }
    let (ek, expanded) = (dk.encapsulation_key(), dk.to_expanded_bytes());
    let (c, _) = kem.encapsulate(ek)?;
    kem.encapsulate_encoded(ek.as_bytes())?;
    kem.prepare_encapsulation_key(ek).encapsulate()?;
    kem.key_from_expanded_bytes(expanded.as_bytes())?;
    kem.decapsulate_expanded(expanded.as_bytes(), &c)?;
    _ = kem.decapsulate(&dk, &c);
    _ = prepared.each_ref().map(|key| key.decapsulate(&c));
    Ok(())
}

fn two_steps<P: TwoStep>(backend: Backend) -> Result<(), kyber_core::Error> {
    let kem = Kem::<P>::with_backend(backend);
    let dk = kem.generate()?;
    let (header, vector) = kem.split_encapsulation_key(dk.encapsulation_key());
    kem.finish_encapsulation(&kem.begin_encapsulation(&header)?.2, vector).map(drop)
}

fn every_batch(parameters: Parameters, backend: Backend, key: PreparedPrivateParts<'_>) {
    let words = |bytes: usize| vec![(); bytes / 2];
    let (ek, c) =
        (&mut words(parameters.encapsulation_key_len()), &mut words(parameters.ciphertext_len()));
    let (dk_pke, c_again, seed) =
        (&mut vec![(); parameters.k * POLY_WORDS], &mut c.clone(), &[(); 16]);
    let mut shared = SharedKey::new(Token, &parameters);

    // Each operation gets new memory, so that it cannot lean on what another has left.
    let scheme = || Scheme::new(Token, parameters, backend);
    scheme().generate(seed, ek, dk_pke);
    scheme().encapsulate(PublicKey::Encoded(ek), seed, c);
    scheme().decapsulate(PrivateKey::Encoded { dk_pke, ek, h: seed, z: seed }, c, c_again);
    shared.set_public(Token, &parameters, key.public);
    scheme().encapsulate(PublicKey::Prepared(&shared), seed, c);
    shared.set_private(Token, &parameters, key);
    scheme().decapsulate(PrivateKey::Prepared(&shared), c, c_again);
    scheme().wipe(true);
    shared.wipe(Token);
}
