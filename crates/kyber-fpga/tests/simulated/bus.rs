//! Stalls and resets. The simulation itself checks the rules of the bus in every cycle.

use kyber_simd::Algorithm;
use support::subject::simulated::{Core, Op::*};
use support::{Stream, test_each_algorithm};

use crate::{ALL_OPS, Case, NO_SUITABLE_KEY};

test_each_algorithm!(
    #[ignore = "needs KYBER_FPGA"]
    stalls_change_no_reply
);

/// At 97 percent the bus is the slowest unit by far, so every buffer runs empty or full.
fn stalls_change_no_reply(algorithm: Algorithm) {
    for percent in [5, 30, 70, 97] {
        let options = [format!("+stall={percent}"), format!("+verilator+seed+{percent}")];
        let mut core = Core::start(algorithm, &[&options[0], &options[1]]);
        let case = Case::new(algorithm, &options[0]);
        case.check(&mut core, [KeyGen, ExportDk, Decaps, LoadEk, Encaps, LoadDk, Decaps, Zeroize]);
    }
}

#[test]
#[ignore = "needs KYBER_FPGA"]
fn a_reset_at_any_time_leaves_a_working_core_without_a_key() {
    let mut stream = Stream::new("resets");
    for (op, &algorithm) in ALL_OPS.into_iter().zip(Algorithm::ALL.iter().cycle()) {
        let case = Case::new(algorithm, "reset");
        let [_, length] = case.check(&mut Core::start(algorithm, &[]), [LoadDk, op]);
        let random: Vec<_> = (0..8).map(|_| u64::from_le_bytes(stream.array()) % length).collect();
        for cycle in (1..6).chain(random).chain(length - 4..length) {
            let mut core =
                Core::start(algorithm, &["+reset_request=2", &format!("+reset_cycle={cycle}")]);
            case.check(&mut core, [LoadDk]);
            let request = [&core.header(op), &case.packets(op).0[..]].concat();
            assert!(core.exchange(&request).is_empty(), "{op:?} ended before cycle {cycle}");
            assert_eq!(core.send(Encaps, &case.m), Err(NO_SUITABLE_KEY), "{op:?}, cycle {cycle}");
            case.check(&mut core, [KeyGen, Decaps]);
        }
    }
}

#[test]
#[ignore = "needs KYBER_FPGA"]
fn the_core_works_whatever_it_powers_up_with() {
    let case = Case::new(Algorithm::MlKem512, "power");
    for seed in 1..=40 {
        let mut core = Core::start(Algorithm::MlKem512, &[&format!("+verilator+seed+{seed}")]);
        assert_eq!(core.send(Encaps, &case.m), Err(NO_SUITABLE_KEY), "seed {seed}");
        case.check(&mut core, [KeyGen, Decaps]);
    }
}
