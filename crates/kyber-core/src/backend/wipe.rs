//! Wiping values. One block write behind a barrier is many times faster than a volatile write per item.

use core::ops::{Deref, DerefMut};
use core::panic::{RefUnwindSafe, UnwindSafe};

use zeroize::optimization_barrier;

/// Large values are zeroed in pieces: above 2 KiB `memset` may use a string instruction, which has
/// half the speed of vector stores on AMD's Zen 3. In WebAssembly each piece is a call out of the module.
pub(super) const PIECE: usize = if cfg!(target_family = "wasm") { 1 << 20 } else { 1024 };

/// Data without pointers or a destructor, which has an all-zero value.
pub trait Plain: Copy + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {
    /// The value whose bytes are all zero.
    const ZERO: Self;

    /// Zeroes `self` in a way that the compiler does not remove.
    #[inline]
    fn wipe(&mut self) {
        *self = Self::ZERO;
        optimization_barrier(self);
    }
}

impl Plain for u8 {
    const ZERO: Self = 0;
}

impl Plain for i16 {
    const ZERO: Self = 0;
}

impl<T: Plain, const N: usize> Plain for [T; N] {
    const ZERO: Self = [T::ZERO; N];

    #[inline]
    fn wipe(&mut self) {
        for piece in self.chunks_mut(const { PIECE.div_ceil(size_of::<T>()) }) {
            piece.fill(T::ZERO);
            optimization_barrier(piece);
        }
    }
}

/// A value that is wiped when it is dropped.
pub struct Wiped<T: Plain>(T);

impl<T: Plain> Wiped<T> {
    /// Zeroes, to be filled in place: moving a secret in would leave a copy behind.
    pub const ZERO: Self = Self(T::ZERO);

    /// A copy of `value`.
    #[inline(always)]
    pub fn copy_of(value: &T) -> Self {
        Self(*value)
    }
}

impl<T: Plain> Clone for Wiped<T> {
    /// This is inlined, so that any copy on the way is in a frame that the caller wipes.
    #[inline(always)]
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl<T: Plain> Deref for Wiped<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Plain> DerefMut for Wiped<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Plain> Drop for Wiped<T> {
    fn drop(&mut self) {
        self.0.wipe();
    }
}
