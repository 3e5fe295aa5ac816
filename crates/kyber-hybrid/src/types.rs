//! Keys and ciphertexts. They are checked when parsed, and name no backend.

use core::fmt;

use curve25519_dalek::MontgomeryPoint;
use kyber_simd::backend::{Depth, Wiped, with_wiped_stack};
use kyber_simd::{Error, MlKem768};
use zeroize::ZeroizeOnDrop;

/// The 32 secret bytes from which a key pair is derived. The draft calls them the decapsulation key.
///
/// It is wiped on drop.
#[derive(Clone)]
pub struct Seed(pub(crate) Wiped<[u8; 32]>);

/// A public key, whose ML-KEM part has passed the checks of FIPS 203, and whose X25519 part has no low order.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct EncapsulationKey(pub(crate) [u8; EncapsulationKey::LEN]);

/// What the sender transmits, and the holder of the decapsulation key turns into the shared secret.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Ciphertext(pub(crate) [u8; Ciphertext::LEN]);

/// A key pair, with all that its seed expands to. It is wiped on drop.
pub struct DecapsulationKey {
    pub(crate) seed: Seed,
    pub(crate) sk_m: kyber_simd::DecapsulationKey<MlKem768>,
    pub(crate) sk_x: Wiped<[u8; 32]>,
    pub(crate) ek: EncapsulationKey,
}

impl Seed {
    /// The length in bytes.
    pub const LEN: usize = 32;

    /// Takes any 32 bytes as a seed. They must have come from a cryptographic generator.
    ///
    /// # Errors
    ///
    /// [`Error::Length`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self(Wiped::copy_of(exactly(bytes)?)))
    }

    /// The secret bytes.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl EncapsulationKey {
    /// The length in bytes.
    pub const LEN: usize = 1184 + 32;

    /// Parses and checks a key.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], [`Error::UnreducedKey`] or [`Error::LowOrderPoint`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let key = Self(*exactly(bytes)?);
        let (pk_m, pk_x) = halves(&key.0);
        kyber_simd::EncapsulationKey::<MlKem768>::from_bytes(pk_m)?;
        // Every X25519 scalar is a multiple of 8, so it gives zero exactly where 8 does.
        let times_8 = MontgomeryPoint(*pk_x).mul_bits_be([true, false, false, false].into_iter());
        if times_8.0 == [0; 32] { Err(Error::LowOrderPoint) } else { Ok(key) }
    }

    /// The key as it is transmitted: ML-KEM's, and then X25519's.
    pub fn as_bytes(&self) -> &[u8; Self::LEN] {
        &self.0
    }
}

impl Ciphertext {
    /// The length in bytes.
    pub const LEN: usize = 1088 + 32;

    /// Parses a ciphertext. Any [`LEN`](Self::LEN) bytes are one.
    ///
    /// # Errors
    ///
    /// [`Error::Length`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self(*exactly(bytes)?))
    }

    /// The ciphertext as it is transmitted: ML-KEM's, and then an X25519 public key.
    pub fn as_bytes(&self) -> &[u8; Self::LEN] {
        &self.0
    }
}

impl DecapsulationKey {
    /// The public half of the pair.
    pub fn encapsulation_key(&self) -> &EncapsulationKey {
        &self.ek
    }

    /// The form in which to store the key.
    pub fn seed(&self) -> &Seed {
        &self.seed
    }
}

impl Clone for DecapsulationKey {
    fn clone(&self) -> Self {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || Self {
                seed: self.seed.clone(),
                sk_m: self.sk_m.clone(),
                sk_x: self.sk_x.clone(),
                ek: self.ek.clone(),
            },
        )
    }
}

fn exactly<const LEN: usize>(bytes: &[u8]) -> Result<&[u8; LEN], Error> {
    bytes.try_into().map_err(|_| Error::Length { expected: LEN, found: bytes.len() })
}

/// The ML-KEM part and the X25519 part of a key or a ciphertext.
pub(crate) fn halves<const LEN: usize>(bytes: &[u8; LEN]) -> (&[u8], &[u8; 32]) {
    bytes.split_last_chunk().expect("both end in 32 bytes")
}

pub(crate) fn joined<const LEN: usize>(ml_kem: &[u8], x25519: &[u8; 32]) -> [u8; LEN] {
    let mut bytes = [0; LEN];
    bytes[..LEN - 32].copy_from_slice(ml_kem);
    bytes[LEN - 32..].copy_from_slice(x25519);
    bytes
}

impl AsRef<[u8]> for EncapsulationKey {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Ciphertext {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl TryFrom<&[u8]> for EncapsulationKey {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes(bytes)
    }
}

impl TryFrom<&[u8]> for Ciphertext {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes(bytes)
    }
}

impl ZeroizeOnDrop for Seed {}

impl ZeroizeOnDrop for DecapsulationKey {}

fn debug_public(f: &mut fmt::Formatter<'_>, name: &str, bytes: &[u8]) -> fmt::Result {
    write!(f, "{name}<X-Wing>(")?;
    bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
    f.write_str(")")
}

impl fmt::Debug for EncapsulationKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug_public(f, "EncapsulationKey", &self.0)
    }
}

impl fmt::Debug for Ciphertext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug_public(f, "Ciphertext", &self.0)
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Seed<X-Wing>(..)")
    }
}

impl fmt::Debug for DecapsulationKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("DecapsulationKey<X-Wing>(..)")
    }
}
