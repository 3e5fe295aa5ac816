//! The algorithm identifiers: an object identifier each, and no parameters.

use spki::{AlgorithmIdentifierRef, ObjectIdentifier};

use super::MlKemParameterSet;
use crate::{Algorithm, Error, MlKem512, MlKem768, MlKem1024};

pub trait Identified {
    /// The last arc of the object identifier.
    #[doc(hidden)]
    const ARC: u32;
}

impl Identified for MlKem512 {
    const ARC: u32 = 1;
}

impl Identified for MlKem768 {
    const ARC: u32 = 2;
}

impl Identified for MlKem1024 {
    const ARC: u32 = 3;
}

const NIST_KEMS: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.4");

const fn oid<P: Identified>() -> ObjectIdentifier {
    const {
        match NIST_KEMS.push_arc(P::ARC) {
            Ok(oid) => oid,
            Err(_) => panic!("the identifier is too long"),
        }
    }
}

pub const fn of<P: Identified>() -> AlgorithmIdentifierRef<'static> {
    AlgorithmIdentifierRef { oid: oid::<P>(), parameters: None }
}

pub fn algorithm(identifier: &AlgorithmIdentifierRef<'_>) -> Result<Algorithm, Error> {
    let known = [
        (oid::<MlKem512>(), Algorithm::MlKem512),
        (oid::<MlKem768>(), Algorithm::MlKem768),
        (oid::<MlKem1024>(), Algorithm::MlKem1024),
    ];
    match known.into_iter().find(|(oid, _)| *oid == identifier.oid) {
        None => Err(Error::NotMlKem),
        Some(_) if identifier.parameters.is_some() => Err(Error::MalformedKeyFile),
        Some((_, algorithm)) => Ok(algorithm),
    }
}

pub fn check<P: MlKemParameterSet>(identifier: &AlgorithmIdentifierRef<'_>) -> Result<(), Error> {
    match algorithm(identifier)? {
        found if found == P::ALGORITHM => Ok(()),
        found => Err(Error::WrongAlgorithm { expected: P::ALGORITHM, found }),
    }
}
