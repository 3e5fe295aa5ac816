//! One public key, and very different secrets and ciphertexts to go with it.

use alloc::vec::Vec;
use core::convert::Infallible;

use kyber_batch::rand_core::{TryCryptoRng, TryRng, utils};
use kyber_batch::{Ciphertext, EncapsulationKey, Kem, ParameterSet, Seed};

/// Which secrets and ciphertexts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// The honest private key, and a ciphertext that it accepts.
    Accepted,
    /// The same with the last bit of the ciphertext flipped, and another z and message.
    Rejected,
    /// ŝ, z, the message and the ciphertext are all zeroes.
    Zeroes,
    /// They are all ones.
    Ones,
}

impl Variant {
    /// Every one.
    pub const ALL: [Self; 4] = [Self::Accepted, Self::Rejected, Self::Zeroes, Self::Ones];

    /// The byte that z and the message repeat.
    pub const fn byte(self) -> u8 {
        match self {
            Self::Accepted => 0x5b,
            Self::Rejected => 0xc4,
            Self::Zeroes => 0x00,
            Self::Ones => 0xff,
        }
    }
}

pub struct Inputs<P: ParameterSet> {
    /// d is the same in every variant, since the public ρ follows from it.
    pub seed: [u8; 64],
    pub message: [u8; 32],
    /// The expanded key of `seed`.
    pub honest: Vec<u8>,
    /// The same with the variant's ŝ, which no check on import covers.
    pub expanded: Vec<u8>,
    pub ek: EncapsulationKey<P>,
    pub c: Ciphertext<P>,
}

impl<P: ParameterSet> Inputs<P> {
    pub const S_HAT_LEN: usize = EncapsulationKey::<P>::LEN - 32;

    pub fn new(kem: Kem<P>, variant: Variant) -> Self {
        let (mut seed, message) = ([variant.byte(); 64], [variant.byte(); 32]);
        seed[..32].fill(1);
        let dk = kem.key_from_seed(&Seed::from_bytes(&seed).expect("64 bytes"));
        let ek = dk.encapsulation_key().clone();
        let Ok((c, _)) = kem.encapsulate_with_rng(&ek, &mut Repeat(&message));

        let honest = dk.to_expanded_bytes().as_bytes().to_vec();
        let (mut expanded, mut c) = (honest.clone(), c.as_bytes().to_vec());
        match variant {
            Variant::Accepted => {}
            Variant::Rejected => c[Ciphertext::<P>::LEN - 1] ^= 0x80,
            Variant::Zeroes | Variant::Ones => {
                expanded[..Self::S_HAT_LEN].fill(variant.byte());
                c.fill(variant.byte());
            }
        }
        let c = Ciphertext::from_bytes(&c).expect("the same length");
        Self { seed, message, honest, expanded, ek, c }
    }
}

/// A generator that answers every draw with the same bytes.
pub struct Repeat<'a>(pub &'a [u8]);

impl TryRng for Repeat<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.copy_from_slice(self.0);
        Ok(())
    }
}

impl TryCryptoRng for Repeat<'_> {}
