//! Hashes of less than a block, whose results the scheme is waiting for.

use kyber_core::backend::{HashFunction, Noise};

use crate::keccak::{Padding, State};

/// A list of short hashes.
pub trait ShortHashes {
    /// Starts the next hash in `state`, and returns its index.
    fn start_next(&mut self, state: &mut State) -> Option<usize>;

    /// Takes a block of output for a hash that has `written` bytes, and says whether that was all.
    fn squeeze(&mut self, state: &State, index: usize, written: &mut usize) -> bool;

    /// How many hashes have not started.
    fn waiting(&self) -> usize;

    /// Whether every hash has all of its output.
    fn is_finished(&self) -> bool;
}

/// One hash with less than a block of output.
pub struct Digest<'a> {
    padding: Padding,
    /// The seed and the suffix, until the hash starts.
    input: Option<(&'a [u8; 32], &'a [u8])>,
    /// Until it is written.
    output: Option<&'a mut [u8]>,
}

impl<'a> Digest<'a> {
    #[inline]
    pub fn new(
        padding: Padding,
        seed: &'a [u8; 32],
        suffix: &'a [u8],
        output: &'a mut [u8],
    ) -> Self {
        Self { padding, input: Some((seed, suffix)), output: Some(output) }
    }
}

impl ShortHashes for Digest<'_> {
    #[inline(always)]
    fn start_next(&mut self, state: &mut State) -> Option<usize> {
        let (seed, suffix) = self.input.take()?;
        state.start(self.padding, seed, suffix);
        Some(0)
    }

    #[inline(always)]
    fn squeeze(&mut self, state: &State, _index: usize, _written: &mut usize) -> bool {
        if let Some(output) = self.output.take() {
            output.copy_from_slice(&state.0[..output.len()]);
        }
        true
    }

    #[inline(always)]
    fn waiting(&self) -> usize {
        usize::from(self.input.is_some())
    }

    #[inline(always)]
    fn is_finished(&self) -> bool {
        self.output.is_none()
    }
}

/// PRF(seed, n) for each n.
pub struct Prf<'a> {
    seed: &'a [u8; 32],
    noise: &'a mut [Noise],
    started: usize,
    finished: usize,
}

impl<'a> Prf<'a> {
    const PADDING: Padding = Padding::of(HashFunction::J);

    #[inline]
    pub fn new(seed: &'a [u8; 32], noise: &'a mut [Noise]) -> Self {
        Self { seed, noise, started: 0, finished: 0 }
    }
}

impl ShortHashes for Prf<'_> {
    #[inline(always)]
    fn start_next(&mut self, state: &mut State) -> Option<usize> {
        let n = self.started;
        if n == self.noise.len() {
            return None;
        }
        state.start(Self::PADDING, self.seed, &[n as u8]);
        self.started += 1;
        Some(n)
    }

    #[inline(always)]
    fn squeeze(&mut self, state: &State, index: usize, written: &mut usize) -> bool {
        let rest = &mut self.noise[index].bytes_mut()[*written..];
        let len = rest.len().min(Self::PADDING.rate);
        match len {
            // The usual length is worth a copy without a call.
            128 => rest[..128].copy_from_slice(&state.0[..128]),
            _ => rest[..len].copy_from_slice(&state.0[..len]),
        }
        *written += len;
        let done = len == rest.len();
        self.finished += usize::from(done);
        done
    }

    #[inline(always)]
    fn waiting(&self) -> usize {
        self.noise.len() - self.started
    }

    #[inline(always)]
    fn is_finished(&self) -> bool {
        self.finished == self.noise.len()
    }
}
