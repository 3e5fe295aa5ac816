//! The scheme on one group of slots, compiled once for each instruction set.
//!
//! `pke.rs` is K-PKE, `kem.rs` the KEM around it, and `family.rs` all that differs in round-3 Kyber.

mod buffers;
mod family;
mod kem;
mod pke;

use alloc::boxed::Box;
use core::panic::{RefUnwindSafe, UnwindSafe};

use kyber_simd::backend::Parameters;
use kyber_simd::backend::parts::{PreparedPrivateParts, PreparedPublicParts};
use kyber_simd::backend::wide::{Sponge, Upcoming, Wide, WithWide, with_wide};
use kyber_simd::{Algorithm, Backend};

use self::buffers::Buffers;
use crate::slot::Slot;

/// What to do with a group, and the prepared key if all lanes share one.
pub enum Work<'a> {
    Generate,
    Encapsulate(Option<PreparedPublicParts<'a>>),
    Decapsulate(Option<PreparedPrivateParts<'a>>),
}

impl Work<'_> {
    pub fn has_distinct_private_keys(&self) -> bool {
        matches!(self, Self::Generate | Self::Decapsulate(None))
    }
}

/// The scheme, whatever its lanes.
pub trait Pipeline: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// The slots in a group.
    fn lanes(&self) -> usize;

    /// The fewest items for which a group is faster than a loop.
    fn break_even(&self, work: &Work<'_>) -> usize;

    /// Lays out the prepared key of `work`, if it has one, for the groups up to the next wipe.
    fn share_key(&mut self, work: &Work<'_>);

    /// Reads the inputs of every slot and writes its outputs, and meanwhile fetches `results` into the cache.
    fn run(&mut self, work: &Work<'_>, slots: &mut [Slot], results: Upcoming);

    /// Zeroes all that is secret.
    fn wipe(&mut self);
}

/// The pipeline of `backend`, if it has wide kernels.
pub fn new(algorithm: Algorithm, backend: Backend) -> Option<Box<dyn Pipeline>> {
    struct Construct(Parameters, Backend);

    impl WithWide for Construct {
        type Output = Box<dyn Pipeline>;

        fn call<L: Wide>(self, lanes: L) -> Self::Output {
            let Self(parameters, backend) = self;
            let (sponge, buffers) = (Sponge::new(lanes), Buffers::new(lanes, &parameters));
            Box::new(Scheme { lanes, parameters, backend, sponge, buffers })
        }
    }

    with_wide(backend, Construct(Parameters::of(algorithm), backend))
}

struct Scheme<L: Wide> {
    lanes: L,
    parameters: Parameters,
    /// For its `declassify`.
    backend: Backend,
    sponge: Sponge<L>,
    buffers: Buffers<L>,
}

impl<L: Wide> Pipeline for Scheme<L> {
    fn lanes(&self) -> usize {
        L::WIDTH
    }

    fn break_even(&self, work: &Work<'_>) -> usize {
        match work {
            Work::Generate => L::BREAK_EVEN.generate,
            Work::Encapsulate(None) => L::BREAK_EVEN.encapsulate,
            Work::Decapsulate(None) => L::BREAK_EVEN.decapsulate,
            Work::Encapsulate(Some(_)) => L::BREAK_EVEN.encapsulate_prepared,
            Work::Decapsulate(Some(_)) => L::BREAK_EVEN.decapsulate_prepared,
        }
    }

    fn share_key(&mut self, work: &Work<'_>) {
        match *work {
            Work::Encapsulate(Some(key)) => self.share_public_key(key),
            Work::Decapsulate(Some(key)) => self.share_private_key(key),
            _ => {}
        }
    }

    fn run(&mut self, work: &Work<'_>, slots: &mut [Slot], results: Upcoming) {
        self.sponge.upcoming = results;
        let keys = |is_shared| if is_shared { Keys::Shared } else { Keys::Distinct };
        match work {
            Work::Generate => self.generate(slots),
            Work::Encapsulate(key) => self.encapsulate(keys(key.is_some()), slots),
            Work::Decapsulate(key) => self.decapsulate(keys(key.is_some()), slots),
        }
    }

    fn wipe(&mut self) {
        self.sponge.upcoming = Upcoming::default();
        self.sponge.wipe();
        self.buffers.wipe(self.lanes);
        self.lanes.wipe_registers();
    }
}

/// Whether each lane has its own key in its slot, or all use the one that was shared.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Keys {
    Distinct,
    Shared,
}
