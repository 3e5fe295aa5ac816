//! Unrolling that does not depend on the optimiser's cost model.

/// Calls `body`, an `#[inline(always)]` closure, for 0, 1, … `count` − 1, with `count` ≤ 32.
///
/// Each index is then a constant, and so is every offset, shift and table entry made from it.
/// Unoptimised builds keep a loop, since each copy of the body would have stack slots of its own.
#[inline(always)]
pub fn unroll(count: usize, mut body: impl FnMut(usize)) {
    assert!(count <= 32);
    #[cfg(unoptimised)]
    for i in 0..count {
        body(i);
    }
    #[cfg(not(unoptimised))]
    {
        eight(0, count, &mut body);
        eight(8, count, &mut body);
        eight(16, count, &mut body);
        eight(24, count, &mut body);
    }
}

#[cfg(not(unoptimised))]
#[inline(always)]
fn eight(first: usize, count: usize, body: &mut impl FnMut(usize)) {
    two(first, count, body);
    two(first + 2, count, body);
    two(first + 4, count, body);
    two(first + 6, count, body);
}

#[cfg(not(unoptimised))]
#[inline(always)]
fn two(first: usize, count: usize, body: &mut impl FnMut(usize)) {
    if first < count {
        body(first);
    }
    if first + 1 < count {
        body(first + 1);
    }
}
