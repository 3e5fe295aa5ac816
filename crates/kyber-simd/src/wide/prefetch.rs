//! Hints to the cache. The items and results of a long call are far larger than it, and waiting for them
//! takes a tenth of the time. Addresses are public, and a hint never faults.

use core::ops::Range;

const LINE: usize = 64;

/// Asks for the bytes of `value`, which are about to be read.
#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    let start = core::ptr::from_ref(value).addr();
    // However long a bad input is, no more of it is read than of a good one.
    Upcoming(start..start + size_of_val(value)).fetch(4096 / LINE);
}

/// Addresses that will be written later, and are asked for a few at a time between other work.
#[derive(Clone, Default)]
pub struct Upcoming(Range<usize>);

impl Upcoming {
    /// The addresses of `items`.
    #[inline]
    pub fn new<T>(items: &[T]) -> Self {
        let Range { start, end } = items.as_ptr_range();
        Self(start.addr()..end.addr())
    }

    /// Asks for the next `lines` cache lines, as far as there are any.
    #[inline]
    pub(super) fn fetch(&mut self, lines: usize) {
        let end = self.0.end.min(self.0.start + lines * LINE);
        while self.0.start < end {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            // SAFETY: the instruction accesses no memory as far as the program can tell.
            unsafe {
                use core::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
                _mm_prefetch::<_MM_HINT_T1>(core::ptr::without_provenance(self.0.start));
            }
            self.0.start += LINE;
        }
    }
}
