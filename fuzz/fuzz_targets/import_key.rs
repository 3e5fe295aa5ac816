//! Key import: raw keys against another implementation, and the library's reader of key files.

#![no_main]

use kyber_fuzz::fixtures::pem;
use kyber_fuzz::{Choices, Tally, key_files, oracle, random_seeds, write_seeds};
use kyber_simd::pkix::{self, MlKemParameterSet};
use kyber_simd::{
    EncapsulationKey, Error, Kem, MlKem512, MlKem768, MlKem1024, ParameterSet, backends, kem,
};
use kyber_workspace::subject::Sent;
use kyber_workspace::with_parameter_set;

static TALLY: Tally<9> = Tally::new([
    "public key accepted",
    "private key accepted",
    "public key file accepted",
    "private key file accepted",
    "wrong length",
    "unreduced",
    "inconsistent",
    "unusable file",
    "another algorithm",
]);

/// After this first byte comes a file. After any other come [`Choices`].
const FILE: u8 = 0xff;

libfuzzer_sys::fuzz_target!(
    init: {
        TALLY.announce();
        write_seeds(seeds);
    },
    |input: &[u8]| {
        if let [FILE, file @ ..] = input {
            check_file::<MlKem512>(file);
            check_file::<MlKem768>(file);
            check_file::<MlKem1024>(file);
        } else {
            let choices = &mut Choices(input);
            with_parameter_set!(choices.algorithm(), check_raw(choices));
        }
    }
);

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = random_seeds();
    for algorithm in key_files::ML_KEM {
        let public = key_files::public(algorithm).map(|der| ("PUBLIC KEY", der));
        let private = key_files::private(algorithm).into_iter().map(|der| ("PRIVATE KEY", der));
        for (label, der) in private.chain(public) {
            let text = pem(label, &der).into_bytes();
            seeds.extend([der, text].map(|file| [vec![FILE], file].concat()));
        }
    }
    seeds
}

fn check_raw<P: ParameterSet>(choices: &mut Choices<'_>) {
    let oracle = oracle::of(P::ALGORITHM);
    let pair = oracle.key_pair(&choices.array());
    let (mut ek, randomness) = (pair.ek.clone(), choices.array());
    choices.alter_key(&mut ek);

    // The checks behind the hash are reached only if it is made to fit.
    let (s_hat, tail) = (&pair.dk[..ek.len() - 32], &pair.dk[pair.dk.len() - 64..]);
    let ek_hash = if choices.flag() { &tail[..32] } else { &oracle::hash(&ek) };
    let mut dk = [s_hat, &ek, ek_hash, &tail[32..]].concat();
    choices.alter_key(&mut dk);
    choices.resize(&mut ek);
    choices.resize(&mut dk);

    let public = EncapsulationKey::<P>::from_bytes(&ek);
    assert_eq!(public.is_ok(), oracle.accepts_public_key(&ek), "{public:?}");
    count(&public, "public key accepted");
    let sent = oracle.encapsulate(if public.is_ok() { &ek } else { &pair.ek }, &randomness);
    let received = oracle.accepts_private_key(&dk).then(|| oracle.decapsulate(&dk, &sent.c));

    for kem in backends().map(Kem::<P>::with_backend) {
        if let Ok(key) = &public {
            assert_eq!(key.as_bytes(), ek);
            assert_eq!(
                Sent::from(kem.encapsulate_deterministic(key, &randomness)),
                sent,
                "{kem:?}"
            );
            let prepared = kem.prepare_encapsulation_key(key);
            assert_eq!(
                Sent::from(prepared.encapsulate_deterministic(&randomness)),
                sent,
                "{kem:?}"
            );
        }
        let private = kem.key_from_expanded_bytes(&dk);
        count(&private, "private key accepted");
        let c = sent.c[..].try_into().unwrap();
        let in_two_steps =
            private.as_ref().map(|key| kem.decapsulate(key, &c)).map_err(|&error| error);
        assert_eq!(kem.decapsulate_expanded(&dk, &c), in_two_steps, "{kem:?}");
        let found = private.ok().map(|key| {
            assert_eq!(key.to_expanded_bytes().as_bytes(), dk);
            *in_two_steps.unwrap().as_bytes()
        });
        assert_eq!(found, received, "{kem:?}");
    }
}

/// A key that is accepted is of the file's algorithm, works, and survives being written again.
fn check_file<P: MlKemParameterSet>(file: &[u8]) {
    let (kem, oracle, named) = (kem::<P>(), oracle::of(P::ALGORITHM), pkix::algorithm_of(file));
    let text = str::from_utf8(file).unwrap_or_default();

    for public in
        [EncapsulationKey::<P>::from_spki_der(file), EncapsulationKey::from_spki_pem(text)]
    {
        count(&public, "public key file accepted");
        let Ok(key) = public else { continue };
        assert_eq!(named, Ok(P::ALGORITHM));
        assert!(oracle.accepts_public_key(key.as_bytes()));
        assert_eq!(EncapsulationKey::from_spki_pem(&key.to_spki_pem()), Ok(key));
    }
    for private in [kem.key_from_pkcs8_der(file), kem.key_from_pkcs8_pem(text)] {
        count(&private, "private key file accepted");
        let Ok(key) = private else { continue };
        assert_eq!(named, Ok(P::ALGORITHM));
        let expanded = key.to_expanded_bytes();
        let (c, sent) = kem.encapsulate_deterministic(key.encapsulation_key(), &[1; 32]);
        assert_eq!(&oracle.decapsulate(expanded.as_bytes(), c.as_bytes()), sent.as_bytes());
        let again = kem.key_from_pkcs8_pem(&key.to_pkcs8_pem()).unwrap();
        assert_eq!(again.to_expanded_bytes().as_bytes(), expanded.as_bytes());
        assert_eq!(again.seed().is_some(), key.seed().is_some());
    }
}

fn count<T>(result: &Result<T, Error>, accepted: &str) {
    TALLY.count(match result {
        Ok(_) => accepted,
        Err(Error::Length { .. }) => "wrong length",
        Err(Error::UnreducedKey) => "unreduced",
        Err(Error::InconsistentKey) => "inconsistent",
        Err(Error::MalformedKeyFile | Error::EncryptedKeyFile | Error::WrongKeyKind) => {
            "unusable file"
        }
        Err(Error::NotMlKem | Error::WrongAlgorithm { .. }) => "another algorithm",
        Err(other) => panic!("import cannot fail with {other:?}"),
    });
}
