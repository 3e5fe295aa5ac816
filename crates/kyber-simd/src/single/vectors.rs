//! Going over the vectors of one polynomial.

use core::mem::MaybeUninit;

use kyber_core::backend::{N, Poly};

use crate::lanes::{Lanes, Vector};
use crate::unroll::unroll;

/// A polynomial in either domain. The transforms work in place.
pub type Coefficients = [i16; N];

/// A place for a polynomial. Zeroing one first would cost as much as a simple kernel does.
pub type Room = MaybeUninit<Poly>;

/// Vector `i` of `f`.
#[inline(always)]
pub fn vector<L: Lanes>(lanes: L, f: &Coefficients, i: usize) -> L::Vector {
    lanes.load(&f[i * L::WIDTH..])
}

/// Calls `body` with the number of each vector. It is unrolled if that keeps the polynomial in registers,
/// and is otherwise a loop.
#[inline(always)]
pub fn for_each_vector<L: Lanes>(mut body: impl FnMut(usize)) {
    if const { L::WIDTH == 32 } {
        unroll(N / 32, body);
    } else {
        for i in 0..const { N / L::WIDTH } {
            body(i);
        }
    }
}

/// The same, unrolled so that i is a constant, unless the backend [keeps its loops](Lanes::KEEPS_LOOPS).
#[inline(always)]
pub fn for_each_constant_vector<L: Lanes>(body: impl FnMut(usize)) {
    if const { L::KEEPS_LOOPS } {
        for_each_vector::<L>(body);
    } else {
        unroll(const { N / L::WIDTH }, body);
    }
}

/// Replaces each vector v of `f` by `new(i, v)`.
#[inline(always)]
pub fn update<L: Lanes>(
    lanes: L,
    f: &mut Coefficients,
    new: impl Fn(usize, L::Vector) -> L::Vector,
) {
    for_each_constant_vector::<L>(
        #[inline(always)]
        |i| new(i, vector(lanes, f, i)).store(&mut f[i * L::WIDTH..]),
    );
}

/// The polynomial whose vector i is `vector(i)`.
#[inline(always)]
pub fn fill<L: Lanes>(room: &mut Room, vector: impl Fn(usize) -> L::Vector) -> &mut Coefficients {
    for_each_constant_vector::<L>(
        #[inline(always)]
        |i| write::<L>(room, i, vector(i)),
    );
    // SAFETY: every vector has been written.
    unsafe { &mut room.assume_init_mut().0 }
}

/// The same through [`for_each_vector`], for vectors that take much code and need no constant i.
#[inline(always)]
pub fn fill_in_loop<L: Lanes>(
    room: &mut Room,
    vector: impl Fn(usize) -> L::Vector,
) -> &mut Coefficients {
    for_each_vector::<L>(
        #[inline(always)]
        |i| write::<L>(room, i, vector(i)),
    );
    // SAFETY: every vector has been written.
    unsafe { &mut room.assume_init_mut().0 }
}

#[inline(always)]
fn write<L: Lanes>(room: &mut Room, i: usize, vector: L::Vector) {
    const { assert!(size_of::<L::Vector>() == 2 * L::WIDTH) };
    assert!(i < const { N / L::WIDTH });
    // SAFETY: the place is within the room, which is aligned for any vector, and a vector's bytes are its lanes.
    unsafe { room.as_mut_ptr().cast::<L::Vector>().add(i).write(vector) };
}
