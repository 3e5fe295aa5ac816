//! Runs arithmetic.cl with each schedule and reduction. Real keys come nowhere near the bounds that it tries.

use kyber_simd::Algorithm;
use kyber_simd::backend::Parameters;

use super::device;
use crate::driver::Driver;
use crate::pipeline::Transport;
use crate::records::Job;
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
            let (_, transpose) = source.split_once("#line 1 \"transpose.cl\"").unwrap();
            let source = [arithmetic, include_str!("arithmetic.cl"), transpose].concat();

            let mut driver = Driver::new(&device(), parameters, &source, 64).unwrap();
            driver.input(0, Job::Generate, ITEMS).unwrap();
            driver.start(0, Job::Generate, ITEMS).unwrap();
            let records = driver.wait(0).unwrap().records;
            for (item, passed) in records.chunks(Job::Generate.output_len(parameters)).enumerate() {
                for (check, passed) in CHECKS.iter().zip(passed.chunks(8)) {
                    assert_eq!(passed[0], 1, "{schedule}, {reduction}: {check}, item {item}");
                }
            }
        }
    }
}
