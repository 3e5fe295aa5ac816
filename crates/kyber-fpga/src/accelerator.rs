use kyber_core::backend::{Depth, Wiped, parts, with_wiped_stack};
use kyber_core::rand_core::TryCryptoRng;
use kyber_core::{
    Algorithm, Backend, Ciphertext, DecapsulationKey, EncapsulationKey, ExpandedKey, Kem,
    ParameterSet, Seed, SharedSecret,
};

use crate::packet::{self, Command};
use crate::{FpgaError, Transport};

const SECRET_LEN: usize = 32;

/// One core, and the key that it holds.
///
/// Generating or loading a key replaces that key, even if the command then fails. The key serves any number of
/// operations of its own algorithm, and stays in the core when this value is dropped: call [`zeroize`](Self::zeroize).
#[derive(Debug)]
pub struct Accelerator<T> {
    transport: T,
}

impl<T: Transport> Accelerator<T> {
    /// Talks to the core at the other end of `transport`, which may be a `&mut` to one. Nothing is sent yet.
    pub const fn new(transport: T) -> Self {
        Self { transport }
    }

    /// The transport.
    pub const fn transport(&self) -> &T {
        &self.transport
    }

    /// Generates a key pair in the core, from 64 bytes of `rng`, and returns its public half.
    pub fn generate_with_rng<P: ParameterSet, R: TryCryptoRng + ?Sized>(
        &mut self,
        rng: &mut R,
    ) -> Result<EncapsulationKey<P>, FpgaError<T::Error>> {
        let mut seed = Wiped::<[u8; 64]>::ZERO;
        rng.try_fill_bytes(&mut *seed).map_err(|_| FpgaError::Randomness)?;
        self.generate(&seed)
    }

    /// Derives the key pair of `seed` in the core, and returns its public half.
    pub fn key_from_seed<P: ParameterSet>(
        &mut self,
        seed: &Seed<P>,
    ) -> Result<EncapsulationKey<P>, FpgaError<T::Error>> {
        self.generate(seed.as_bytes())
    }

    /// Loads a public key, to encapsulate to.
    pub fn load_encapsulation_key<P: ParameterSet>(
        &mut self,
        ek: &EncapsulationKey<P>,
    ) -> Result<(), FpgaError<T::Error>> {
        self.call((Command::LoadEk, P::ALGORITHM), ek.as_bytes(), 0, |_| Some(()))
    }

    /// Loads a private key, with its public half.
    pub fn load_decapsulation_key<P: ParameterSet>(
        &mut self,
        dk: &DecapsulationKey<P>,
    ) -> Result<(), FpgaError<T::Error>> {
        let expanded = dk.to_expanded_bytes();
        self.call((Command::LoadDk, P::ALGORITHM), expanded.as_bytes(), 0, |_| Some(()))
    }

    /// Makes a secret and its ciphertext for the core's key, from 32 bytes of `rng`.
    pub fn encapsulate_with_rng<P: ParameterSet, R: TryCryptoRng + ?Sized>(
        &mut self,
        rng: &mut R,
    ) -> Result<(Ciphertext<P>, SharedSecret), FpgaError<T::Error>> {
        let mut m = Wiped::<[u8; 32]>::ZERO;
        rng.try_fill_bytes(&mut *m).map_err(|_| FpgaError::Randomness)?;
        self.call(
            (Command::Encaps, P::ALGORITHM),
            &*m,
            Ciphertext::<P>::LEN + SECRET_LEN,
            |reply| {
                let (ciphertext, secret) = reply.split_last_chunk()?;
                Some((parts::ciphertext(ciphertext), parts::shared_secret(secret)))
            },
        )
    }

    /// Recovers the secret of `ciphertext` with the core's private key.
    ///
    /// A ciphertext that was altered, or made for another key, gives an unrelated secret in the same time.
    pub fn decapsulate<P: ParameterSet>(
        &mut self,
        ciphertext: &Ciphertext<P>,
    ) -> Result<SharedSecret, FpgaError<T::Error>> {
        self.call((Command::Decaps, P::ALGORITHM), ciphertext.as_bytes(), SECRET_LEN, |reply| {
            reply.first_chunk().map(parts::shared_secret)
        })
    }

    /// Reads the private key out of a core that was built with `AllowExport`. It comes without its seed.
    pub fn export_decapsulation_key<P: ParameterSet>(
        &mut self,
    ) -> Result<DecapsulationKey<P>, FpgaError<T::Error>> {
        self.call((Command::ExportDk, P::ALGORITHM), &[], ExpandedKey::<P>::LEN, |reply| {
            Kem::with_backend(Backend::PORTABLE).key_from_expanded_bytes(reply).ok()
        })
    }

    /// Overwrites the key and everything else in the core.
    pub fn zeroize(&mut self) -> Result<(), FpgaError<T::Error>> {
        // The core ignores which algorithm the header names.
        self.call((Command::Zeroize, Algorithm::MlKem768), &[], 0, |_| Some(()))
    }

    fn generate<P: ParameterSet>(
        &mut self,
        seed: &[u8; 64],
    ) -> Result<EncapsulationKey<P>, FpgaError<T::Error>> {
        self.call((Command::KeyGen, P::ALGORITHM), seed, EncapsulationKey::<P>::LEN, |reply| {
            EncapsulationKey::from_bytes(reply).ok()
        })
    }

    /// The packets wipe themselves, and this wipes the copies that moving a result leaves behind.
    fn call<Output>(
        &mut self,
        header: (Command, Algorithm),
        data: &[u8],
        reply_len: usize,
        read: impl FnOnce(&[u8]) -> Option<Output>,
    ) -> Result<Output, FpgaError<T::Error>> {
        with_wiped_stack(
            Depth::moving::<Output>(),
            #[inline(always)]
            || packet::call(&mut self.transport, header, data, reply_len, read),
        )
    }
}
