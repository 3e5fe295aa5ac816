//! What a key file is, before its key is read.

use der::Decode;
use der::asn1::{AnyRef, OctetStringRef};
use pkcs8::PrivateKeyInfoRef;
use spki::{AlgorithmIdentifierRef, SubjectPublicKeyInfoRef};

use crate::Error;

/// The identifier in a key of either kind.
pub fn identifier_of(der: &[u8]) -> Result<AlgorithmIdentifierRef<'_>, Error> {
    SubjectPublicKeyInfoRef::from_der(der)
        .map(|info| info.algorithm)
        .or_else(|_| PrivateKeyInfoRef::from_der(der).map(|info| info.algorithm))
        .map_err(
            |_| if is_encrypted(der) { Error::EncryptedKeyFile } else { Error::MalformedKeyFile },
        )
}

/// Whether `der` has the shape of an EncryptedPrivateKeyInfo (RFC 5958).
fn is_encrypted(der: &[u8]) -> bool {
    let fields = AnyRef::from_der(der).and_then(|info| {
        info.sequence(|fields| {
            AlgorithmIdentifierRef::decode(fields)?;
            <&OctetStringRef>::decode(fields)
        })
    });
    fields.is_ok()
}

/// Why `der` did not parse as the kind of key that was asked for.
pub fn diagnose(der: &[u8]) -> Error {
    identifier_of(der).err().unwrap_or(Error::WrongKeyKind)
}
