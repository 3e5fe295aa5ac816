//! The procedure of tests/conformance/accumulated.rs, without a heap.

use kyber_simd::{Ciphertext, EncapsulationKey, Error, ParameterSet, Seed};
use shake::{ExtendableOutput, Shake128, Update, XofReader};

/// The length of an ML-KEM-1024 ciphertext.
const LONGEST_CIPHERTEXT: usize = 1568;

/// Panics unless the digest of that many exchanges starts with `expected`.
pub fn check<P: ParameterSet>(iterations: usize, expected: u128) {
    let (mut input, mut output) = (Shake128::default().finalize_xof(), Shake128::default());
    for _ in 0..iterations {
        iterate::<P>(&mut input, &mut output).expect("the keys and ciphertexts are valid");
    }
    let digest = u128::from_be_bytes(read(&mut output.finalize_xof()));
    assert!(digest == expected, "{} gave the digest {digest:032x}", P::ALGORITHM);
}

fn iterate<P: ParameterSet>(
    input: &mut impl XofReader,
    output: &mut Shake128,
) -> Result<(), Error> {
    let kem = kyber_simd::kem::<P>();
    let (seed, m) = (read::<64>(input), read(input));
    let random_c = &mut [0; LONGEST_CIPHERTEXT][..Ciphertext::<P>::LEN];
    input.read(random_c);

    // The keys go through their encodings, so that parsing runs too.
    let expanded = kem.key_from_seed(&Seed::from_bytes(&seed)?).to_expanded_bytes();
    let dk = kem.key_from_expanded_bytes(expanded.as_bytes())?;
    let ek = EncapsulationKey::from_bytes(dk.encapsulation_key().as_bytes())?;

    let (c, secret) = kem.encapsulate_deterministic(&ek, &m);
    assert_eq!(kem.decapsulate(&dk, &c), secret);
    assert_eq!(kem.prepare_encapsulation_key(&ek).encapsulate_deterministic(&m).0, c);
    assert_eq!(kem.prepare_decapsulation_key(&dk).decapsulate(&c), secret);
    let rejection = kem.decapsulate(&dk, &Ciphertext::from_bytes(random_c)?);

    for part in
        [ek.as_bytes(), expanded.as_bytes(), c.as_bytes(), secret.as_bytes(), rejection.as_bytes()]
    {
        output.update(part);
    }
    Ok(())
}

fn read<const LEN: usize>(input: &mut impl XofReader) -> [u8; LEN] {
    let mut bytes = [0; LEN];
    input.read(&mut bytes);
    bytes
}
