//! A hasher whose every result is compared with the `sha3` and `shake` crates.

use std::collections::VecDeque;

use kyber_core::backend::{
    HashFunction, Hasher, Kernels, MatrixOrder, MatrixUse, Noise, NttPoly, Plain, Workspace,
};
use kyber_workspace::Stream;
use sha3::{Digest, Sha3_256, Sha3_512};
use shake::{ExtendableOutput, Shake256};

use crate::harness::{misaligned, written_by};
use crate::model;

/// It makes up the inputs itself, so a test gives only the shape of its calls.
pub struct Checked<'a> {
    hasher: &'a mut dyn Hasher,
    /// The backend and the calls so far, for a failure to show.
    history: String,
    inputs: Stream,
    k: usize,
    matrix: Option<([u8; 32], MatrixOrder)>,
    /// Those that are running, the oldest first.
    long_hashes: VecDeque<LongHash>,
}

struct LongHash {
    function: HashFunction,
    input: Vec<u8>,
    absorbed: usize,
}

pub fn with_checked(kernels: &dyn Kernels, k: usize, mut test: impl FnMut(&mut Checked<'_>)) {
    let mut calls = 0;
    kernels.with_workspace(k, MatrixUse::Sampled, &mut |Workspace { hasher, .. }| {
        calls += 1;
        let history = format!("{}, k = {k}:", kernels.name());
        let inputs = Stream::new("hasher");
        test(&mut Checked {
            hasher,
            history,
            inputs,
            k,
            matrix: None,
            long_hashes: VecDeque::new(),
        });
    });
    assert_eq!(calls, 1, "{}", kernels.name());
}

fn hash(function: HashFunction, input: &[u8], xof_len: usize) -> Vec<u8> {
    match function {
        HashFunction::G => Sha3_512::digest(input).to_vec(),
        HashFunction::H => Sha3_256::digest(input).to_vec(),
        HashFunction::J => {
            let mut digest = vec![0; xof_len];
            Shake256::digest_xof(input, &mut digest);
            digest
        }
    }
}

impl Checked<'_> {
    pub fn has_matrix(&self) -> bool {
        self.matrix.is_some()
    }

    pub fn long_hashes(&self) -> usize {
        self.long_hashes.len()
    }

    pub fn start_matrix(&mut self, rho: &[u8; 32], order: MatrixOrder) {
        self.history += &format!(" start_matrix({}, {order:?})", hex::encode(rho));
        self.hasher.start_matrix(rho, order);
        self.matrix = Some((*rho, order));
    }

    pub fn matrix_row(&mut self, i: usize) {
        self.history += &format!(" matrix_row({i})");
        let (rho, order) = self.matrix.unwrap();
        assert_eq!(self.hasher.matrix_row(i).rank(), self.k, "{}", self.history);
        let mut row = vec![NttPoly([0x7abc; 256]); self.k];
        self.hasher.write_matrix_row(i, &mut row);
        for (j, found) in row.iter().enumerate() {
            // Line 5 of Algorithm 13: Â[i, j] ← SampleNTT(ρ ‖ j ‖ i).
            let suffix = if order == MatrixOrder::Plain { [j, i] } else { [i, j] };
            let (expected, _) = model::sample_ntt(&rho, suffix.map(|index| index as u8));
            assert_eq!(found.0, expected, "{}, column {j}", self.history);
        }
    }

    /// Absorbs whatever is left of a hash that is running, and starts another.
    pub fn start_long_hash(&mut self, function: HashFunction, len: usize) {
        self.absorb_the_rest();
        self.history += &format!(" start_long_hash({function:?}, {len})");
        self.hasher.start_long_hash(function, len);
        self.long_hashes.push_back(LongHash {
            function,
            input: self.inputs.bytes(len),
            absorbed: 0,
        });
    }

    /// Absorbs `len` bytes, or as many as are left.
    pub fn absorb(&mut self, len: usize) {
        let LongHash { input, absorbed, .. } = self.long_hashes.back_mut().unwrap();
        let len = len.min(input.len() - *absorbed);
        self.history += &format!(" absorb({len})");
        misaligned(&input[*absorbed..][..len], |bytes| self.hasher.absorb(bytes));
        *absorbed += len;
    }

    fn absorb_the_rest(&mut self) {
        if self.long_hashes.back().is_some_and(|hash| hash.absorbed < hash.input.len()) {
            self.absorb(usize::MAX);
        }
    }

    /// Absorbs whatever is left of the oldest hash, and ends it.
    pub fn finish_long_hash(&mut self) {
        if self.long_hashes() == 1 {
            self.absorb_the_rest();
        }
        self.history += " finish_long_hash()";
        let LongHash { function, input, .. } = self.long_hashes.pop_front().unwrap();
        let found =
            written_by(32, |digest| self.hasher.finish_long_hash(digest.try_into().unwrap()));
        assert_eq!(found, hash(function, &input, 32), "{}", self.history);
    }

    pub fn short_hash(&mut self, function: HashFunction, suffix_len: usize) {
        self.history += &format!(" short_hash({function:?}, {suffix_len})");
        let input = self.inputs.bytes(32 + suffix_len);
        let (seed, suffix) = input.split_first_chunk().unwrap();
        let expected = hash(function, &input, 32);
        let found = written_by(expected.len(), |digest| {
            self.hasher.short_hash(function, seed, suffix, digest);
        });
        assert_eq!(found, expected, "{}", self.history);
    }

    pub fn prf(&mut self, etas: &[usize]) {
        self.history += &format!(" prf({etas:?})");
        let seed: [u8; 32] = self.inputs.array();
        let mut all_noise = vec![Noise::ZERO; etas.len()];
        for (noise, &eta) in all_noise.iter_mut().zip(etas) {
            noise.eta = eta;
            noise.bytes_mut().fill(0xa5);
        }
        let first = usize::from(seed[0] % 3);
        self.hasher.prf(&seed, first, &mut all_noise);
        for (n, (noise, eta)) in (first..).zip(all_noise.iter().zip(etas)) {
            let expected = hash(HashFunction::J, &[&seed[..], &[n as u8]].concat(), 64 * eta);
            assert_eq!(noise.bytes(), expected, "{}, noise {n}", self.history);
        }
    }

    /// Asks for all that was announced: the long hashes, and then each row.
    pub fn finish_all(&mut self) {
        while self.long_hashes() > 0 {
            self.finish_long_hash();
        }
        if self.has_matrix() {
            (0..self.k).for_each(|i| self.matrix_row(i));
        }
    }
}
