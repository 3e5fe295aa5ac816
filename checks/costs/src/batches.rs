//! The cost of each operation in one full group, which includes its share of the call's wiping.

use std::convert::Infallible;
use std::hint::black_box;

use kyber_batch::rand_core::{TryCryptoRng, TryRng, utils};
use kyber_batch::{Backend, Batch, Kem, MlKem768};
use kyber_costs::Meter;

pub fn operations(meter: &Meter, backend: Backend) {
    let (kem, mut batch) = (Kem::with_backend(backend), Batch::<MlKem768>::with_backend(backend));
    let (count, rng) = (batch.lanes(), &mut Counter(0));
    let Ok(keys) = batch.generate_with_rng(count, rng);
    let public_keys = || keys.iter().map(|dk| dk.encapsulation_key());
    let Ok(sent) = batch.encapsulate_with_rng(public_keys(), rng);
    let ciphertexts = || sent.iter().map(|(c, _)| c);
    let public = kem.prepare_encapsulation_key(keys[0].encapsulation_key());
    let private = kem.prepare_decapsulation_key(&keys[0]);

    let measure = |name: &str, job: &mut dyn FnMut()| {
        meter.measure_each(&format!("batch/{name}"), count as u32, job);
    };
    measure("keygen", &mut || _ = black_box(batch.generate_with_rng(count, &mut Counter(0))));
    measure("encaps", &mut || _ = black_box(batch.encapsulate_with_rng(public_keys(), rng)));
    measure("decaps", &mut || _ = black_box(batch.decapsulate(keys.iter().zip(ciphertexts()))));
    measure("encaps-prepared", &mut || {
        _ = black_box(batch.encapsulate_prepared_with_rng(&public, count, rng));
    });
    measure("decaps-prepared", &mut || {
        _ = black_box(batch.decapsulate_prepared(&private, ciphertexts()));
    });
}

/// Stands in for randomness at almost no cost.
pub struct Counter(pub u8);

impl TryRng for Counter {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0 = self.0.wrapping_add(1);
        bytes.fill(self.0);
        Ok(())
    }
}

impl TryCryptoRng for Counter {}
