//! Wiping. One block write behind a barrier is many times faster than a volatile write per item.

use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};
use core::panic::{RefUnwindSafe, UnwindSafe};

use zeroize::optimization_barrier;

/// Large values are zeroed in pieces: above 2 KiB `memset` may use a string instruction, which has
/// half the speed of vector stores on AMD's Zen 3.
const PIECE: usize = 1024;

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

/// Zeroes the `KIB` KiB of stack below the caller's frame, where its callees had theirs.
#[inline(never)]
pub fn wipe_stack<const KIB: usize>() {
    for piece in &mut [const { MaybeUninit::<[u8; PIECE]>::uninit() }; KIB] {
        optimization_barrier(piece.write([0; PIECE]));
    }
}

/// Calls `operation` in a frame of its own, and wipes that frame once the result has left it.
///
/// A value that is moved is not dropped, so a secret stays wherever a result was built or wrapped. The frame
/// is taken to hold two results, `locals` more bytes and a little else. `tests/wiping` checks that it does.
#[inline(always)]
pub fn in_wiped_frame<R>(locals: usize, operation: impl FnOnce() -> R) -> R {
    struct Wiper(usize);

    impl Drop for Wiper {
        #[inline(always)]
        fn drop(&mut self) {
            match self.0 >> PIECE.ilog2() {
                0 | 1 => wipe_stack::<2>(),
                2 => wipe_stack::<3>(),
                3 => wipe_stack::<4>(),
                4 | 5 => wipe_stack::<6>(),
                6 | 7 => wipe_stack::<8>(),
                8..12 => wipe_stack::<12>(),
                12..22 => wipe_stack::<22>(),
                _ => wipe_stack::<32>(),
            }
        }
    }

    #[inline(never)]
    fn in_own_frame<R>(operation: impl FnOnce() -> R) -> R {
        operation()
    }

    let _wiper = Wiper(2 * size_of::<R>() + locals + 512);
    in_own_frame(operation)
}

/// A value that is wiped when it is dropped.
#[derive(Clone)]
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
