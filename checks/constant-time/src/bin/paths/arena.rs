//! An allocator that can be made to repeat itself. The system's takes another path each time.

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const CAPACITY: usize = 4 << 20;

static mut BYTES: [u8; CAPACITY] = [0; CAPACITY];
static USED: AtomicUsize = AtomicUsize::new(0);

struct Arena;

#[global_allocator]
static ARENA: Arena = Arena;

// SAFETY: each block is a fresh, aligned range of `BYTES`.
unsafe impl GlobalAlloc for Arena {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let len = layout.size() + layout.align();
        let start = USED.fetch_add(len, Relaxed);
        if start + len > CAPACITY {
            return std::ptr::null_mut();
        }
        let block = (&raw mut BYTES).cast::<u8>().wrapping_add(start);
        block.wrapping_add(block.align_offset(layout.align()))
    }

    unsafe fn dealloc(&self, _block: *mut u8, _layout: Layout) {}
}

/// Runs `work`, and then takes back all that was allocated meanwhile.
///
/// # Safety
///
/// None of that may still be in use.
pub unsafe fn rewinding(work: impl FnOnce()) {
    let used = USED.load(Relaxed);
    work();
    USED.store(used, Relaxed);
}
