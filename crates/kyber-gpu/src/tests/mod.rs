//! Tests that need the crate's insides. `tests/device` has those of its interface.

mod arithmetic;
mod faults;

use std::num::NonZero;

use kyber_simd::backend::Parameters;
use kyber_simd::{Algorithm, ParameterSet};
use shake::{ExtendableOutput, Shake128, Update};
use support::with_parameter_set;

use crate::pipeline::chunk_len;
use crate::threads::Threads;
use crate::{Device, GpuBatch, GpuError, Options, program, self_test};

fn device() -> Device {
    crate::devices().expect("an OpenCL device").remove(0)
}

/// Passes the self-test with the inlining and unrolling of a GPU, even if the device is a CPU.
fn check_as_for_a_gpu<P: ParameterSet>() {
    let source = program::source(Parameters::of(P::ALGORITHM), Options::default(), true);
    GpuBatch::<P>::with_source(&device(), Options::default(), &source).unwrap();
}

#[test]
#[ignore = "needs an OpenCL device"]
fn ml_kem_768_as_for_a_gpu() {
    check_as_for_a_gpu::<crate::MlKem768>();
}

#[test]
#[ignore = "needs an OpenCL device, and is slow"]
fn slow_the_other_ranks_as_for_a_gpu() {
    check_as_for_a_gpu::<crate::Kyber512>();
    check_as_for_a_gpu::<crate::MlKem1024>();
}

/// The linter and the CUDA compiler read program.cl, and the driver reads the host's list.
#[test]
fn both_lists_of_files_agree() {
    let lines = include_str!("../../kernels/program.cl").lines();
    let included = lines.filter_map(|line| line.strip_prefix("#include \"")?.strip_suffix('"'));
    assert_eq!(included.collect::<Vec<_>>(), program::FILES.map(|(name, _)| name));
}

#[test]
fn the_self_test_needs_a_fourth_block() {
    fn needs_one(rho: &[u8], suffix: [u8; 2]) -> bool {
        let mut bytes = [0; 3 * 168];
        Shake128::default().chain(rho).chain(suffix).finalize_xof_into(&mut bytes);
        let triples = bytes.chunks(3).map(|b| u32::from_le_bytes([b[0], b[1], b[2], 0]));
        triples.flat_map(|bits| [bits & 0xfff, bits >> 12]).filter(|&c| c < 3329).count() < 256
    }
    fn check<P: ParameterSet>() {
        let k = Parameters::of(P::ALGORITHM).k as u8;
        let is_unlucky = |seed| {
            let dk = kyber_simd::kem::<P>().key_from_seed(&seed);
            let rho = dk.encapsulation_key().as_bytes().last_chunk::<32>().unwrap();
            (0..k * k).any(|entry| needs_one(rho, [entry / k, entry % k]))
        };
        // The key that the self-test spoils comes before these.
        assert!(self_test::seeds::<P>().skip(2).any(is_unlucky), "{}", P::ALGORITHM);
    }
    for &algorithm in Algorithm::ALL {
        with_parameter_set!(algorithm, check());
    }
}

#[test]
fn chunks_fit_the_device() {
    let parameters = Parameters::of(Algorithm::MlKem1024);
    let (input, output) = (3168 + 1568, 64 + 3168);
    let len = |memory, max_buffer_len, wanted| {
        chunk_len(&Device::with_limits(132, memory, max_buffer_len), parameters, wanted)
    };
    assert_eq!(len(80 << 30, 20 << 30, None), Ok(132 * 512));
    assert_eq!(len(80 << 30, 20 << 30, Some(5)), Ok(5));
    assert_eq!(len(6 * (3 * input + output) * 100, 20 << 30, None), Ok(96));
    assert_eq!(len(80 << 30, 70 * input, Some(1000)), Ok(64));
    assert!(len(u64::MAX, u64::MAX, Some(usize::MAX)).unwrap() as u64 * input < 1 << 31);
    assert_eq!(len(1 << 20, 1 << 20, None), Err(GpuError::OutOfMemory));
    let zero = len(80 << 30, 64 * input, Some(0)).unwrap_err();
    assert_eq!(zero.to_string(), "chunk_len must be from 1 to 64");
}

#[test]
fn threads_wipe_every_byte() {
    let mut buffers = [0, 5, 3 << 20, (1 << 20) + 8].map(|len| vec![1; len]);
    Threads::new(NonZero::new(3).unwrap())
        .wipe(buffers.iter_mut().map(|bytes| &mut bytes[..]).collect());
    assert!(buffers.iter().flatten().all(|&byte| byte == 0));
}
