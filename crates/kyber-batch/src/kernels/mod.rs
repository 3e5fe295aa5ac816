//! The arithmetic of a group. With a lane for each operation it is the scalar algorithm on vectors, and
//! needs no shuffle. Bytes are transposed words: vector i holds bytes 2i and 2i + 1 of every operation.

mod bits;
mod bounds;
pub mod encode;
pub mod noise;
pub mod ntt;

/// `Lanes::run` on an expression. A function could not put the attribute on the closure.
macro_rules! kernel {
    ($lanes:expr, $body:expr) => {
        $lanes.run(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use kernel;
