use core::{fmt, marker::PhantomData};

use ctutils::CtEq;
use zeroize::ZeroizeOnDrop;

use crate::backend::{Wiped, check_length};
use crate::parameter_set::sealed::Array;
use crate::{Error, ParameterSet};

/// The 64 secret bytes, d ‖ z, from which a key pair is derived: the best form in which to store it.
///
/// Use a seed with one algorithm only. It is wiped on drop, and `==` takes constant time.
#[derive(Clone)]
pub struct Seed<P: ParameterSet>(pub(crate) Wiped<[u8; 64]>, PhantomData<P>);

impl<P: ParameterSet> Seed<P> {
    /// The length in bytes.
    pub const LEN: usize = 64;

    pub(crate) const BLANK: Self = Self(Wiped::ZERO, PhantomData);

    /// Takes any 64 bytes as a seed. They must have come from a cryptographic generator.
    ///
    /// # Errors
    ///
    /// [`Error::Length`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        check_length(bytes, Self::LEN)?;
        Ok(Self::from(Array::from_slice(bytes)))
    }

    /// The secret bytes.
    pub fn as_bytes(&self) -> &[u8; 64] {
        &self.0
    }

    /// The half from which the key pair is derived.
    pub(crate) fn d(&self) -> &[u8; 32] {
        &self.0.as_chunks().0[0]
    }

    /// The half from which rejection secrets are derived.
    pub(crate) fn z(&self) -> &[u8; 32] {
        &self.0.as_chunks().0[1]
    }
}

impl<P: ParameterSet> From<&[u8; 64]> for Seed<P> {
    // This is inlined, so that `from_bytes` makes no copy on the way to its result.
    #[inline(always)]
    fn from(bytes: &[u8; 64]) -> Self {
        Self(Wiped::copy_of(bytes), PhantomData)
    }
}

impl<P: ParameterSet> PartialEq for Seed<P> {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes().ct_eq(other.as_bytes()).into()
    }
}

impl<P: ParameterSet> Eq for Seed<P> {}

impl<P: ParameterSet> ZeroizeOnDrop for Seed<P> {}

impl<P: ParameterSet> fmt::Debug for Seed<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::debug_redacted::<P>(f, "Seed")
    }
}
