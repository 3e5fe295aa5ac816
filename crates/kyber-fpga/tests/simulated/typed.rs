//! The driver's methods, as a program would call them.

use kyber_fpga::{Accelerator, FpgaError, MlKem768, ParameterSet, Seed, Transport};
use kyber_simd::{Algorithm, kem};
use support::subject::simulated::Core;
use support::{Stream, test_each_algorithm, with_parameter_set};

test_each_algorithm!(
    #[ignore = "needs KYBER_FPGA"]
    agrees_with_the_library
);

fn agrees_with_the_library(algorithm: Algorithm) {
    with_parameter_set!(algorithm, exchange_both_ways());
}

fn exchange_both_ways<P: ParameterSet>() {
    let mut core = Accelerator::new(Core::start(P::ALGORITHM, &[]).simulator);
    let rng = || Stream::new("typed");

    let Ok(dk) = kem::<P>().generate_with_rng(&mut rng());
    let Ok((ciphertext, secret)) = kem().encapsulate_with_rng(dk.encapsulation_key(), &mut rng());
    assert_eq!(&core.generate_with_rng(&mut rng()).unwrap(), dk.encapsulation_key());
    assert_eq!(core.decapsulate(&ciphertext).unwrap(), secret);
    let exported = core.export_decapsulation_key::<P>().unwrap();
    assert!(exported.to_expanded_bytes().as_bytes() == dk.to_expanded_bytes().as_bytes());

    let seed = Seed::<P>::from_bytes(&[7; 64]).unwrap();
    assert_eq!(&core.key_from_seed(&seed).unwrap(), kem().key_from_seed(&seed).encapsulation_key());

    core.load_encapsulation_key(dk.encapsulation_key()).unwrap();
    assert_eq!(
        core.encapsulate_with_rng(&mut rng()).unwrap(),
        (ciphertext.clone(), secret.clone())
    );
    assert!(matches!(core.decapsulate(&ciphertext), Err(FpgaError::NoSuitableKey)));

    core.load_decapsulation_key(&dk).unwrap();
    assert_eq!(core.decapsulate(&ciphertext).unwrap(), secret);
    core.zeroize().unwrap();
    assert!(matches!(core.decapsulate(&ciphertext), Err(FpgaError::NoSuitableKey)));
}

/// This build has the default parameters, but for its multipliers.
#[test]
#[ignore = "needs KYBER_FPGA_SEALED"]
fn a_sealed_core_uses_its_key_and_keeps_it() {
    let sealed = Core::start_from("KYBER_FPGA_SEALED", Algorithm::MlKem768, &[]);
    let mut core = Accelerator::new(sealed.simulator);
    let ek = core.generate_with_rng::<MlKem768, _>(&mut Stream::new("sealed")).unwrap();
    assert!(matches!(core.export_decapsulation_key::<MlKem768>(), Err(FpgaError::Unsupported)));
    let (ciphertext, secret) = kem().encapsulate(&ek).unwrap();
    assert_eq!(core.decapsulate(&ciphertext).unwrap(), secret);
}

#[test]
#[ignore = "needs KYBER_FPGA"]
fn the_simulator_names_what_it_cannot_carry() {
    let mut simulator = Core::start(Algorithm::MlKem768, &[]).simulator;
    let mut failure = |request: &[u8], room: usize| {
        simulator.exchange(request, &mut vec![0; room]).unwrap_err().to_string()
    };
    assert_eq!(failure(&[], 8), "a request of 0 bytes is not one or more beats");
    assert_eq!(failure(&[7; 9], 8), "a request of 9 bytes is not one or more beats");
    assert_eq!(failure(&[7; 8], 0), "a reply of 8 bytes is too long for its buffer");
    assert_eq!(failure(&[7; 8], 8), "the simulation has stopped");
}
