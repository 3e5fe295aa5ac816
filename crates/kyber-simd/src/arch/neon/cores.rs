//! Tells apart the kinds of core that want different forms of Keccak.
//!
//! A thread may later move to a core of another kind, but that changes only its speed.

use core::sync::atomic::{AtomicU32, Ordering};

const ARM: u32 = 0x41;
const APPLE: u32 = 0x61;

/// Whether this core runs the SHA3 instructions on every vector pipe, as do Apple's, Cortex-X4, Neoverse V3AE and V3,
/// and Cortex-X925. An unknown core is taken not to, since the form for one pipe is fair on all, and the other is not.
#[inline]
pub fn has_fast_sha3() -> bool {
    matches!(implementer_and_part(), (APPLE, _) | (ARM, 0xd82..=0xd85))
}

/// Whether this is a Cortex-A53, A35 or A55, which issue in order and have a narrow vector unit.
#[inline]
pub fn is_small() -> bool {
    matches!(implementer_and_part(), (ARM, 0xd03..=0xd05))
}

#[inline]
fn implementer_and_part() -> (u32, u32) {
    /// Reading the register traps to the kernel, so it is done once. No core has this value.
    const UNREAD: u32 = u32::MAX;
    static IDENTITY: AtomicU32 = AtomicU32::new(UNREAD);

    let mut identity = IDENTITY.load(Ordering::Relaxed);
    if identity == UNREAD {
        identity = read_identity();
        IDENTITY.store(identity, Ordering::Relaxed);
    }
    (identity >> 24, identity >> 4 & 0xfff)
}

/// The register MIDR_EL1, if the kernel lets programs read it, and otherwise zero.
#[cfg(any(target_os = "linux", target_os = "android"))]
#[cold]
fn read_identity() -> u32 {
    const HWCAP_CPUID: core::ffi::c_ulong = 1 << 11;
    if crate::arch::hardware_capabilities() & HWCAP_CPUID == 0 {
        return 0;
    }
    let midr: u64;
    // SAFETY: with that capability, the kernel emulates the instruction.
    unsafe {
        core::arch::asm!("mrs {}, midr_el1", out(reg) midr, options(nomem, nostack, preserves_flags));
    }
    midr as u32
}

/// Other systems hide the register. Apple's run only on Apple's cores.
#[cfg(not(any(target_os = "linux", target_os = "android")))]
fn read_identity() -> u32 {
    if cfg!(target_vendor = "apple") { APPLE << 24 } else { 0 }
}
