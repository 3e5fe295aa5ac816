//! Support code that the tests and benchmarks share.

pub mod fixtures;
#[cfg(doctest)]
mod mixing;
pub mod scope;
mod stream;
pub mod subject;
mod tape;
pub mod timing;

pub use kyber_simd;

pub use self::stream::Stream;
pub use self::tape::{Exhausted, Tape};

/// The manual's examples are tests.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../crates/kyber-core/README.md")]
#[doc = include_str!("../../crates/kyber-simd/README.md")]
#[doc = include_str!("../../crates/kyber-batch/README.md")]
#[doc = include_str!("../../crates/kyber-hybrid/README.md")]
#[doc = include_str!("../../docs/key-formats.md")]
#[doc = include_str!("../../docs/switching.md")]
struct Manual;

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

/// Makes six tests of each `fn(Algorithm)`, named `function::ml_kem_512` and so on.
#[macro_export]
macro_rules! test_each_algorithm {
    ($($(#[$attribute:meta])* $function:ident),+ $(,)?) => {$(
        mod $function {
            $crate::test_each_algorithm!(@tests [$(#[$attribute])*] $function:
                ml_kem_512 MlKem512 ml_kem_768 MlKem768 ml_kem_1024 MlKem1024
                kyber_512 Kyber512 kyber_768 Kyber768 kyber_1024 Kyber1024
            );
        }
    )+};
    (@tests $attributes:tt $function:ident: $($name:ident $algorithm:ident)+) => {
        $($crate::test_each_algorithm!(@test $attributes $function $name $algorithm);)+
    };
    (@test [$($attribute:tt)*] $function:ident $name:ident $algorithm:ident) => {
        #[test]
        $($attribute)*
        fn $name() {
            super::$function($crate::kyber_simd::Algorithm::$algorithm);
        }
    };
}
