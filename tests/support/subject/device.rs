//! A `GpuBatch` as a subject of the shared tests, on the first OpenCL device.
//!
//! Each method gives the results of the typed call. The flat call must give the same for the first `FLAT_ITEMS`.
//!
//! `KYBER_TEST_BUILD="SCHEDULE REDUCTION"`, such as `plain montgomery`, replaces the default build.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::{env, fmt};

use kyber_gpu::{
    Algorithm, Ciphertext, Device, EncapsulationKey, Error, GpuBatch, NttSchedule, Options,
    ParameterSet, Reduction, Seed, WithRngError, kem,
};

use super::{KeyPair, Sent, Subject};
use crate::{Exhausted, Tape, with_parameter_set};

/// Not a multiple of a tile or a work-group, and short enough for most tests to go round all the streams.
pub const CHUNK_LEN: usize = 150;

/// More than a tile. Repeating every item of every test would double their time.
const FLAT_ITEMS: usize = 40;

/// The first OpenCL device. A test that asks for it fails if there is none.
pub fn device() -> Device {
    kyber_gpu::devices().expect("an OpenCL device").remove(0)
}

/// The options with which the tests build the kernels.
pub fn options() -> Options {
    let mut options = Options::default();
    options.chunk_len = Some(CHUNK_LEN);
    if let Ok(name) = env::var("KYBER_TEST_BUILD") {
        let mut builds =
            NttSchedule::ALL.iter().flat_map(|&s| Reduction::ALL.iter().map(move |&r| (s, r)));
        (options.schedule, options.reduction) =
            builds.find(|(s, r)| format!("{s} {r}") == name).expect("a schedule and a reduction");
    }
    options
}

/// The one batch of `P`, since building takes seconds.
pub fn batch<P: ParameterSet>() -> MutexGuard<'static, GpuBatch<P>> {
    static BATCHES: [OnceLock<Box<dyn Any + Send + Sync>>; 6] = [const { OnceLock::new() }; 6];
    let batch = BATCHES[P::ALGORITHM as usize].get_or_init(|| {
        Box::new(Mutex::new(GpuBatch::<P>::with_options(&device(), options()).unwrap()))
    });
    let batch: &Mutex<GpuBatch<P>> = batch.downcast_ref().unwrap();
    batch.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The subject that runs `algorithm` on the device.
pub fn subject(algorithm: Algorithm) -> Box<dyn Subject> {
    fn on_device<P: ParameterSet>() -> Box<dyn Subject> {
        Box::new(OnDevice(PhantomData::<P>))
    }
    with_parameter_set!(algorithm, on_device())
}

struct OnDevice<P>(PhantomData<P>);

impl<P: ParameterSet> Subject for OnDevice<P> {
    fn keys_from_seeds(&mut self, seeds: &[[u8; 64]]) -> Vec<KeyPair> {
        let typed = seeds.iter().map(|seed| Seed::from_bytes(seed).unwrap());
        let pairs: Vec<KeyPair> = convert(batch::<P>().keys_from_seeds(typed).unwrap());

        let expected = [joined(&pairs, |pair| &pair.ek), joined(&pairs, |pair| &pair.dk)];
        let [mut eks, mut dks] = expected.each_ref().map(|bytes| vec![1; bytes.len()]);
        batch::<P>().keys_from_seeds_flat(&joined(seeds, |seed| seed), &mut eks, &mut dks).unwrap();
        assert!([eks, dks] == expected, "{self}: the flat call");
        pairs
    }

    fn generate(&mut self, count: usize, rng: &mut Tape<'_>) -> Result<Vec<KeyPair>, Exhausted> {
        batch::<P>().generate_with_rng(count, rng).map(convert).map_err(of_the_tape)
    }

    /// With a generator, the host refuses bad keys. So the keys also go to the method that leaves it to the device.
    fn encapsulate(
        &mut self,
        eks: &[&[u8]],
        rng: &mut Tape<'_>,
    ) -> Result<Vec<Result<Sent, Error>>, Exhausted> {
        let random_bytes = rng.rest;
        let results = batch::<P>().encapsulate_encoded_with_rng(eks, rng).map_err(of_the_tape)?;
        if results.iter().any(Result::is_err) {
            let on_device = batch::<P>().encapsulate_encoded(eks).unwrap();
            let [found, expected] = [&on_device, &results]
                .map(|results| results.iter().map(|r| r.as_ref().err()).collect::<Vec<_>>());
            assert_eq!(found, expected, "{self}: the device's verdicts");
        }
        let results: Vec<_> = results.into_iter().map(|result| result.map(Sent::from)).collect();

        // A flat buffer cannot hold a key of the wrong length, and such a key has drawn nothing.
        let items =
            eks.iter().zip(&results).filter(|(ek, _)| ek.len() == EncapsulationKey::<P>::LEN);
        let (eks, expected): (Vec<&[u8]>, Vec<_>) = items.take(FLAT_ITEMS).unzip();
        let [mut cs, mut secrets] = [Ciphertext::<P>::LEN, 32].map(|len| vec![1; eks.len() * len]);
        let (mut statuses, mut rng) =
            (vec![Err(Error::Randomness); eks.len()], Tape::new(random_bytes));
        batch::<P>()
            .encapsulate_flat_with_rng(
                &eks.concat(),
                &mut cs,
                &mut secrets,
                &mut statuses,
                &mut rng,
            )
            .unwrap();
        let found =
            statuses.into_iter().zip(flat_sent::<P>(&cs, &secrets)).map(|(status, sent)| {
                let is_zero = sent.c.iter().chain(&sent.secret).all(|&byte| byte == 0);
                assert_eq!(is_zero, status.is_err(), "{self}: only a refused item is zeroes");
                status.map(|()| sent)
            });
        assert!(found.collect::<Vec<_>>().iter().eq(expected), "{self}: the flat call");
        Ok(results)
    }

