//! The simulated FPGA core as a subject of the shared tests. `KYBER_FPGA` names its program.
//!
//! It is sent raw packets, so that the core meets the invalid keys which the driver's types cannot hold.

use std::process::Command;
use std::{env, fmt};

use kyber_core::backend::{Family, Parameters};
use kyber_fpga::rand_core::TryRng;
use kyber_fpga::{Simulator, Transport};
use kyber_simd::{Algorithm, Error};

use super::{KeyPair, Sent, Subject};
use crate::{Exhausted, Tape};

/// The commands, by their numbers in a header.
#[expect(missing_docs, reason = "docs/fpga.md describes them")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    KeyGen = 1,
    LoadEk,
    LoadDk,
    Encaps,
    Decaps,
    ExportDk,
    Zeroize,
}

/// A reply's data, or the status with which the request was refused.
pub type Reply = Result<Vec<u8>, u64>;

/// A running simulation, and the algorithm that its headers name.
pub struct Core {
    /// The transport, which also counts the cycles.
    pub simulator: Simulator,
    /// A test may change this between commands.
    pub algorithm: Algorithm,
}

impl Core {
    /// Starts the program that `KYBER_FPGA` names, with `options`.
    pub fn start(algorithm: Algorithm, options: &[&str]) -> Self {
        Self::start_from("KYBER_FPGA", algorithm, options)
    }

    /// Starts the program that the environment's `variable` names.
    pub fn start_from(variable: &str, algorithm: Algorithm, options: &[&str]) -> Self {
        let program = env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set"));
        Self {
            simulator: Simulator::spawn(Command::new(program).args(options)).unwrap(),
            algorithm,
        }
    }

    /// The first beat of a request.
    pub fn header(&self, op: Op) -> [u8; 8] {
        let Parameters { k, family, .. } = Parameters::of(self.algorithm);
        [op as u8, k as u8, matches!(family, Family::Kyber).into(), 0, 0, 0, 0, 0]
    }

    /// Sends any beats at all, and returns those of the reply.
    pub fn exchange(&mut self, request: &[u8]) -> Vec<u8> {
        let mut reply = vec![0; 4096];
        let len = self.simulator.exchange(request, &mut reply).unwrap();
        reply[..len].to_vec()
    }

    /// Sends a request with any header, and checks that a refusal comes alone.
    pub fn send_with_header(&mut self, header: [u8; 8], data: &[u8]) -> Reply {
        let reply = self.exchange(&[&header, data].concat());
        let (data, &status) = reply.split_last_chunk().expect("a status");
        match u64::from_le_bytes(status) {
            0 => Ok(data.to_vec()),
            status if data.is_empty() => Err(status),
            status => panic!("{self}: data came with status {status}"),
        }
    }

    /// Sends a command with its data.
    pub fn send(&mut self, op: Op, data: &[u8]) -> Reply {
        self.send_with_header(self.header(op), data)
    }

    /// Sends a command that must succeed.
    pub fn run(&mut self, op: Op, data: &[u8]) -> Vec<u8> {
        self.send(op, data).unwrap_or_else(|status| panic!("{self}: {op:?} gave status {status}"))
    }

    /// Loads a key, and names a refusal as the library does.
    fn load(&mut self, op: Op, key: &[u8], expected: usize) -> Result<(), Error> {
        match self.send(op, key) {
            Ok(_) => Ok(()),
            Err(2) => Err(Error::Length { expected, found: key.len() }),
            Err(4) => Err(Error::UnreducedKey),
            Err(5) => Err(Error::InconsistentKey),
            Err(status) => panic!("{self}: {op:?} gave status {status}"),
        }
    }

    fn encapsulate_to_resident(&mut self, rng: &mut Tape<'_>) -> Result<Sent, Exhausted> {
        let reply = self.run(Op::Encaps, &draw::<32>(rng)?);
        let (c, &secret) = reply.split_last_chunk().unwrap();
        Ok(Sent { c: c.to_vec(), secret })
    }
}

fn draw<const N: usize>(rng: &mut Tape<'_>) -> Result<[u8; N], Exhausted> {
    let mut bytes = [0; N];
    rng.try_fill_bytes(&mut bytes).map(|()| bytes)
}

impl Subject for Core {
    fn keys_from_seeds(&mut self, seeds: &[[u8; 64]]) -> Vec<KeyPair> {
        let pair = |seed: &[u8; 64]| KeyPair {
            ek: self.run(Op::KeyGen, seed),
            dk: self.run(Op::ExportDk, &[]),
        };
        seeds.iter().map(pair).collect()
    }

    fn generate(&mut self, count: usize, rng: &mut Tape<'_>) -> Result<Vec<KeyPair>, Exhausted> {
        let seeds: Result<Vec<_>, _> = (0..count).map(|_| draw(rng)).collect();
        Ok(self.keys_from_seeds(&seeds?))
    }

    fn encapsulate(
        &mut self,
        eks: &[&[u8]],
        rng: &mut Tape<'_>,
    ) -> Result<Vec<Result<Sent, Error>>, Exhausted> {
        let len = Parameters::of(self.algorithm).encapsulation_key_len();
        let each = |ek: &&[u8]| match self.load(Op::LoadEk, ek, len) {
            Ok(()) => self.encapsulate_to_resident(rng).map(Ok),
            Err(error) => Ok(Err(error)),
        };
        eks.iter().map(each).collect()
    }

    fn encapsulate_prepared(
        &mut self,
        ek: &[u8],
        count: usize,
        rng: &mut Tape<'_>,
    ) -> Result<Vec<Sent>, Exhausted> {
        self.run(Op::LoadEk, ek);
        (0..count).map(|_| self.encapsulate_to_resident(rng)).collect()
    }

    fn decapsulate(&mut self, pairs: &[(&[u8], &[u8])]) -> Vec<[u8; 32]> {
        let with_one_key = |pairs: &[(&[u8], &[u8])]| {
            let ciphertexts: Vec<_> = pairs.iter().map(|pair| pair.1).collect();
            self.decapsulate_prepared(pairs[0].0, &ciphertexts)
        };
        pairs.chunk_by(|a, b| a.0 == b.0).flat_map(with_one_key).collect()
    }

    fn decapsulate_prepared(&mut self, dk: &[u8], ciphertexts: &[&[u8]]) -> Vec<[u8; 32]> {
        self.run(Op::LoadDk, dk);
        ciphertexts.iter().map(|c| self.run(Op::Decaps, c).try_into().unwrap()).collect()
    }

    fn check_expanded_key(&mut self, dk: &[u8]) -> Option<Result<(), Error>> {
        Some(self.load(Op::LoadDk, dk, Parameters::of(self.algorithm).expanded_key_len()))
    }
}

impl fmt::Display for Core {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on the simulated core", self.algorithm)
    }
}
