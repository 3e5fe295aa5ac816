//! Checks the wiping of the stack after decapsulation, which has the most frames above its kernels.

use core::hint::black_box;

use kyber_firmware::stack::left_by;
use kyber_simd::{EncapsulationKey, ExpandedKey, ParameterSet, Seed};

/// The length of an expanded ML-KEM-1024 key.
const LONGEST_KEY: usize = 3168;

/// Panics unless the dead stack is the same under two private keys of one public key.
pub fn check<P: ParameterSet>() {
    let kem = kyber_simd::kem::<P>();
    let dk = kem.key_from_seed(&Seed::from_bytes(&[1; 64]).expect("a seed has 64 bytes"));
    let (c, _) = kem.encapsulate_deterministic(dk.encapsulation_key(), &[2; 32]);
    let bytes = &mut [0; LONGEST_KEY][..ExpandedKey::<P>::LEN];
    bytes.copy_from_slice(dk.to_expanded_bytes().as_bytes());

    let honest = checksums::<P>(bytes, &c);
    let z = bytes.len() - 32;
    bytes[..EncapsulationKey::<P>::LEN - 32].fill(3);
    bytes[z..].fill(4);
    let other = checksums::<P>(bytes, &c);
    assert!(honest.0 == other.0, "{} leaves a secret on the stack", P::ALGORITHM);
    assert!(honest.1 != other.1, "a copy of the key on the stack was not seen");
}

/// What a decapsulation leaves, and what a careless copy of the key's first bytes does.
#[inline(never)]
fn checksums<P: ParameterSet>(bytes: &[u8], c: &kyber_simd::Ciphertext<P>) -> (u32, u32) {
    let kem = kyber_simd::kem::<P>();
    let dk = kem.key_from_expanded_bytes(bytes).expect("the hash of the public key is unchanged");
    let decapsulate = || _ = black_box(&kem.decapsulate(&dk, c));
    let copy = || _ = black_box(&mut { bytes.as_chunks::<32>().0[0] });
    (left_by(&decapsulate), left_by(&copy))
}
