//! What each call puts into the input records, and makes of the output records.

use std::borrow::Borrow;
use std::convert::Infallible;
use std::marker::PhantomData;

use kyber_simd::backend::parts::{self, KeyParts, PreparedPrivateParts, PreparedPublicParts};
use kyber_simd::backend::{ENCODED_POLY_LEN, NttPoly, Parameters, check_length, kernels_of};
use kyber_simd::{
    Backend, Ciphertext, DecapsulationKey, EncapsulationKey, Error, ParameterSet,
    PreparedDecapsulationKey, PreparedEncapsulationKey, Seed, SharedSecret,
};

use crate::pipeline::{Finished, Job};
use crate::records::{Kernel, Writer};

pub type Sent<P> = (Ciphertext<P>, SharedSecret);

/// An item is a seed, or `None` if that is to be drawn.
pub struct Generate<P>(pub PhantomData<P>);

impl<P: ParameterSet, S: Borrow<Seed<P>>> Job<Option<S>> for Generate<P> {
    type Refusal = Infallible;
    type Output = DecapsulationKey<P>;
    const KERNEL: Kernel = Kernel::Generate;
    const DRAW: usize = Seed::<P>::LEN;

    fn stage(&self, seed: Option<S>, record: &mut Writer<'_>) -> Result<(), Infallible> {
        seed.iter().for_each(|seed| record.push(seed.borrow().as_bytes()));
        Ok(())
    }

    fn collect(&self, Ok(item): Result<Finished<'_>, Infallible>) -> Self::Output {
        let (s_hat, rest) = item.output.split_at(Parameters::of(P::ALGORITHM).k * ENCODED_POLY_LEN);
        let (ek, ek_hash) = rest.split_at(EncapsulationKey::<P>::LEN);
        let (d, z) = (first_32(item.randomness), first_32(&item.randomness[32..]));
        KeyParts { s_hat, ek, ek_hash: first_32(ek_hash), d: Some(d), z }.assemble()
    }
}

pub struct Encapsulate<P>(pub PhantomData<P>);

impl<P: ParameterSet, K: Borrow<EncapsulationKey<P>>> Job<K> for Encapsulate<P> {
    type Refusal = Infallible;
    type Output = Sent<P>;
    const KERNEL: Kernel = Kernel::Encapsulate;
    const DRAW: usize = 32;

    fn stage(&self, ek: K, record: &mut Writer<'_>) -> Result<(), Infallible> {
        record.push(ek.borrow().as_bytes());
        Ok(())
    }

    fn collect(&self, Ok(item): Result<Finished<'_>, Infallible>) -> Sent<P> {
        sent(item.output)
    }
}

/// The kernel makes the modulus check on every key.
pub struct EncapsulateEncoded<P> {
    /// Makes it on the host too, where a refused key must be known before anything is drawn for it.
    pub check_first_on: Option<Backend>,
    pub set: PhantomData<P>,
}

impl<P: ParameterSet, K: AsRef<[u8]>> Job<K> for EncapsulateEncoded<P> {
    type Refusal = Error;
    type Output = Result<Sent<P>, Error>;
    const KERNEL: Kernel = Kernel::Encapsulate;
    const DRAW: usize = 32;

    fn stage(&self, ek: K, record: &mut Writer<'_>) -> Result<(), Error> {
        let ek = ek.as_ref();
        check_length(ek, EncapsulationKey::<P>::LEN)?;
        if let Some(backend) = self.check_first_on {
            Parameters::of(P::ALGORITHM).check_encapsulation_key(kernels_of(backend), ek)?;
        }
        record.push(ek);
        Ok(())
    }

    fn collect(&self, item: Result<Finished<'_>, Error>) -> Self::Output {
        let output = item?.output;
        match output[Ciphertext::<P>::LEN + 32] {
            0 => Ok(sent(output)),
            _ => Err(Error::UnreducedKey),
        }
    }
}

pub struct EncapsulatePrepared<'a, P: ParameterSet>(pub &'a PreparedEncapsulationKey<P>);

