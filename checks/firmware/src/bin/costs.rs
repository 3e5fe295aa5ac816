//! Prints the stack and the instructions of ML-KEM-768's three operations, and fails if ours are over their limits.

#![no_std]
#![no_main]

use core::{hint::black_box, panic::PanicInfo};

use cortex_m_semihosting::hprintln;
use kyber_firmware::subject::{decapsulate, encapsulate, generate};
use kyber_firmware::{exit, instructions, stack};

const IS_OURS: bool = !cfg!(any(feature = "ml-kem", feature = "libcrux-ml-kem"));

const STACK_LIMIT: usize = 8 * 1024;

#[cortex_m_rt::entry]
fn main() -> ! {
    stack::check_measurement();
    instructions::check_measurement();
    let (seed, m) = black_box((&[1; 64], &[2; 32]));
    let key = generate(seed);
    let (c, sent) = encapsulate(&key, m);
    let report = |name: &str, limit: u32, callers_bytes: usize, operation: &dyn Fn()| {
        let stack = stack::used_by(operation) - callers_bytes;
        let count = instructions::run_by(operation);
        hprintln!("{}: {} bytes of stack, {} instructions", name, stack, count);
        assert!(!IS_OURS || stack <= STACK_LIMIT, "the limit is {STACK_LIMIT} bytes");
        assert!(!IS_OURS || count <= limit, "the limit is {limit} instructions");
    };
    // These are a tenth more than the operations take when whole rows and vectors are held.
    let limits = match option_env!("CARGO_PROFILE_RELEASE_OPT_LEVEL") {
        Some("s") => [1_262_000, 1_352_000, 1_562_000],
        _ => [914_000, 972_000, 1_072_000],
    };
    report("keygen", limits[0], size_of_val(&key), &|| _ = black_box(&generate(seed)));
    report("encaps", limits[1], 0, &|| _ = black_box(&encapsulate(&key, m)));
    report("decaps", limits[2], 0, &|| _ = black_box(&decapsulate(&key, &c)));
    hprintln!("the key pair: {} bytes", size_of_val(&key));
    exit(decapsulate(&key, &c) == sent)
}

#[panic_handler]
fn panic(info: &PanicInfo<'_>) -> ! {
    hprintln!("{}", info);
    exit(false)
}
