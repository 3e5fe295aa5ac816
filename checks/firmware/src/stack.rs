//! Measures stack by painting it and finding the deepest word that has changed, and reads what is left there.

use core::{arch::asm, hint::black_box};

const PAINT: u32 = 0xa5c3_5a3c;
const PAINTED_WORDS: usize = 32 * 1024;

/// The bytes of stack that `operation` writes to, counted from its caller's frame.
pub fn used_by(operation: &dyn Fn()) -> usize {
    after(operation).0
}

/// A checksum of what `operation` leaves in those bytes.
pub fn left_by(operation: &dyn Fn()) -> u32 {
    after(operation).1
}

#[inline(never)]
fn after(operation: &dyn Fn()) -> (usize, u32) {
    let top: *mut u32;
    // SAFETY: the words below the stack pointer are free RAM, and no interrupt is enabled. This is
    // assembly because a call here would have its own frame painted over.
    unsafe {
        asm!(
            "mov {top}, sp",
            "sub {word}, {top}, #{bytes}",
            "2: str {paint}, [{word}], #4",
            "cmp {word}, {top}",
            "blo 2b",
            top = out(reg) top,
            paint = in(reg) PAINT,
            word = out(reg) _,
            bytes = const PAINTED_WORDS * size_of::<u32>(),
        );
    }
    black_box(operation)();
    let mut depth = PAINTED_WORDS;
    // SAFETY: these are the words that were painted, and the call has changed at least one.
    while unsafe { top.wrapping_sub(depth).read_volatile() } == PAINT {
        depth -= 1;
    }
    assert!(depth < PAINTED_WORDS, "the operation went past the paint");
    // At some levels an iterator would be a call, whose frame would overwrite the words.
    let (bytes, mut checksum) = (depth * size_of::<u32>(), 0_u32);
    while depth > 0 {
        // SAFETY: as above.
        let word = unsafe { top.wrapping_sub(depth).read_volatile() };
        (checksum, depth) = (checksum.wrapping_mul(0x0100_0193).wrapping_add(word), depth - 1);
    }
    (bytes, checksum)
}

/// Panics unless a frame of known size is measured as that, and a few saved registers.
pub fn check_measurement() {
    let used = used_by(&|| _ = black_box(&mut [0_u8; 5000]));
    assert!((5000..5100).contains(&used), "a frame of 5000 bytes was measured as {used}");
}
