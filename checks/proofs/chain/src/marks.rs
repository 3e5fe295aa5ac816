//! What both sets of kernels check.

use kyber_core::backend::{HashFunction, N, NttPoly};

use crate::contracts::{Bounds, PARAMETER_SETS, ParameterSet, SHORT_HASHES};

/// Of a polynomial that no kernel has written.
pub const ANYTHING: Bounds = Bounds::within(1 << 15);

/// The scheme only moves whole polynomials, so one can carry its bounds as its coefficients.
pub fn marked(bounds: Bounds) -> NttPoly {
    NttPoly(std::array::from_fn(|i| [bounds.lowest, bounds.highest][i % 2] as i16))
}

pub fn bounds_of(poly: &NttPoly) -> Bounds {
    let bounds = Bounds { lowest: poly.0[0].into(), highest: poly.0[N - 1].into() };
    let is_marked = bounds.lowest < bounds.highest && poly.0 == marked(bounds).0;
    if is_marked { bounds } else { ANYTHING }
}

#[track_caller]
pub fn require(found: Bounds, allowed: Bounds) {
    assert!(allowed.contains(found), "a kernel that needs {allowed:?} gets {found:?}");
}

/// Requires that the kernel was proved with such parameters.
#[track_caller]
pub fn require_proved(matches: impl Fn(ParameterSet) -> bool) {
    assert!(
        PARAMETER_SETS.into_iter().any(matches),
        "a kernel gets parameters or a scale for which it is not proved"
    );
}

/// The same for a hash of `len` bytes into `digest` bytes.
#[track_caller]
pub fn require_hash(function: HashFunction, len: usize, digest: usize) {
    let function = format!("{function:?}");
    require_proved(|set| {
        let short = SHORT_HASHES.map(|(function, rest, digest)| (function, 32 + rest, digest));
        let long = set.long_hashes().map(|(function, len)| (function, len, 32));
        let prfs = [set.eta1, set.eta2].map(|eta| ("J", 33, 64 * eta));
        [&short[..], &long, &prfs].concat().contains(&(&function, len, digest))
    });
}