    fn encapsulate_prepared(
        &mut self,
        ek: &[u8],
        count: usize,
        rng: &mut Tape<'_>,
    ) -> Result<Vec<Sent>, Exhausted> {
        let key = kem().prepare_encapsulation_key(&EncapsulationKey::from_bytes(ek).unwrap());
        let mut again = Tape::new(rng.rest);
        let sent = batch::<P>().encapsulate_prepared_with_rng(&key, count, rng);
        let sent: Vec<Sent> = sent.map(convert).map_err(of_the_tape)?;

        let count = count.min(FLAT_ITEMS);
        let [mut cs, mut secrets] = [Ciphertext::<P>::LEN, 32].map(|len| vec![1; count * len]);
        batch()
            .encapsulate_prepared_flat_with_rng(&key, &mut cs, &mut secrets, &mut again)
            .unwrap();
        assert!(flat_sent::<P>(&cs, &secrets) == sent[..count], "{self}: the flat call");
        Ok(sent)
    }

    fn decapsulate(&mut self, pairs: &[(&[u8], &[u8])]) -> Vec<[u8; 32]> {
        let parse = |&(dk, c): &(&[u8], &[u8])| {
            (kem().key_from_expanded_bytes(dk).unwrap(), Ciphertext::from_bytes(c).unwrap())
        };
        let secrets = batch::<P>().decapsulate(pairs.iter().map(parse)).unwrap();
        let secrets: Vec<_> = secrets.iter().map(|secret| *secret.as_bytes()).collect();

        let (dks, cs) = (joined(pairs, |pair| pair.0), joined(pairs, |pair| pair.1));
        let expected = joined(&secrets, |secret| secret);
        let (mut found, mut statuses) =
            (vec![1; expected.len()], vec![Ok(()); expected.len() / 32]);
        batch::<P>().decapsulate_flat(&dks, &cs, &mut found, &mut statuses).unwrap();
        assert!(found == expected && statuses.iter().all(Result::is_ok), "{self}: the flat call");
        secrets
    }

    fn decapsulate_prepared(&mut self, dk: &[u8], ciphertexts: &[&[u8]]) -> Vec<[u8; 32]> {
        let key = kem().prepare_decapsulation_key(&kem().key_from_expanded_bytes(dk).unwrap());
        let results = batch::<P>().decapsulate_prepared_encoded(&key, ciphertexts).unwrap();
        let secrets: Vec<_> =
            results.into_iter().map(|secret| *secret.unwrap().as_bytes()).collect();

        let expected = joined(&secrets, |secret| secret);
        let mut found = vec![1; expected.len()];
        batch().decapsulate_prepared_flat(&key, &joined(ciphertexts, |c| c), &mut found).unwrap();
        assert!(found == expected, "{self}: the flat call");
        secrets
    }
}

/// One flat buffer of a part of each of the first items.
fn joined<T>(items: &[T], part: impl Fn(&T) -> &[u8]) -> Vec<u8> {
    items.iter().take(FLAT_ITEMS).flat_map(part).copied().collect()
}

fn flat_sent<P: ParameterSet>(cs: &[u8], secrets: &[u8]) -> Vec<Sent> {
    let items = cs.chunks(Ciphertext::<P>::LEN).zip(secrets.as_chunks().0);
    items.map(|(c, &secret)| Sent { c: c.to_vec(), secret }).collect()
}

fn convert<T: Into<U>, U>(results: Vec<T>) -> Vec<U> {
    results.into_iter().map(T::into).collect()
}

fn of_the_tape(error: WithRngError<Exhausted>) -> Exhausted {
    match error {
        WithRngError::Rng(error) => error,
        WithRngError::Gpu(error) => panic!("{error}"),
    }
}

impl<P: ParameterSet> fmt::Display for OnDevice<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Options { schedule, reduction, .. } = options();
        write!(f, "{} on OpenCL, {schedule} {reduction}", P::ALGORITHM)
    }
}
