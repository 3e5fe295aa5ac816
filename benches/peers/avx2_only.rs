//! Hides AVX-512 from the peers, so that our AVX2 backend meets their AVX2 code.
//!
//! Their release builds have no switch for that. But Linux can make `cpuid` fault in one thread, and a
//! signal handler then gives the answer of the real instruction, less some bits.

use std::arch::x86_64::{__cpuid_count, CpuidResult};
use std::ffi::{c_int, c_void};

use libc::{REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RIP, greg_t};

const ARCH_SET_CPUID: c_int = 0x1012;
const CPUID: [u8; 2] = [0x0f, 0xa2];
/// F, DQ, IFMA, CD, BW and VL, in EBX of leaf 7.
const AVX512: u32 = 1 << 16 | 1 << 17 | 1 << 21 | 1 << 28 | 1 << 30 | 1 << 31;

/// Call this before any peer detects the CPU. It does nothing where the system cannot trap `cpuid`.
pub fn hide_avx512() {
    // SAFETY: zeroes are a valid `sigaction`, and the handler has the signature that the flag promises.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = answer_cpuid as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        libc::sigaction(libc::SIGSEGV, &action, std::ptr::null_mut());
    }
    allow_cpuid(false);
}

fn allow_cpuid(is_allowed: bool) {
    // SAFETY: the call takes no pointer.
    unsafe { libc::syscall(libc::SYS_arch_prctl, ARCH_SET_CPUID, c_int::from(is_allowed)) };
}

extern "C" fn answer_cpuid(_: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel passes the context of the interrupted code.
    let registers = unsafe { &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs };
    let [next, leaf, subleaf] = [REG_RIP, REG_RAX, REG_RCX].map(|i| registers[i as usize]);
    // SAFETY: the instruction was fetched from there. Any other fault happens again, and ends the program.
    unsafe {
        if *(next as *const [u8; 2]) != CPUID {
            libc::signal(libc::SIGSEGV, libc::SIG_DFL);
            return;
        }
    }
    allow_cpuid(true);
    let CpuidResult { eax, mut ebx, ecx, edx } = __cpuid_count(leaf as u32, subleaf as u32);
    allow_cpuid(false);
    if (leaf as u32, subleaf as u32) == (7, 0) {
        ebx &= !AVX512;
    }
    for (i, value) in [(REG_RAX, eax), (REG_RBX, ebx), (REG_RCX, ecx), (REG_RDX, edx)] {
        registers[i as usize] = value.into();
    }
    registers[REG_RIP as usize] += CPUID.len() as greg_t;
}
