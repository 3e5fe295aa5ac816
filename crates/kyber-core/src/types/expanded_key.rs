use core::fmt;

use zeroize::ZeroizeOnDrop;

use crate::ParameterSet;
use crate::backend::{Parameters, Wiped};
use crate::parameter_set::ExpandedKeyBytes;

/// A decapsulation key in the byte format of FIPS 203: ŝ ‖ ek ‖ H(ek) ‖ z.
///
/// [`Kem::key_from_expanded_bytes`](crate::Kem::key_from_expanded_bytes) reads it back. The bytes
/// do not say whether they are ML-KEM or round-3 Kyber, and load as either. They are wiped on drop.
#[derive(Clone)]
pub struct ExpandedKey<P: ParameterSet>(pub(crate) Wiped<ExpandedKeyBytes<P>>);

impl<P: ParameterSet> ExpandedKey<P> {
    /// The length in bytes: 1632, 2400 or 3168.
    pub const LEN: usize = Parameters::of(P::ALGORITHM).expanded_key_len();

    /// The secret bytes.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_ref()
    }

    /// The same bytes as a `&[u8; 1632]`, `&[u8; 2400]` or `&[u8; 3168]`.
    pub fn as_array(&self) -> &ExpandedKeyBytes<P> {
        &self.0
    }
}

impl<P: ParameterSet> ZeroizeOnDrop for ExpandedKey<P> {}

impl<P: ParameterSet> fmt::Debug for ExpandedKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::debug_redacted::<P>(f, "ExpandedKey")
    }
}
