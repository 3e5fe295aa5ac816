//! What the programs that run in emulators share.

mod meter;

use kyber_simd::Backend;

pub use self::meter::Meter;

/// The backend of this name, or a message that lists those of this CPU.
pub fn backend_named(name: &str) -> Result<Backend, String> {
    kyber_simd::backends().find(|backend| backend.name() == name).ok_or_else(|| {
        let names: Vec<_> = kyber_simd::backends().map(|backend| backend.name()).collect();
        format!("this CPU has no backend '{name}'; it has {}", names.join(", "))
    })
}
