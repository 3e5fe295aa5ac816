//! A workspace on the stack. It is not zeroed first, and only the part that a rank needs is wiped.

use core::mem::MaybeUninit;
use core::slice;

use kyber_core::backend::{Depth, MAX_RANK, MatrixUse, Plain, Workspace, wipe_stack};

use super::Cpu;
use super::multiply::Multiplicand;
use super::scheduler::Scheduler;

#[inline(always)]
pub fn with_workspace<C: Cpu>(
    cpu: C,
    k: usize,
    matrix: MatrixUse,
    operation: &mut dyn FnMut(Workspace<'_>),
) {
    let mut entries = [const { MaybeUninit::uninit() }; MAX_RANK * MAX_RANK + 1];
    let mut noise = [const { MaybeUninit::uninit() }; 2 * MAX_RANK + 1];
    let mut multiplicands = [const { MaybeUninit::<Multiplicand>::uninit() }; MAX_RANK];
    let mut decoded = [const { MaybeUninit::uninit() }; MAX_RANK];
    let mut room = [const { MaybeUninit::uninit() }];
    let rows = if matrix == MatrixUse::Sampled { k } else { 0 };
    // SAFETY: all five types are made of integers, so any bytes are a value. The vectors among those
    // also need their CPU, which `cpu` proves.
    let (entries, noise, multiplicands, decoded, room) = unsafe {
        (
            with_any_values(&mut entries[..rows * k + 1]),
            with_any_values(&mut noise[..2 * k + 1]),
            with_any_values(&mut multiplicands[..k]),
            with_any_values(&mut decoded[..rows]),
            with_any_values(&mut room),
        )
    };
    let hasher = &mut Scheduler::new(cpu, k, entries, &mut room[0]);
    operation(Workspace {
        hasher,
        noise,
        multiplicands: multiplicands.as_flattened_mut(),
        decoded,
    });
    hasher.wipe();
    wipe_each(noise);
    wipe_each(multiplicands.as_flattened_mut());

    wipe_stack(if cfg!(optimised_for_size) {
        Depth::SMALL_VECTOR_KERNELS
    } else {
        Depth::VECTOR_KERNELS
    });
    cpu.wipe_registers();
}

/// One at a time, they are zeroed by the backend's own vector stores and not by a slower `memset`.
#[inline(always)]
fn wipe_each<T: Plain>(items: &mut [T]) {
    for item in items {
        item.wipe();
    }
}

/// Initialises `slots`, if possible with the bytes that the stack holds already. Zeroing them would take a
/// tenth of a prepared encapsulation.
///
/// # Safety
///
/// Any bytes must be a valid `T`.
#[inline(always)]
unsafe fn with_any_values<T>(slots: &mut [MaybeUninit<T>]) -> &mut [T] {
    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
    // SAFETY: the assembly is a comment. It stands for writing arbitrary bytes to all of the slots, and
    // the compiler must assume that it did.
    unsafe {
        core::arch::asm!("/* {0} */", in(reg) slots.as_mut_ptr(), options(nostack, preserves_flags));
    }
    #[cfg(not(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri))))]
    slots.fill_with(MaybeUninit::zeroed);
    // SAFETY: every slot has just been written, and the caller vouches for the values.
    unsafe { slice::from_raw_parts_mut(slots.as_mut_ptr().cast(), slots.len()) }
}
