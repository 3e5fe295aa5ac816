//! The known-answer test at start-up. Each driver compiles the kernels anew, and some compilers are wrong.
//!
//! The inputs are fixed, and the answers are the CPU's. They cover every kernel, more than one tile, a
//! matrix entry that needs a fourth block, a key that fails the modulus check, and implicit rejection.

use std::marker::PhantomData;

use kyber_simd::backend::parts;
use kyber_simd::{Ciphertext, DecapsulationKey, Error, ParameterSet, Seed};

use crate::GpuError;
use crate::jobs::{
    Decapsulate, DecapsulatePrepared, EncapsulateEncoded, EncapsulatePrepared, Generate, Sent,
};
use crate::pipeline::NO_DRAWS;
use crate::pipeline::Pipeline;
use crate::records::Kernel;

const COUNT: u8 = 70;

/// The seed of an item, and in its first half the item's other random bytes.
fn bytes_of(item: u8) -> [u8; 64] {
    std::array::from_fn(|i| item.wrapping_add((i as u8).wrapping_mul(37)))
}

pub fn seeds<P: ParameterSet>() -> impl Iterator<Item = Seed<P>> {
    (0..COUNT).map(|item| Seed::from_bytes(&bytes_of(item)).expect("64 bytes"))
}

/// Gives each item in turn its fixed bytes.
fn fixed_draws() -> impl FnMut(&mut [u8], usize) -> Result<(), GpuError> {
    let mut numbers = 0..;
    move |bytes, each| {
        for (item, number) in bytes.chunks_mut(each).zip(&mut numbers) {
            item.copy_from_slice(&bytes_of(number)[..each]);
        }
        Ok(())
    }
}

pub fn run<P: ParameterSet>(pipeline: &mut Pipeline) -> Result<(), GpuError> {
    let (kem, set) = (kyber_simd::kem::<P>(), PhantomData::<P>);
    let encapsulate = |item: u8, dk: &DecapsulationKey<P>| {
        parts::encapsulate(kem, dk.encapsulation_key().as_bytes(), &bytes_of(item).as_chunks().0[0])
    };

    let keys: Vec<_> = seeds().map(|seed| kem.key_from_seed(&seed)).collect();
    let found = pipeline.run(Generate(set), NO_DRAWS, seeds::<P>().map(Some))?;
    let expanded = |dk: &DecapsulationKey<P>| dk.to_expanded_bytes().as_bytes().to_vec();
    require(Kernel::Generate, found.iter().map(expanded).eq(keys.iter().map(expanded)))?;

    let sent: Vec<_> = (0..COUNT).zip(&keys).map(|(item, dk)| encapsulate(item, dk)).collect();
    let mut eks: Vec<_> =
        keys.iter().map(|dk| dk.encapsulation_key().as_bytes().to_vec()).collect();
    let mut expected: Vec<_> = sent.iter().cloned().map(Ok).collect();
    eks[1][400..403].fill(0xff);
    expected[1] = Err(Error::UnreducedKey);
    let found = pipeline.run(
        EncapsulateEncoded { check_first_on: None, set },
        Some(&mut fixed_draws()),
        eks,
    )?;
    require(Kernel::Encapsulate, found == expected)?;

    let cs = every_other_altered(&sent);
    let found = pipeline.run(Decapsulate(set), NO_DRAWS, keys.iter().zip(&cs))?;
    let expected = keys.iter().zip(&cs).map(|(dk, c)| kem.decapsulate(dk, c));
    require(Kernel::Decapsulate, expected.eq(found))?;

    let sent: Vec<_> = (0..COUNT).map(|item| encapsulate(item, &keys[0])).collect();
    let public = kem.prepare_encapsulation_key(keys[0].encapsulation_key());
    let found =
        pipeline.run(EncapsulatePrepared(&public), Some(&mut fixed_draws()), 0..sent.len())?;
    require(Kernel::EncapsulatePrepared, found == sent)?;

    let (cs, private) = (every_other_altered(&sent), kem.prepare_decapsulation_key(&keys[0]));
    let found = pipeline.run(DecapsulatePrepared(&private), NO_DRAWS, &cs)?;
    require(Kernel::DecapsulatePrepared, cs.iter().map(|c| private.decapsulate(c)).eq(found))
}

/// The altered bits are spread from the first byte to the last.
fn every_other_altered<P: ParameterSet>(sent: &[Sent<P>]) -> Vec<Ciphertext<P>> {
    let alter = |(item, (c, _)): (usize, &Sent<P>)| {
        let mut c = c.as_bytes().to_vec();
        c[item * (Ciphertext::<P>::LEN - 1) / (sent.len() - 1)] ^= item as u8 & 1;
        parts::ciphertext(&c)
    };
    sent.iter().enumerate().map(alter).collect()
}

fn require(kernel: Kernel, is_right: bool) -> Result<(), GpuError> {
    is_right.then_some(()).ok_or(GpuError::SelfTest { kernel: kernel.name() })
}
