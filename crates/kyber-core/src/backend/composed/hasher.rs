//! Hashing on one Keccak state, one result at a time.

use super::sponge::Sponge;
use crate::backend::{
    HashFunction, Hasher, MatrixOrder, N, Noise, NttPoly, Padding, PlainKernels, Row, SHAKE128,
    Wiped,
};

/// Computes each result when it is asked for, and leaves the matrix to the products.
pub struct OnDemand<'a, P> {
    kernels: &'a P,
    k: usize,
    rho: [u8; 32],
    order: MatrixOrder,
    /// The newest long hash, and how many are unfinished.
    long_hash: Wiped<Sponge>,
    unfinished: usize,
    /// The digest of the one before, which is computed early so that one sponge serves both.
    older_digest: Wiped<[u8; 32]>,
}

impl<'a, P> OnDemand<'a, P> {
    #[inline(always)]
    pub fn new(kernels: &'a P, k: usize) -> Self {
        Self {
            kernels,
            k,
            rho: [0; 32],
            order: MatrixOrder::Plain,
            long_hash: Wiped::ZERO,
            unfinished: 0,
            older_digest: Wiped::ZERO,
        }
    }
}

impl<P: PlainKernels> Hasher for OnDemand<'_, P> {
    fn start_matrix(&mut self, rho: &[u8; 32], order: MatrixOrder) {
        (self.rho, self.order) = (*rho, order);
    }

    fn matrix_row(&mut self, i: usize) -> Row<'_> {
        Row::Unsampled { rho: &self.rho, order: self.order, i, k: self.k }
    }

    fn write_matrix_row(&mut self, i: usize, row: &mut [NttPoly]) {
        for (j, a_hat) in row.iter_mut().enumerate() {
            sample_ntt(self.kernels, &self.rho, self.order.suffix(i, j), a_hat);
        }
    }

    fn start_long_hash(&mut self, function: HashFunction, _len: usize) {
        if self.unfinished > 0 {
            self.long_hash.squeeze(self.kernels, &mut *self.older_digest);
        }
        *self.long_hash = Sponge::new(Padding::of(function));
        self.unfinished += 1;
    }

    fn absorb(&mut self, bytes: &[u8]) {
        assert!(self.unfinished > 0, "no long hash was started");
        self.long_hash.absorb(self.kernels, bytes);
    }

    fn finish_long_hash(&mut self, digest: &mut [u8; 32]) {
        match self.unfinished {
            1 => self.long_hash.squeeze(self.kernels, digest),
            2 => *digest = *self.older_digest,
            _ => panic!("one or two long hashes must have been started"),
        }
        self.unfinished -= 1;
    }

    fn short_hash(
        &mut self,
        function: HashFunction,
        seed: &[u8; 32],
        suffix: &[u8],
        digest: &mut [u8],
    ) {
        let mut sponge = Sponge::new(Padding::of(function));
        sponge.absorb(self.kernels, seed);
        sponge.absorb(self.kernels, suffix);
        sponge.squeeze(self.kernels, digest);
    }

    fn prf(&mut self, seed: &[u8; 32], first: usize, noise: &mut [Noise]) {
        for (n, noise) in (first..).zip(noise) {
            self.short_hash(HashFunction::J, seed, &[n as u8], noise.bytes_mut());
        }
    }
}

/// SampleNTT(`rho` ‖ `suffix`) (FIPS 203, Algorithm 7), a SHAKE128 block at a time.
pub fn sample_ntt(
    kernels: &impl PlainKernels,
    rho: &[u8; 32],
    suffix: [u8; 2],
    a_hat: &mut NttPoly,
) {
    let mut xof = Sponge::new(SHAKE128);
    xof.absorb(kernels, rho);
    xof.absorb(kernels, &suffix);
    xof.pad();
    let mut count = 0;
    while count < N {
        kernels.permute(&mut xof.state);
        count = kernels.accept_candidates(&xof.state, a_hat, count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::{Ntt, Plain};

    /// Its blocks have the candidates n and 16n, where n counts upwards, and then only 4095.
    struct Sparse;

    impl Ntt for Sparse {}

    impl PlainKernels for Sparse {
        const NAME: &str = "sparse";

        fn permute(&self, state: &mut [u64; 25]) {
            let n = state[24];
            *state = [u64::MAX; 25];
            (state[0], state[24]) = (u64::MAX << 24 | n << 16 | n, n + 1);
        }
    }

    #[test]
    fn sampling_squeezes_as_many_blocks_as_it_needs() {
        let mut a_hat = NttPoly::ZERO;
        sample_ntt(&Sparse, &[0; 32], [0, 0], &mut a_hat);
        for (block, pair) in (0..).zip(a_hat.0.as_chunks().0) {
            assert_eq!(*pair, [block, block << 4]);
        }
    }
}
