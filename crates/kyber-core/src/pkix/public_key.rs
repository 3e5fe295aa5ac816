//! SubjectPublicKeyInfo: the identifier, and the key's bytes in a bit string.

use alloc::{string::String, vec::Vec};

use der::{Decode, Encode, asn1::BitStringRef};
use spki::SubjectPublicKeyInfoRef;

use super::{FITS, MlKemParameterSet, diagnose, identifier, pem};
use crate::{EncapsulationKey, Error};

impl<P: MlKemParameterSet> EncapsulationKey<P> {
    /// Parses and checks a SubjectPublicKeyInfo in DER.
    ///
    /// # Errors
    ///
    /// [`Error::MalformedKeyFile`], [`Error::EncryptedKeyFile`], [`Error::WrongKeyKind`],
    /// [`Error::NotMlKem`], [`Error::WrongAlgorithm`], and those of
    /// [`from_bytes`](Self::from_bytes).
    pub fn from_spki_der(der: &[u8]) -> Result<Self, Error> {
        Self::from_spki(&SubjectPublicKeyInfoRef::from_der(der).map_err(|_| diagnose(der))?)
    }

    pub(super) fn from_spki(info: &SubjectPublicKeyInfoRef<'_>) -> Result<Self, Error> {
        identifier::check::<P>(&info.algorithm)?;
        Self::from_bytes(info.subject_public_key.as_bytes().ok_or(Error::MalformedKeyFile)?)
    }

    /// Parses and checks a `PUBLIC KEY` block.
    ///
    /// # Errors
    ///
    /// Those of [`from_spki_der`](Self::from_spki_der).
    pub fn from_spki_pem(text: &str) -> Result<Self, Error> {
        Self::from_spki_der(&pem::decode(text.as_bytes(), &[pem::PUBLIC_KEY])?)
    }

    /// The key as a SubjectPublicKeyInfo in DER.
    pub fn to_spki_der(&self) -> Vec<u8> {
        let subject_public_key = BitStringRef::from_bytes(self.as_bytes()).expect(FITS);
        let info = SubjectPublicKeyInfoRef { algorithm: identifier::of::<P>(), subject_public_key };
        info.to_der().expect(FITS)
    }

    /// The key as a `PUBLIC KEY` block, with LF line ends.
    pub fn to_spki_pem(&self) -> String {
        pem::encode(pem::PUBLIC_KEY, &self.to_spki_der())
    }
}
