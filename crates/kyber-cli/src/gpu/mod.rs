//! The backends `gpu` and `gpu:N`. Without the Cargo feature `gpu`, the names are known and there is no device.

#[cfg(not(feature = "gpu"))]
mod absent;
#[cfg(feature = "gpu")]
mod opencl;

#[cfg(not(feature = "gpu"))]
pub use self::absent::Gpu;
#[cfg(feature = "gpu")]
pub use self::opencl::Gpu;
use crate::read::{Problem, Result};

/// The device that `name` asks for, or `None` if it is not such a name.
pub fn find(name: &str) -> Result<Option<Gpu>> {
    match name.to_ascii_lowercase().split_once(':') {
        None if name.eq_ignore_ascii_case("gpu") => Gpu::best().map(Some),
        Some(("gpu", number)) => match number.parse() {
            Ok(number) => Gpu::numbered(number).map(Some),
            Err(_) => Err(Problem::usage(format!("there is no backend {name:?}"))
                .remedy("a device has a number, as in gpu:0")),
        },
        _ => Ok(None),
    }
}
