//! Prints the stack and the instructions of ML-KEM-768's three operations.

#![no_std]
#![no_main]

use core::{hint::black_box, panic::PanicInfo};

use cortex_m_semihosting::hprintln;
use kyber_firmware::subject::{decapsulate, encapsulate, generate};
use kyber_firmware::{exit, instructions, stack};

#[cortex_m_rt::entry]
fn main() -> ! {
    stack::check_measurement();
    instructions::check_measurement();
    let (seed, m) = black_box((&[1; 64], &[2; 32]));
    let key = generate(seed);
    let (c, sent) = encapsulate(&key, m);
    let report = |name: &str, callers_bytes: usize, operation: &dyn Fn()| {
        let (stack, count) = (stack::used_by(operation), instructions::run_by(operation));
        hprintln!("{}: {} bytes of stack, {} instructions", name, stack - callers_bytes, count);
    };
    report("keygen", size_of_val(&key), &|| _ = black_box(&generate(seed)));
    report("encaps", 0, &|| _ = black_box(&encapsulate(&key, m)));
    report("decaps", 0, &|| _ = black_box(&decapsulate(&key, &c)));
    hprintln!("the key pair: {} bytes", size_of_val(&key));
    exit(decapsulate(&key, &c) == sent)
}

#[panic_handler]
fn panic(info: &PanicInfo<'_>) -> ! {
    hprintln!("{}", info);
    exit(false)
}
