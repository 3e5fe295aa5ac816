//! Wiping the stack, where every move and every spilled register leaves a copy.
//!
//! [`with_wiped_stack`] is the one mechanism. It *measures* the frame of the operation, whose size
//! depends on the caller's types and profile, and adds a [`Depth`] for the functions that it calls.

use core::mem::MaybeUninit;

use zeroize::optimization_barrier;

use super::wipe::PIECE;

/// How far the functions that an operation calls may reach below its frame, in KiB.
///
/// This is the one table of depths. Each holds at `opt-level` 2, 3, `s` and `z`, with and without LTO,
/// and `checks/profiles` fails if one does not.
#[derive(Clone, Copy)]
pub struct Depth(usize);

impl Depth {
    /// Copies, and calls that wipe after themselves.
    pub const COPIES: Self = Self(1);

    /// The single scheme on the portable kernels. A microcontroller has no stack to spare, and its
    /// frames are smaller.
    pub const PORTABLE_KERNELS: Self = Self(if usize::BITS == 64 { 5 } else { 3 });

    /// The single scheme on vector kernels.
    pub const VECTOR_KERNELS: Self = Self(4);

    /// The same at `opt-level` `s` or `z`, where the Keccak states do not stay in registers.
    pub const SMALL_VECTOR_KERNELS: Self = Self(8);

    /// The multi-way scheme, with vectors of up to 64 bytes.
    pub const GROUP: Self = Self(24);

    /// X25519 and the hashes of X-Wing, which are other crates'.
    pub const HYBRID: Self = Self(8);

    /// The key schedule and the cipher of HPKE, and the keys that its crate moves about.
    pub const HPKE: Self = Self(16);

    /// One call to a GPU, with the driver's frames.
    pub const GPU_CALL: Self = Self(64);

    /// One operation of the npm package.
    pub const WASM_OPERATION: Self = Self(48);

    /// Preparing a key in the npm package, which builds it on the stack.
    pub const WASM_PREPARATION: Self = Self(128);

    /// A thread of the command.
    pub const COMMAND: Self = Self(256);

    /// Code that is not ours, such as a caller's iterator or `Vec`, and that moves values of type `T`.
    pub const fn moving<T>() -> Self {
        Self(Self::COPIES.0 + (3 * size_of::<T>()).div_ceil(KIB))
    }
}

const KIB: usize = 1024;

/// Calls `operation` in a frame of its own. Once the result has left it, or a panic has, this zeroes
/// that frame and `depth` more.
///
/// A closure that holds secrets must be `#[inline(always)]`, so that its locals are in the measured frame.
#[inline(always)]
pub fn with_wiped_stack<R>(depth: Depth, operation: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn in_own_frame<R>(wiper: &mut Wiper, operation: impl FnOnce() -> R) -> R {
        wiper.frame_end = stack_position();
        operation()
    }

    in_own_frame(&mut Wiper { frame_end: usize::MAX, depth }, operation)
}

/// Zeroes `depth` below the caller's frame, after calls that were made directly from it.
#[inline(always)]
pub fn wipe_stack(depth: Depth) {
    drop(Wiper { frame_end: usize::MAX, depth });
}

struct Wiper {
    /// The lowest address of the operation's frame. The stack grows downwards on all our targets.
    frame_end: usize,
    depth: Depth,
}

impl Drop for Wiper {
    /// This is inlined, so that the frame which is zeroed starts exactly where the operation's did.
    #[inline(always)]
    fn drop(&mut self) {
        // Miri gives each local an address of its own, so there is no frame to measure.
        let frame = if cfg!(miri) { 0 } else { stack_position().saturating_sub(self.frame_end) };
        let kib = frame.div_ceil(KIB) + self.depth.0;
        zeroing_for(kib)(kib);
    }
}

/// An address just below the caller's frame.
#[inline(never)]
fn stack_position() -> usize {
    let marker = 0_u8;
    optimization_barrier(&marker);
    core::ptr::from_ref(&marker).addr()
}

/// A frame has a fixed size, so this picks the smallest that has room for `kib`.
#[inline(never)]
fn zeroing_for(kib: usize) -> fn(usize) {
    match kib {
        ..=2 => zero::<2>,
        3 => zero::<3>,
        4 => zero::<4>,
        5..=8 => zero::<8>,
        9..=12 => zero::<12>,
        13..=16 => zero::<16>,
        17..=24 => zero::<24>,
        25..=32 => zero::<32>,
        // WebAssembly has no guard page, so the part of a frame that is not written costs nothing.
        33..=192 if cfg!(target_family = "wasm") => zero::<192>,
        // A chain of frames has no limit, but has a few bytes between them that it does not write.
        // A second chain, which starts with half a frame, covers those.
        _ => |kib| {
            zero::<8>(kib);
            zero::<4>(kib);
        },
    }
}

/// Zeroes `kib` KiB below the caller: in a frame of `ROOM` KiB, and in frames of 8 KiB if that is too few.
#[inline(never)]
fn zero<const ROOM: usize>(kib: usize) {
    let mut frame = [const { MaybeUninit::<[u8; KIB]>::uninit() }; ROOM];
    for piece in frame[ROOM.saturating_sub(kib)..].chunks_mut(const { PIECE.div_ceil(KIB) }) {
        piece.fill(MaybeUninit::new([0; KIB]));
        optimization_barrier(piece);
    }
    if kib > ROOM {
        zero::<8>(kib - ROOM);
        // This keeps the frame alive, or the next one could take its place.
        optimization_barrier(&frame);
    }
}
