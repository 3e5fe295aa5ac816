//! Counts instructions by the core's timer. Under `-icount shift=0`, QEMU gives each instruction a nanosecond.

use core::{arch::asm, hint::black_box};

/// The registers of SysTick, a 24-bit counter that runs down.
const CONTROL: *mut u32 = 0xe000_e010_usize as _;
const RELOAD: *mut u32 = 0xe000_e014_usize as _;
const CURRENT: *mut u32 = 0xe000_e018_usize as _;
const MAX_TICKS: u32 = (1 << 24) - 1;
const ENABLED_ON_THE_CORE_CLOCK: u32 = 0b101;

/// The board's clock runs at 25 MHz.
const INSTRUCTIONS_PER_TICK: u32 = 40;

/// The instructions that `operation` runs, to within a tick.
#[inline(never)]
pub fn run_by(operation: &dyn Fn()) -> u32 {
    // SAFETY: these registers are at those addresses on every Cortex-M, and no interrupt is enabled.
    unsafe {
        RELOAD.write_volatile(MAX_TICKS);
        CONTROL.write_volatile(ENABLED_ON_THE_CORE_CLOCK);
        let start = CURRENT.read_volatile();
        black_box(operation)();
        (start.wrapping_sub(CURRENT.read_volatile()) & MAX_TICKS) * INSTRUCTIONS_PER_TICK
    }
}

/// Panics unless a loop of known length is counted as that.
pub fn check_measurement() {
    // SAFETY: it only counts a register down.
    let count = run_by(&|| unsafe { asm!("2: subs {0}, #1", "bne 2b", inout(reg) 50_000 => _) });
    assert!(count.abs_diff(100_000) <= 100, "100,000 instructions were counted as {count}");
}
