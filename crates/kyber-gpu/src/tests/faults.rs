//! Faulty compilers, exhausted memory, and what a call leaves behind.

use std::panic::{AssertUnwindSafe, catch_unwind};

use kyber_simd::backend::Parameters;
use kyber_simd::{Algorithm, ExpandedKey, MlKem512};
use support::{Exhausted, Tape};

use super::device;
use crate::records::Job;
use crate::{GpuBatch, GpuError, Options, WithRngError, program};

/// The error from a program in which `right` has become `wrong`.
fn error_with(right: &str, wrong: &str) -> GpuError {
    let source = program::source(Parameters::of(Algorithm::MlKem512), Options::default(), false);
    assert_eq!(source.matches(right).count(), 1, "{right}");
    let source = source.replace(right, wrong);
    GpuBatch::<MlKem512>::with_source(&device(), Options::default(), &source).unwrap_err()
}

fn batch() -> GpuBatch<MlKem512> {
    let options = Options { chunk_len: Some(40), ..Options::default() };
    GpuBatch::with_options(&device(), options).unwrap()
}

#[test]
#[ignore = "needs an OpenCL device"]
fn a_failed_build_gives_the_log() {
    let message = error_with("a[0] ^= ROUND_CONSTANTS[r]", "a[0] ^= MISSPELT[r]").to_string();
    for part in ["did not compile", "keccak.cl", "MISSPELT"] {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn the_self_test_refuses_a_sampler_that_stops_after_three_blocks() {
    let error =
        error_with("while (count < len)", "for (int block = 0; block < (start ? 2 : 1); block++)");
    assert_eq!(error, GpuError::SelfTest { kernel: "generate" });
}

#[test]
#[ignore = "needs an OpenCL device, and is slow"]
fn slow_the_self_test_refuses_lost_checks() {
    let error = error_with("return (uint)margins >> 31;", "return 0;");
    assert_eq!(error, GpuError::SelfTest { kernel: "encapsulate" });
    let error = error_with("return difference == 0;", "return true;");
    assert_eq!(error, GpuError::SelfTest { kernel: "decapsulate" });
    let error = error_with("ulong mask = *hidden;", "ulong mask = 0;");
    assert_eq!(error, GpuError::SelfTest { kernel: "decapsulate" });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn exhausted_memory_is_an_error_and_the_batch_works_on() {
    let mut batch = batch();
    assert_eq!(batch.generate(usize::MAX).unwrap_err(), GpuError::OutOfMemory);
    let too_many = batch.device().max_buffer_len as usize;
    let refused = batch.pipeline.transport.input(0, Job::Generate, too_many);
    assert_eq!(refused.err(), Some(GpuError::OutOfMemory));
    assert_eq!(batch.generate(3).unwrap().len(), 3);
}

#[test]
#[ignore = "needs an OpenCL device"]
fn buffers_are_wiped_however_a_call_ends() {
    let mut batch = batch();
    let keys = batch.generate(130).unwrap();
    assert!(batch.pipeline.transport.is_blank());

    let sent = batch.encapsulate(keys.iter().map(|dk| dk.encapsulation_key())).unwrap();
    let private = kyber_simd::kem().prepare_decapsulation_key(&keys[0]);
    batch.decapsulate_prepared(&private, sent.iter().map(|(c, _)| c)).unwrap();
    assert!(batch.pipeline.transport.is_blank());

    let (dks, cs) = (vec![1; 130 * ExpandedKey::<MlKem512>::LEN], vec![1; 130 * 768]);
    batch.decapsulate_flat(&dks, &cs, &mut [0; 130 * 32], &mut [Ok(()); 130]).unwrap();
    assert!(batch.pipeline.transport.is_blank());

    let failed = batch.generate_with_rng(130, &mut Tape::new(&[7; 64 * 100]));
    assert_eq!(failed.unwrap_err(), WithRngError::Rng(Exhausted));
    assert!(batch.pipeline.transport.is_blank());

    let pairs = (0..130).map(|i| (&keys[..100][i], &sent[i].0));
    assert!(catch_unwind(AssertUnwindSafe(|| batch.decapsulate(pairs))).is_err());
    assert!(batch.pipeline.transport.is_blank());

    // The probe can see a secret.
    batch.pipeline.transport.input(2, Job::Generate, 1).unwrap()[0] = 1;
    assert!(!batch.pipeline.transport.is_blank());
}
