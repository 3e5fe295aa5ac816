//! Which backends the tests cover, and how densely.
//!
//! An emulator may have no environment, so the variables are read when the tests are *built*. So that
//! one build can serve several CPUs, an argument `--skip NAME=value` overrides each; it skips no test.
//!
//! | variable | effect |
//! |---|---|
//! | `KYBER_TEST_BACKEND=name` | The library must select this backend, and only it is tested. |
//! | `KYBER_TEST_FORM=name` | That backend must have chosen this one of its forms. |
//! | `KYBER_TEST_THINNING=n` | Sweeps take every n-th item, and random tests 1/n of their cases. A prime n avoids falling in step with lanes. |
//!
//! A thinning of 7 suits QEMU and Node, and 101 suits Bochs. Thinning does not shorten the accumulated
//! hashes, which `--skip hundred_times` does. Where the system gives no randomness, as in Bochs, add
//! `--skip the_operating_system`.

use std::sync::LazyLock;

use kyber_core::backend::kernels_of;
use kyber_simd::Backend;

/// The name of the backend that the library must select, if one was given.
pub static EXPECTED_BACKEND: LazyLock<Option<String>> =
    LazyLock::new(|| setting("KYBER_TEST_BACKEND=", option_env!("KYBER_TEST_BACKEND")));

/// The form that the selected backend must have, if one was given.
static EXPECTED_FORM: LazyLock<Option<String>> =
    LazyLock::new(|| setting("KYBER_TEST_FORM=", option_env!("KYBER_TEST_FORM")));

static THINNING: LazyLock<usize> = LazyLock::new(|| {
    match setting("KYBER_TEST_THINNING=", option_env!("KYBER_TEST_THINNING")).map(|n| n.parse()) {
        None => 1,
        Some(Ok(n)) if n > 0 => n,
        _ => panic!("KYBER_TEST_THINNING must be a positive integer"),
    }
});

fn setting(prefix: &str, when_built: Option<&str>) -> Option<String> {
    let argument = std::env::args().find_map(|text| text.strip_prefix(prefix).map(String::from));
    argument.or(when_built.map(String::from))
}

/// The backends to test: at least one.
///
/// # Panics
///
/// If the library selects another backend than the expected one.
pub fn backends() -> Vec<Backend> {
    let mut backends: Vec<Backend> = kyber_simd::backends().collect();
    assert!(EXPECTED_FORM.is_none() || EXPECTED_BACKEND.is_some(), "a form needs a backend");
    if let Some(expected) = &*EXPECTED_BACKEND {
        assert_eq!(
            backends[0].name(),
            expected,
            "the first of {backends:?} is not the expected one"
        );
        if let Some(form) = &*EXPECTED_FORM {
            assert_eq!(kernels_of(backends[0]).form(), form);
        }
        backends.truncate(1);
    }
    backends
}

/// How many random cases to run, where a native run has `full`.
pub fn cases(full: usize) -> usize {
    full.div_ceil(*THINNING)
}

/// All of `items` in a native run, and otherwise a sample that has the first and the last.
pub fn sweep<T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    let mut items = items.into_iter().peekable();
    std::iter::from_fn(move || Some((items.next()?, items.peek().is_none())))
        .enumerate()
        .filter_map(|(i, (item, is_last))| (is_last || i.is_multiple_of(*THINNING)).then_some(item))
}
