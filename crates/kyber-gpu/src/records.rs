//! What each kernel reads and writes. The device's side is `kernels/records.cl`.
//!
//! The records of [`TILE`] neighbouring items are interleaved in 8-byte words. The host has to copy each
//! item to pinned memory anyway, and interleaves it as it does so.

use kyber_simd::backend::{ENCODED_POLY_LEN, MAX_RANK, N, Parameters};

pub const TILE: usize = 32;
const WORD: usize = 8;

/// The longest output, that of key generation: ŝ ‖ ek ‖ H(ek).
pub const MAX_OUTPUT_LEN: usize = 2 * MAX_RANK * ENCODED_POLY_LEN + 64;

/// The longest `prepared_key`: Âᵀ, t̂ and ŝ with two bytes to a coefficient, H(ek) and z.
pub const MAX_PREPARED_LEN: usize = (MAX_RANK + 2) * MAX_RANK * 2 * N + 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    Generate,
    Encapsulate,
    Decapsulate,
    EncapsulatePrepared,
    DecapsulatePrepared,
}

impl Kernel {
    pub const ALL: [Self; 5] = [
        Self::Generate,
        Self::Encapsulate,
        Self::Decapsulate,
        Self::EncapsulatePrepared,
        Self::DecapsulatePrepared,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Generate => "generate",
            Self::Encapsulate => "encapsulate",
            Self::Decapsulate => "decapsulate",
            Self::EncapsulatePrepared => "encapsulate_prepared",
            Self::DecapsulatePrepared => "decapsulate_prepared",
        }
    }

    pub fn takes_prepared_key(self) -> bool {
        matches!(self, Self::EncapsulatePrepared | Self::DecapsulatePrepared)
    }

    /// The records that it reads and writes. Random bytes always come first.
    pub fn layouts(self, parameters: Parameters) -> (Layout, Layout) {
        let (ek, c) = (parameters.encapsulation_key_len(), parameters.ciphertext_len());
        let key = parameters.k * ENCODED_POLY_LEN + ek + 32; // ŝ ‖ ek ‖ H(ek)
        let sent = c + 32 + WORD; // c ‖ K ‖ whether ek failed the modulus check
        let (input, output) = match self {
            Self::Generate => (64, key),
            Self::Encapsulate => (32 + ek, sent),
            Self::Decapsulate => (key + 32 + c, 32), // z is between them
            Self::EncapsulatePrepared => (32, sent),
            Self::DecapsulatePrepared => (c, 32),
        };
        (Layout { record_len: input }, Layout { record_len: output })
    }
}

/// A buffer of records of one length.
#[derive(Clone, Copy)]
pub struct Layout {
    pub record_len: usize,
}

impl Layout {
    /// The bytes that `count` records span.
    pub fn buffer_len(self, count: usize) -> usize {
        count.next_multiple_of(TILE) * self.record_len
    }

    fn first_word(self, item: usize) -> usize {
        item / TILE * TILE * (self.record_len / WORD) + item % TILE
    }

    /// Writes the record of `item`, from byte `offset` on.
    pub fn writer(self, buffer: &mut [u8], item: usize, offset: usize) -> Writer<'_> {
        let words = &mut buffer.as_chunks_mut().0[self.first_word(item)..];
        Writer { words, position: offset / WORD }
    }

    /// Fills `bytes` from the start of the record of `item`.
    pub fn read(self, buffer: &[u8], item: usize, bytes: &mut [u8]) {
        let words = &buffer.as_chunks::<WORD>().0[self.first_word(item)..];
        for (i, target) in bytes.as_chunks_mut().0.iter_mut().enumerate() {
            *target = words[i * TILE];
        }
    }
}

pub struct Writer<'a> {
    words: &'a mut [[u8; WORD]],
    position: usize,
}

impl Writer<'_> {
    /// Appends whole words.
    pub fn push(&mut self, bytes: &[u8]) {
        let (source, words) = (bytes.as_chunks().0, &mut self.words[self.position * TILE..]);
        for (i, word) in source.iter().enumerate() {
            words[i * TILE] = *word;
        }
        self.position += source.len();
    }
}
