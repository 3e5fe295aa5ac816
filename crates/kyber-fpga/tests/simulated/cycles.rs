//! Counts the cycles of docs/fpga.md, and holds them to their limits. `KYBER_FPGA_BUILD` says which limits.

use kyber_core::backend::{Family, Parameters};
use kyber_simd::Algorithm;
use support::subject::simulated::{Core, Op::*};

use crate::Case;

const KEYS: u64 = 100;

/// These are for key generation, loading a public key and encapsulating to it, and decapsulation, at each rank.
const COMPACT: [[u64; 3]; 3] = [[860, 1310, 1890], [1300, 1720, 2350], [2060, 2410, 3040]];
const FAST: [[u64; 3]; 3] = [[590, 960, 1340], [880, 1240, 1580], [1440, 1820, 1930]];

/// Round 3 hashes more.
const ROUND_3_EXTRA: [u64; 3] = [0, 160, 50];

#[test]
#[ignore = "needs KYBER_FPGA"]
fn the_means_are_within_their_limits() {
    let build = std::env::var("KYBER_FPGA_BUILD").expect("KYBER_FPGA_BUILD");
    let limits = [("compact", COMPACT), ("fast", FAST)].into_iter().find(|each| each.0 == build);
    let (_, limits) = limits.expect("compact or fast");

    for &algorithm in Algorithm::ALL {
        let mut core = Core::start(algorithm, &[]);
        let mut totals = [0; 4];
        for key in 0..KEYS {
            let case = Case::new(algorithm, &format!("key {key}"));
            let [keygen, decaps, again, load, encaps] =
                case.check(&mut core, [KeyGen, Decaps, Encaps, LoadEk, Encaps]);
            let counts = [keygen, load + encaps, decaps, again];
            totals = std::array::from_fn(|i| totals[i] + counts[i]);
        }
        let [keygen, encaps, decaps, again] = totals.map(|total| total.div_ceil(KEYS));
        eprintln!("{build} {algorithm}: {keygen} / {encaps} / {decaps}, and ENCAPS alone {again}");

        let Parameters { k, family, .. } = Parameters::of(algorithm);
        for (i, mean) in [keygen, encaps, decaps].into_iter().enumerate() {
            let limit =
                limits[k - 2][i] + ROUND_3_EXTRA[i] * u64::from(matches!(family, Family::Kyber));
            assert!(mean <= limit, "{build} {algorithm}: {mean} cycles, where {limit} are allowed");
        }
    }
}
