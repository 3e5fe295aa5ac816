//! Calls every operation of every algorithm from a program with no `std` and no allocator, so the
//! build fails if the library comes to need either. It is linked, not run.
//!
//! ```text
//! cargo build --manifest-path firmware/Cargo.toml --target thumbv7em-none-eabihf
//! ```

#![no_std]
#![no_main]

use core::{hint::black_box, panic::PanicInfo};

use kyber_simd::{
    Ciphertext, EncapsulationKey, Error, Kyber512, Kyber768, Kyber1024, MlKem512, MlKem768,
    MlKem1024, ParameterSet, Seed,
};

fn exchange<P: ParameterSet>() -> Result<(), Error> {
    let kem = kyber_simd::kem::<P>();
    let (seed, randomness) = black_box(([0; 64], [0; 32]));
    let dk = kem.key_from_seed(&Seed::from_bytes(&seed)?);
    let dk = kem.key_from_expanded_bytes(dk.to_expanded_bytes().as_bytes())?;
    let ek = EncapsulationKey::from_bytes(dk.encapsulation_key().as_bytes())?;

    let (ciphertext, sent) = kem.encapsulate_deterministic(&ek, &randomness);
    assert_eq!(kem.decapsulate(&dk, &Ciphertext::from_bytes(ciphertext.as_bytes())?), sent);

    let (ek, dk) = (kem.prepare_encapsulation_key(&ek), kem.prepare_decapsulation_key(&dk));
    let (ciphertext, sent) = ek.encapsulate_deterministic(&randomness);
    assert_eq!(dk.decapsulate(&ciphertext), sent);
    Ok(())
}

/// The linker's default entry point. It keeps all that is reachable from here.
#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    let results = [
        exchange::<MlKem512>(),
        exchange::<MlKem768>(),
        exchange::<MlKem1024>(),
        exchange::<Kyber512>(),
        exchange::<Kyber768>(),
        exchange::<Kyber1024>(),
    ];
    assert!(results.iter().all(Result::is_ok));
    halt()
}

#[panic_handler]
fn panic(_: &PanicInfo<'_>) -> ! {
    halt()
}

fn halt() -> ! {
    loop {
        core::hint::spin_loop();
    }
}
