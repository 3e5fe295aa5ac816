//! Sums and differences.

use crate::harness::{below, for_random, polys};
use crate::model::Coefficients;

#[test]
fn random_operands_up_to_half_the_range() {
    for_random(100, (polys(below(1 << 14)), polys(below(1 << 14))), |kernels, (f, g)| {
        let (mut sum, mut difference) = (*f, *f);
        kernels.add(&mut sum, g);
        kernels.subtract(&mut difference, g);
        let expected: [Coefficients; 2] =
            [1, -1].map(|sign| std::array::from_fn(|i| f[i] + sign * g[i]));
        assert_eq!([sum, difference], expected, "{}", kernels.name());
    });
}
