//! The contracts of the single kernels, as a backend.

use kyber_core::backend::{
    EncodedPoly, HashFunction, Hasher, Kernels, MatrixOrder, MatrixUse, Multiplicands, Noise, Ntt,
    NttPoly, Plain, Poly, Row, Workspace,
};

use crate::contracts::{CANONICAL, DECODED, MULTIPLICAND, REDUCED, TRANSFORMED};
use crate::marks::{ANYTHING, bounds_of, marked, require, require_hash, require_proved};

pub struct Contracts {
    /// Whether the workspace has room for decoded rows, as a vector backend's does, or leaves them to the product.
    pub has_room: bool,
}

impl Contracts {
    /// Checks the operands of a product, and gives their rank.
    fn operands(&self, row: Row<'_>, vector: &Multiplicands) -> usize {
        match row {
            Row::Decoded(entries) => {
                entries.iter().for_each(|entry| require(bounds_of(entry), DECODED))
            }
            _ => assert!(!self.has_room, "a vector backend gets a row that is not decoded"),
        }
        vector[..row.rank()].iter().for_each(|entry| require(bounds_of(entry), MULTIPLICAND));
        row.rank()
    }
}

impl Ntt for Contracts {
    fn ntt(&self, f: &Poly, f_hat: &mut NttPoly) {
        require(bounds_of(&NttPoly(f.0)), REDUCED);
        *f_hat = marked(TRANSFORMED);
    }

    fn inverse_ntt(&self, f_hat: &NttPoly, f: &mut Poly) {
        require(bounds_of(f_hat), REDUCED);
        f.0 = marked(REDUCED).0;
    }
}

impl Kernels for Contracts {
    fn name(&self) -> &'static str {
        "contracts"
    }

    fn hash_public(&self, bytes: &[u8]) -> [u8; 32] {
        require_proved(|set| set.long_hashes()[0].1 == bytes.len());
        [0; 32]
    }

    fn with_workspace(
        &self,
        k: usize,
        matrix: MatrixUse,
        operation: &mut dyn FnMut(Workspace<'_>),
    ) {
        let rows = if self.has_room && matrix == MatrixUse::Sampled { k } else { 0 };
        operation(Workspace {
            hasher: &mut Hashes { k, row: vec![marked(CANONICAL); rows] },
            noise: &mut vec![Noise::ZERO; if self.has_room { 2 * k + 1 } else { 1 }],
            multiplicands: &mut vec![marked(ANYTHING); k],
            decoded: &mut vec![marked(ANYTHING); rows],
        });
    }

    fn prepare_multiplicand(&self, g_hat: &NttPoly, vector: &mut Multiplicands, i: usize) {
        require(bounds_of(g_hat), TRANSFORMED);
        vector[i] = marked(MULTIPLICAND);
    }

    fn inner_product(&self, row: Row<'_>, vector: &Multiplicands, h_hat: &mut NttPoly) {
        let k = self.operands(row, vector);
        require_proved(|set| set.k == k);
        *h_hat = marked(REDUCED);
    }

    fn decode(&self, _: &EncodedPoly, f_hat: &mut NttPoly) {
        *f_hat = marked(DECODED);
    }

    fn is_reduced(&self, _: &EncodedPoly) -> bool {
        true
    }

    fn difference(&self, _: &[u8], _: &[u8]) -> u32 {
        0
    }

    fn prepare_noise(
        &self,
        noise: &Noise,
        vector: &mut Multiplicands,
        i: usize,
        _: Option<&mut EncodedPoly>,
    ) {
        require_proved(|set| set.eta1 == noise.eta);
        vector[i] = marked(MULTIPLICAND);
    }

    fn prepare_compressed(&self, du: usize, bytes: &[u8], vector: &mut Multiplicands, i: usize) {
        require_proved(|set| (set.du, 32 * set.du) == (du, bytes.len()));
        vector[i] = marked(MULTIPLICAND);
    }

    fn encode_product(&self, row: Row<'_>, s_hat: &Multiplicands, e: &Noise, _: &mut EncodedPoly) {
        let k = self.operands(row, s_hat);
        require_proved(|set| (set.k, set.eta1) == (k, e.eta));
    }

    fn compress_product(
        &self,
        row: Row<'_>,
        y_hat: &Multiplicands,
        e: &Noise,
        m: Option<&[u8; 32]>,
        d: usize,
        bytes: &mut [u8],
    ) {
        let k = self.operands(row, y_hat);
        require_proved(|set| {
            (set.k, set.eta2, if m.is_some() { set.dv } else { set.du }, 32 * d)
                == (k, e.eta, d, bytes.len())
        });
    }

    fn recover_message(
        &self,
        s_hat: Row<'_>,
        u_hat: &Multiplicands,
        dv: usize,
        c2: &[u8],
        _: &mut [u8; 32],
    ) {
        let k = self.operands(s_hat, u_hat);
        require_proved(|set| (set.k, set.dv, 32 * dv) == (k, dv, c2.len()));
    }
}

/// Rejection sampling is not proved. It is trusted to give coefficients below q.
struct Hashes {
    k: usize,
    row: Vec<NttPoly>,
}

impl Hasher for Hashes {
    fn start_matrix(&mut self, _: &[u8; 32], _: MatrixOrder) {}

    fn matrix_row(&mut self, i: usize) -> Row<'_> {
        match self.row[..] {
            [] => Row::Unsampled { rho: &[0; 32], order: MatrixOrder::Plain, i, k: self.k },
            _ => Row::Decoded(&self.row),
        }
    }

    fn write_matrix_row(&mut self, _: usize, row: &mut [NttPoly]) {
        row.fill(marked(CANONICAL));
    }

    fn start_long_hash(&mut self, function: HashFunction, len: usize) {
        require_hash(function, len, 32);
    }

    fn absorb(&mut self, _: &[u8]) {}

    fn finish_long_hash(&mut self, digest: &mut [u8; 32]) {
        digest.fill(0);
    }

    fn short_hash(
        &mut self,
        function: HashFunction,
        seed: &[u8; 32],
        suffix: &[u8],
        digest: &mut [u8],
    ) {
        require_hash(function, seed.len() + suffix.len(), digest.len());
    }

    fn prf(&mut self, _: &[u8; 32], first: usize, noise: &mut [Noise]) {
        // The outputs are proved one at a time, and all at once.
        let is_all = first == 0 && (2 * self.k..=2 * self.k + 1).contains(&noise.len());
        require_proved(|_| is_all || noise.len() == 1 && first <= 2 * self.k);
        noise.iter().for_each(|noise| require_hash(HashFunction::J, 33, noise.bytes().len()));
    }
}
