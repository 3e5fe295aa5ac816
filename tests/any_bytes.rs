//! No input bytes make the library panic: a quick, seeded sample of what `fuzz/` explores at length.
//!
//! Test builds check for overflow and assert the kernels' bounds, so those count as panics too.

use kyber_batch::Batch;
use kyber_simd::pkix::{self, MlKemParameterSet};
use kyber_simd::{
    Algorithm, Ciphertext, EncapsulationKey, Kem, MlKem512, MlKem768, MlKem1024, ParameterSet, Seed,
};
use kyber_workspace::fixtures::typed_key;
use kyber_workspace::{Stream, scope, test_each_algorithm, with_parameter_set};

test_each_algorithm!(raw_keys_and_ciphertexts);

/// Copies of `valid` that are intact, changed, filled, cut, extended or spliced.
fn variants(valid: &[u8], count: usize) -> Vec<Vec<u8>> {
    let mut stream = Stream::new(&format!("variants of {}", valid.len()));
    let variant = |i: usize| {
        let [a, b] = [(); 2].map(|()| u32::from_le_bytes(stream.array()) as usize % valid.len());
        let (start, end, [byte]) = (a.min(b), a.max(b), stream.array());
        let mut bytes = valid.to_vec();
        match i % 10 {
            0 => {}
            1 => bytes[a] = byte,
            // Tags and lengths are at the start.
            2 => bytes[a % 32] = byte,
            3 => bytes[..end].fill(byte),
            4 => bytes[..start].fill(0xff),
            5 => bytes = stream.bytes(valid.len()),
            6 => bytes.truncate(if i < 320 { i / 10 } else { a }),
            7 => bytes.extend_from_within(start..),
            8 => drop(bytes.drain(start..end)),
            _ => bytes.insert(a, b"\n\r -=\0"[b % 6]),
        }
        bytes
    };
    (0..count).map(variant).collect()
}

/// A sample that is all accepted or all refused would leave half of the code out.
#[track_caller]
fn accepted<T, E>(results: impl IntoIterator<Item = Result<T, E>>) -> Vec<T> {
    let mut count = 0;
    let values: Vec<T> = results.into_iter().inspect(|_| count += 1).flatten().collect();
    assert!((1..count).contains(&values.len()), "{} of {count} were accepted", values.len());
    values
}

fn raw_keys_and_ciphertexts(algorithm: Algorithm) {
    fn check<P: ParameterSet>() {
        for backend in scope::backends() {
            let (kem, mut batch) = (Kem::<P>::with_backend(backend), Batch::with_backend(backend));
            let (dk, rng) = (typed_key(kem, "key"), &mut Stream::new("messages"));
            let Ok((c, _)) = kem.encapsulate_with_rng(dk.encapsulation_key(), rng);

            let seeds = variants(dk.seed().unwrap().as_bytes(), 80);
            batch.keys_from_seeds(accepted(seeds.iter().map(|seed| Seed::<P>::from_bytes(seed))));

            let eks = variants(dk.encapsulation_key().as_bytes(), 200);
            for ek in accepted(eks.iter().map(|ek| EncapsulationKey::from_bytes(ek))) {
                let Ok(_) = kem.encapsulate_with_rng(&ek, rng);
                let Ok(_) = kem.prepare_encapsulation_key(&ek).encapsulate_with_rng(rng);
            }
            let Ok(sent) = batch.encapsulate_encoded_with_rng(&eks, rng);
            accepted(sent);

            // Import accepts any secret vector, unreduced ones too.
            let dks = variants(dk.to_expanded_bytes().as_bytes(), 200);
            let dks = accepted(dks.iter().map(|dk| kem.key_from_expanded_bytes(dk)));
            let wire = variants(c.as_bytes(), 80);
            let cs = accepted(wire.iter().map(|c| Ciphertext::from_bytes(c)));
            let pairs = || dks.iter().zip(cs.iter().cycle());
            let secrets: Vec<_> = pairs().map(|(dk, c)| kem.decapsulate(dk, c)).collect();
            assert_eq!(batch.decapsulate(pairs()), secrets, "{batch:?}");
            for dk in dks.iter().take(8) {
                let prepared = kem.prepare_decapsulation_key(dk);
                let secrets = accepted(batch.decapsulate_prepared_encoded(&prepared, &wire));
                assert_eq!(prepared.decapsulate(&cs[1]), secrets[1], "{batch:?}");
            }
        }
    }
    with_parameter_set!(algorithm, check());
}

#[test]
fn key_files() {
    fn check<P: MlKemParameterSet>() {
        let kem = kyber_simd::kem::<P>();
        let dk = typed_key(kem, "key");
        let seedless = kem.key_from_expanded_bytes(dk.to_expanded_bytes().as_bytes()).unwrap();
        let ek = dk.encapsulation_key();
        let valid = [
            ek.to_spki_der(),
            ek.to_spki_pem().into(),
            dk.to_pkcs8_der().to_vec(),
            dk.to_pkcs8_pem().as_bytes().into(),
            seedless.to_pkcs8_der().to_vec(),
            seedless.to_pkcs8_pem().as_bytes().into(),
        ];
        let files: Vec<_> = valid.iter().flat_map(|file| variants(file, 1000)).collect();
        let texts: Vec<_> = files.iter().map(|file| String::from_utf8_lossy(file)).collect();
        accepted(files.iter().map(pkix::algorithm_of));
        accepted(files.iter().map(|der| EncapsulationKey::<P>::from_spki_der(der)));
        accepted(files.iter().map(|der| kem.key_from_pkcs8_der(der)));
        accepted(texts.iter().map(|pem| EncapsulationKey::<P>::from_spki_pem(pem)));
        accepted(texts.iter().map(|pem| kem.key_from_pkcs8_pem(pem)));
    }
    check::<MlKem512>();
    check::<MlKem768>();
    check::<MlKem1024>();
}

#[test]
fn algorithm_names() {
    let names = variants("ML-KEM-768".repeat(4).as_bytes(), 1000);
    let starts = names.iter().map(|name| String::from_utf8_lossy(&name[..name.len().min(10)]));
    accepted(starts.map(|name| name.parse::<Algorithm>()));
}
