//! Little-endian AArch64, with and without the SHA3 instructions.

mod cores;
mod keccak;
mod lanes;
mod sha3;
#[cfg(feature = "unstable-backend")]
mod wide;
mod woven;

use core::arch::aarch64::*;

use kyber_core::Backend;
use kyber_core::backend::from_kernels;

use self::keccak::{Form, U64x2};
use self::lanes::I16x8;
use self::sha3::Sha3;
use crate::keccak::{LaneSet, States};
use crate::single::sample::{self, CANDIDATES, window_start};
use crate::single::{Cpu, Vectorized};

/// NEON, which the target guarantees. The two backends differ only in Keccak, and share all other code.
#[derive(Clone, Copy)]
pub struct Neon(Form);

/// The backend `neon-sha3`, if the CPU has those instructions, and `neon`. The system is asked once.
#[inline]
pub fn detect() -> [Option<Backend>; 2] {
    let with_sha3 = Sha3::detect().map(|_| match cores::has_fast_sha3() {
        true => from_kernels(&Vectorized(Neon(Form::Two(Sha3(()))))),
        false => from_kernels(&Vectorized(Neon(Form::Three(Sha3(()))))),
    });
    let plain = match cores::is_small() {
        true => from_kernels(&Vectorized(Neon(Form::One))),
        false => from_kernels(&Vectorized(Neon(Form::Four))),
    };
    [with_sha3, Some(plain)]
}

impl Cpu for Neon {
    type Word = [U64x2; 2];

    fn name(self) -> &'static str {
        if let Form::One | Form::Four = self.0 { "neon" } else { "neon-sha3" }
    }

    fn form(self) -> &'static str {
        match self.0 {
            Form::One => "one",
            Form::Two(_) => "two",
            Form::Three(_) => "three",
            Form::Four => "four",
        }
    }

    #[inline(always)]
    fn lanes(self) -> usize {
        match self.0 {
            Form::Two(_) => 2,
            Form::Three(_) => 3,
            // Lanes that are permuted one by one still share the scheduler's steps.
            Form::One | Form::Four => 4,
        }
    }

    #[inline(always)]
    fn permute_group(self, States(words): &mut States<Self::Word>, busy: LaneSet) {
        match self.0 {
            Form::Two(sha3) => sha3.permute_pair(words, 0),
            Form::Three(sha3) => woven::permute_three(sha3, words),
            // Four at once take about as long as three one by one.
            Form::Four if busy.len() >= 3 => woven::permute_four(words),
            Form::One | Form::Four => busy.for_each(|lane| woven::permute_lane(words, lane)),
        }
    }

    #[inline(never)]
    fn accept_candidates(
        self,
        xofs: &States<Self::Word>,
        lane: usize,
        accepted: &mut [i16; CANDIDATES],
    ) -> usize {
        sample::accept_candidates(
            self,
            #[inline(always)]
            |i| {
                let [low, high] = [0, 1].map(|j| xofs.word(lane, window_start(i) + j));
                // SAFETY: the target has NEON.
                I16x8(unsafe { vcombine_s16(vcreate_s16(low), vcreate_s16(high)) })
            },
            accepted,
        )
    }
}
