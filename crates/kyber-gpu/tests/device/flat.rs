//! The flat calls. The shared conformance tests also compare them with the typed ones, for every algorithm.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::thread;

use kyber_gpu::{
    Ciphertext, EncapsulationKey, Error, ExpandedKey, GpuBatch, GpuError, MlKem512, Options, Seed,
    WithRngError, kem,
};
use sha3::{Digest, Sha3_256};
use support::fixtures::{set_coefficient, typed_key};
use support::subject::device::{CHUNK_LEN, batch, device};
use support::{Exhausted, Stream, Tape};

type P = MlKem512;
const EK: usize = EncapsulationKey::<P>::LEN;
const DK: usize = ExpandedKey::<P>::LEN;
const C: usize = Ciphertext::<P>::LEN;

/// Not zero, so that a test can tell a byte that was wiped from one that was left alone.
const STALE: u8 = 0xee;

#[derive(Clone, PartialEq)]
struct Buffers {
    seeds: Vec<u8>,
    eks: Vec<u8>,
    dks: Vec<u8>,
    cs: Vec<u8>,
    secrets: Vec<u8>,
    statuses: Vec<Result<(), Error>>,
}

fn buffers(count: usize) -> Buffers {
    let [seeds, eks, dks, cs, secrets] = [64, EK, DK, C, 32].map(|len| vec![STALE; count * len]);
    Buffers { seeds, eks, dks, cs, secrets, statuses: vec![Err(Error::Randomness); count] }
}

