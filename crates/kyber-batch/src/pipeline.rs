//! Runs the scheme on one group of slots: transposes the inputs, calls it, and transposes the results back.
//!
//! Nothing here depends on the caller's types, so it is compiled in this crate, once for each
//! instruction set.

use alloc::boxed::Box;
use alloc::vec;
use core::panic::{RefUnwindSafe, UnwindSafe};

use kyber_simd::backend::parts::{PreparedPrivateParts, PreparedPublicParts};
use kyber_simd::backend::wide::{
    Upcoming, Wide, WideSeed, WithWide, transpose_in, transpose_out, wipe_vectors, with_wide,
    zero_vector,
};
use kyber_simd::backend::{Parameters, declassify};
use kyber_simd::{Algorithm, Backend};

use crate::heap::boxed;
use crate::scheme::{POLY_WORDS, PrivateKey, PublicKey, Scheme, SharedKey, Words};
use crate::slot::Slot;

/// What to do with a group, and the prepared key if all lanes share one.
#[derive(Clone, Copy)]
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

/// A [`Group`], whatever its lanes.
pub trait Pipeline: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// The slots in a group.
    fn lanes(&self) -> usize;

    /// The fewest items for which a group is faster than a loop.
    fn break_even(&self, work: &Work<'_>) -> usize;

    /// Lays out the prepared key of `work`, if it has one, for the groups up to the next wipe.
    fn share_key(&mut self, work: &Work<'_>);

    /// Reads the inputs of every slot and writes its outputs, and meanwhile fetches `results` into the cache.
    fn run(&mut self, work: &Work<'_>, slots: &mut [Slot], results: Upcoming);

    /// Zeroes the secrets that `work` has left.
    fn wipe(&mut self, work: &Work<'_>);
}

/// The pipeline of `backend`, if it has wide kernels.
pub fn new(algorithm: Algorithm, backend: Backend) -> Option<Box<dyn Pipeline>> {
    struct Construct(Parameters, Backend);

    impl WithWide for Construct {
        type Output = Box<dyn Pipeline>;

        fn call<L: Wide>(self, lanes: L) -> Self::Output {
            Box::new(Group::new(lanes, self.0, self.1))
        }
    }

    with_wide(backend, Construct(Parameters::of(algorithm), backend))
}

/// The scheme, and its long arguments as transposed words.
struct Group<L: Wide> {
    lanes: L,
    parameters: Parameters,
    backend: Backend,
    scheme: Scheme<L>,
    shared_key: Box<SharedKey<L>>,
    ek: Box<Words<L>>,
    dk_pke: Box<Words<L>>,
    c: Box<Words<L>>,
    /// c′, which is secret.
    c_again: Box<Words<L>>,
}

impl<L: Wide> Group<L> {
    fn new(lanes: L, parameters: Parameters, backend: Backend) -> Self {
        let words = |count: usize| vec![zero_vector(lanes); count].into();
        Self {
            lanes,
            parameters,
            backend,
            scheme: Scheme::new(lanes, parameters, backend),
            shared_key: boxed(|| SharedKey::new(lanes, &parameters)),
            ek: words(parameters.encapsulation_key_len() >> 1),
            dk_pke: words(parameters.k * POLY_WORDS),
            c: words(parameters.ciphertext_len() >> 1),
            c_again: words(parameters.ciphertext_len() >> 1),
        }
    }

    #[inline(never)]
    fn generate(&mut self, slots: &mut [Slot]) {
        let d = self.seed_of(slots, |slot| &slot.seed[0]);
        let ek_hash = self.scheme.generate(&d, &mut self.ek, &mut self.dk_pke);
        transpose_out(self.lanes, &self.ek, slots, |slot| &mut slot.ek);
        transpose_out(self.lanes, &ek_hash, slots, |slot| &mut slot.ek_hash);
        transpose_out(self.lanes, &self.dk_pke, slots, |slot| &mut slot.s_hat);
        slots.iter().for_each(|slot| declassify(self.backend, &slot.ek));
    }

    #[inline(never)]
    fn encapsulate(&mut self, is_prepared: bool, slots: &mut [Slot]) {
        let randomness = self.seed_of(slots, |slot| &slot.seed[0]);
        let ek = if is_prepared {
            PublicKey::Prepared(&self.shared_key)
        } else {
            transpose_in(self.lanes, slots, |slot| &slot.ek, &mut self.ek);
            PublicKey::Encoded(&self.ek)
        };
        let secret = self.scheme.encapsulate(ek, &randomness, &mut self.c);
        transpose_out(self.lanes, &self.c, slots, |slot| &mut slot.c);
        transpose_out(self.lanes, &secret, slots, |slot| &mut slot.secret);
        slots.iter().for_each(|slot| declassify(self.backend, &slot.c));
    }

    #[inline(never)]
    fn decapsulate(&mut self, is_prepared: bool, slots: &mut [Slot]) {
        let (h, z);
        let dk = if is_prepared {
            PrivateKey::Prepared(&self.shared_key)
        } else {
            h = self.seed_of(slots, |slot| &slot.ek_hash);
            z = self.seed_of(slots, |slot| &slot.seed[1]);
            transpose_in(self.lanes, slots, |slot| &slot.ek, &mut self.ek);
            transpose_in(self.lanes, slots, |slot| &slot.s_hat, &mut self.dk_pke);
            PrivateKey::Encoded { dk_pke: &self.dk_pke, ek: &self.ek, h: &h, z: &z }
        };
        transpose_in(self.lanes, slots, |slot| &slot.c, &mut self.c);
        let secret = self.scheme.decapsulate(dk, &self.c, &mut self.c_again);
        transpose_out(self.lanes, &secret, slots, |slot| &mut slot.secret);
    }

    /// The 32 `bytes` of every slot, transposed.
    fn seed_of(&self, slots: &[Slot], bytes: impl Fn(&Slot) -> &[u8; 32]) -> WideSeed<L> {
        let mut seed = self.scheme.hasher.blank_seed();
        transpose_in(self.lanes, slots, bytes, &mut seed);
        seed
    }
}

impl<L: Wide> Pipeline for Group<L> {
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
            Work::Encapsulate(Some(ek)) => {
                self.shared_key.set_public(self.lanes, &self.parameters, ek)
            }
            Work::Decapsulate(Some(dk)) => {
                self.shared_key.set_private(self.lanes, &self.parameters, dk)
            }
            _ => {}
        }
    }

    fn run(&mut self, work: &Work<'_>, slots: &mut [Slot], results: Upcoming) {
        self.scheme.hasher.sponge.upcoming = results;
        match work {
            Work::Generate => self.generate(slots),
            Work::Encapsulate(key) => self.encapsulate(key.is_some(), slots),
            Work::Decapsulate(key) => self.decapsulate(key.is_some(), slots),
        }
        self.scheme.hasher.sponge.upcoming = Upcoming::default();
    }

    fn wipe(&mut self, work: &Work<'_>) {
        self.scheme.wipe(matches!(work, Work::Decapsulate(None)));
        if work.has_distinct_private_keys() {
            wipe_vectors(self.lanes, &mut self.dk_pke);
        }
        if let Work::Decapsulate(_) = work {
            wipe_vectors(self.lanes, &mut self.c_again);
            self.shared_key.wipe(self.lanes);
        }
        self.lanes.wipe_registers();
    }
}
