//! The client's ephemeral key. It lives in a box, because a key that moved would leave unwiped copies.

use kyber_batch::backend::{Depth, with_wiped_stack};
use kyber_batch::{
    Ciphertext, DecapsulationKey, EncapsulationKey, Error, Kem, ParameterSet,
    PreparedDecapsulationKey, SharedSecret,
};

pub enum Key<P: ParameterSet> {
    /// Made for this handshake. It has kept its matrix, which decapsulation needs again.
    Fresh(Box<PreparedDecapsulationKey<P>>),
    /// Made in a batch. Preparing it would cost more than sampling the matrix while decapsulating.
    Pooled(Kem<P>, Box<DecapsulationKey<P>>),
}

impl<P: ParameterSet> Key<P> {
    pub fn generate(kem: Kem<P>) -> Result<Self, Error> {
        let depth = Depth::moving::<PreparedDecapsulationKey<P>>();
        with_wiped_stack(
            depth,
            #[inline(always)]
            || kem.generate_prepared().map(Box::new),
        )
        .map(Self::Fresh)
    }

    pub fn encapsulation_key(&self) -> &EncapsulationKey<P> {
        match self {
            Self::Fresh(dk) => dk.encapsulation_key(),
            Self::Pooled(_, dk) => dk.encapsulation_key(),
        }
    }

    /// Uses the key, and wipes it.
    pub fn decapsulate(self, ciphertext: &Ciphertext<P>) -> SharedSecret {
        match self {
            Self::Fresh(dk) => dk.decapsulate(ciphertext),
            Self::Pooled(kem, dk) => kem.decapsulate(&dk, ciphertext),
        }
    }
}
