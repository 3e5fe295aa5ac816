//! Hashing with the `sha3` and `shake` crates, one result at a time.

use sha3::digest::{FixedOutput, Update};
use sha3::{Sha3_256, Sha3_512};
use shake::{ExtendableOutput, Shake128, Shake256, XofReader};

use super::accept_candidates;
use crate::backend::{HashFunction, Hasher, MatrixOrder, N, Noise, NttPoly, Wiped};

/// Computes each result when it is asked for.
pub struct OnDemand<'a> {
    rho: [u8; 32],
    order: MatrixOrder,
    row: &'a mut [NttPoly],
    /// The newest long hash.
    long_hash: Option<Sponge>,
    /// The digest of the one before, which is computed early so that one sponge serves both.
    older_digest: Wiped<[u8; 32]>,
    has_older_digest: bool,
}

impl<'a> OnDemand<'a> {
    /// `row` has room for k entries.
    pub fn new(row: &'a mut [NttPoly]) -> Self {
        Self {
            rho: [0; 32],
            order: MatrixOrder::Plain,
            row,
            long_hash: None,
            older_digest: Wiped::ZERO,
            has_older_digest: false,
        }
    }
}

impl Hasher for OnDemand<'_> {
    fn start_matrix(&mut self, rho: &[u8; 32], order: MatrixOrder) {
        (self.rho, self.order) = (*rho, order);
    }

    fn matrix_row(&mut self, i: usize) -> &[NttPoly] {
        for (j, a_hat) in self.row.iter_mut().enumerate() {
            let xof = Shake128::default().chain(self.rho).chain(self.order.suffix(i, j));
            sample_ntt(xof.finalize_xof(), a_hat);
        }
        self.row
    }

    fn start_long_hash(&mut self, function: HashFunction, _len: usize) {
        if self.long_hash.is_some() {
            finish(&mut self.long_hash, &mut self.older_digest);
            self.has_older_digest = true;
        }
        self.long_hash = Some(Sponge::new(function));
    }

    fn absorb(&mut self, bytes: &[u8]) {
        self.long_hash.as_mut().expect("a long hash was started").absorb(bytes);
    }

    fn finish_long_hash(&mut self, digest: &mut [u8; 32]) {
        match core::mem::take(&mut self.has_older_digest) {
            true => *digest = *self.older_digest,
            false => finish(&mut self.long_hash, digest),
        }
    }

    fn short_hash(
        &mut self,
        function: HashFunction,
        seed: &[u8; 32],
        suffix: &[u8],
        digest: &mut [u8],
    ) {
        let mut sponge = Sponge::new(function);
        sponge.absorb(seed);
        sponge.absorb(suffix);
        sponge.squeeze(digest);
    }

    fn prf(&mut self, seed: &[u8; 32], noise: &mut [Noise]) {
        for (n, noise) in noise.iter_mut().enumerate() {
            self.short_hash(HashFunction::J, seed, &[n as u8], noise.bytes_mut());
        }
    }
}

fn finish(long_hash: &mut Option<Sponge>, digest: &mut [u8; 32]) {
    // Taking the sponge would leave its state behind. Dropping it in place wipes it.
    long_hash.clone().expect("a long hash was started").squeeze(digest);
    *long_hash = None;
}

pub fn hash_public(bytes: &[u8]) -> [u8; 32] {
    Sha3_256::default().chain(bytes).finalize_fixed().into()
}

/// Algorithm 7, a SHAKE128 block at a time.
fn sample_ntt(mut xof: impl XofReader, a_hat: &mut NttPoly) {
    let mut block = [0; 168];
    let mut count = 0;
    while count < N {
        xof.read(&mut block);
        count = accept_candidates(&block, a_hat, count);
    }
}

#[derive(Clone)]
enum Sponge {
    G(Sha3_512),
    H(Sha3_256),
    J(Shake256),
}

impl Sponge {
    fn new(function: HashFunction) -> Self {
        match function {
            HashFunction::G => Self::G(Sha3_512::default()),
            HashFunction::H => Self::H(Sha3_256::default()),
            HashFunction::J => Self::J(Shake256::default()),
        }
    }

    fn absorb(&mut self, bytes: &[u8]) {
        match self {
            Self::G(sponge) => sponge.update(bytes),
            Self::H(sponge) => sponge.update(bytes),
            Self::J(sponge) => sponge.update(bytes),
        }
    }

    fn squeeze(self, digest: &mut [u8]) {
        match self {
            Self::G(sponge) => digest.copy_from_slice(&sponge.finalize_fixed()),
            Self::H(sponge) => digest.copy_from_slice(&sponge.finalize_fixed()),
            Self::J(sponge) => sponge.finalize_xof_into(digest),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::Plain;

    /// Blocks whose candidates are all 4095 but for the first two, which count upwards.
    struct Sparse(u8);

    impl XofReader for Sparse {
        fn read(&mut self, block: &mut [u8]) {
            block.fill(0xff);
            block[..3].copy_from_slice(&[self.0, 0, self.0]);
            self.0 += 1;
        }
    }

    #[test]
    fn sampling_squeezes_as_many_blocks_as_it_needs() {
        let mut a_hat = NttPoly::ZERO;
        sample_ntt(Sparse(0), &mut a_hat);
        for (block, pair) in (0..).zip(a_hat.0.as_chunks().0) {
            assert_eq!(*pair, [block, block << 4]);
        }
    }
}
