//! Seals a message to an X-Wing or ML-KEM public key, in one call.
//!
//! This is the base mode of HPKE ([RFC 9180]) with HKDF-SHA256 and ChaCha20-Poly1305, and with the KEMs of
//! [draft-ietf-hpke-pq-04]. A sealed message is HPKE's `enc`, and then its ciphertext. It does not prove who sent it.
//!
//! `info` names the application and its purpose. `aad` is any further context, and may be empty. Neither is part of the
//! sealed message, and opening needs both as they were.
//!
//! ```
//! use kyber_hybrid::{Error, hpke};
//!
//! let dk = kyber_simd::kem::<kyber_simd::MlKem1024>().generate()?;
//! let sealed = hpke::seal(dk.encapsulation_key(), b"backups", b"volume 7", b"the key of the volume")?;
//!
//! assert_eq!(*hpke::open(&dk, b"backups", b"volume 7", &sealed)?, b"the key of the volume");
//! assert_eq!(hpke::open(&dk, b"backups", b"volume 8", &sealed), Err(Error::NotAuthentic));
//! # Ok::<(), Error>(())
//! ```
//!
//! [RFC 9180]: https://www.rfc-editor.org/rfc/rfc9180
//! [draft-ietf-hpke-pq-04]: https://datatracker.ietf.org/doc/draft-ietf-hpke-pq/04/

pub(crate) mod adapter;
mod kems;

use alloc::vec::Vec;

use hpke::aead::ChaCha20Poly1305;
use hpke::kdf::HkdfSha256;
use hpke::{Deserializable, HpkeError, OpModeR, OpModeS, Serializable};
use kyber_simd::Error;
use kyber_simd::backend::{Depth, Drawn, Wiped, with_wiped_stack};
use kyber_simd::rand_core::TryCryptoRng;
use zeroize::Zeroizing;

use self::adapter::{EncappedKey, Kem};
use self::kems::{Algorithm, Private, Public};

/// A key to seal to: the `EncapsulationKey` of X-Wing, or of an ML-KEM parameter set. The trait is sealed.
///
/// Round-3 Kyber has no place in HPKE, so this does not compile:
///
/// ```compile_fail,E0277
/// fn seal(ek: &kyber_simd::EncapsulationKey<kyber_simd::Kyber768>) {
///     kyber_hybrid::hpke::seal(ek, b"", b"", b"");
/// }
/// ```
pub trait SealingKey: Public {}

impl<K: Public> SealingKey for K {}

/// A key to open with: the `DecapsulationKey` of X-Wing, or of an ML-KEM parameter set. The trait is sealed.
pub trait OpeningKey: Private {}

impl<K: Private> OpeningKey for K {}

/// Encrypts `message` so that only the owner of `key` can open it. The result is longer by a KEM ciphertext and 16 bytes.
///
/// # Errors
///
/// [`Error::Randomness`].
///
/// # Panics
///
/// If the message has 256 GiB or more, which is the cipher's limit.
#[cfg(feature = "getrandom")]
pub fn seal(
    key: &impl SealingKey,
    info: &[u8],
    aad: &[u8],
    message: &[u8],
) -> Result<Vec<u8>, Error> {
    seal_with_rng(key, info, aad, message, &mut kyber_simd::backend::System)
}

/// Seals with the bytes of `rng` that one encapsulation takes.
///
/// # Errors
///
/// Those of `rng`.
///
/// # Panics
///
/// If the message has 256 GiB or more, which is the cipher's limit.
pub fn seal_with_rng<K: SealingKey, R: TryCryptoRng + ?Sized>(
    key: &K,
    info: &[u8],
    aad: &[u8],
    message: &[u8],
    rng: &mut R,
) -> Result<Vec<u8>, R::Error> {
    with_wiped_stack(
        Depth::HPKE,
        #[inline(always)]
        || {
            // The `hpke` crate takes only a generator that cannot fail.
            let mut randomness = Wiped::<[u8; 64]>::ZERO;
            let randomness = &mut randomness[..K::Algorithm::DRAW];
            rng.try_fill_bytes(randomness)?;
            let (enc, ciphertext) =
                hpke::single_shot_seal_with_rng::<ChaCha20Poly1305, HkdfSha256, Kem<K::Algorithm>>(
                    &OpModeS::Base,
                    &adapter::PublicKey(key.clone()),
                    info,
                    message,
                    aad,
                    &mut Drawn(randomness),
                )
                .expect("the message is within the cipher's limit");
            Ok([enc.0.as_ref(), &ciphertext].concat())
        },
    )
}

/// Decrypts a message that was sealed to the public half of `key`.
///
/// # Errors
///
/// [`Error::NotAuthentic`], also if the message is cut short, or for X-Wing [`Error::LowOrderPoint`].
pub fn open<K: OpeningKey>(
    key: &K,
    info: &[u8],
    aad: &[u8],
    sealed: &[u8],
) -> Result<Zeroizing<Vec<u8>>, Error> {
    let (enc, ciphertext) =
        sealed.split_at_checked(EncappedKey::<K::Algorithm>::size()).ok_or(Error::NotAuthentic)?;
    let enc = EncappedKey::from_bytes(enc).expect("any bytes of that length are a ciphertext");
    let opened = with_wiped_stack(
        Depth::HPKE,
        #[inline(always)]
        || {
            let key = adapter::PrivateKey(key.clone());
            hpke::single_shot_open::<ChaCha20Poly1305, HkdfSha256, Kem<K::Algorithm>>(
                &OpModeR::Base,
                &key,
                &enc,
                info,
                ciphertext,
                aad,
            )
        },
    );
    match opened {
        Ok(message) => Ok(Zeroizing::new(message)),
        Err(HpkeError::DecapError) => Err(Error::LowOrderPoint),
        Err(_) => Err(Error::NotAuthentic),
    }
}