impl<P: ParameterSet> Job<usize> for EncapsulatePrepared<'_, P> {
    type Refusal = Infallible;
    type Output = Sent<P>;
    const KERNEL: Kernel = Kernel::EncapsulatePrepared;
    const DRAW: usize = 32;

    fn write_key(&self, mut key: &mut [u8]) {
        append_public_key(&mut key, PreparedPublicParts::of(self.0));
    }

    fn stage(&self, _: usize, _: &mut Writer<'_>) -> Result<(), Infallible> {
        Ok(())
    }

    fn collect(&self, Ok(item): Result<Finished<'_>, Infallible>) -> Sent<P> {
        sent(item.output)
    }
}

pub struct Decapsulate<P>(pub PhantomData<P>);

impl<P, K, C> Job<(K, C)> for Decapsulate<P>
where
    P: ParameterSet,
    K: Borrow<DecapsulationKey<P>>,
    C: Borrow<Ciphertext<P>>,
{
    type Refusal = Infallible;
    type Output = SharedSecret;
    const KERNEL: Kernel = Kernel::Decapsulate;

    fn stage(&self, (dk, c): (K, C), record: &mut Writer<'_>) -> Result<(), Infallible> {
        let KeyParts { s_hat, ek, ek_hash, z, .. } = KeyParts::of(dk.borrow());
        for part in [s_hat, ek, ek_hash, z, c.borrow().as_bytes()] {
            record.push(part);
        }
        Ok(())
    }

    fn collect(&self, Ok(item): Result<Finished<'_>, Infallible>) -> SharedSecret {
        secret(item.output)
    }
}

pub struct DecapsulatePrepared<'a, P: ParameterSet>(pub &'a PreparedDecapsulationKey<P>);

impl<P: ParameterSet, C: Borrow<Ciphertext<P>>> Job<C> for DecapsulatePrepared<'_, P> {
    type Refusal = Infallible;
    type Output = SharedSecret;
    const KERNEL: Kernel = Kernel::DecapsulatePrepared;

    fn write_key(&self, key: &mut [u8]) {
        write_private_key(key, PreparedPrivateParts::of(self.0));
    }

    fn stage(&self, c: C, record: &mut Writer<'_>) -> Result<(), Infallible> {
        record.push(c.borrow().as_bytes());
        Ok(())
    }

    fn collect(&self, Ok(item): Result<Finished<'_>, Infallible>) -> SharedSecret {
        secret(item.output)
    }
}

pub struct DecapsulatePreparedEncoded<'a, P: ParameterSet>(pub &'a PreparedDecapsulationKey<P>);

impl<P: ParameterSet, C: AsRef<[u8]>> Job<C> for DecapsulatePreparedEncoded<'_, P> {
    type Refusal = Error;
    type Output = Result<SharedSecret, Error>;
    const KERNEL: Kernel = Kernel::DecapsulatePrepared;

    fn write_key(&self, key: &mut [u8]) {
        write_private_key(key, PreparedPrivateParts::of(self.0));
    }

    fn stage(&self, c: C, record: &mut Writer<'_>) -> Result<(), Error> {
        let c = c.as_ref();
        check_length(c, Ciphertext::<P>::LEN)?;
        record.push(c);
        Ok(())
    }

    fn collect(&self, item: Result<Finished<'_>, Error>) -> Self::Output {
        Ok(secret(item?.output))
    }
}

fn first_32(bytes: &[u8]) -> &[u8; 32] {
    &bytes.as_chunks().0[0]
}

fn secret(bytes: &[u8]) -> SharedSecret {
    parts::shared_secret(first_32(bytes))
}

fn sent<P: ParameterSet>(output: &[u8]) -> Sent<P> {
    let (c, rest) = output.split_at(Ciphertext::<P>::LEN);
    (parts::ciphertext(c), secret(rest))
}

fn append_public_key(key: &mut &mut [u8], public: PreparedPublicParts<'_>) {
    append_polys(key, public.a_hat_transposed);
    append_polys(key, public.t_hat);
    append(key, public.ek_hash);
}

fn write_private_key(mut key: &mut [u8], private: PreparedPrivateParts<'_>) {
    append_public_key(&mut key, private.public);
    append(&mut key, private.z);
    append_polys(&mut key, private.s_hat);
}

fn append_polys(key: &mut &mut [u8], polys: &[NttPoly]) {
    polys.iter().flat_map(|poly| &poly.0).for_each(|c| append(key, &c.to_le_bytes()));
}

fn append(rest: &mut &mut [u8], bytes: &[u8]) {
    rest.split_off_mut(..bytes.len()).expect("room for the longest key").copy_from_slice(bytes);
}
