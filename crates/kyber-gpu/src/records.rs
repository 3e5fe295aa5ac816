//! What each kernel reads and writes. The device's side is `kernels/records.cl`.
//!
//! The host copies whole records, which lie one after another. The device interleaves them for its kernels.

use std::ops::Range;

use kyber_simd::Error;
use kyber_simd::backend::parts::{PreparedPrivateParts, PreparedPublicParts};
use kyber_simd::backend::{ENCODED_POLY_LEN, MAX_RANK, N, NttPoly, Parameters};

/// The device interleaves the records of so many items, so its buffers hold a multiple of them.
pub const TILE: usize = 32;

pub const SEED_LEN: usize = 64;
/// Also of the random bytes of an encapsulation.
pub const SECRET_LEN: usize = 32;
/// A `key_status` in the first byte, and padding.
const STATUS_LEN: usize = 32;

/// The longest `prepared_key`: Âᵀ, t̂ and ŝ with two bytes to a coefficient, H(ek) and z.
pub const MAX_PREPARED_LEN: usize = (MAX_RANK + 2) * MAX_RANK * 2 * N + 64;

/// Whether an item passed its checks.
pub type Status = Result<(), Error>;

/// A kernel, with what all the items of a call share.
///
/// | job | input record | output record |
/// |---|---|---|
/// | `Generate` | seed | seed ‖ dk |
/// | `Encapsulate` | random bytes ‖ ek | c ‖ K ‖ status |
/// | `Decapsulate` | dk ‖ c | K ‖ status |
/// | `EncapsulatePrepared` | random bytes | c ‖ K ‖ status |
/// | `DecapsulatePrepared` | c | K ‖ status |
#[derive(Clone, Copy)]
pub enum Job<'a> {
    Generate,
    Encapsulate,
    /// A typed key has passed the hash check of FIPS 203, section 7.3, and so is spared it.
    Decapsulate {
        checks_hash: bool,
    },
    EncapsulatePrepared(PreparedPublicParts<'a>),
    DecapsulatePrepared(PreparedPrivateParts<'a>),
}

impl Job<'_> {
    /// The names of the kernels in `kem.cl`.
    pub const KERNELS: [&'static str; 5] =
        ["generate", "encapsulate", "decapsulate", "encapsulate_prepared", "decapsulate_prepared"];

    /// Its place in [`Self::KERNELS`].
    pub fn kernel(self) -> usize {
        match self {
            Self::Generate => 0,
            Self::Encapsulate => 1,
            Self::Decapsulate { .. } => 2,
            Self::EncapsulatePrepared(_) => 3,
            Self::DecapsulatePrepared(_) => 4,
        }
    }

    /// The random bytes with which an input record starts.
    pub fn random_len(self) -> usize {
        match self {
            Self::Generate => SEED_LEN,
            Self::Encapsulate | Self::EncapsulatePrepared(_) => SECRET_LEN,
            Self::Decapsulate { .. } | Self::DecapsulatePrepared(_) => 0,
        }
    }

    pub fn input_len(self, parameters: Parameters) -> usize {
        let (dk, c) = (parameters.expanded_key_len(), parameters.ciphertext_len());
        self.random_len()
            + match self {
                Self::Generate | Self::EncapsulatePrepared(_) => 0,
                Self::Encapsulate => parameters.encapsulation_key_len(),
                Self::Decapsulate { .. } => dk + c,
                Self::DecapsulatePrepared(_) => c,
            }
    }

    pub fn output_len(self, parameters: Parameters) -> usize {
        match self {
            Self::Generate => GeneratedRecord::of(parameters).dk.end,
            Self::Encapsulate | Self::EncapsulatePrepared(_) => {
                SentRecord::of(parameters).secret.end + STATUS_LEN
            }
            Self::Decapsulate { .. } | Self::DecapsulatePrepared(_) => SECRET_LEN + STATUS_LEN,
        }
    }

    /// What the kernel's checks made of the key behind an output record.
    pub fn status_in(self, record: &[u8]) -> Status {
        match (self, record[record.len() - STATUS_LEN]) {
            (Self::Generate, _) | (_, 0) => Ok(()),
            (_, 1) => Err(Error::UnreducedKey),
            _ => Err(Error::InconsistentKey),
        }
    }

    pub fn has_prepared_key(self) -> bool {
        matches!(self, Self::EncapsulatePrepared(_) | Self::DecapsulatePrepared(_))
    }

    /// Writes the `prepared_key` of `kernels/records.cl`, if the job has one.
    pub fn write_prepared_key(self, mut key: &mut [u8]) {
        let (public, private) = match self {
            Self::EncapsulatePrepared(public) => (public, None),
            Self::DecapsulatePrepared(private) => (private.public, Some(private)),
            _ => return,
        };
        append_polys(&mut key, public.a_hat_transposed);
        append_polys(&mut key, public.t_hat);
        append(&mut key, public.ek_hash);
        if let Some(private) = private {
            append(&mut key, private.z);
            append_polys(&mut key, private.s_hat);
        }
    }
}

/// The places in the output of key generation. `ek` is a part of `dk`.
pub struct GeneratedRecord {
    pub seed: Range<usize>,
    pub dk: Range<usize>,
    pub ek: Range<usize>,
}

impl GeneratedRecord {
    pub const fn of(parameters: Parameters) -> Self {
        let ek = SEED_LEN + parameters.k * ENCODED_POLY_LEN;
        Self {
            seed: 0..SEED_LEN,
            dk: SEED_LEN..SEED_LEN + parameters.expanded_key_len(),
            ek: ek..ek + parameters.encapsulation_key_len(),
        }
    }
}

/// The places in the output of encapsulation.
pub struct SentRecord {
    pub c: Range<usize>,
    pub secret: Range<usize>,
}

impl SentRecord {
    pub const fn of(parameters: Parameters) -> Self {
        let c_len = parameters.ciphertext_len();
        Self { c: 0..c_len, secret: c_len..c_len + SECRET_LEN }
    }
}

fn append_polys(rest: &mut &mut [u8], polys: &[NttPoly]) {
    polys.iter().flat_map(|poly| &poly.0).for_each(|c| append(rest, &c.to_le_bytes()));
}

/// Copies `bytes` to the start of `rest`, and moves past them.
pub fn append(rest: &mut &mut [u8], bytes: &[u8]) {
    rest.split_off_mut(..bytes.len()).expect("room in the record").copy_from_slice(bytes);
}
