//! Wiping. One block write behind a barrier is many times faster than a volatile write per item.

use core::ops::{Deref, DerefMut};
use core::panic::{RefUnwindSafe, UnwindSafe};

/// Data without pointers or a destructor, which has an all-zero value.
pub trait Plain: Copy + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {
    /// The value whose bytes are all zero.
    const ZERO: Self;
}

impl Plain for u8 {
    const ZERO: Self = 0;
}

impl Plain for i16 {
    const ZERO: Self = 0;
}

impl<T: Plain, const N: usize> Plain for [T; N] {
    const ZERO: Self = [T::ZERO; N];
}

/// Zeroes `value` in a way that the compiler does not remove.
#[inline]
pub fn wipe<T: Plain>(value: &mut T) {
    *value = T::ZERO;
    zeroize::optimization_barrier(value);
}

/// A value that is wiped when it is dropped.
#[derive(Clone)]
pub struct Wiped<T: Plain>(T);

impl<T: Plain> Wiped<T> {
    /// Zeroes, to be filled in place: moving a secret in would leave a copy behind.
    pub const ZERO: Self = Self(T::ZERO);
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
        wipe(&mut self.0);
    }
}
