//! No private key stays in freed memory, or on the stack.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::HashSet;
use std::hint::black_box;
use std::mem::MaybeUninit;

use kyber_batch::{DecapsulationKey, PreparedDecapsulationKey};
use kyber_rustls::{KeyPool, MlKem768};

use crate::pool::{group_of, shares};

const KEY_SIZES: [usize; 2] =
    [size_of::<DecapsulationKey<MlKem768>>(), size_of::<PreparedDecapsulationKey<MlKem768>>()];
/// The smaller form of the secret vector. Nothing else in a key has so long a run of zeroes.
const SECRET_LEN: usize = 3 * 384;

/// How many keys were freed.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Freed {
    wiped: usize,
    whole: usize,
}

thread_local! {
    static FREED: Cell<Option<Freed>> = const { Cell::new(None) };
    /// The block that was allocated last with the size of a fresh key.
    static LAST_KEY: Cell<*const u8> = const { Cell::new(std::ptr::null()) };
}

fn watch(work: impl FnOnce()) -> Freed {
    FREED.set(Some(Freed { wiped: 0, whole: 0 }));
    work();
    FREED.take().unwrap()
}

/// Takes every block whose size is a multiple of a key's for an array of keys.
struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

// SAFETY: every call goes to the system's allocator.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the same.
        let block = unsafe { System.alloc_zeroed(layout) };
        if layout.size() == KEY_SIZES[1] {
            LAST_KEY.set(block);
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if let Some(mut freed) = FREED.get()
            && let Some(size) =
                KEY_SIZES.into_iter().find(|&size| layout.size().is_multiple_of(size))
        {
            for start in (0..layout.size()).step_by(size) {
                // SAFETY: the block is live. Volatile, since a key has padding.
                let bytes = (start..start + size).map(|i| unsafe { block.add(i).read_volatile() });
                let mut runs = bytes.scan(0, |run, byte| {
                    *run = if byte == 0 { *run + 1 } else { 0 };
                    Some(*run)
                });
                *if runs.any(|run| run == SECRET_LEN) {
                    &mut freed.wiped
                } else {
                    &mut freed.whole
                } += 1;
            }
            FREED.set(Some(freed));
        }
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(block, layout) }
    }
}

#[test]
fn the_watch_sees_a_key_that_was_moved_out() {
    let key = Box::new(kyber_batch::kem::<MlKem768>().generate().unwrap());
    assert_eq!(watch(|| drop(black_box(*key))), Freed { wiped: 0, whole: 1 });
}

#[test]
fn keys_are_wiped_when_copied_used_abandoned_or_left() {
    let wiped = |wiped| Freed { wiped, whole: 0 };
    let pool = KeyPool::new(40);
    let group = group_of(&pool);
    assert_eq!(watch(|| drop(shares(group, 2))), wiped(2), "fresh keys");
    assert_eq!(watch(|| drop(group.start())), wiped(1), "a fresh key, abandoned");
    assert_eq!(watch(|| pool.fill().unwrap()), wiped(40), "the batch's results");
    assert_eq!(watch(|| drop(shares(group, 9))), wiped(9), "pooled keys");
    assert_eq!(watch(|| drop(group.start())), wiped(1), "a pooled key, abandoned");
    assert_eq!(watch(|| drop(pool)), wiped(30), "the rest");
}

#[cfg(unix)]
#[test]
fn a_child_wipes_its_copies_of_the_parents_keys() {
    let pool = KeyPool::new(10);
    pool.fill().unwrap();
    let group = group_of(&pool);
    crate::fork::in_child(|| {
        assert_eq!(watch(|| drop(shares(group, 1))), Freed { wiped: 10 + 1, whole: 0 });
        Vec::new()
    });
}

/// The stack below the caller's frame, as its callees left it.
#[inline(never)]
fn dead_stack() -> Vec<u8> {
    const LEN: usize = 256 << 10;
    let mut area = MaybeUninit::<[u8; LEN]>::uninit();
    let start = black_box(area.as_mut_ptr().cast::<u8>());
    // SAFETY: in bounds. For all that the compiler knows, `black_box` wrote the bytes.
    (0..LEN).map(|i| unsafe { start.add(i).read_volatile() }).collect()
}

/// Whether the stack has part of the secret of the key that `make` puts in a box.
fn leaves_secret_on_stack<T>(make: fn() -> T) -> bool {
    let owner = black_box(make)();
    let stack = dead_stack();
    // SAFETY: `owner` keeps the key alive.
    let key = unsafe { &*LAST_KEY.get().cast::<PreparedDecapsulationKey<MlKem768>>() };
    // Its fields are private, but the secret ones are those that a drop changes.
    let mut copy = Box::new(MaybeUninit::new(key.clone()));
    let bytes = |key: *const u8| -> Vec<u8> {
        // SAFETY: in bounds. Volatile, since a key has padding.
        (0..KEY_SIZES[1]).map(|i| unsafe { key.add(i).read_volatile() }).collect()
    };
    let before = bytes(copy.as_ptr().cast());
    // SAFETY: it is initialised, and not used as a key again.
    unsafe { copy.assume_init_drop() };
    let after = bytes(copy.as_ptr().cast());
    let pieces = before.chunks(32).zip(after.chunks(32));
    let secret: HashSet<_> =
        pieces.filter(|(a, b)| a != b && *b == [0; 32]).map(|(a, _)| a).collect();
    assert!(secret.len() >= SECRET_LEN / 32);
    drop(owner);
    stack.windows(32).any(|window| secret.contains(window))
}

#[test]
fn a_fresh_key_leaves_no_copy_on_the_stack() {
    let moved = || Box::new(black_box(kyber_batch::kem::<MlKem768>().generate_prepared().unwrap()));
    assert!(leaves_secret_on_stack(moved), "the search must find what is there");
    assert!(!leaves_secret_on_stack(|| group_of(&KeyPool::new(0)).start().unwrap()));
}
