//! Reads the stack that a call has left behind.

use std::hint::black_box;
use std::mem::MaybeUninit;

use kyber_workspace::Stream;

use crate::secrets::Secrets;

const SEARCHED: usize = 128 << 10;
const GAP: usize = 512;

/// The stack below the frame of this function after `work`, the deepest byte first.
pub fn dead_stack_after(work: &mut dyn FnMut()) -> Vec<u8> {
    stack_after(0, work)
}

/// The bytes of stack that `work` reaches.
pub fn depth_of(work: &mut dyn FnMut()) -> usize {
    const PAINT: u8 = 0xa5;
    let [before, after] = [stack_after(PAINT, &mut || {}), stack_after(PAINT, work)];
    // The search itself leaves a mark on each page, so only what differs counts.
    SEARCHED - before.iter().zip(&after).take_while(|(before, after)| before == after).count() - GAP
}

/// Whether the result of `make` has four bytes in a row of what the stack held before, as padding does.
pub fn keeps_stale_bytes<T>(make: impl Fn() -> T) -> bool {
    [0x5a, 0xa5].into_iter().all(|paint| {
        let mut is_kept = false;
        stack_after(paint, &mut || {
            let mut value = MaybeUninit::new(make());
            is_kept = as_found(&mut value).windows(4).any(|bytes| bytes == [paint; 4]);
            // SAFETY: the value is live, and is not used again.
            unsafe { value.assume_init_drop() };
        });
        is_kept
    })
}

/// Fills the stack with `paint`, runs `work`, and returns what the stack then holds.
#[inline(never)]
fn stack_after(paint: u8, work: &mut dyn FnMut()) -> Vec<u8> {
    let (painted, mut copy) = (vec![paint; SEARCHED], vec![0; SEARCHED]);
    exchange(&painted, &mut copy);
    lowered(work);
    exchange(&painted, &mut copy);
    assert_eq!(copy[64..512], [paint; 448], "the call went deeper than the search");
    copy
}

/// Copies the stack below the caller to `old`, and replaces it by `new`.
#[inline(never)]
fn exchange(new: &[u8], old: &mut [u8]) {
    let mut area = MaybeUninit::<[u8; SEARCHED]>::uninit();
    let area = as_found(&mut area);
    old.copy_from_slice(area);
    area.copy_from_slice(new);
    black_box(area);
}

/// The bytes that `memory` really holds, although the compiler takes them for uninitialised.
///
/// To read those would be undefined, even with `read_volatile`. So the memory is first handed to code
/// that the compiler cannot see into, which for all it knows has written every byte.
#[inline(always)]
pub fn as_found<T>(memory: &mut MaybeUninit<T>) -> &mut [u8] {
    let start = memory.as_mut_ptr().cast::<u8>();
    #[cfg(not(target_arch = "wasm32"))]
    // SAFETY: the assembly is empty. It stands for writing to each byte the value that it has already.
    unsafe {
        std::arch::asm!("/* {0} */", in(reg) start, options(nostack, preserves_flags));
    }
    // Stable Rust has no assembly for wasm, so the host is asked to write none of the bytes.
    #[cfg(target_arch = "wasm32")]
    {
        #[link(wasm_import_module = "wasi_snapshot_preview1")]
        unsafe extern "C" {
            fn random_get(start: *mut u8, len: usize) -> i32;
        }
        // SAFETY: the length is zero.
        unsafe { random_get(start, black_box(0)) };
    }
    // SAFETY: the bytes are those of `memory`, and now count as written.
    unsafe { std::slice::from_raw_parts_mut(start, size_of::<T>()) }
}

/// Moves the frames of `work` down, clear of what `exchange` keeps above its area.
#[inline(never)]
fn lowered(work: &mut dyn FnMut()) {
    let gap = black_box([0_u8; GAP]);
    black_box(work)();
    black_box(&gap);
}

#[test]
fn a_frame_of_a_known_size_measures_as_that() {
    let depth = depth_of(&mut || _ = black_box(&mut [0_u8; 40 << 10]));
    assert!(depth.abs_diff(40 << 10) < 1024, "{depth}");
}

#[test]
fn a_planted_secret_is_found() {
    let secret: [u8; 32] = Stream::new("planted").array();
    let secrets = Secrets::new([("planted", secret.to_vec())]);
    let stack = dead_stack_after(&mut || _ = black_box(&{ *black_box(&secret) }));
    assert_eq!(secrets.found_in(&stack), ["planted"].into());
    assert_eq!(secrets.found_in(&dead_stack_after(&mut || {})), [].into());
}
