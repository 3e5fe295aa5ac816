//! Reads a fuzzer's input as a series of decisions.

use kyber_simd::Algorithm;
use kyber_workspace::fixtures::set_coefficient;

/// The bytes not yet used. Zeros follow them, so that every input means something.
pub struct Choices<'a>(pub &'a [u8]);

impl Choices<'_> {
    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    /// A number below `limit`, which is at most 65,536.
    pub fn below(&mut self, limit: usize) -> usize {
        let high = if limit > 256 { self.byte() } else { 0 };
        usize::from(u16::from_be_bytes([high, self.byte()])) % limit
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn algorithm(&mut self) -> Algorithm {
        self.pick(Algorithm::ALL)
    }

    pub fn array<const N: usize>(&mut self) -> [u8; N] {
        std::array::from_fn(|_| self.byte())
    }

    /// `len` raw bytes: a pattern of any period, so that a few bytes of input can fill a
    /// polynomial with extreme values.
    pub fn raw(&mut self, len: usize) -> Vec<u8> {
        let period = if self.flag() { len } else { 1 + self.below(12) };
        let pattern: Vec<u8> = (0..period).map(|_| self.byte()).collect();
        pattern.into_iter().cycle().take(len).collect()
    }

    /// Leaves `bytes` alone, changes a few, or replaces all.
    pub fn alter(&mut self, bytes: &mut [u8]) {
        match self.below(8) {
            0..3 => {}
            3..5 => bytes[self.below(bytes.len())] ^= 1 << self.below(8),
            5..7 => (0..=self.below(4)).for_each(|_| bytes[self.below(bytes.len())] ^= self.byte()),
            _ => bytes.copy_from_slice(&self.raw(bytes.len())),
        }
    }

    /// As [`alter`](Self::alter), but may also put a coefficient at the edge of its range.
    pub fn alter_key(&mut self, key: &mut [u8]) {
        if self.below(4) == 3 {
            let index = self.below(key.len() / 384 * 256);
            set_coefficient(key, index, self.pick(&[0, 3328, 3329, 4095]));
        } else {
            self.alter(key);
        }
    }

    /// One time in eight, gives `bytes` a length that is nearly right, or any other.
    pub fn resize(&mut self, bytes: &mut Vec<u8>) {
        if self.below(8) == 7 {
            let (right, any) = (bytes.len(), self.below(4096));
            bytes.resize(self.pick(&[0, right - 1, right + 1, 2 * right, any]), 0);
        }
    }
}
