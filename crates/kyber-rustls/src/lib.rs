#![doc = include_str!("../README.md")]
//!
//! # Reading the source
//!
//! 1. This file lists the five groups, and adds them to a provider. `key_shares.rs` picks a client's first offers,
//!    and `leaked.rs` gives the groups the lifetime that rustls asks for.
//! 2. `ml_kem.rs` is a group of ML-KEM alone, and `hybrid.rs` joins one to a provider's curve.
//! 3. `key.rs` is the client's ephemeral key. `pool.rs` makes those ahead, for the `process.rs` that owns it.

#![forbid(unsafe_code)]

mod hybrid;
mod key;
mod key_shares;
mod leaked;
mod ml_kem;
mod pool;
mod process;

use kyber_batch::Kem;
pub use kyber_batch::{Backend, Error, MlKem768, MlKem1024, ParameterSet, backends};
use rustls::NamedGroup;
use rustls::crypto::{CryptoProvider, SupportedKxGroup};

use self::hybrid::{Hybrid, Layout};
pub use self::key_shares::KeyShares;
use self::leaked::make_static;
use self::ml_kem::MlKem;
pub use self::pool::{KeyPool, PoolStats};

type Group = &'static dyn SupportedKxGroup;

/// Puts the five ML-KEM groups at the front of `provider`. [`Groups`] has the details and the options.
pub fn add_to(provider: &mut CryptoProvider) {
    Groups::new().add_to(provider);
}

/// The five groups, with a choice of key pools and backend.
#[derive(Clone, Debug)]
#[must_use = "nothing changes until `add_to`"]
pub struct Groups {
    ml_kem_768: MlKem<MlKem768>,
    ml_kem_1024: MlKem<MlKem1024>,
}

impl Groups {
    /// The groups on the fastest backend of this CPU, without pools.
    pub fn new() -> Self {
        Self::with_backend(kyber_batch::kem::<MlKem768>().backend())
    }

    /// The groups on `backend`, without pools.
    pub fn with_backend(backend: Backend) -> Self {
        Self {
            ml_kem_768: MlKem::new(NamedGroup::MLKEM768, Kem::with_backend(backend)),
            ml_kem_1024: MlKem::new(NamedGroup::MLKEM1024, Kem::with_backend(backend)),
        }
    }

    /// Takes the client's keys for the three groups of ML-KEM-768 from `pool`, until that is dropped.
    pub fn pool_768(self, pool: &KeyPool<MlKem768>) -> Self {
        Self { ml_kem_768: self.ml_kem_768.with_pool(pool), ..self }
    }

    /// Takes the client's keys for the two groups of ML-KEM-1024 from `pool`, until that is dropped.
    pub fn pool_1024(self, pool: &KeyPool<MlKem1024>) -> Self {
        Self { ml_kem_1024: self.ml_kem_1024.with_pool(pool), ..self }
    }

    /// Puts X25519MLKEM768, SecP256r1MLKEM768, SecP384r1MLKEM1024, MLKEM768 and MLKEM1024 at the front
    /// of `provider`, in that order, in place of any groups of those names. Its others follow.
    ///
    /// A hybrid takes its curve from `provider.kx_groups`. If the curve is not there, the provider's own
    /// hybrid takes that place, if it has one.
    pub fn add_to(&self, provider: &mut CryptoProvider) {
        let theirs = &provider.kx_groups;
        let (ml_kem_768, ml_kem_1024) =
            (make_static(&self.ml_kem_768), make_static(&self.ml_kem_1024));
        let first = [
            hybrid(Layout::X25519_MLKEM768, ml_kem_768, theirs),
            hybrid(Layout::SECP256R1_MLKEM768, ml_kem_768, theirs),
            hybrid(Layout::SECP384R1_MLKEM1024, ml_kem_1024, theirs),
            Some(ml_kem_768),
            Some(ml_kem_1024),
        ];
        let first: Vec<Group> = first.into_iter().flatten().collect();
        provider.kx_groups.retain(|group| find(&first, group.name()).is_none());
        provider.kx_groups.splice(..0, first);
    }
}

impl Default for Groups {
    fn default() -> Self {
        Self::new()
    }
}

fn hybrid<P: ParameterSet>(
    layout: Layout,
    ml_kem: &'static MlKem<P>,
    theirs: &[Group],
) -> Option<Group> {
    match find(theirs, layout.curve) {
        Some(curve) => Some(make_static::<Hybrid<P>>(&Hybrid { layout, curve, ml_kem })),
        None => find(theirs, layout.name),
    }
}

fn find(groups: &[Group], name: NamedGroup) -> Option<Group> {
    groups.iter().copied().find(|group| group.name() == name)
}
