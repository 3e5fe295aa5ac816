//! Puts large values on the heap. A wide polynomial takes up to 16 KiB, and Rust builds a value on the
//! stack first, so each is built in a frame of its own that has nothing else.

use alloc::boxed::Box;
use alloc::vec::Vec;

#[inline(never)]
pub fn boxed<T>(make: impl FnOnce() -> T) -> Box<T> {
    Box::write(Box::new_uninit(), make())
}

#[inline(never)]
pub fn repeated<T>(count: usize, make: impl Fn() -> T) -> Box<[T]> {
    let mut items = Vec::with_capacity(count);
    for _ in 0..count {
        items.push(make());
    }
    items.into()
}
