//! The life of the resident key.

use kyber_core::backend::Parameters;
use kyber_simd::Algorithm;
use support::fixtures::set_coefficient;
use support::subject::reference;
use support::subject::simulated::{Core, Op, Op::*};
use support::{Stream, test_each_algorithm};

use crate::{ALL_OPS, Case, NO_SUITABLE_KEY};

test_each_algorithm!(
    #[ignore = "needs KYBER_FPGA"]
    an_unreduced_secret_is_reduced
);

/// Any command may follow any other, of the same algorithm or another, and finds nothing of it left over.
#[test]
#[ignore = "needs KYBER_FPGA"]
fn commands_in_a_random_order() {
    let cases: Vec<_> = Algorithm::ALL.iter().map(|&a| (a, Case::new(a, a.name()))).collect();
    let mut core = Core::start(Algorithm::MlKem512, &[]);
    let mut stream = Stream::new("order");
    let mut resident: Option<(usize, Op)> = None;
    for _ in 0..600 {
        let [op, choice, stay] = stream.array::<3>().map(usize::from);
        let op = ALL_OPS[op % ALL_OPS.len()];
        let uses_key = matches!(op, Encaps | Decaps | ExportDk);
        let index = match resident {
            Some((index, _)) if uses_key && stay % 4 != 0 => index,
            _ => choice % cases.len(),
        };
        let (algorithm, case) = &cases[index];
        core.algorithm = *algorithm;

        let is_suitable =
            resident.is_some_and(|(i, by)| i == index && (by != LoadEk || op == Encaps));
        if uses_key && !is_suitable {
            assert_eq!(core.send(op, &case.packets(op).0), Err(NO_SUITABLE_KEY), "{core}: {op:?}");
            continue;
        }
        case.check(&mut core, [op]);
        if !uses_key {
            resident = (op != Zeroize).then_some((index, op));
        }
    }
}

fn an_unreduced_secret_is_reduced(algorithm: Algorithm) {
    let case = Case::new(algorithm, "unreduced");
    let (mut unreduced, mut reduced) = (case.key.dk.clone(), case.key.dk.clone());
    let last = 256 * Parameters::of(algorithm).k - 1;
    for (index, value) in [(0, 3329), (77, 3330), (last, 4095)] {
        set_coefficient(&mut unreduced, index, value);
        set_coefficient(&mut reduced, index, value - 3329);
    }
    let mut core = Core::start(algorithm, &[]);
    core.run(LoadDk, &unreduced);
    assert!(core.run(ExportDk, &[]) == reduced);
    let expected = reference(algorithm).decapsulate(&[(&unreduced, &case.sent.c)]);
    assert_eq!(core.run(Decaps, &case.sent.c), expected[0]);
}
