//! Theorem 7: no secret reaches a branch, an address or a division, in the jobs of `checks/constant-time`.
//!
//! The interpreter refuses all three. Sampling the matrix rightly branches on the public ρ, so this speaks of one public key.

use super::Statements;
use super::call::Argument::Text;
use crate::domains::taint::Tainted;
use crate::refusal::refuse;
use crate::x86::{Core, Memory};

type Call<'a> = super::Call<'a, Tainted>;

const ALGORITHMS: [&str; 6] =
    ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024", "Kyber512", "Kyber768", "Kyber1024"];

pub fn state(statements: &mut Statements<'_>) {
    for algorithm in ALGORITHMS {
        // The core decides the form of the four-way Keccak.
        for core in [Core::IceLake, Core::Zen4] {
            statements.add(&[7], format!("jobs {algorithm} {core:?}"), move |call: &mut Call| {
                (call.machine.core, call.machine.services) = (core, serve);
                call.run([Text(algorithm)]);
            });
        }
    }
}

fn serve(memory: &mut Memory<'_, Tainted>, function: &str, address: u64, len: u64) -> bool {
    let mut mark = |secret: u8| {
        let mut bytes = memory.read_all(address, len as usize);
        bytes.iter_mut().for_each(|byte| byte.secret = secret);
        memory.write(address, &bytes);
    };
    match function {
        "mark_secret" => mark(!0),
        "mark_public" => mark(0),
        "expect_secret" => {
            if memory.read_all(address, len as usize).iter().any(|byte| byte.secret == 0) {
                refuse("the checker has lost track of a secret");
            }
        }
        _ => return false,
    }
    true
}
