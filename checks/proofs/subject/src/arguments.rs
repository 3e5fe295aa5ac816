//! The checker's buffers as the types that kernels take.

use std::slice;

use kyber_simd::backend::HashFunction;

/// A buffer of `len` bytes, or with a null address the number `len`.
#[repr(C)]
pub struct Argument {
    address: *mut u8,
    len: usize,
}

/// The arguments that are still to be taken.
pub struct Arguments(slice::Iter<'static, Argument>);

impl Arguments {
    /// # Safety
    ///
    /// `list` must point to `count` arguments, whose buffers are apart from each other, and hold values of the
    /// types as which they are taken.
    pub unsafe fn new(list: *const Argument, count: usize) -> Self {
        // SAFETY: the caller vouches for the list.
        Self(unsafe { slice::from_raw_parts(list, count) }.iter())
    }

    pub fn number(&mut self) -> usize {
        let Argument { address, len } = self.0.next().expect("another argument");
        assert!(address.is_null());
        *len
    }

    /// Fails unless the buffer is a whole number of `T`, so that the checker cannot mistake a size.
    pub fn slice<T>(&mut self) -> &'static mut [T] {
        let &Argument { address, len } = self.0.next().expect("another argument");
        assert!(!address.is_null() && address.cast::<T>().is_aligned());
        assert!(len.is_multiple_of(size_of::<T>()));
        // SAFETY: each buffer is taken once, and the caller of `new` vouches for its values.
        unsafe { slice::from_raw_parts_mut(address.cast(), len / size_of::<T>()) }
    }

    /// An empty buffer is `None`.
    pub fn optional<T>(&mut self) -> Option<&'static mut T> {
        let values = self.slice();
        assert!(values.len() <= 1);
        values.first_mut()
    }

    pub fn value<T>(&mut self) -> &'static mut T {
        self.optional().expect("one value")
    }

    pub fn text(&mut self) -> &'static str {
        str::from_utf8(self.slice()).expect("a name")
    }

    pub fn hash_function(&mut self) -> HashFunction {
        match self.text() {
            "G" => HashFunction::G,
            "H" => HashFunction::H,
            "J" => HashFunction::J,
            _ => panic!("no such function"),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.len() == 0
    }
}
