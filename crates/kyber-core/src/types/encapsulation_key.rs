use core::fmt;
use core::hash::{Hash, Hasher};

use crate::backend::{Composed, Parameters, Plain, parts, portable::Portable};
use crate::parameter_set::EncapsulationKeyBytes;
use crate::{Error, ParameterSet};

/// A public key, which has passed the checks of FIPS 203, section 7.2.
///
/// To encapsulate to one key many times, [prepare](crate::Kem::prepare_encapsulation_key) it.
#[derive(Clone)]
pub struct EncapsulationKey<P: ParameterSet>(pub(crate) EncapsulationKeyBytes<P>);

impl<P: ParameterSet> EncapsulationKey<P> {
    /// The length in bytes: 800, 1184 or 1568.
    pub const LEN: usize = Parameters::of(P::ALGORITHM).encapsulation_key_len();

    pub(crate) const BLANK: Self = Self(Plain::ZERO);

    /// Parses and checks a key. Round-3 keys get the same checks, which honest ones always pass.
    ///
    /// # Errors
    ///
    /// [`Error::Length`] or [`Error::UnreducedKey`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Parameters::of(P::ALGORITHM).check_encapsulation_key(&Composed(Portable), bytes)?;
        Ok(parts::encapsulation_key(bytes))
    }

    /// The key as it is transmitted: the encoded vector t̂, then the matrix seed ρ.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_ref()
    }

    /// The same bytes as a `&[u8; 800]`, `&[u8; 1184]` or `&[u8; 1568]`.
    pub fn as_array(&self) -> &EncapsulationKeyBytes<P> {
        &self.0
    }
}

impl<P: ParameterSet> AsRef<[u8]> for EncapsulationKey<P> {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl<P: ParameterSet> TryFrom<&[u8]> for EncapsulationKey<P> {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes(bytes)
    }
}

impl<P: ParameterSet> PartialEq for EncapsulationKey<P> {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl<P: ParameterSet> Eq for EncapsulationKey<P> {}

impl<P: ParameterSet> Hash for EncapsulationKey<P> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl<P: ParameterSet> fmt::Debug for EncapsulationKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::debug_public::<P>(f, "EncapsulationKey", self.as_bytes())
    }
}
