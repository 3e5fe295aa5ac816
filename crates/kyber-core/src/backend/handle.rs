//! The public, opaque handle to a set of kernels.

use core::{fmt, hash};

use super::portable::Portable;
use super::{Composed, Kernels};

/// An implementation of the arithmetic and hashing for one kind of CPU.
///
/// Holding one proves that this CPU can run it. All backends give the same results.
#[derive(Clone, Copy)]
pub struct Backend {
    pub(crate) kernels: &'static dyn Kernels,
    pub(crate) declassify: fn(&[u8]),
}

impl Backend {
    /// Plain Rust, for any CPU.
    pub const PORTABLE: Self = from_kernels(&Composed(Portable));

    /// One of `portable`, `avx2`, `avx512`, `neon`, `neon-sha3`, `armv7-neon` and `simd128`.
    /// Later releases may add names.
    pub fn name(&self) -> &'static str {
        self.kernels.name()
    }
}

/// Makes a backend of `kernels`, which this CPU must be able to run.
pub const fn from_kernels(kernels: &'static dyn Kernels) -> Backend {
    Backend { kernels, declassify: |_| {} }
}

/// The kernels of `backend`.
pub const fn kernels_of(backend: Backend) -> &'static dyn Kernels {
    backend.kernels
}

/// Has `declassify` called on each value that is derived from a secret and becomes public, so that
/// a tool which tracks secrets can stop tracking it.
pub const fn with_declassifier(backend: Backend, declassify: fn(&[u8])) -> Backend {
    Backend { declassify, ..backend }
}

/// Marks `bytes`, which are derived from a secret, as public. See [`with_declassifier`].
pub fn declassify(backend: Backend, bytes: &[u8]) {
    (backend.declassify)(bytes);
}

impl PartialEq for Backend {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Backend {}

impl hash::Hash for Backend {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl fmt::Debug for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Backend").field(&self.name()).finish()
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
