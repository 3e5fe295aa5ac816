//! ML-KEM key files (RFC 9935): SPKI for public keys and PKCS#8 for private ones, in DER or PEM.
//!
//! | | read | write |
//! |---|---|---|
//! | public | [`EncapsulationKey::from_spki_der`], [`from_spki_pem`] | [`EncapsulationKey::to_spki_der`], [`to_spki_pem`] |
//! | private | [`Kem::key_from_pkcs8_der`], [`key_from_pkcs8_pem`] | [`DecapsulationKey::to_pkcs8_der`], [`to_pkcs8_pem`] |
//!
//! ```
//! use kyber_core::{Algorithm, Backend, Kem, MlKem768, Seed, pkix};
//!
//! let kem = Kem::<MlKem768>::with_backend(Backend::PORTABLE);
//! # let dk = kem.key_from_seed(&Seed::from_bytes(&[7; 64])?);
//! let pem = dk.to_pkcs8_pem();
//!
//! assert_eq!(pkix::algorithm_of(&pem)?, Algorithm::MlKem768);
//! assert_eq!(kem.key_from_pkcs8_pem(&pem)?.encapsulation_key(), dk.encapsulation_key());
//! # Ok::<(), kyber_core::Error>(())
//! ```
//!
//! PEM input holds exactly one block. Text around it, indentation, and any line length or line end
//! are accepted. Certificates and encrypted keys are not read here.
//!
//! # The traits of `pkcs8` and `spki`
//!
//! With the feature `pkcs8-0_11`, the keys implement `DecodePublicKey`, `EncodePublicKey`, `DecodePrivateKey`,
//! `EncodePrivateKey` and `AssociatedAlgorithmIdentifier`, for code that is generic over them. They read and write the same
//! DER, but their errors say less, and a private key is derived on the portable backend, since the traits name none. Their
//! PEM methods need the feature `pem` of `pkcs8`, and read only the strict form of RFC 7468.
//!
//! A private key's own `to_pkcs8_der` and `to_pkcs8_pem` hide the trait's, so call those as
//! `EncodePrivateKey::to_pkcs8_der(&dk)`.
//!
//! [`EncapsulationKey::from_spki_der`]: crate::EncapsulationKey::from_spki_der
//! [`from_spki_pem`]: crate::EncapsulationKey::from_spki_pem
//! [`EncapsulationKey::to_spki_der`]: crate::EncapsulationKey::to_spki_der
//! [`to_spki_pem`]: crate::EncapsulationKey::to_spki_pem
//! [`Kem::key_from_pkcs8_der`]: crate::Kem::key_from_pkcs8_der
//! [`key_from_pkcs8_pem`]: crate::Kem::key_from_pkcs8_pem
//! [`DecapsulationKey::to_pkcs8_der`]: crate::DecapsulationKey::to_pkcs8_der
//! [`to_pkcs8_pem`]: crate::DecapsulationKey::to_pkcs8_pem

pub(crate) mod diagnosis;
mod identifier;
pub(crate) mod pem;
mod private_key;
mod public_key;
#[cfg(feature = "pkcs8-0_11")]
mod traits;

use self::diagnosis::{diagnose, identifier_of};
use crate::{Algorithm, Error, MlKem512, MlKem768, MlKem1024, ParameterSet};

/// The parameter sets that have standard key files: those of ML-KEM. The trait is sealed.
///
/// Round-3 Kyber has no object identifier. Under ML-KEM's, its keys would load elsewhere and give
/// other secrets, so that does not compile:
///
/// ```compile_fail,E0599
/// fn export(ek: &kyber_core::EncapsulationKey<kyber_core::Kyber768>) {
///     ek.to_spki_der();
/// }
/// ```
pub trait MlKemParameterSet: ParameterSet + identifier::Identified {}

impl MlKemParameterSet for MlKem512 {}
impl MlKemParameterSet for MlKem768 {}
impl MlKemParameterSet for MlKem1024 {}

/// The algorithm that a key file names. It may be SPKI or PKCS#8, in DER or PEM. The key itself is
/// not checked.
///
/// # Errors
///
/// [`Error::MalformedKeyFile`], [`Error::EncryptedKeyFile`] or [`Error::NotMlKem`].
pub fn algorithm_of(file: impl AsRef<[u8]>) -> Result<Algorithm, Error> {
    let file = file.as_ref();
    match algorithm_of_der(file) {
        Err(Error::MalformedKeyFile) => {
            algorithm_of_der(&pem::decode(file, &[pem::PUBLIC_KEY, pem::PRIVATE_KEY])?)
        }
        verdict => verdict,
    }
}

fn algorithm_of_der(der: &[u8]) -> Result<Algorithm, Error> {
    identifier::algorithm(&identifier_of(der)?)
}

/// Drops a parser's error, whose type is not ours to promise and whose text may quote a secret.
fn malformed<E>(_: E) -> Error {
    Error::MalformedKeyFile
}

/// Why encoding cannot fail.
const FITS: &str = "a key is far shorter than the limits of DER and PEM";
