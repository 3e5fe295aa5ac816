//! Theorem 4: the lane primitives of every backend of this CPU, against their definitions, by trying every input.
//!
//! ```text
//! kyber-lanes STEP BACKEND…
//! ```
//!
//! It fails unless the CPU has the named backends. The two stand-ins share their primitives, which are named `stand-in`. Of the 2³¹ sums that Montgomery's
//! reduction takes, it tries every low half with every `STEP`th high half.

mod arithmetic;
mod movement;

use std::error::Error;

use kyber_simd::backend::wide::{Wide, WithWide, with_wide};
use kyber_simd::backend::{Lanes, MAX_WIDTH, Vector};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let step = arguments.next().ok_or("usage: kyber-lanes STEP BACKEND…")?.parse()?;
    for name in arguments {
        let backend = kyber_simd::backends().find(|backend| backend.name() == name);
        match name.as_str() {
            #[cfg(target_arch = "x86_64")]
            "stand-in" => Check { step }.call(kyber_lanes::NEON),
            _ => backend
                .and_then(|backend| with_wide(backend, Check { step }))
                .ok_or(format!("this CPU has no lanes of {name}"))?,
        }
        println!("theorem 4: {name}, with 1 in {step} of the sums");
    }
    Ok(())
}

struct Check {
    step: usize,
}

impl WithWide for Check {
    type Output = ();

    fn call<L: Wide>(self, lanes: L) {
        movement::check(lanes);
        arithmetic::check(lanes, self.step);
    }
}

/// The vector whose lane i is `lane(i)`.
#[inline(always)]
fn vector<L: Lanes>(lanes: L, lane: impl Fn(usize) -> i16) -> L::Vector {
    let mut values = [0; MAX_WIDTH];
    values[..L::WIDTH].iter_mut().enumerate().for_each(|(i, value)| *value = lane(i));
    lanes.load(&values)
}

/// Panics unless lane i of `found` is `wanted(i)`.
#[inline(always)]
fn expect<L: Lanes>(primitive: &str, found: L::Vector, wanted: impl Fn(usize) -> i16) {
    let mut values = [0; MAX_WIDTH];
    found.store(&mut values);
    let differences = values[..L::WIDTH]
        .iter()
        .enumerate()
        .fold(0, |bits, (i, value)| bits | (value ^ wanted(i)));
    assert!(differences == 0, "{primitive} is not as defined");
}
