//! What the kernels ask and promise. The theorems on kernels assume the first and prove the second, and `../chain`
//! checks that in the scheme each promise meets the next demand.

const Q: i64 = 3329;

/// The integers from `lowest` to `highest`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub lowest: i64,
    pub highest: i64,
}

impl Bounds {
    /// |c| < `bound`.
    pub const fn within(bound: i64) -> Self {
        Self { lowest: 1 - bound, highest: bound - 1 }
    }

    /// 0 ≤ c < `bound`.
    pub const fn below(bound: i64) -> Self {
        Self { lowest: 0, highest: bound - 1 }
    }

    pub fn contains(self, other: Self) -> bool {
        self.lowest <= other.lowest && other.highest <= self.highest
    }
}

/// Into the NTT, into and out of the single inverse, and out of a product unless a batch shares its matrix.
pub const REDUCED: Bounds = Bounds::within(Q);

/// Out of decompression.
pub const CANONICAL: Bounds = Bounds::below(Q);

/// Out of the NTT, and so the vector of a product.
pub const TRANSFORMED: Bounds = Bounds::within(6 * Q);

/// Out of decoding, and so an entry of a row.
pub const DECODED: Bounds = Bounds::below(1 << 12);

/// A multiplicand of the single kernels, in whatever layout.
pub const MULTIPLICAND: Bounds = Bounds::within(81 * Q / 100);

/// An entry of the matrix that a batch shares.
pub const SHARED_ENTRY: Bounds = Bounds::within(1760);

/// Out of a product with that matrix, and so into a batch's inverse NTT.
pub const SHARED_PRODUCT: Bounds = Bounds::within(6000);

/// Out of a batch's inverse NTT, and so into its compression.
pub const WIDE_INVERSE: Bounds = Bounds::within(24_001);

/// A row of FIPS 203, Table 2. Round-3 Kyber has the same.
#[derive(Clone, Copy)]
pub struct ParameterSet {
    pub k: usize,
    pub eta1: usize,
    pub eta2: usize,
    pub du: usize,
    pub dv: usize,
}

/// The kernels are proved for these.
pub const PARAMETER_SETS: [ParameterSet; 3] = [
    ParameterSet { k: 2, eta1: 3, eta2: 2, du: 10, dv: 4 },
    ParameterSet { k: 3, eta1: 2, eta2: 2, du: 10, dv: 4 },
    ParameterSet { k: 4, eta1: 2, eta2: 2, du: 11, dv: 5 },
];

/// The factor that a batch's product takes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    One,
    /// 2^d/128, for a product that the inverse NTT and Compress_d follow.
    ForCompression(usize),
}

/// A product of a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Product {
    pub rows: usize,
    pub scale: Scale,
}

/// Each is the function, the bytes that follow the first 32 of its input, and the bytes of its digest.
pub const SHORT_HASHES: [(&str, usize, usize); 5] =
    [("G", 0, 64), ("G", 1, 64), ("G", 32, 64), ("H", 0, 32), ("J", 32, 32)];

impl ParameterSet {
    /// The function and the input's bytes in H(ek), H(c) and J(z ‖ c).
    pub fn long_hashes(self) -> [(&'static str, usize); 3] {
        let c = 32 * (self.du * self.k + self.dv);
        [("H", 384 * self.k + 32), ("H", c), ("J", 32 + c)]
    }

    /// Those of key generation, encryption and decryption. The first never has a shared matrix.
    pub fn products(self) -> [Product; 3] {
        [
            Product { rows: self.k, scale: Scale::One },
            Product { rows: self.k + 1, scale: Scale::ForCompression(self.du) },
            Product { rows: 1, scale: Scale::ForCompression(1) },
        ]
    }
}
