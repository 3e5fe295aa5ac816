//! The three operations of ML-KEM-768 and nothing else: its size is what they take in flash.

#![no_std]
#![no_main]

use core::{hint::black_box, panic::PanicInfo};

use cortex_m_semihosting::debug::{EXIT_FAILURE, EXIT_SUCCESS, ExitStatus};
use kyber_simd::{Error, MlKem768, Seed};

fn secrets_agree() -> Result<bool, Error> {
    let kem = kyber_simd::kem::<MlKem768>();
    let dk = kem.key_from_seed(&Seed::from_bytes(black_box(&[0; 64]))?);
    let (c, sent) = kem.encapsulate_deterministic(dk.encapsulation_key(), black_box(&[0; 32]));
    Ok(kem.decapsulate(&dk, &c) == sent)
}

#[cortex_m_rt::entry]
fn main() -> ! {
    exit(if secrets_agree() == Ok(true) { EXIT_SUCCESS } else { EXIT_FAILURE })
}

#[panic_handler]
fn panic(_: &PanicInfo<'_>) -> ! {
    exit(EXIT_FAILURE)
}

fn exit(status: ExitStatus) -> ! {
    loop {
        cortex_m_semihosting::debug::exit(status);
    }
}
