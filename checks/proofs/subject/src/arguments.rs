//! The checker's buffers as the types that kernels take.

use std::slice;

use kyber_simd::backend::HashFunction;

/// A buffer of `len` bytes, or with a null address the number `len`.
#[repr(C)]
pub struct Argument {
    address: *mut u8,
    len: usize,
}

// SAFETY: the interpreter supplies this. It moves a whole buffer up by `offset` bytes, and gives the new address.
unsafe extern "C" {
    fn move_buffer(address: *mut u8, offset: usize) -> *mut u8;
}

pub struct Arguments {
    /// Those that are still to be taken.
    rest: slice::Iter<'static, Argument>,
    /// The first argument. No result may depend on these bytes, so they stand for what memory held before.
    pub stale: &'static [u8],
}

impl Arguments {
    /// # Safety
    ///
    /// `list` must point to `count` arguments, whose buffers are apart from each other, and hold values of the
    /// types as which they are taken.
    pub unsafe fn new(list: *const Argument, count: usize) -> Self {
        // SAFETY: the caller vouches for the list.
        let rest = unsafe { slice::from_raw_parts(list, count) }.iter();
        let mut arguments = Self { rest, stale: &[] };
        arguments.stale = arguments.slice();
        arguments
    }

    pub fn number(&mut self) -> usize {
        let Argument { address, len } = self.rest.next().expect("another argument");
        assert!(address.is_null());
        *len
    }

    /// Fails unless the buffer is a whole number of `T`, so that the checker cannot mistake a size.
    ///
    /// The buffer is aligned as `T` requires and no better, so bytes are at an odd address.
    pub fn slice<T>(&mut self) -> &'static mut [T] {
        let &Argument { address, len } = self.rest.next().expect("another argument");
        assert!(!address.is_null() && address.cast::<T>().is_aligned());
        assert!(len.is_multiple_of(size_of::<T>()));
        // SAFETY: each buffer is taken once, so nothing refers to its old place.
        let address = unsafe { move_buffer(address, align_of::<T>()) };
        // SAFETY: the buffer is still aligned, and the caller of `new` vouches for its values.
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
        self.rest.len() == 0
    }
}
