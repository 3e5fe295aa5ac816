//! The generator from which NIST's competition drew its known answers.
//!
//! It is CTR_DRBG of SP 800-90A, with AES-256 and without a derivation function.

use aes::Aes256;
use aes::cipher::{BlockCipherEncrypt, KeyInit};

#[derive(Default)]
pub struct NistGenerator {
    key: [u8; 32],
    counter: u128,
}

impl NistGenerator {
    pub fn new(seed: &[u8; 48]) -> Self {
        let mut generator = Self::default();
        generator.update(seed);
        generator
    }

    /// One call of `randombytes`. The key changes after each call, so two draws differ from one of 64 bytes.
    pub fn draw(&mut self) -> [u8; 32] {
        let bytes = self.key_stream();
        self.update(&[0; 48]);
        bytes
    }

    fn update(&mut self, input: &[u8; 48]) {
        let stream: [u8; 48] = self.key_stream();
        let state: [u8; 48] = std::array::from_fn(|i| stream[i] ^ input[i]);
        self.key.copy_from_slice(&state[..32]);
        self.counter = u128::from_be_bytes(state[32..].try_into().unwrap());
    }

    fn key_stream<const LEN: usize>(&mut self) -> [u8; LEN] {
        let cipher = Aes256::new(&self.key.into());
        let mut stream = [0; LEN];
        for block in stream.as_chunks_mut::<16>().0 {
            self.counter = self.counter.wrapping_add(1);
            *block = self.counter.to_be_bytes();
            cipher.encrypt_block(block.into());
        }
        stream
    }
}
