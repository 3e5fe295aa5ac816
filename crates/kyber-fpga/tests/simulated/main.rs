//! The core in its simulation, which `checks/fpga/run` builds and names in `KYBER_FPGA`.
//!
//! That script also gives the core the published vectors and the conformance tests of the whole workspace.

mod blocks;
mod bus;
mod cycles;
mod keys;
mod refusals;
mod secrecy;
mod starved;
mod typed;

use kyber_simd::Algorithm;
use support::Stream;
use support::subject::simulated::{Core, Op};
use support::subject::{KeyPair, Sent, reference};

/// A key and an exchange with it, by the library.
struct Case {
    seed: [u8; 64],
    key: KeyPair,
    m: [u8; 32],
    sent: Sent,
}

impl Case {
    fn new(algorithm: Algorithm, label: &str) -> Self {
        let mut stream = Stream::new(label);
        let (seed, m) = (stream.array(), stream.array());
        let key = reference(algorithm).keys_from_seeds(&[seed]).remove(0);
        let sent = reference(algorithm).encapsulate_valid(&[&key.ek], &[m]).remove(0);
        Self { seed, key, m, sent }
    }

    /// The data of a request, and of its reply while this key is resident.
    fn packets(&self, op: Op) -> (Vec<u8>, Vec<u8>) {
        let Self { seed, key, m, sent } = self;
        match op {
            Op::KeyGen => (seed.to_vec(), key.ek.clone()),
            Op::LoadEk => (key.ek.clone(), Vec::new()),
            Op::LoadDk => (key.dk.clone(), Vec::new()),
            Op::Encaps => (m.to_vec(), [&sent.c[..], &sent.secret].concat()),
            Op::Decaps => (sent.c.clone(), sent.secret.to_vec()),
            Op::ExportDk => (Vec::new(), key.dk.clone()),
            Op::Zeroize => (Vec::new(), Vec::new()),
        }
    }

    /// Runs the commands, and returns the cycles of each once its reply is found right.
    fn check<const N: usize>(&self, core: &mut Core, ops: [Op; N]) -> [u64; N] {
        ops.map(|op| {
            let (request, reply) = self.packets(op);
            assert!(core.run(op, &request) == reply, "{core}: {op:?} in {ops:?}");
            core.simulator.cycles()
        })
    }
}

const ALL_OPS: [Op; 7] =
    [Op::KeyGen, Op::LoadEk, Op::LoadDk, Op::Encaps, Op::Decaps, Op::ExportDk, Op::Zeroize];

/// The statuses.
const BAD_HEADER: u64 = 1;
const WRONG_LENGTH: u64 = 2;
const NO_SUITABLE_KEY: u64 = 3;
const UNREDUCED_KEY: u64 = 4;
const INCONSISTENT_KEY: u64 = 5;

/// Runs `scenario` with `+option=FILE` among the options, and returns what the simulation wrote to that file.
fn recorded(
    algorithm: Algorithm,
    option: &str,
    others: &[&str],
    scenario: impl FnOnce(&mut Core),
) -> Vec<u8> {
    recorded_on("KYBER_FPGA", algorithm, option, others, scenario)
}

fn recorded_on(
    build_variable: &str,
    algorithm: Algorithm,
    option: &str,
    others: &[&str],
    scenario: impl FnOnce(&mut Core),
) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let option = format!("+{option}={}", file.path().display());
    scenario(&mut Core::start_from(build_variable, algorithm, &[&[&option[..]], others].concat()));
    let contents = std::fs::read(file).unwrap();
    assert!(!contents.is_empty(), "{option} wrote nothing");
    contents
}