/// Runs all five jobs on the system's randomness, and has the CPU check every item.
fn assert_exchanges(batch: &mut GpuBatch<P>, count: usize) -> Result<(), GpuError> {
    let Buffers { seeds, eks, dks, cs, secrets, statuses } = &mut buffers(count);
    let (kem, mut received) = (kem::<P>(), secrets.clone());
    batch.generate_flat(seeds, eks, dks)?;
    let keys: Vec<_> =
        seeds.chunks(64).map(|seed| kem.key_from_seed(&Seed::from_bytes(seed).unwrap())).collect();
    for ((key, ek), dk) in keys.iter().zip(eks.chunks(EK)).zip(dks.chunks(DK)) {
        assert!(
            key.encapsulation_key().as_bytes() == ek && key.to_expanded_bytes().as_bytes() == dk
        );
    }

    batch.encapsulate_flat(eks, cs, secrets, statuses)?;
    assert!(statuses.iter().all(Result::is_ok));
    for ((key, c), secret) in keys.iter().zip(cs.chunks(C)).zip(secrets.chunks(32)) {
        assert_eq!(kem.decapsulate(key, &c.try_into().unwrap()).as_bytes(), secret);
    }
    statuses.fill(Err(Error::Randomness));
    batch.decapsulate_flat(dks, cs, &mut received, statuses)?;
    assert!(received == *secrets && statuses.iter().all(Result::is_ok));

    let key = typed_key(kem, "one");
    let public = kem.prepare_encapsulation_key(key.encapsulation_key());
    batch.encapsulate_prepared_flat(&public, cs, secrets)?;
    for (c, secret) in cs.chunks(C).zip(secrets.chunks(32)) {
        assert_eq!(kem.decapsulate(&key, &c.try_into().unwrap()).as_bytes(), secret);
    }
    let distinct: BTreeSet<_> = seeds.chunks(32).chain(secrets.chunks(32)).collect();
    assert_eq!(distinct.len(), 3 * count);
    batch.decapsulate_prepared_flat(&kem.prepare_decapsulation_key(&key), cs, &mut received)?;
    assert!(received == *secrets);
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL device"]
fn any_count_agrees_with_the_cpu() -> Result<(), GpuError> {
    let counts = [0, 1, 33, CHUNK_LEN, 3 * CHUNK_LEN + 1];
    counts.into_iter().try_for_each(|count| assert_exchanges(&mut batch(), count))
}

#[test]
#[ignore = "needs an OpenCL device"]
fn clones_work_at_the_same_time_and_outlive_their_original() {
    let first = batch::<P>().try_clone().unwrap();
    let clones = [first.try_clone().unwrap(), first.try_clone().unwrap()];
    drop(first);
    thread::scope(|scope| {
        for mut clone in clones {
            scope.spawn(move || assert_exchanges(&mut clone, CHUNK_LEN + 1).unwrap());
        }
    });
}

/// A chunk is long enough here to be shared between threads, in three unequal parts.
#[test]
#[ignore = "needs an OpenCL device"]
fn threads_keep_every_item_in_its_place() -> Result<(), GpuError> {
    let (mut options, count) = (Options::default(), 1537 + 40);
    options.chunk_len = Some(1537);
    let mut batch = GpuBatch::<P>::with_options(&device(), options)?;
    batch.set_threads(NonZero::new(3).unwrap());
    assert_exchanges(&mut batch, count)?;

    let keys = batch.generate(count)?;
    let bytes = |i: usize| &keys[i].encapsulation_key().as_bytes()[usize::from(i % 100 == 7)..];
    let outcomes = batch.encapsulate_encoded((0..count).map(bytes))?;
    for (i, (key, outcome)) in keys.iter().zip(outcomes).enumerate() {
        let opens = outcome.map(|(c, secret)| kem().decapsulate(key, &c) == secret);
        assert_eq!(opens, EncapsulationKey::<P>::from_bytes(bytes(i)).map(|_| true), "item {i}");
    }
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL device"]
fn a_bad_private_key_gets_the_status_of_an_import_and_a_zero_secret() -> Result<(), GpuError> {
    let Buffers { seeds, eks, dks, cs, secrets, statuses } = &mut buffers(CHUNK_LEN + 20);
    let (mut batch, ek, hash) = (batch::<P>(), DK - 64 - EK..DK - 64, DK - 64..DK - 32);
    batch.generate_flat_with_rng(seeds, eks, dks, &mut Stream::new("keys"))?;
    batch.encapsulate_flat(eks, cs, secrets, statuses)?;
    for (i, dk) in dks.chunks_mut(DK).enumerate() {
        match i % 6 {
            1 => dk[hash.start + i % 32] ^= 1,
            2 | 3 => set_coefficient(&mut dk[ek.clone()], 3 * i, 3329),
            // FIPS 203 does not check the secret vector.
            4 => set_coefficient(dk, 3 * i, 4095),
            _ => {}
        }
        if i % 6 == 3 {
            let digest = Sha3_256::digest(&dk[ek.clone()]);
            dk[hash.clone()].copy_from_slice(&digest);
        }
    }
    batch.decapsulate_flat(dks, cs, secrets, statuses)?;
    let (inconsistent, unreduced) = (Err(Error::InconsistentKey), Err(Error::UnreducedKey));
    assert_eq!(statuses[..5], [Ok(()), inconsistent, inconsistent, unreduced, Ok(())]);
    for (i, (dk, c)) in dks.chunks(DK).zip(cs.chunks(C)).enumerate() {
        let key = kem::<P>().key_from_expanded_bytes(dk);
        let secret = key.map(|key| *kem().decapsulate(&key, &c.try_into().unwrap()).as_bytes());
        assert_eq!(statuses[i], secret.map(drop), "item {i}");
        assert_eq!(secrets[32 * i..][..32], secret.unwrap_or([0; 32]), "item {i}");
    }
    Ok(())
}

#[test]
#[ignore = "needs an OpenCL device"]
fn a_wrong_length_is_refused_before_anything_is_drawn_or_written() {
    type Call<'a> = &'a dyn Fn(&mut Buffers, &mut Tape<'_>) -> Result<(), WithRngError<Exhausted>>;
    let key = typed_key(kem::<P>(), "one");
    let public = kem().prepare_encapsulation_key(key.encapsulation_key());
    let private = kem().prepare_decapsulation_key(&key);
    let calls: [(&str, Call<'_>); 6] = [
        ("seeds public_keys private_keys", &|b, rng| {
            batch::<P>().generate_flat_with_rng(&mut b.seeds, &mut b.eks, &mut b.dks, rng)
        }),
        ("seeds public_keys private_keys", &|b, _| {
            Ok(batch::<P>().keys_from_seeds_flat(&b.seeds, &mut b.eks, &mut b.dks)?)
        }),
        ("public_keys ciphertexts secrets statuses", &|b, rng| {
            let Buffers { eks, cs, secrets, statuses, .. } = b;
            batch::<P>().encapsulate_flat_with_rng(eks, cs, secrets, statuses, rng)
        }),
        ("private_keys ciphertexts secrets statuses", &|b, _| {
            Ok(batch::<P>().decapsulate_flat(&b.dks, &b.cs, &mut b.secrets, &mut b.statuses)?)
        }),
        ("ciphertexts secrets", &|b, rng| {
            batch().encapsulate_prepared_flat_with_rng(&public, &mut b.cs, &mut b.secrets, rng)
        }),
        ("ciphertexts secrets", &|b, _| {
            Ok(batch().decapsulate_prepared_flat(&private, &b.cs, &mut b.secrets)?)
        }),
    ];
    for (names, call) in calls {
        for (name, change) in names.split(' ').flat_map(|name| [(name, -1), (name, 1)]) {
            let mut b = buffers(2);
            let resize =
                |bytes: &mut Vec<u8>| bytes.resize(bytes.len().wrapping_add_signed(change), 0);
            match name {
                "seeds" => resize(&mut b.seeds),
                "public_keys" => resize(&mut b.eks),
                "private_keys" => resize(&mut b.dks),
                "ciphertexts" => resize(&mut b.cs),
                "secrets" => resize(&mut b.secrets),
                _ => b.statuses.resize(2_usize.wrapping_add_signed(change), Ok(())),
            }
            let (before, mut tape) = (b.clone(), Tape::new(&[1; 256]));
            let error = call(&mut b, &mut tape).unwrap_err();
            let WithRngError::Gpu(GpuError::BufferLength { name: blamed, .. }) = error else {
                panic!("{names}: {error}");
            };
            assert!(blamed == name && b == before && tape.draws.is_empty(), "{names}: {error}");
        }
    }
    let error = batch().decapsulate_prepared_flat(&private, &[0; 2 * C], &mut [0; 32]).unwrap_err();
    assert_eq!(error.to_string(), "`secrets` has a length of 32, but needs 64 for a count of 2");
}

/// The generator fails after the first chunk has been delivered.
#[test]
#[ignore = "needs an OpenCL device"]
fn a_failed_call_leaves_no_results() {
    let Buffers { seeds, eks, dks, .. } = &mut buffers(4 * CHUNK_LEN);
    let mut tape = Tape::new(&[7; 64 * (3 * CHUNK_LEN + 1)]);
    let failed = batch::<P>().generate_flat_with_rng(seeds, eks, dks, &mut tape);
    assert_eq!(failed, Err(WithRngError::Rng(Exhausted)));
    assert!([seeds, eks, dks].iter().all(|bytes| bytes.iter().all(|&byte| byte == 0)));
}
