//! The draft's key files: SPKI and PKCS#8 around the raw public key and the raw seed.

use alloc::string::String;
use alloc::vec::Vec;

use der::asn1::{BitStringRef, OctetStringRef};
use der::{Decode, Encode};
use kyber_simd::Error;
use kyber_simd::backend::key_files::{self, PRIVATE_KEY, PUBLIC_KEY, diagnose};
use kyber_simd::backend::{Depth, with_wiped_stack};
use pkcs8::PrivateKeyInfoRef;
use spki::{AlgorithmIdentifierRef, ObjectIdentifier, SubjectPublicKeyInfoRef};
use zeroize::Zeroizing;

use crate::{DecapsulationKey, EncapsulationKey, Seed, XWing};

const IDENTIFIER: AlgorithmIdentifierRef<'static> = AlgorithmIdentifierRef {
    oid: ObjectIdentifier::new_unwrap("1.3.6.1.4.1.62253.25722"),
    parameters: None,
};

const FITS: &str = "a key is far shorter than the limits of DER";

fn check(identifier: AlgorithmIdentifierRef<'_>) -> Result<(), Error> {
    match identifier {
        _ if identifier == IDENTIFIER => Ok(()),
        _ if identifier.oid == IDENTIFIER.oid => Err(Error::MalformedKeyFile),
        _ => Err(Error::NotXWing),
    }
}

impl EncapsulationKey {
    /// Parses and checks a SubjectPublicKeyInfo in DER.
    ///
    /// # Errors
    ///
    /// [`Error::MalformedKeyFile`], [`Error::EncryptedKeyFile`], [`Error::WrongKeyKind`], [`Error::NotXWing`],
    /// and those of [`from_bytes`](Self::from_bytes).
    pub fn from_spki_der(der: &[u8]) -> Result<Self, Error> {
        let info = SubjectPublicKeyInfoRef::from_der(der).map_err(|_| diagnose(der))?;
        check(info.algorithm)?;
        Self::from_bytes(info.subject_public_key.as_bytes().ok_or(Error::MalformedKeyFile)?)
    }

    /// Parses and checks one `PUBLIC KEY` block. Text around it, indentation, and any line length or line end are accepted.
    ///
    /// # Errors
    ///
    /// Those of [`from_spki_der`](Self::from_spki_der).
    pub fn from_spki_pem(text: &str) -> Result<Self, Error> {
        Self::from_spki_der(&key_files::decode(text.as_bytes(), &[PUBLIC_KEY])?)
    }

    /// The key as a SubjectPublicKeyInfo in DER.
    pub fn to_spki_der(&self) -> Vec<u8> {
        let subject_public_key = BitStringRef::from_bytes(&self.0).expect(FITS);
        SubjectPublicKeyInfoRef { algorithm: IDENTIFIER, subject_public_key }.to_der().expect(FITS)
    }

    /// The key as a `PUBLIC KEY` block, with LF line ends.
    pub fn to_spki_pem(&self) -> String {
        key_files::encode(PUBLIC_KEY, &self.to_spki_der())
    }
}

impl XWing {
    /// Parses an unencrypted PKCS#8 key in DER. If it states the public key too, that must agree.
    ///
    /// # Errors
    ///
    /// [`Error::MalformedKeyFile`], [`Error::EncryptedKeyFile`], [`Error::WrongKeyKind`], [`Error::NotXWing`],
    /// [`Error::Length`] or [`Error::InconsistentKey`].
    pub fn key_from_pkcs8_der(&self, der: &[u8]) -> Result<DecapsulationKey, Error> {
        let info = PrivateKeyInfoRef::from_der(der).map_err(|_| diagnose(der))?;
        check(info.algorithm)?;
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || {
                let dk = self.key_from_seed(&Seed::from_bytes(info.private_key.as_bytes())?);
                let agrees = info.public_key.is_none_or(|bits| bits.as_bytes() == Some(&dk.ek.0));
                if agrees { Ok(dk) } else { Err(Error::InconsistentKey) }
            },
        )
    }

    /// Parses one `PRIVATE KEY` block.
    ///
    /// # Errors
    ///
    /// Those of [`key_from_pkcs8_der`](Self::key_from_pkcs8_der).
    pub fn key_from_pkcs8_pem(&self, text: &str) -> Result<DecapsulationKey, Error> {
        self.key_from_pkcs8_der(&key_files::decode(text.as_bytes(), &[PRIVATE_KEY])?)
    }
}

impl DecapsulationKey {
    /// The key as unencrypted PKCS#8 in DER.
    pub fn to_pkcs8_der(&self) -> Zeroizing<Vec<u8>> {
        let seed = OctetStringRef::new(self.seed.as_bytes()).expect(FITS);
        Zeroizing::new(PrivateKeyInfoRef::new(IDENTIFIER, seed).to_der().expect(FITS))
    }

    /// [`to_pkcs8_der`](Self::to_pkcs8_der) as a `PRIVATE KEY` block, with LF line ends.
    pub fn to_pkcs8_pem(&self) -> Zeroizing<String> {
        Zeroizing::new(key_files::encode(PRIVATE_KEY, &self.to_pkcs8_der()))
    }
}
