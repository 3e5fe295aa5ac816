//! This takes the place of `cache.rs` on microcontrollers, which have no memory to spare and may have no atomics.

use core::marker::PhantomData;

use crate::scheme::PublicKey;
use crate::{EncapsulationKey, Kem, ParameterSet};

pub struct Cache<P>(PhantomData<P>);

impl<P: ParameterSet> Cache<P> {
    pub const EMPTY: Self = Self(PhantomData);

    pub fn copy_from(&self, _: &Self) {}

    #[inline(always)]
    pub fn with_key<R>(
        &self,
        _: Kem<P>,
        ek: &EncapsulationKey<P>,
        operation: impl FnOnce(PublicKey<'_>) -> R,
    ) -> R {
        operation(PublicKey::Encoded(ek.as_bytes()))
    }
}
