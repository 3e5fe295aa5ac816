use core::fmt;
use core::hash::{Hash, Hasher};

use crate::backend::{Parameters, Plain, check_length, parts};
use crate::parameter_set::{CiphertextBytes, sealed::Arrays};
use crate::{Error, ParameterSet};

/// What the sender transmits, and the holder of the decapsulation key turns into the shared secret.
#[derive(Clone)]
pub struct Ciphertext<P: ParameterSet>(pub(crate) CiphertextBytes<P>);

impl<P: ParameterSet> Ciphertext<P> {
    /// The length in bytes: 768, 1088 or 1568.
    pub const LEN: usize = Parameters::of(P::ALGORITHM).ciphertext_len();

    pub(crate) const BLANK: Self = Self(Plain::ZERO);

    /// Parses a ciphertext. Any [`LEN`](Self::LEN) bytes are one.
    ///
    /// # Errors
    ///
    /// [`Error::Length`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        check_length(bytes, Self::LEN)?;
        Ok(parts::ciphertext(bytes))
    }

    /// The ciphertext as it is transmitted.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_ref()
    }

    /// The same bytes as a `&[u8; 768]`, `&[u8; 1088]` or `&[u8; 1568]`. `From` turns that back.
    pub fn as_array(&self) -> &CiphertextBytes<P> {
        &self.0
    }
}

impl<P: ParameterSet, const LEN: usize> From<&[u8; LEN]> for Ciphertext<P>
where
    P::Arrays: Arrays<Ciphertext = [u8; LEN]>,
{
    fn from(bytes: &[u8; LEN]) -> Self {
        Self(*bytes)
    }
}

impl<P: ParameterSet> AsRef<[u8]> for Ciphertext<P> {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl<P: ParameterSet> TryFrom<&[u8]> for Ciphertext<P> {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes(bytes)
    }
}

impl<P: ParameterSet> PartialEq for Ciphertext<P> {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl<P: ParameterSet> Eq for Ciphertext<P> {}

impl<P: ParameterSet> Hash for Ciphertext<P> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl<P: ParameterSet> fmt::Debug for Ciphertext<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::debug_public::<P>(f, "Ciphertext", self.as_bytes())
    }
}
