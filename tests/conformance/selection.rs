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

#[test]
fn the_expected_backend_is_selected() {
    let selected = kyber_simd::kem::<MlKem768>().backend().name();
    match EXPECTED_BACKEND.as_deref() {
        Some(expected) => assert_eq!(selected, expected),
        None => assert!(by_std_detection().contains(&selected), "{selected} is selected"),
    }
}

/// The backends that may come first, according to the standard library's view of the CPU.
fn by_std_detection() -> &'static [&'static str] {
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::is_x86_feature_detected as has;
            match has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
                true if has!("avx512vl") && has!("avx512vbmi") && has!("avx512vbmi2") => &["avx512"],
                true => &["avx2"],
                false => &["portable"],
            }
        }
        // Not every system lets SHA3 or ARMv7's NEON be detected.
        all(target_arch = "aarch64", target_endian = "little") => &["neon-sha3", "neon"],
        target_arch = "arm" => &["armv7-neon", "portable"],
        target_feature = "simd128" => &["simd128"],
        _ => &["portable"],
    }
}
