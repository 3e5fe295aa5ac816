//! A workspace on the stack, of which only the part that a rank needs is zeroed and wiped.
//!
//! That is a tenth of a prepared encapsulation, so it is done with the backend's own vector stores.

use core::mem::MaybeUninit;

use kyber_core::backend::{Depth, MAX_RANK, MatrixUse, Plain, Workspace, wipe_stack};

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
    let mut decoded = [const { MaybeUninit::uninit() }; MAX_RANK];
    let (mut polys, mut ntt_poly) = (Plain::ZERO, Plain::ZERO);
    let rows = if matrix == MatrixUse::Sampled { k } else { 0 };
    operation(Workspace {
        hasher: &mut Scheduler::new(cpu, k, zeroed(&mut entries[..rows * k])),
        noise: zeroed(&mut noise[..2 * k + 1]),
        multiplicands: zeroed(&mut multiplicands[..k]),
        decoded: zeroed(&mut decoded[..rows]),
        polys: &mut polys,
        ntt_poly: &mut ntt_poly,
    });
    zeroed(&mut noise[..2 * k + 1]);
    zeroed(&mut multiplicands[..k]);
    zeroed(&mut decoded[..rows]);
    polys.wipe();
    ntt_poly.wipe();
    wipe_stack(if cfg!(optimised_for_size) {
        Depth::SMALL_VECTOR_KERNELS
    } else {
        Depth::VECTOR_KERNELS
    });
    cpu.wipe_registers();
}

/// Zeroes `slots`, in a way that the compiler neither removes nor merges into one slower `memset`.
#[inline(always)]
fn zeroed<T: Plain>(slots: &mut [MaybeUninit<T>]) -> &mut [T] {
    for slot in &mut *slots {
        zeroize::optimization_barrier(slot.write(T::ZERO));
    }
    // SAFETY: every slot has just been written.
    unsafe { core::slice::from_raw_parts_mut(slots.as_mut_ptr().cast(), slots.len()) }
}
