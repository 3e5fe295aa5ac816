//! A bad header, length or key gets its status alone, and the core is ready for the next request.

use kyber_core::backend::Parameters;
use kyber_simd::Algorithm;
use sha3::{Digest, Sha3_256};
use support::fixtures::set_coefficient;
use support::subject::simulated::{Core, Op::*};
use support::test_each_algorithm;

use crate::{
    ALL_OPS, BAD_HEADER, Case, INCONSISTENT_KEY, NO_SUITABLE_KEY, UNREDUCED_KEY, WRONG_LENGTH,
};

test_each_algorithm!(
    #[ignore = "needs KYBER_FPGA"]
    wrong_lengths,
    #[ignore = "needs KYBER_FPGA"]
    invalid_private_keys,
);

#[test]
#[ignore = "needs KYBER_FPGA"]
fn a_bad_header_leaves_the_key() {
    let case = Case::new(Algorithm::MlKem768, "headers");
    let mut core = Core::start(Algorithm::MlKem768, &["+stall=20"]);
    case.check(&mut core, [LoadDk]);
    for op in ALL_OPS {
        let commands = (8..=255).chain([0]).map(|command| (0, command));
        let ranks = (5..=255).chain([1]).chain((op != Zeroize).then_some(0)).map(|k| (1, k));
        let stray_bits = (17..64).map(|bit| (bit / 8, 1 << (bit % 8)));
        for (i, (byte, value)) in commands.chain(ranks).chain(stray_bits).enumerate() {
            let mut header = core.header(op);
            header[byte] = value;
            // The data is valid headers, in case any of it were taken for one.
            let data = core.header(Zeroize).repeat(i % 4);
            assert_eq!(core.send_with_header(header, &data), Err(BAD_HEADER), "{header:?}");
        }
    }
    case.check(&mut core, [Decaps]);

    assert_eq!(core.send_with_header([Zeroize as u8, 0, 0, 0, 0, 0, 0, 0], &[]), Ok(Vec::new()));
    assert_eq!(core.send(Decaps, &case.sent.c), Err(NO_SUITABLE_KEY));
}

fn wrong_lengths(algorithm: Algorithm) {
    let case = Case::new(algorithm, "lengths");
    for stall in ["+stall=0", "+stall=50"] {
        let mut core = Core::start(algorithm, &[stall]);
        for op in ALL_OPS {
            let valid = case.packets(op).0;
            let beats = valid.len() / 8;
            let near = (1..=4).flat_map(|by| [beats.saturating_sub(by), beats + by]);
            let replaces_key = matches!(op, KeyGen | LoadEk | LoadDk);
            case.check(&mut core, [LoadDk]);
            for wrong in near.chain([0, 1, beats / 2, beats + 600]).filter(|&n| n != beats) {
                let mut data = [valid.clone(), core.header(Zeroize).repeat(600)].concat();
                data.truncate(8 * wrong);
                assert_eq!(core.send(op, &data), Err(WRONG_LENGTH), "{op:?} of {wrong} beats");
                if replaces_key {
                    assert_eq!(core.send(Encaps, &case.m), Err(NO_SUITABLE_KEY), "{op:?}");
                    case.check(&mut core, [LoadEk]);
                }
            }
            case.check(&mut core, [if replaces_key { Encaps } else { Decaps }]);
        }
    }
}

fn invalid_private_keys(algorithm: Algorithm) {
    let case = Case::new(algorithm, "invalid");
    let mut core = Core::start(algorithm, &[]);
    let mut refuse = |op, key: &[u8], status| {
        case.check(&mut core, [LoadEk]);
        assert_eq!(core.send(op, key), Err(status));
        assert_eq!(core.send(Encaps, &case.m), Err(NO_SUITABLE_KEY));
    };

    let (ek_start, hash_start) = (384 * Parameters::of(algorithm).k, case.key.dk.len() - 64);
    for position in [ek_start, hash_start - 1].into_iter().chain(hash_start..hash_start + 32) {
        let mut dk = case.key.dk.clone();
        dk[position] ^= 1 << (position % 8);
        refuse(LoadDk, &dk, INCONSISTENT_KEY);
    }

    // The hash is checked before the modulus, as the library does.
    let mut dk = case.key.dk.clone();
    set_coefficient(&mut dk[ek_start..], 256 * Parameters::of(algorithm).k - 1, 3329);
    refuse(LoadDk, &dk, INCONSISTENT_KEY);
    let hash = Sha3_256::digest(&dk[ek_start..hash_start]);
    dk[hash_start..][..32].copy_from_slice(&hash);
    refuse(LoadDk, &dk, UNREDUCED_KEY);
    refuse(LoadEk, &dk[ek_start..hash_start], UNREDUCED_KEY);
}
