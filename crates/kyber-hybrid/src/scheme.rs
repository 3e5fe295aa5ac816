//! The draft's algorithms, under its names. The caller supplies the ML-KEM step, with a plain or a prepared key.
//!
//! Other crates leave secrets in their frames, so each algorithm wipes the stack after itself.

use curve25519_dalek::MontgomeryPoint;
use kyber_simd::backend::{Depth, Wiped, parts, with_wiped_stack};
use kyber_simd::rand_core::TryCryptoRng;
use kyber_simd::{Error, Kem, MlKem768, SharedSecret};
use sha3::{Digest, Sha3_256};
use shake::{ExtendableOutput, Shake256};
use x25519_dalek::{PublicKey, StaticSecret};

use crate::types::{halves, joined};
use crate::{Ciphertext, DecapsulationKey, EncapsulationKey, Seed};

const LABEL: &[u8; 6] = br"\.//^\";

/// What ML-KEM's encapsulation gives.
type Sent = (kyber_simd::Ciphertext<MlKem768>, SharedSecret);

/// expandDecapsulationKey. The caller wipes the stack, since it holds the seed there too.
#[inline(always)]
pub fn expand(kem: Kem<MlKem768>, seed: &Seed) -> DecapsulationKey {
    let mut expanded = Wiped::<[u8; 96]>::ZERO;
    Shake256::digest_xof(seed.as_bytes(), &mut *expanded);
    let (d_and_z, sk_x) = halves(&expanded);
    let sk_m = kem.key_from_seed(&kyber_simd::Seed::from_bytes(d_and_z).expect("64 bytes"));
    let pk_x = PublicKey::from(&StaticSecret::from(*sk_x));
    let ek = EncapsulationKey(joined(sk_m.encapsulation_key().as_bytes(), pk_x.as_bytes()));
    DecapsulationKey { seed: seed.clone(), sk_m, sk_x: Wiped::copy_of(sk_x), ek }
}

/// Encapsulate, which is EncapsulateDerand on 64 bytes of `rng`.
#[inline(always)]
pub fn encapsulate<R: TryCryptoRng + ?Sized>(
    ml_kem: impl FnOnce(&[u8; 32]) -> Sent,
    pk_x: &[u8; 32],
    rng: &mut R,
) -> Result<(Ciphertext, SharedSecret), R::Error> {
    with_wiped_stack(
        Depth::HYBRID,
        #[inline(always)]
        || {
            let mut eseed = Wiped::<[[u8; 32]; 2]>::ZERO;
            rng.try_fill_bytes(eseed.as_flattened_mut())?;
            let (ct_m, ss_m) = ml_kem(&eseed[0]);
            let ct_x = PublicKey::from(&StaticSecret::from(eseed[1])).to_bytes();
            let ss_x = x25519(&eseed[1], pk_x);
            Ok((Ciphertext(joined(ct_m.as_bytes(), &ct_x)), combine(&ss_m, &ss_x, &ct_x, pk_x)))
        },
    )
}

/// X25519. On x86-64 dalek has vector code only for the curve's Edwards form, which is faster even with the way there and
/// back. A point on the twist has no such form. The point is public, so the branch tells nothing.
fn x25519(scalar: &[u8; 32], point: &[u8; 32]) -> [u8; 32] {
    match cfg!(target_arch = "x86_64").then(|| MontgomeryPoint(*point).to_edwards(0)).flatten() {
        Some(point) => point.mul_clamped(*scalar).to_montgomery().0,
        None => x25519_dalek::x25519(*scalar, *point),
    }
}

/// Decapsulate.
#[inline(always)]
pub fn decapsulate(
    ml_kem: impl FnOnce(&[u8]) -> SharedSecret,
    sk_x: &[u8; 32],
    ek: &EncapsulationKey,
    ciphertext: &Ciphertext,
) -> Result<SharedSecret, Error> {
    with_wiped_stack(
        Depth::HYBRID,
        #[inline(always)]
        || {
            let ((ct_m, ct_x), (_, pk_x)) = (halves(&ciphertext.0), halves(&ek.0));
            let ss_x = StaticSecret::from(*sk_x).diffie_hellman(&PublicKey::from(*ct_x));
            // Whether it is zero depends on the ciphertext alone, so the branch tells nothing of the key.
            if !ss_x.was_contributory() {
                return Err(Error::LowOrderPoint);
            }
            Ok(combine(&ml_kem(ct_m), ss_x.as_bytes(), ct_x, pk_x))
        },
    )
}

/// Combiner.
fn combine(ss_m: &SharedSecret, ss_x: &[u8; 32], ct_x: &[u8; 32], pk_x: &[u8; 32]) -> SharedSecret {
    let inputs: [&[u8]; 5] = [ss_m.as_bytes(), ss_x, ct_x, pk_x, LABEL];
    parts::shared_secret(
        &inputs.into_iter().fold(Sha3_256::new(), Digest::chain_update).finalize().0,
    )
}
