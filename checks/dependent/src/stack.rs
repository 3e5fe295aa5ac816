//! Measures stack by painting it, and looking afterwards for the deepest byte that has changed.

use std::hint::black_box;
use std::{ptr, thread};

const PAINTED: usize = 4 << 20;
const PAINT: u8 = 0xa5;

/// Runs `work` on a thread with `size` bytes of stack. An overflow aborts the process.
pub fn on_thread<T: Send>(size: usize, work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        thread::Builder::new().stack_size(size).spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

/// The bytes of stack that `work` takes.
pub fn used_by(work: impl Fn() + Sync) -> usize {
    on_thread(2 * PAINTED, || {
        let bottom = paint();
        black_box(&work as &dyn Fn())();
        let mut untouched = 0;
        // SAFETY: the bytes are this thread's own stack, which is mapped, and the read is volatile.
        while unsafe { ptr::with_exposed_provenance::<u8>(bottom + untouched).read_volatile() }
            == PAINT
        {
            untouched += 1;
        }
        PAINTED - untouched
    })
}

/// Paints the stack below the caller's frame, and gives the lowest address.
#[inline(never)]
fn paint() -> usize {
    let mut area = [PAINT; PAINTED];
    black_box(&mut area).as_ptr().expose_provenance()
}

/// A frame of a known size must measure as that.
pub fn check_the_gauge() {
    const KNOWN: usize = 100 << 10;
    let used = used_by(|| {
        black_box(&mut [0_u8; KNOWN]);
    });
    assert!(used.abs_diff(KNOWN) < 1024, "a frame of {KNOWN} bytes measures {used}");
}
