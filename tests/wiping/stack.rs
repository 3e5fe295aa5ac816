//! Reads the stack that a call has left behind.

use std::hint::black_box;
use std::mem::MaybeUninit;

use kyber_workspace::Stream;

use crate::secrets::Secrets;

const WORDS: usize = 64 * 1024 / 8;

/// The stack below the frame of this function after `work`, the deepest byte first.
#[inline(never)]
pub fn dead_stack_after(work: &mut dyn FnMut()) -> Vec<u8> {
    let mut copy = vec![0; WORDS];
    exchange(&mut copy);
    copy.fill(0);
    lowered(work);
    exchange(&mut copy);
    assert_eq!(copy[..64], [0; 64], "the call went deeper than the search");
    copy.into_iter().flat_map(u64::to_ne_bytes).collect()
}

/// Swaps `words` with the stack below the caller.
#[inline(never)]
fn exchange(words: &mut [u64]) {
    let mut area = MaybeUninit::<[u64; WORDS]>::uninit();
    let start = black_box(area.as_mut_ptr().cast::<u64>());
    for (i, word) in words[..WORDS].iter_mut().enumerate() {
        // SAFETY: the area is a local. A volatile read gives whatever the stack held there.
        unsafe {
            let found = start.add(i).read_volatile();
            start.add(i).write_volatile(*word);
            *word = found;
        }
    }
}

/// Moves the frames of `work` down, clear of what `exchange` keeps above its area.
#[inline(never)]
fn lowered(work: &mut dyn FnMut()) {
    let gap = black_box([0_u8; 512]);
    black_box(work)();
    black_box(&gap);
}

#[test]
fn a_planted_secret_is_found() {
    let secret: [u8; 32] = Stream::new("planted").array();
    let secrets = Secrets::new([("planted", secret.to_vec())]);
    let stack = dead_stack_after(&mut || _ = black_box(&{ *black_box(&secret) }));
    assert_eq!(secrets.found_in(&stack), ["planted"].into());
    assert_eq!(secrets.found_in(&dead_stack_after(&mut || {})), [].into());
}
