//! The one list of backends. A new one is a folder here, and a line in the list.
//!
//! Each folder has a function `detect`, which gives those of its backends that this CPU can run, fastest
//! first. If it runs batches too, its line names its token.

use kyber_core::Backend;

#[cfg(feature = "unstable-backend")]
use crate::single::token_of;
#[cfg(feature = "unstable-backend")]
use crate::wide::WithWide;

/// A function could not declare the modules, and each `cfg` would have to stand three times.
macro_rules! registry {
    ($(#[$condition:meta] $folder:ident $(=> $token:ident)?;)+) => {
        $(#[$condition] mod $folder;)+

        /// The vector backends that this CPU can run, fastest first.
        #[inline]
        pub fn detect() -> impl Iterator<Item = Backend> + Clone {
            let found = core::iter::empty::<Option<Backend>>();
            $(#[$condition] let found = found.chain($folder::detect());)+
            found.flatten()
        }

        /// Calls `action` with the token of `backend`, unless that has no wide kernels.
        #[cfg(feature = "unstable-backend")]
        #[allow(unused_variables, reason = "some targets have no wide backend")]
        pub fn with_wide<A: WithWide>(backend: Backend, action: A) -> Option<A::Output> {
            $(#[$condition] {$(
                if let Some(lanes) = token_of::<$folder::$token>(backend) {
                    return Some(action.call(lanes));
                }
            )?})+
            None
        }
    };
}

/// The bits by which Linux told the process at its start what an Arm CPU can do.
#[cfg(all(
    any(target_arch = "arm", target_arch = "aarch64"),
    any(target_os = "linux", target_os = "android")
))]
fn hardware_capabilities() -> core::ffi::c_ulong {
    use core::ffi::c_ulong;

    // SAFETY: this is the C library's signature, and it accepts any argument.
    unsafe extern "C" {
        safe fn getauxval(entry: c_ulong) -> c_ulong;
    }
    const AT_HWCAP: c_ulong = 16;
    getauxval(AT_HWCAP)
}

// Kernel, firmware and soft-float targets turn SSE2 or NEON off, since they may not touch vector
// registers. Arm's lanes assume little-endian bytes, and only Linux and Android have the `getauxval`
// with which ARMv7 detects NEON.
registry! {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))] avx512 => Avx512;
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))] avx2 => Avx2;
    #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))] neon => Neon;
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))] wasm => Simd128;
    #[cfg(all(target_arch = "arm", target_endian = "little", any(target_os = "linux", target_os = "android")))] armv7;
}
