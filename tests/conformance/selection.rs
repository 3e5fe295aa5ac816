//! Which backend the library selects, so that a silent fallback fails.

use std::collections::HashSet;

use kyber_simd::{Backend, MlKem768};
use kyber_workspace::scope::EXPECTED_BACKEND;

#[test]
fn backends_are_distinct_and_end_in_the_portable_one() {
    let backends: Vec<Backend> = kyber_simd::backends().collect();
    assert_eq!(backends.last(), Some(&Backend::PORTABLE));
    assert_eq!(backends.iter().collect::<HashSet<_>>().len(), backends.len());
}

/// Without `KYBER_TEST_BACKEND`, the expected one is the first that is listed.
#[test]
fn the_expected_backend_is_selected() {
    let first = kyber_simd::backends().next().unwrap().name();
    assert_eq!(
        kyber_simd::kem::<MlKem768>().backend().name(),
        EXPECTED_BACKEND.as_deref().unwrap_or(first)
    );
}
