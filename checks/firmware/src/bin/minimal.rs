//! The three operations of ML-KEM-768 and nothing else: its size is what they take in flash.

#![no_std]
#![no_main]

use core::{hint::black_box, panic::PanicInfo};

use kyber_firmware::exit;
use kyber_firmware::subject::{decapsulate, encapsulate, generate};

#[cortex_m_rt::entry]
fn main() -> ! {
    let key = generate(black_box(&[0; 64]));
    let (c, sent) = encapsulate(&key, black_box(&[0; 32]));
    exit(decapsulate(&key, &c) == sent)
}

#[panic_handler]
fn panic(_: &PanicInfo<'_>) -> ! {
    exit(false)
}
