//! The scalar arithmetic, on all of its domain where that is small.

use kyber_core::backend::field::{self, Factor};
use kyber_workspace::scope;

use crate::model::{self, Q, reduce};

fn every_i16() -> impl Iterator<Item = i16> {
    scope::sweep(i16::MIN..=i16::MAX)
}

#[test]
fn constants() {
    assert_eq!(field::Q, Q);
    assert_eq!(reduce(field::MONTGOMERY_RADIX.value), reduce(1 << 16));
    assert_eq!(model::multiply(field::INVERSE_128.value, 128), 1);
    for i in 0..128 {
        assert_eq!(reduce(field::ZETAS[i].value), model::zeta(i), "ζ {i}");
        assert_eq!(reduce(field::GAMMAS[i].value), model::gamma(i), "γ {i}");
    }
}

#[test]
fn every_factor() {
    for constant in scope::sweep(-2 * Q..=2 * Q) {
        let factor = Factor::new(constant.into());
        assert_eq!(factor.value, model::centre(constant));
        let error = i32::from(factor.quotient) * i32::from(Q) - (i32::from(factor.value) << 15);
        assert!(2 * error.abs() <= Q.into(), "{factor:?}");
        assert_eq!(
            reduce(factor.times(Factor::new(-1000)).value),
            model::multiply(constant, -1000)
        );
        assert_eq!(reduce(factor.pow(11).value), model::power(constant, 11));
    }
}

/// All 2¹⁶ · q products.
#[test]
fn multiply() {
    for factor in scope::sweep(0..Q).map(|constant| Factor::new(constant.into())) {
        let is_right = |a: i16| {
            let (c, a) = (i32::from(field::multiply(a, factor)), i32::from(a));
            let q = i32::from(Q);
            // |c| ≤ q · (1/2 + |a|/2¹⁶), and |c| < q.
            (a * i32::from(factor.value) - c) % q == 0
                && c.abs() < q
                && c.abs() << 16 <= q * ((1 << 15) + a.abs())
        };
        assert_eq!(every_i16().find(|&a| !is_right(a)), None, "{factor:?}");
    }
}

/// The high half of the input only adds to the result, so every low half meets a few high ones.
#[test]
fn montgomery_reduce() {
    for high in [-(1 << 14), -5000, -1, 0, 1, 5000, (1 << 14) - 1] {
        for low in scope::sweep(0..=0xffff) {
            let a: i32 = (high << 16 | low).max(1 - (1 << 30));
            let c = i64::from(field::montgomery_reduce(a));
            assert_eq!(reduce(c << 16), reduce(a), "{a}");
            assert!(c.abs() << 16 <= i64::from(a.abs()) + (i64::from(Q) << 15), "{a} gives {c}");
        }
    }
}

#[test]
fn canonical() {
    for a in every_i16() {
        assert_eq!(field::canonical(a), reduce(a) as u16, "{a}");
    }
}

#[test]
fn compress_and_decompress() {
    for d in 1..=11 {
        for a in every_i16() {
            assert_eq!(field::compress(d, a), model::compress(d, a) as u16, "d = {d}, {a}");
        }
        for y in 0..1 << d {
            assert_eq!(field::decompress(d, y as u16), model::decompress(d, y), "d = {d}, {y}");
        }
    }
}
