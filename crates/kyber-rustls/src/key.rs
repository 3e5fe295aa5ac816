//! The client's ephemeral key. It lives in a box, because a key that moved would leave unwiped copies.

use kyber_batch::backend::wipe_stack;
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
        boxing::<P, _>(|| kem.generate_prepared().map(Box::new)).map(Self::Fresh)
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

/// Runs `work`, which moves keys into boxes, and wipes the copies that they leave on the stack. That
/// covers five prepared keys of 9 or 14 KiB, and the tests check that an optimised build makes no more.
pub fn boxing<P: ParameterSet, T>(work: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    let result = in_own_frame(work);
    if size_of::<PreparedDecapsulationKey<P>>() <= 9 << 10 {
        wipe_stack::<48>();
    } else {
        wipe_stack::<74>();
    }
    result
}
