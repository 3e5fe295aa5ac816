//! Checks known answers of every algorithm, and wiping, on a Cortex-M4, and prints the stack of each. There is no
//! `std` and no allocator, so the build fails if the library comes to need either.
//!
//! ```text
//! checks/firmware/run
//! ```

#![no_std]
#![no_main]

mod accumulated;
mod wiping;

use core::{hint::black_box, panic::PanicInfo};

use cortex_m_rt::{ExceptionFrame, entry, exception};
use cortex_m_semihosting::hprintln;
use kyber_firmware::{exit, stack};
use kyber_simd::{
    Backend, Kyber512, Kyber768, Kyber1024, MlKem512, MlKem768, MlKem1024, ParameterSet, Seed,
};

#[entry]
fn main() -> ! {
    assert_eq!(kyber_simd::kem::<MlKem768>().backend(), Backend::PORTABLE);

    // The first 16 bytes of the digests in tests/conformance/accumulated.rs.
    accumulated::check::<MlKem512>(1, 0x124b6a9587c1c50ad5983d02b17d0761);
    accumulated::check::<MlKem768>(100, 0x8d65b902f28edc683cebee2872962fd1);
    accumulated::check::<MlKem1024>(1, 0xbbadeda836ff632114d5fd2a87cb3c71);
    accumulated::check::<Kyber512>(1, 0x57a050c6cd68205ed9c83d71e985be19);
    accumulated::check::<Kyber768>(1, 0x86ac944227c3858f71a262d1069bcfef);
    accumulated::check::<Kyber1024>(1, 0x9c5275d2da17a6d14fc3c0eec9bd4b3b);
    hprintln!("the known answers hold");

    wiping::check::<MlKem512>();
    wiping::check::<MlKem768>();
    wiping::check::<MlKem1024>();
    hprintln!("what decapsulation leaves on the stack does not depend on the private key");

    stack::check_measurement();
    hprintln!("bytes of stack  keygen  encaps  decaps");
    report_stack::<MlKem512>();
    report_stack::<MlKem768>();
    report_stack::<MlKem1024>();
    exit(true)
}

/// Prints the stack of each operation, the caller's keys aside.
fn report_stack<P: ParameterSet>() {
    let kem = kyber_simd::kem::<P>();
    let seed = Seed::from_bytes(&[1; 64]).expect("a seed has 64 bytes");
    let dk = kem.key_from_seed(&seed);
    let encapsulate = || kem.encapsulate_deterministic(dk.encapsulation_key(), &[2; 32]);
    let (c, _) = encapsulate();

    let keygen = stack::used_by(&|| _ = black_box(&kem.key_from_seed(&seed))) - size_of_val(&dk);
    let encaps = stack::used_by(&|| _ = black_box(&encapsulate()));
    let decaps = stack::used_by(&|| _ = black_box(&kem.decapsulate(&dk, &c)));
    hprintln!("{:14}{:8}{:8}{:8}", P::ALGORITHM, keygen, encaps, decaps);
}

#[panic_handler]
fn panic(info: &PanicInfo<'_>) -> ! {
    hprintln!("{}", info);
    exit(false)
}

/// The default handler would spin, and the emulator never end.
#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    panic!("hard fault: {frame:?}")
}
