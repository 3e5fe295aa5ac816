//! The five jobs: what each asks of the pipeline, and how it gets the same result alone.

use kyber_simd::backend::parts::{self, KeyParts, PreparedPrivateParts, PreparedPublicParts};
use kyber_simd::{
    Ciphertext, DecapsulationKey, EncapsulationKey, Kem, ParameterSet, PreparedDecapsulationKey,
    PreparedEncapsulationKey, Seed, SharedSecret,
};

use crate::pipeline::Work;
use crate::slot::Slot;

pub trait Job<P: ParameterSet> {
    type Output: Clone;

    /// The random bytes that an item takes.
    const DRAW: usize = 0;

    /// What the pipeline is to do with a group of slots.
    fn work(&self) -> Work<'_>;

    /// The result that the pipeline left in `slot`.
    fn collect(slot: &Slot) -> Self::Output;

    /// The same result from the single-operation code.
    fn run_alone(&self, kem: Kem<P>, slot: &Slot) -> Self::Output;
}

pub struct Generate;

impl<P: ParameterSet> Job<P> for Generate {
    type Output = DecapsulationKey<P>;
    const DRAW: usize = Seed::<P>::LEN;

    fn work(&self) -> Work<'_> {
        Work::Generate
    }

    #[inline(always)]
    fn collect(slot: &Slot) -> Self::Output {
        key_parts::<P>(slot, Some(&slot.seed[0])).assemble()
    }

    fn run_alone(&self, kem: Kem<P>, slot: &Slot) -> Self::Output {
        kem.key_from_seed(&Seed::from_bytes(slot.seed.as_flattened()).expect("64 bytes"))
    }
}

pub struct Encapsulate;

impl<P: ParameterSet> Job<P> for Encapsulate {
    type Output = (Ciphertext<P>, SharedSecret);
    const DRAW: usize = 32;

    fn work(&self) -> Work<'_> {
        Work::Encapsulate(None)
    }

    #[inline(always)]
    fn collect(slot: &Slot) -> Self::Output {
        (parts::ciphertext(ciphertext::<P>(slot)), parts::shared_secret(&slot.secret))
    }

    fn run_alone(&self, kem: Kem<P>, slot: &Slot) -> Self::Output {
        parts::encapsulate(kem, &slot.ek[..EncapsulationKey::<P>::LEN], &slot.seed[0])
    }
}

pub struct EncapsulatePrepared<'a, P: ParameterSet>(pub &'a PreparedEncapsulationKey<P>);

impl<P: ParameterSet> Job<P> for EncapsulatePrepared<'_, P> {
    type Output = (Ciphertext<P>, SharedSecret);
    const DRAW: usize = 32;

    fn work(&self) -> Work<'_> {
        Work::Encapsulate(Some(PreparedPublicParts::of(self.0)))
    }

    #[inline(always)]
    fn collect(slot: &Slot) -> Self::Output {
        Encapsulate::collect(slot)
    }

    fn run_alone(&self, kem: Kem<P>, slot: &Slot) -> Self::Output {
        parts::encapsulate_prepared(kem.backend(), self.0, &slot.seed[0])
    }
}

pub struct Decapsulate;

impl<P: ParameterSet> Job<P> for Decapsulate {
    type Output = SharedSecret;

    fn work(&self) -> Work<'_> {
        Work::Decapsulate(None)
    }

    fn collect(slot: &Slot) -> SharedSecret {
        parts::shared_secret(&slot.secret)
    }

    fn run_alone(&self, kem: Kem<P>, slot: &Slot) -> SharedSecret {
        parts::decapsulate(kem, key_parts::<P>(slot, None), ciphertext::<P>(slot))
    }
}

pub struct DecapsulatePrepared<'a, P: ParameterSet>(pub &'a PreparedDecapsulationKey<P>);

impl<P: ParameterSet> Job<P> for DecapsulatePrepared<'_, P> {
    type Output = SharedSecret;

    fn work(&self) -> Work<'_> {
        Work::Decapsulate(Some(PreparedPrivateParts::of(self.0)))
    }

    fn collect(slot: &Slot) -> SharedSecret {
        parts::shared_secret(&slot.secret)
    }

    fn run_alone(&self, kem: Kem<P>, slot: &Slot) -> SharedSecret {
        parts::decapsulate_prepared(kem.backend(), self.0, ciphertext::<P>(slot))
    }
}

fn ciphertext<P: ParameterSet>(slot: &Slot) -> &[u8] {
    &slot.c[..Ciphertext::<P>::LEN]
}

#[inline(always)]
fn key_parts<'a, P: ParameterSet>(slot: &'a Slot, d: Option<&'a [u8; 32]>) -> KeyParts<'a> {
    let ek_len = EncapsulationKey::<P>::LEN;
    let (s_hat, ek) = (&slot.s_hat[..ek_len - 32], &slot.ek[..ek_len]);
    KeyParts { s_hat, ek, ek_hash: &slot.ek_hash, d, z: &slot.seed[1] }
}
