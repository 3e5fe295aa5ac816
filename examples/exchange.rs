//! One key exchange between Alice and Bob, with bytes crossing the wire in both directions.

use kyber_simd::{Ciphertext, EncapsulationKey, Error, MlKem768, ParameterSet};

fn main() -> Result<(), Error> {
    let kem = kyber_simd::kem::<MlKem768>();
    println!("{} on the {} backend", MlKem768::ALGORITHM, kem.backend());

    let alice_key = kem.generate()?;
    let to_bob = alice_key.encapsulation_key().as_bytes();
    println!("Alice sends her public key: {} bytes", to_bob.len());

    let (ciphertext, bob_secret) = kem.encapsulate(&EncapsulationKey::from_bytes(to_bob)?)?;
    let to_alice = ciphertext.as_bytes();
    println!("Bob sends a ciphertext: {} bytes", to_alice.len());

    let alice_secret = kem.decapsulate(&alice_key, &Ciphertext::from_bytes(to_alice)?);
    assert_eq!(alice_secret, bob_secret);
    println!("Both hold the same 32-byte secret");
    Ok(())
}
