//! What the programs share: the library that is measured, the two measurements, and ending the emulator.

#![no_std]

pub mod instructions;
pub mod stack;
pub mod subject;

use cortex_m_semihosting::debug::{self, EXIT_FAILURE, EXIT_SUCCESS};

/// Ends the emulator with a status.
pub fn exit(has_passed: bool) -> ! {
    loop {
        debug::exit(if has_passed { EXIT_SUCCESS } else { EXIT_FAILURE });
    }
}
