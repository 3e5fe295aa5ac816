//! The six parameter sets as types, and the arrays that each one sizes.

use core::{
    fmt::Debug,
    hash::Hash,
    panic::{RefUnwindSafe, UnwindSafe},
};

use self::sealed::{Rank2, Rank3, Rank4, Sealed};
use crate::Algorithm;

/// One of the six algorithms, as a type, so that keys of different algorithms cannot be mixed:
///
/// ```compile_fail,E0308
/// # use kyber_core::*;
/// fn mix(kem: Kem<MlKem768>, dk: &DecapsulationKey<MlKem768>, c: &Ciphertext<Kyber768>) {
///     kem.decapsulate(dk, c);
/// }
/// ```
///
/// The trait is sealed, and [`ALGORITHM`](Self::ALGORITHM) is its only public item.
pub trait ParameterSet:
    Sealed
    + Copy
    + Debug
    + Default
    + Ord
    + Hash
    + Send
    + Sync
    + Unpin
    + UnwindSafe
    + RefUnwindSafe
    + 'static
{
    /// The algorithm that this type stands for.
    const ALGORITHM: Algorithm;
}

/// ML-KEM-512 (FIPS 203), security category 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MlKem512;

impl ParameterSet for MlKem512 {
    const ALGORITHM: Algorithm = Algorithm::MlKem512;
}

impl Sealed for MlKem512 {
    type Arrays = Rank2;
}

/// ML-KEM-768 (FIPS 203), security category 3: NIST's recommended default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MlKem768;

impl ParameterSet for MlKem768 {
    const ALGORITHM: Algorithm = Algorithm::MlKem768;
}

impl Sealed for MlKem768 {
    type Arrays = Rank3;
}

/// ML-KEM-1024 (FIPS 203), security category 5.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MlKem1024;

impl ParameterSet for MlKem1024 {
    const ALGORITHM: Algorithm = Algorithm::MlKem1024;
}

impl Sealed for MlKem1024 {
    type Arrays = Rank4;
}

/// Round-3 Kyber512 (version 3.02), for existing keys and peers. Prefer [`MlKem512`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kyber512;

impl ParameterSet for Kyber512 {
    const ALGORITHM: Algorithm = Algorithm::Kyber512;
}

impl Sealed for Kyber512 {
    type Arrays = Rank2;
}

/// Round-3 Kyber768 (version 3.02), for existing keys and peers. Prefer [`MlKem768`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kyber768;

impl ParameterSet for Kyber768 {
    const ALGORITHM: Algorithm = Algorithm::Kyber768;
}

impl Sealed for Kyber768 {
    type Arrays = Rank3;
}

/// Round-3 Kyber1024 (version 3.02), for existing keys and peers. Prefer [`MlKem1024`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kyber1024;

impl ParameterSet for Kyber1024 {
    const ALGORITHM: Algorithm = Algorithm::Kyber1024;
}

impl Sealed for Kyber1024 {
    type Arrays = Rank4;
}

pub(crate) type EncapsulationKeyBytes<P> =
    <<P as Sealed>::Arrays as sealed::Arrays>::EncapsulationKey;
pub(crate) type ExpandedKeyBytes<P> = <<P as Sealed>::Arrays as sealed::Arrays>::ExpandedKey;
pub(crate) type CiphertextBytes<P> = <<P as Sealed>::Arrays as sealed::Arrays>::Ciphertext;
pub(crate) type Vector<P, T> = <<P as Sealed>::Arrays as sealed::Arrays>::Vector<T>;
pub(crate) type Matrix<P> = <<P as Sealed>::Arrays as sealed::Arrays>::Matrix;

pub(crate) mod sealed {
    #[cfg(feature = "kem-0_3")]
    use hybrid_array::{ArraySize, sizes};

    use crate::backend::{NttPoly, Plain};

    pub trait Sealed {
        #[doc(hidden)]
        type Arrays: Arrays;
    }

    /// Stable Rust cannot size an array by an associated constant, so each rank lists its arrays.
    pub trait Arrays: 'static {
        /// k items.
        type Vector<T: Plain>: Array<T>;
        /// k × k polynomials, row by row.
        type Matrix: Array<NttPoly>;
        type EncapsulationKey: Array<u8>;
        type ExpandedKey: Array<u8>;
        type Ciphertext: Array<u8>;
        #[cfg(feature = "kem-0_3")]
        type EncapsulationKeySize: ArraySize;
        #[cfg(feature = "kem-0_3")]
        type CiphertextSize: ArraySize;
        /// k × k items and then k more.
        #[cfg(feature = "kem-0_3")]
        type MatrixAndVector<T: Shareable>: Shareable + AsRef<[T]>;
    }

    /// Like [`Plain`], but for atomics, which are not `Copy`.
    #[cfg(feature = "kem-0_3")]
    pub trait Shareable: Send + Sync + Unpin + super::UnwindSafe + super::RefUnwindSafe {
        const ZERO: Self;
    }

    #[cfg(feature = "kem-0_3")]
    impl<T: Shareable, const N: usize> Shareable for [T; N] {
        const ZERO: Self = [const { T::ZERO }; N];
    }

    pub trait Array<T>: Plain + AsRef<[T]> + AsMut<[T]> {
        /// Panics if `items` has another length.
        fn from_slice(items: &[T]) -> &Self;
    }

    impl<T: Plain, const N: usize> Array<T> for [T; N] {
        #[inline]
        fn from_slice(items: &[T]) -> &Self {
            items.try_into().expect("the length was checked")
        }
    }

    pub enum Rank2 {}

    impl Arrays for Rank2 {
        type Vector<T: Plain> = [T; 2];
        type Matrix = [NttPoly; 2 * 2];
        type EncapsulationKey = [u8; 800];
        type ExpandedKey = [u8; 1632];
        type Ciphertext = [u8; 768];
        #[cfg(feature = "kem-0_3")]
        type EncapsulationKeySize = sizes::U800;
        #[cfg(feature = "kem-0_3")]
        type CiphertextSize = sizes::U768;
        #[cfg(feature = "kem-0_3")]
        type MatrixAndVector<T: Shareable> = [T; 2 * 2 + 2];
    }

    pub enum Rank3 {}

    impl Arrays for Rank3 {
        type Vector<T: Plain> = [T; 3];
        type Matrix = [NttPoly; 3 * 3];
        type EncapsulationKey = [u8; 1184];
        type ExpandedKey = [u8; 2400];
        type Ciphertext = [u8; 1088];
        #[cfg(feature = "kem-0_3")]
        type EncapsulationKeySize = sizes::U1184;
        #[cfg(feature = "kem-0_3")]
        type CiphertextSize = sizes::U1088;
        #[cfg(feature = "kem-0_3")]
        type MatrixAndVector<T: Shareable> = [T; 3 * 3 + 3];
    }

    pub enum Rank4 {}

    impl Arrays for Rank4 {
        type Vector<T: Plain> = [T; 4];
        type Matrix = [NttPoly; 4 * 4];
        type EncapsulationKey = [u8; 1568];
        type ExpandedKey = [u8; 3168];
        type Ciphertext = [u8; 1568];
        #[cfg(feature = "kem-0_3")]
        type EncapsulationKeySize = sizes::U1568;
        #[cfg(feature = "kem-0_3")]
        type CiphertextSize = sizes::U1568;
        #[cfg(feature = "kem-0_3")]
        type MatrixAndVector<T: Shareable> = [T; 4 * 4 + 4];
    }
}
