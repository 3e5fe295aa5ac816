//! Runs arithmetic.cl with each schedule and reduction. Real keys come nowhere near the bounds that it tries.

use kyber_simd::Algorithm;
use kyber_simd::backend::Parameters;

use super::device;
use crate::driver::Driver;
use crate::records::Kernel;
use crate::{NttSchedule, Options, Reduction, program};

/// `ITEMS` in arithmetic.cl.
const ITEMS: usize = 256;
const CHECKS: [&str; 5] = ["reductions", "compression", "the NTT", "products", "the inverse NTT"];

#[test]
#[ignore = "needs an OpenCL device"]
fn every_build_is_exact_up_to_its_bounds() {
    let parameters = Parameters::of(Algorithm::MlKem1024);
    for &schedule in NttSchedule::ALL {
        for &reduction in Reduction::ALL {
            let options = Options { schedule, reduction, ..Options::default() };
            let source = program::source(parameters, options, device().is_gpu());
            let (arithmetic, _) = source.split_once("#line 1 \"encode.cl\"").unwrap();
            let source = [arithmetic, include_str!("arithmetic.cl")].concat();

            let mut driver = Driver::new(&device(), parameters, &source, 64).unwrap();
            driver.buffers(0, Kernel::Generate, ITEMS).unwrap();
            driver.start(0, Kernel::Generate, ITEMS).unwrap();
            driver.wait(0).unwrap();
            let (_, output) = driver.buffers(0, Kernel::Generate, ITEMS).unwrap();
            for item in 0..ITEMS {
                let mut passed = [0; 8 * CHECKS.len()];
                Kernel::Generate.layouts(parameters).1.read(output, item, &mut passed);
                for (check, passed) in CHECKS.iter().zip(passed.chunks(8)) {
                    assert_eq!(passed[0], 1, "{schedule}, {reduction}: {check}, item {item}");
                }
            }
        }
    }
}
