//! Support code that the tests and benchmarks share.

mod stream;

pub use kyber_simd;

pub use self::stream::Stream;

/// Calls `function::<P>(arguments)` with the parameter set `P` of an `Algorithm` value.
#[macro_export]
macro_rules! with_parameter_set {
    ($algorithm:expr, $function:ident($($argument:expr),*)) => {{
        use $crate::kyber_simd::{self as kyber, Algorithm};
        match $algorithm {
            Algorithm::MlKem512 => $function::<kyber::MlKem512>($($argument),*),
            Algorithm::MlKem768 => $function::<kyber::MlKem768>($($argument),*),
            Algorithm::MlKem1024 => $function::<kyber::MlKem1024>($($argument),*),
            Algorithm::Kyber512 => $function::<kyber::Kyber512>($($argument),*),
            Algorithm::Kyber768 => $function::<kyber::Kyber768>($($argument),*),
            Algorithm::Kyber1024 => $function::<kyber::Kyber1024>($($argument),*),
            other => unimplemented!("{other} is missing from with_parameter_set!"),
        }
    }};
}
