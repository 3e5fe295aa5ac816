use core::fmt;

use ctutils::CtEq;
use zeroize::ZeroizeOnDrop;

use crate::backend::{Depth, EncodedPoly, Wiped, parts::KeyParts, with_wiped_stack};
use crate::parameter_set::Vector;
use crate::{EncapsulationKey, ExpandedKey, ParameterSet, Seed};

/// A private key, with its public key and, where it is known, its seed.
///
/// A [`Kem`](crate::Kem) generates or imports one. It is wiped on drop.
///
/// `==` takes constant time. Keys with the same expanded form are equal, whether or not they know their seed.
pub struct DecapsulationKey<P: ParameterSet> {
    pub(crate) s_hat: Wiped<Vector<P, EncodedPoly>>,
    pub(crate) ek: EncapsulationKey<P>,
    pub(crate) ek_hash: [u8; 32],
    /// z is always present; d is zero unless `has_seed`.
    pub(crate) seed: Seed<P>,
    pub(crate) has_seed: bool,
}

impl<P: ParameterSet> DecapsulationKey<P> {
    /// The public half of the pair.
    pub fn encapsulation_key(&self) -> &EncapsulationKey<P> {
        &self.ek
    }

    /// The seed, unless the key was imported in expanded form, from which it cannot be recovered.
    pub fn seed(&self) -> Option<&Seed<P>> {
        self.has_seed.then_some(&self.seed)
    }

    /// The key in the byte format of FIPS 203. Prefer to store the [`seed`](Self::seed).
    pub fn to_expanded_bytes(&self) -> ExpandedKey<P> {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || {
                let mut expanded = ExpandedKey::<P>(Wiped::ZERO);
                KeyParts::of(self).write_expanded(expanded.0.as_mut());
                expanded
            },
        )
    }
}

impl<P: Clone + ParameterSet> Clone for DecapsulationKey<P> {
    // The type is spelled out, as the snapshot of the interface has it.
    fn clone(&self) -> DecapsulationKey<P> {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || KeyParts::of(self).assemble(),
        )
    }
}

impl<P: ParameterSet> PartialEq for DecapsulationKey<P> {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (KeyParts::of(self), KeyParts::of(other));
        (a.s_hat.ct_eq(b.s_hat) & a.ek.ct_eq(b.ek) & a.z.ct_eq(b.z)).into()
    }
}

impl<P: ParameterSet> Eq for DecapsulationKey<P> {}

impl<P: ParameterSet> ZeroizeOnDrop for DecapsulationKey<P> {}

impl<P: ParameterSet> fmt::Debug for DecapsulationKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::debug_redacted::<P>(f, "DecapsulationKey")
    }
}
