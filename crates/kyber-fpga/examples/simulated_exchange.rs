//! A key exchange in each direction between the simulated core and the library.
//!
//! ```sh
//! cargo run -p kyber-fpga --example simulated_exchange -- "$(fpga/sim/build compact)"
//! ```

use std::error::Error;
use std::process::{Command, ExitCode};

use getrandom::SysRng;
use kyber_fpga::{Accelerator, MlKem768, Simulator};

fn main() -> ExitCode {
    let Some(program) = std::env::args_os().nth(1) else {
        eprintln!("usage: simulated_exchange SIMULATION, a program that fpga/sim/build has built");
        return ExitCode::from(2);
    };
    if let Err(error) = exchange(&mut Command::new(program)) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn exchange(simulation: &mut Command) -> Result<(), Box<dyn Error>> {
    let mut core = Accelerator::new(Simulator::spawn(simulation)?);
    let library = kyber_simd::kem::<MlKem768>();
    let report = |command: &str, core: &Accelerator<Simulator>| {
        println!("{command:<8} {:>5} cycles", core.transport().cycles());
    };

    // The core makes a key, and the library sends it a secret.
    let ek = core.generate_with_rng(&mut SysRng)?;
    report("KEYGEN", &core);
    let (ciphertext, sent) = library.encapsulate(&ek)?;
    assert_eq!(core.decapsulate(&ciphertext)?, sent);
    report("DECAPS", &core);

    // The library makes a key, and the core sends it a secret.
    let dk = library.generate()?;
    core.load_encapsulation_key(dk.encapsulation_key())?;
    report("LOAD_EK", &core);
    let (ciphertext, sent) = core.encapsulate_with_rng(&mut SysRng)?;
    report("ENCAPS", &core);
    assert_eq!(library.decapsulate(&dk, &ciphertext), sent);

    core.zeroize()?;
    report("ZEROIZE", &core);
    println!("The core and the library agree on both ML-KEM-768 secrets.");
    Ok(())
}
