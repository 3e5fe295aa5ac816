//! A workspace on the stack, of which only the part that a rank needs is zeroed and wiped.
//!
//! That is a tenth of a prepared encapsulation, so it is done with the backend's own vector stores.

use core::mem::MaybeUninit;

use kyber_core::backend::{MAX_RANK, MatrixUse, Plain, Workspace};

use super::Cpu;
use super::scheduler::Scheduler;

#[inline(always)]
pub fn with_workspace<C: Cpu<WAYS>, const WAYS: usize>(
    cpu: C,
    k: usize,
    matrix: MatrixUse,
    operation: &mut dyn FnMut(Workspace<'_>),
) {
    let mut entries = [const { MaybeUninit::uninit() }; MAX_RANK * MAX_RANK];
    let mut noise = [const { MaybeUninit::uninit() }; 2 * MAX_RANK + 1];
    let mut multiplicands = [const { MaybeUninit::uninit() }; MAX_RANK];
    let (mut polys, mut ntt_poly) = (Plain::ZERO, Plain::ZERO);
    let entry_count = if matrix == MatrixUse::Sampled { k * k } else { 0 };
    operation(Workspace {
        hasher: &mut Scheduler::new(cpu, k, zeroed(&mut entries[..entry_count])),
        noise: zeroed(&mut noise[..2 * k + 1]),
        multiplicands: zeroed(&mut multiplicands[..k]),
        polys: &mut polys,
        ntt_poly: &mut ntt_poly,
    });
    zeroed(&mut noise[..2 * k + 1]);
    zeroed(&mut multiplicands[..k]);
    polys.wipe();
    ntt_poly.wipe();
    cpu.wipe_stack();
}

/// Zeroes `slots`, in a way that the compiler neither removes nor merges into one slower `memset`.
#[inline(always)]
fn zeroed<T: Plain>(slots: &mut [MaybeUninit<T>]) -> &mut [T] {
    for slot in &mut *slots {
        zeroize::optimization_barrier(slot.write(T::ZERO));
    }
    // SAFETY: every slot has just been written.
    unsafe { slots.assume_init_mut() }
}
