//! No secret changes what the core does in any cycle, and none outlasts a wipe.

use kyber_core::backend::Parameters;
use kyber_simd::Algorithm;
use sha3::{Digest, Sha3_256};
use support::fixtures::set_coefficient;
use support::subject::simulated::{Core, Op, Op::*};
use support::{Stream, test_each_algorithm};

use crate::{Case, recorded, recorded_on};

test_each_algorithm!(
    #[ignore = "needs KYBER_FPGA"]
    traces_depend_on_rho_alone,
    #[ignore = "needs KYBER_FPGA"]
    a_wipe_leaves_nothing,
    #[ignore = "needs KYBER_FPGA"]
    a_new_key_leaves_nothing_of_the_old,
);

/// Requests that have one rho and nothing else in common.
struct Secrets {
    seed: [u8; 64],
    dk: Vec<u8>,
    m: [u8; 32],
    /// The ciphertext is changed at this byte, if any.
    fault: Option<usize>,
}

impl Secrets {
    /// Rho fixes d, so key generation varies only z. Variants 0 and 1 load the true key, and 2 and 3 random ones.
    fn new(algorithm: Algorithm, variant: usize) -> Self {
        let Case { mut seed, key, sent, .. } = Case::new(algorithm, "one rho");
        let mut stream = Stream::new(&format!("variant {variant}"));
        let (mut dk, k) = (key.dk, Parameters::of(algorithm).k);
        let hash_start = dk.len() - 64;
        for index in (0..2 * 256 * k).filter(|_| variant > 1) {
            set_coefficient(&mut dk, index, u16::from_le_bytes(stream.array()) % 3329);
        }
        let hash = Sha3_256::digest(&dk[384 * k..hash_start]);
        dk[hash_start..].copy_from_slice(&[&hash[..], &stream.array::<32>()].concat());
        seed[32..].copy_from_slice(&stream.array::<32>());
        let fault = [None, Some(sent.c.len() - 1), None, Some(0)][variant];
        Self { seed, dk, m: stream.array(), fault }
    }

    /// Returns the ciphertext and whether it was accepted.
    fn exchange(&self, core: &mut Core) -> (Vec<u8>, bool) {
        core.run(KeyGen, &self.seed);
        core.run(LoadDk, &self.dk);
        let mut c = core.run(Encaps, &self.m);
        let secret = c.split_off(c.len() - 32);
        self.fault.inspect(|&byte| c[byte] ^= 1);
        let accepted = core.run(Decaps, &c) == secret;
        core.run(ExportDk, &[]);
        (c, accepted)
    }
}

/// `activity` records every unit, and so says more than the bus does.
fn traces_depend_on_rho_alone(algorithm: Algorithm) {
    for (trace, stall) in
        [("handshakes", "+stall=0"), ("handshakes", "+stall=40"), ("activity", "+stall=0")]
    {
        let record = |variant| {
            recorded(algorithm, trace, &[stall], |core| {
                assert_eq!(Secrets::new(algorithm, variant).exchange(core).1, variant == 0);
            })
        };
        let first = record(0);
        assert!((1..4).all(|variant| record(variant) == first), "{trace} with {stall}");
    }
}

/// Compares every bit of the simulation after `ending`, which follows a valid and an invalid exchange.
fn dumps_are_equal(
    algorithm: Algorithm,
    options: &[&str],
    ending: impl Fn(&mut Core, &[u8]),
) -> bool {
    let [first, second] = [0, 3].map(|variant| {
        recorded(algorithm, "dump", options, |core| {
            let (c, _) = Secrets::new(algorithm, variant).exchange(core);
            ending(core, &c);
        })
    });
    first == second
}

fn a_wipe_leaves_nothing(algorithm: Algorithm) {
    assert!(!dumps_are_equal(algorithm, &[], |_, _| ()), "the dump does not show the key");
    assert!(dumps_are_equal(algorithm, &[], |core, _| drop(core.run(Zeroize, &[]))), "ZEROIZE");
    assert!(
        dumps_are_equal(algorithm, &[], |core, _| assert!(core.send(LoadEk, &[0; 8]).is_err())),
        "a refused key"
    );

    // These catch the pipelines full of decryption, and then of encryption.
    for cycle in [300, 1000] {
        let reset = ["+reset_request=6", &format!("+reset_cycle={cycle}")];
        let interrupted = |core: &mut Core, c: &[u8]| {
            assert!(core.exchange(&[&core.header(Decaps), c].concat()).is_empty());
        };
        assert!(dumps_are_equal(algorithm, &reset, interrupted), "a reset in cycle {cycle}");
    }
}

/// DSP multipliers have registers of their own.
#[test]
#[ignore = "needs KYBER_FPGA_SEALED"]
fn a_wipe_leaves_nothing_in_the_sealed_build() {
    let algorithm = Algorithm::MlKem768;
    let dump = |variant, wipe: bool| {
        recorded_on("KYBER_FPGA_SEALED", algorithm, "dump", &[], |core| {
            let Secrets { dk, m, .. } = Secrets::new(algorithm, variant);
            core.run(LoadDk, &dk);
            let reply = core.run(Encaps, &m);
            core.run(Decaps, &reply[..reply.len() - 32]);
            if wipe {
                core.run(Zeroize, &[]);
            }
        })
    };
    assert!(dump(0, false) != dump(3, false), "the dump does not show the key");
    assert!(dump(0, true) == dump(3, true));
}

/// The new key has the lowest rank, so that it overwrites the least. Public values such as the old t may stay, so
/// only the private parts of the old keys differ.
fn a_new_key_leaves_nothing_of_the_old(algorithm: Algorithm) {
    let (old, new) = (Case::new(algorithm, "old"), Case::new(Algorithm::MlKem512, "new"));
    let dump = |variant: u8, op: Op| {
        let mut dk = old.key.dk.clone();
        let (z_start, s_len) = (dk.len() - 32, 384 * Parameters::of(algorithm).k);
        dk[..s_len].copy_from_slice(&Stream::new(&format!("s {variant}")).bytes(s_len));
        dk[z_start..].fill(variant);
        recorded(algorithm, "dump", &[], |core| {
            core.run(LoadDk, &dk);
            core.run(Encaps, &[variant; 32]);
            core.run(Decaps, &old.sent.c);
            core.algorithm = Algorithm::MlKem512;
            new.check(core, [op]);
        })
    };
    for op in [KeyGen, LoadEk, LoadDk] {
        assert!(dump(0, op) == dump(1, op), "{op:?}");
    }
}
