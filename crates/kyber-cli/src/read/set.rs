//! From an algorithm that is named at run time to code that is generic over the parameter set.

use kyber_simd::pkix::MlKemParameterSet;
use kyber_simd::{
    Algorithm, DecapsulationKey, EncapsulationKey, Error, Kem, Kyber512, Kyber768, Kyber1024,
    MlKem512, MlKem768, MlKem1024, ParameterSet,
};
use zeroize::Zeroizing;

/// Calls `function::<P>(arguments)` for the `P` that `algorithm` names.
macro_rules! with_set {
    ($algorithm:expr, $($function:ident)::+($($argument:expr),*)) => {{
        use kyber_simd::Algorithm;
        match $algorithm {
            Algorithm::MlKem512 => $($function)::+::<kyber_simd::MlKem512>($($argument),*),
            Algorithm::MlKem768 => $($function)::+::<kyber_simd::MlKem768>($($argument),*),
            Algorithm::MlKem1024 => $($function)::+::<kyber_simd::MlKem1024>($($argument),*),
            Algorithm::Kyber512 => $($function)::+::<kyber_simd::Kyber512>($($argument),*),
            Algorithm::Kyber768 => $($function)::+::<kyber_simd::Kyber768>($($argument),*),
            Algorithm::Kyber1024 => $($function)::+::<kyber_simd::Kyber1024>($($argument),*),
            other => unreachable!("the library's version is pinned, and has no {other}"),
        }
    }};
}
pub(crate) use with_set;

pub trait Set: ParameterSet {
    /// The library offers DER for ML-KEM only, which generic code can learn only through a value.
    const DER: Option<Der<Self>> = None;
}

pub struct Der<P: ParameterSet> {
    pub read_public: fn(&[u8]) -> Checked<EncapsulationKey<P>>,
    pub read_private: fn(&Kem<P>, &[u8]) -> Checked<DecapsulationKey<P>>,
    pub write_public: fn(&EncapsulationKey<P>) -> Vec<u8>,
    pub write_private: fn(&DecapsulationKey<P>) -> Zeroizing<Vec<u8>>,
}

type Checked<T> = Result<T, Error>;

impl<P: MlKemParameterSet> Der<P> {
    const PKIX: Option<Self> = Some(Self {
        read_public: EncapsulationKey::from_spki_der,
        read_private: Kem::key_from_pkcs8_der,
        write_public: EncapsulationKey::to_spki_der,
        write_private: DecapsulationKey::to_pkcs8_der,
    });
}

impl Set for MlKem512 {
    const DER: Option<Der<Self>> = Der::PKIX;
}

impl Set for MlKem768 {
    const DER: Option<Der<Self>> = Der::PKIX;
}

impl Set for MlKem1024 {
    const DER: Option<Der<Self>> = Der::PKIX;
}

impl Set for Kyber512 {}
impl Set for Kyber768 {}
impl Set for Kyber1024 {}

pub fn has_der(algorithm: Algorithm) -> bool {
    matches!(algorithm, Algorithm::MlKem512 | Algorithm::MlKem768 | Algorithm::MlKem1024)
}
