//! An allocator that lets a test read the blocks that some code allocated, and those that it freed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;

/// What happened to the heap of this thread.
#[derive(Default)]
pub struct Activity {
    pub allocations: usize,
    /// The blocks that were allocated and not freed.
    kept: Vec<(*const u8, usize)>,
    /// The last contents of each block that was freed, one after the other.
    pub freed: Vec<u8>,
}

impl Activity {
    /// The present contents of the blocks that were kept.
    ///
    /// # Safety
    ///
    /// They must not have been freed since.
    pub unsafe fn kept(&self) -> Vec<u8> {
        // SAFETY: the caller vouches for each block.
        self.kept.iter().flat_map(|&(start, len)| unsafe { read(start, len) }).collect()
    }
}

/// Runs `work`, and reports what it did to the heap.
pub fn watch<T>(work: impl FnOnce() -> T) -> (T, Activity) {
    IS_WATCHING.set(true);
    let result = work();
    IS_WATCHING.set(false);
    (result, ACTIVITY.with_borrow_mut(|activity| std::mem::take(&mut **activity)))
}

thread_local! {
    static IS_WATCHING: Cell<bool> = const { Cell::new(false) };
    static ACTIVITY: RefCell<ManuallyDrop<Activity>> = RefCell::default();
}

/// The record's own allocations are not recorded.
fn record(event: impl FnOnce(&mut Activity)) {
    if IS_WATCHING.replace(false) {
        ACTIVITY.with_borrow_mut(|activity| event(activity));
        IS_WATCHING.set(true);
    }
}

/// Volatile, since the block has padding of which the compiler may assume anything.
unsafe fn read(start: *const u8, len: usize) -> impl Iterator<Item = u8> {
    // SAFETY: the caller passes a live block.
    (0..len).map(move |i| unsafe { start.add(i).read_volatile() })
}

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

// SAFETY: every call goes to the system's allocator.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // Zeroed, so that a block holds only what its owner wrote.
        // SAFETY: the caller's contract is the same.
        let start = unsafe { System.alloc_zeroed(layout) };
        record(|activity| {
            activity.allocations += 1;
            activity.kept.push((start, layout.size()));
        });
        start
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        record(|activity| {
            activity.kept.retain(|&(kept, _)| kept != start);
            // SAFETY: the block is live until the call below.
            activity.freed.extend(unsafe { read(start, layout.size()) });
        });
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(start, layout) }
    }
}
