//! The library's kernels behind one exported function, which the checker calls in its interpreter.
//!
//! Nothing here computes or judges. `single.rs` and `wide.rs` hand each kernel its arguments, and
//! `secrets.rs` runs whole operations. NEON and WebAssembly take part through the stand-ins of `../lanes`.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

mod arguments;
mod secrets;
mod single;
mod wide;

use kyber_lanes::{NEON, SIMD128};
use kyber_simd::backend::kernels_of;
use kyber_simd::backend::single::Vectorized;
use kyber_simd::backend::wide::{Wide, WithWide, with_wide};

use self::arguments::{Argument, Arguments};

/// Calls a kernel. The first three arguments are some stale bytes, and the names of the backend and of the kernel.
///
/// # Safety
///
/// `list` must point to `count` arguments, whose buffers are apart from each other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn call(list: *const Argument, count: usize) {
    // SAFETY: the caller vouches for the list.
    let mut arguments = unsafe { Arguments::new(list, count) };
    let (backend, kernel) = (arguments.text(), arguments.text());
    let call = Call { kernel, arguments };
    match backend {
        "neon" => call.on_stand_in(NEON),
        "simd128" => call.on_stand_in(SIMD128),
        _ => {
            let backend = kyber_simd::backends().find(|found| found.name() == backend);
            let backend = backend.expect("the interpreter's CPU has every x86 backend");
            if kernel == "jobs" {
                secrets::run(backend, call.arguments);
            } else if call.needs_token() {
                with_wide(backend, call).expect("the backend has vectors");
            } else {
                single::call(kernels_of(backend), kernel, call.arguments);
            }
        }
    }
}

struct Call {
    kernel: &'static str,
    arguments: Arguments,
}

impl Call {
    fn needs_token(&self) -> bool {
        !["Ntt::", "Kernels::", "Hasher::"].iter().any(|seam| self.kernel.starts_with(seam))
    }

    fn on_stand_in<L: Wide>(self, lanes: L) {
        if self.needs_token() {
            self.call(lanes);
        } else {
            single::call(&Vectorized(lanes), self.kernel, self.arguments);
        }
    }
}

impl WithWide for Call {
    type Output = ();

    fn call<L: Wide>(self, lanes: L) {
        wide::call(lanes, self.kernel, self.arguments);
    }
}
