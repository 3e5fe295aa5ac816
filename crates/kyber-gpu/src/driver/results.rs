//! The vector that a typed call returns. It is fresh memory, whose page faults cost more than the copying.

use crate::GpuError;
use crate::threads::Threads;

/// Makes room without `Vec`'s reallocation, which would free a copy of every secret unwiped.
pub fn reserve<T: Clone>(values: &mut Vec<T>, additional: usize) -> Result<(), GpuError> {
    let needed = values.len().saturating_add(additional);
    if needed > values.capacity() {
        let mut larger = Vec::new();
        larger.try_reserve_exact(needed.max(2 * values.len())).or(Err(GpuError::OutOfMemory))?;
        #[cfg(target_os = "linux")]
        ask_for_huge_pages(larger.spare_capacity_mut());
        larger.extend_from_slice(values);
        *values = larger;
    }
    Ok(())
}

/// Appends `make(0)` to `make(count - 1)`. Each thread builds its share in place.
pub fn extend<T: Clone + Send>(
    values: &mut Vec<T>,
    count: usize,
    threads: Threads,
    make: impl Fn(usize) -> T + Sync,
) -> Result<(), GpuError> {
    reserve(values, count)?;
    let share = threads.share_of(count);
    let shares = values.spare_capacity_mut()[..count].chunks_mut(share);
    threads.run((0..).step_by(share).zip(shares), |(first, places)| {
        for (i, place) in (first..).zip(places) {
            place.write(make(i));
        }
    });
    // SAFETY: the shares cover the `count` places after the last value, and `run` has returned, so all are written.
    unsafe { values.set_len(values.len() + count) };
    Ok(())
}

/// One fault then maps 2 MiB in place of 4 KiB. Many systems give such pages only to a program that asks.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let (len, start) = (size_of_val(memory), memory.as_mut_ptr().cast::<u8>());
    let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let whole_pages = len.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole_pages > 0 {
        // SAFETY: the range is within `memory`, and this advice does not change its contents. It may be refused.
        unsafe { libc::madvise(start.add(skipped).cast(), whole_pages, libc::MADV_HUGEPAGE) };
    }
}
