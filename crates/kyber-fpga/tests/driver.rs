//! The driver against a scripted transport, which needs no simulation.

use kyber_fpga::{Accelerator, FpgaError, Kyber1024, MlKem512, MlKem768, Transport};
use kyber_simd::kem;
use support::fixtures::typed_key;
use support::{Stream, Tape};

/// Keeps each request, and gives the same answer to all.
struct Scripted {
    answer: Result<Vec<u8>, &'static str>,
    requests: Vec<Vec<u8>>,
}

impl Transport for Scripted {
    type Error = &'static str;

    fn exchange(&mut self, request: &[u8], reply: &mut [u8]) -> Result<usize, &'static str> {
        self.requests.push(request.to_vec());
        let answer = self.answer.clone()?;
        reply.iter_mut().zip(&answer).for_each(|(place, &byte)| *place = byte);
        Ok(answer.len())
    }
}

fn answering(data: &[u8], status: u64) -> Accelerator<Scripted> {
    let answer = Ok([data, &status.to_le_bytes()].concat());
    Accelerator::new(Scripted { answer, requests: Vec::new() })
}

#[test]
fn a_request_is_its_header_and_the_standards_bytes() {
    let (small, large) = (typed_key(kem::<MlKem512>(), "a"), typed_key(kem::<Kyber1024>(), "b"));
    let mut core = answering(&[], 0);
    core.load_encapsulation_key(small.encapsulation_key()).unwrap();
    core.load_decapsulation_key(&large).unwrap();
    core.zeroize().unwrap();
    let expected = [
        [&[2, 2, 0, 0, 0, 0, 0, 0], small.encapsulation_key().as_bytes()].concat(),
        [&[3, 4, 1, 0, 0, 0, 0, 0], large.to_expanded_bytes().as_bytes()].concat(),
        vec![7, 3, 0, 0, 0, 0, 0, 0],
    ];
    assert_eq!(core.transport().requests, expected);
}

#[test]
fn each_status_has_its_error() {
    let damaged = |status| (status, FpgaError::DamagedRequest { status });
    for (status, expected) in [
        (1, FpgaError::Unsupported),
        damaged(2),
        (3, FpgaError::NoSuitableKey),
        damaged(4),
        damaged(5),
        (6, FpgaError::DamagedReply),
    ] {
        let found = answering(&[], status.into()).export_decapsulation_key::<MlKem768>();
        assert_eq!(found.unwrap_err(), expected);
    }
    // Every core offers the other commands.
    assert_eq!(answering(&[], 1).zeroize(), Err(damaged(1).1));
}

#[test]
fn a_reply_that_no_core_gives_is_refused() {
    let generate = |mut core: Accelerator<Scripted>| {
        core.generate_with_rng::<MlKem768, _>(&mut Stream::new("seed")).map(drop)
    };
    assert_eq!(generate(answering(&[0; 1184], 0)), Ok(()));
    for (data, status) in [
        (&[0; 1176][..], 0),
        (&[0; 1192], 0),
        (&[], 0),
        (&[0xff; 1184], 0),
        (&[0; 1184], 3),
        (&[0; 1184], 1 << 8),
    ] {
        assert_eq!(generate(answering(data, status)), Err(FpgaError::DamagedReply));
    }
    let silent = Accelerator::new(Scripted { answer: Ok(Vec::new()), requests: Vec::new() });
    assert_eq!(generate(silent), Err(FpgaError::DamagedReply));

    let with_a_wrong_hash = answering(&[0; 2400], 0).export_decapsulation_key::<MlKem768>();
    assert_eq!(with_a_wrong_hash.unwrap_err(), FpgaError::DamagedReply);
}

#[test]
fn a_failed_generator_sends_nothing() {
    let mut core = answering(&[], 0);
    let key = core.generate_with_rng::<MlKem768, _>(&mut Tape::new(&[0; 63]));
    assert_eq!(key.unwrap_err(), FpgaError::Randomness);
    let sent = core.encapsulate_with_rng::<MlKem768, _>(&mut Tape::new(&[0; 31]));
    assert_eq!(sent.unwrap_err(), FpgaError::Randomness);
    assert!(core.transport().requests.is_empty());
}

#[test]
fn the_transports_error_is_kept() {
    let mut transport = Scripted { answer: Err("no DMA"), requests: Vec::new() };
    let error = Accelerator::new(&mut transport).zeroize().unwrap_err();
    assert_eq!(error, FpgaError::Transport("no DMA"));
    assert_eq!(error.to_string(), "the transport to the core failed: no DMA");
}

#[cfg(feature = "simulator")]
#[test]
fn a_missing_simulation_is_named() {
    let mut command = std::process::Command::new("no-such-simulation");
    let message = kyber_fpga::Simulator::spawn(&mut command).unwrap_err().to_string();
    assert!(message.starts_with("cannot start the simulation no-such-simulation: "), "{message}");
}
