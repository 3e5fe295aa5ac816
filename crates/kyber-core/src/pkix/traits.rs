//! The traits of `pkcs8` 0.11 and `spki` 0.8. Those crates derive their `Decode…` traits from `TryFrom`.

use der::{AnyRef, Document, SecretDocument};
use pkcs8::{EncodePrivateKey, PrivateKeyInfoRef};
use spki::{
    AlgorithmIdentifierRef, AssociatedAlgorithmIdentifier, EncodePublicKey, SubjectPublicKeyInfoRef,
};

use super::{MlKemParameterSet, identifier};
use crate::backend::{Depth, with_wiped_stack};
use crate::{Backend, DecapsulationKey, EncapsulationKey, Kem};

impl<P: MlKemParameterSet> AssociatedAlgorithmIdentifier for EncapsulationKey<P> {
    type Params = AnyRef<'static>;
    const ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> = identifier::of::<P>();
}

impl<P: MlKemParameterSet> AssociatedAlgorithmIdentifier for DecapsulationKey<P> {
    type Params = AnyRef<'static>;
    const ALGORITHM_IDENTIFIER: AlgorithmIdentifierRef<'static> = identifier::of::<P>();
}

impl<P: MlKemParameterSet> TryFrom<SubjectPublicKeyInfoRef<'_>> for EncapsulationKey<P> {
    type Error = spki::Error;

    fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> spki::Result<Self> {
        check_oid::<P>(&info.algorithm)?;
        Self::from_spki(&info).map_err(|_| spki::Error::KeyMalformed)
    }
}

impl<P: MlKemParameterSet> TryFrom<PrivateKeyInfoRef<'_>> for DecapsulationKey<P> {
    type Error = pkcs8::Error;

    fn try_from(info: PrivateKeyInfoRef<'_>) -> pkcs8::Result<Self> {
        check_oid::<P>(&info.algorithm)?;
        let kem = Kem::with_backend(Backend::PORTABLE);
        with_wiped_stack(
            Depth::moving::<Self>(),
            #[inline(always)]
            || kem.read_pkcs8(&info).map_err(|_| pkcs8::KeyError::Invalid.into()),
        )
    }
}

impl<P: MlKemParameterSet> EncodePublicKey for EncapsulationKey<P> {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        Ok(self.to_spki_der().try_into()?)
    }
}

impl<P: MlKemParameterSet> EncodePrivateKey for DecapsulationKey<P> {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        // This calls the key's own method of the same name.
        Ok(self.to_pkcs8_der().as_slice().try_into()?)
    }
}

/// The error names the identifier that the file has.
fn check_oid<P: MlKemParameterSet>(found: &AlgorithmIdentifierRef<'_>) -> spki::Result<()> {
    match found.oid {
        oid if oid == identifier::of::<P>().oid => Ok(()),
        oid => Err(spki::Error::OidUnknown { oid }),
    }
}
