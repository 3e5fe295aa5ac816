//! Theorem 3: the permutations, and the hash functions at each length that ML-KEM and Kyber give them.

use std::ops::Range;

use super::call::Argument::{self, Number, Output, Text};
use super::call::{in_place, input, then};
use super::layouts::{string_of, transposed};
use super::{AVX2, AVX512, NEON, PORTABLE, SIMD128, Statements};
use crate::contracts::{PARAMETER_SETS, ParameterSet, SHORT_HASHES};
use crate::domains::parity::Parity as Bit;
use crate::domains::wires::{Wire, Wires};
use crate::refusal::{UNDEFINED_RESULT, refuse};
use crate::standard::fips202::{STATE, absorb, permute};
use crate::standard::fips203::hash;
use crate::word::Word;
use crate::x86::Core;

pub type Call<'a> = super::Call<'a, Wires<Bit>>;

/// The standard must have run before the code does, since it defines the variables.
pub fn state(statements: &mut Statements<'_>) {
    let backend = statements.backend;
    if backend == SIMD128 {
        groups(statements, "Cpu::permute_group", (1, 2), Core::IceLake);
    }
    if backend == AVX512 {
        groups(statements, "Cpu::permute_group Zen4", (1, 4), Core::Zen4);
        groups(statements, "Cpu::permute_both", (2, 4), Core::IceLake);
    }
    if backend == AVX512 || backend == AVX2 {
        groups(statements, "Cpu::permute_group", (1, 4), Core::IceLake);
        other_permutations(statements);
        batch_hashes(statements);
    }
    if backend != NEON && backend != SIMD128 {
        single_hashes(statements);
        PARAMETER_SETS.into_iter().for_each(|set| hashes_side_by_side(statements, set));
    }
}

pub fn any(bytes: usize) -> Vec<Bit> {
    (0..8 * bytes).map(|_| Bit::variable()).collect()
}

fn known(bytes: &[u8]) -> Vec<Bit> {
    bytes.iter().flat_map(|&byte| Wires::constant_byte(byte)).collect()
}

pub fn expect(found: &[Bit], wanted: &[Bit]) {
    if found != wanted {
        // This domain also calls an AND undefined if the standard has no such AND.
        let is_undefined = found.iter().zip(wanted).any(|(&a, &b)| a != b && a == Bit::UNDEFINED);
        refuse(match is_undefined {
            true => {
                format!("a result is not the standard's: a round is wrong, or {UNDEFINED_RESULT}")
            }
            false => "a result is not the standard's".into(),
        });
    }
}

/// Undefined bits up to a multiple of `bytes`, as Rust aligns a type.
fn aligned(mut bits: Vec<Bit>, bytes: usize) -> Vec<Bit> {
    bits.resize(bits.len().next_multiple_of(8 * bytes), Bit::UNDEFINED);
    bits
}

/// Each word of the `states` in turn.
fn interleaved(states: &[Vec<Bit>]) -> Vec<Bit> {
    (0..25)
        .flat_map(|word| states.iter().flat_map(move |state| &state[64 * word..][..64]))
        .copied()
        .collect()
}

fn any_states(count: usize) -> (Vec<Vec<Bit>>, Vec<Vec<Bit>>) {
    (0..count).map(|_| any(STATE / 8)).map(|state| (state.clone(), permute(&state))).unzip()
}

fn groups(statements: &mut Statements<'_>, title: &str, (count, ways): (usize, usize), core: Core) {
    statements.add(&[3], title, move |call: &mut Call| {
        let (states, permuted) = any_states(count * ways);
        let laid_out = |states: &[Vec<Bit>]| {
            states
                .chunks(ways)
                .flat_map(|group| aligned(interleaved(group), 64))
                .collect::<Vec<_>>()
        };
        call.machine.core = core;
        let [found] = call.bits([in_place(&laid_out(&states))]);
        expect(&found, &laid_out(&permuted));
    });
}

fn other_permutations(statements: &mut Statements<'_>) {
    for count in [0, 2] {
        statements.add(
            &[3],
            format!("Permute::permute_one blocks={count}"),
            move |call: &mut Call| {
                let (state, blocks) = (any(STATE / 8), any(136 * count));
                let wanted = blocks
                    .chunks(8 * 136)
                    .fold(permute(&state), |state, block| absorb(&state, block));
                let [found] = call.bits([in_place(&aligned(state, 32)), input(&blocks)]);
                expect(&found[..STATE], &wanted);
            },
        );
    }
    statements.add(&[3], "Wide::permute_wide", |call: &mut Call| {
        let width = call.backend.width;
        let (states, permuted) = any_states(width);
        // Block j of vector r has the states 8j + 2r and 8j + 2r + 1.
        let state_at =
            |place: usize| 8 * (place % (width / 4) / 2) + 2 * (place / (width / 4)) + place % 2;
        let plain = |states: &[Vec<Bit>]| {
            interleaved(
                &(0..width).map(|place| states[state_at(place)].clone()).collect::<Vec<_>>(),
            )
        };
        let [found, _] = call.bits([in_place(&plain(&states)), Output((25 + 10) * 8 * width)]);
        expect(&found, &plain(&permuted));
    });
}

fn single_hashes(statements: &mut Statements<'_>) {
    for (function, suffix, len) in SHORT_HASHES {
        statements.add(
            &[3],
            format!("Hasher::short_hash {function} of 32+{suffix}"),
            move |call: &mut Call| {
                let (seed, suffix) = (any(32), any(suffix));
                let wanted = hash(function, &[&seed[..], &suffix].concat(), len);
                let [found] =
                    call.bits([Text(function), input(&seed), input(&suffix), Output(len)]);
                expect(&found, &wanted);
            },
        );
    }
    for set in PARAMETER_SETS {
        let ParameterSet { k, eta1, .. } = set;
        for (purpose, etas) in [("keys", vec![eta1; 2 * k]), ("encryption", encryption_etas(set))] {
            statements.add(
                &[3],
                format!("Hasher::prf k={k} for {purpose}"),
                move |call: &mut Call| {
                    let (arguments, wanted) = prfs(call, &etas);
                    expect(call.run(arguments).concat().as_flattened(), &wanted);
                },
            );
        }
        let [(_, ek_len), ..] = set.long_hashes();
        statements.add(
            &[3],
            format!("Kernels::hash_public of {ek_len}"),
            move |call: &mut Call| {
                let ek = any(ek_len);
                let wanted = hash("H", &ek, 32);
                let [found] = call.bits([input(&ek), Output(32)]);
                expect(&found, &wanted);
            },
        );
        for (i, (function, len)) in set.long_hashes().into_iter().enumerate() {
            statements.add(
                &[3],
                format!("Hasher::start_long_hash k={k} number {i}: {function} of {len}"),
                move |call: &mut Call| {
                    let (arguments, wanted) = long_hash(function, len);
                    let [found] = call.bits(
                        arguments.into_iter().chain([then("Hasher::finish_long_hash"), Output(32)]),
                    );
                    expect(&found, &wanted);
                },
            );
        }
    }
}

fn encryption_etas(ParameterSet { k, eta1, eta2, .. }: ParameterSet) -> Vec<usize> {
    [vec![eta1; k], vec![eta2; k + 1]].concat()
}

/// The arguments of `prf` for any seed, and its outputs in a row (FIPS 203, equation 4.3).
///
/// The portable workspace has room for one output, so there each takes a call. The others get all in one call.
fn prfs(call: &Call, etas: &[usize]) -> (Vec<Argument<[Bit; 8]>>, Vec<Bit>) {
    let seed = any(32);
    let prf = |(n, eta): (u8, &usize)| hash("J", &[seed.clone(), known(&[n])].concat(), 64 * eta);
    let wanted = (0..).zip(etas).flat_map(prf).collect();
    let (room, mut arguments) = (if call.backend == PORTABLE { 1 } else { etas.len() }, Vec::new());
    for (first, etas) in (0..).step_by(room).zip(etas.chunks(room)) {
        arguments.extend((first > 0).then(|| then("Hasher::prf")));
        arguments.extend([input(&seed), Number(first), Number(etas.len())]);
        arguments.extend(etas.iter().map(|eta| Output(64 * eta)));
    }
    (arguments, wanted)
}

/// The arguments of `start_long_hash` and of `absorb` for any message in two pieces, and its digest.
fn long_hash(function: &'static str, len: usize) -> (Vec<Argument<[Bit; 8]>>, Vec<Bit>) {
    let message = any(len);
    let pieces =
        [&message[..256], &message[256..]].map(|piece| [then("Hasher::absorb"), input(piece)]);
    let arguments = [Text(function), Number(len)].into_iter().chain(pieces.into_iter().flatten());
    (arguments.collect(), hash(function, &message, 32))
}

/// The hashes of a decapsulation that checks its key. They share the lanes with each other and with one known matrix.
fn hashes_side_by_side(statements: &mut Statements<'_>, set: ParameterSet) {
    statements.add(
        &[3],
        format!("Hasher::start_long_hash k={} side by side", set.k),
        move |call: &mut Call| {
            let [(h, ek_len), _, (j, len)] = set.long_hashes();
            let ((mut arguments, ek_hash), (second, rejection)) =
                (long_hash(h, ek_len), long_hash(j, len));
            let (m_and_h, (prfs, noise)) = (any(64), prfs(call, &encryption_etas(set)));
            let wanted = [hash("G", &m_and_h, 64), noise, ek_hash, rejection].concat();

            arguments.extend([Text("Hasher::start_matrix"), input(&known(&[7; 32]))]);
            arguments.extend([then("Hasher::start_long_hash")].into_iter().chain(second));
            arguments.extend([
                then("Hasher::short_hash"),
                Text("G"),
                input(&m_and_h[..256]),
                input(&m_and_h[256..]),
                Output(64),
            ]);
            arguments.extend([then("Hasher::prf")].into_iter().chain(prfs));
            arguments.extend([
                then("Hasher::finish_long_hash"),
                Output(32),
                then("Hasher::finish_long_hash"),
                Output(32),
            ]);
            expect(call.run(arguments).concat().as_flattened(), &wanted);
        },
    );
}

fn batch_hashes(statements: &mut Statements<'_>) {
    // The sets of variables take much memory, so eight operations are unknowns at a time, and the others undefined.
    for first in (0..statements.backend.width).step_by(8) {
        let mut add = |function: &'static str,
                       parts: [usize; 2],
                       suffix: usize,
                       len: usize,
                       label: &str| {
            let title = format!(
                "Sponge::hash from lane {first}: {function} of {parts:?}+{suffix} to {len}{label}"
            );
            let prove = move |call: &mut Call| {
                batch_hash(call, first..first + 8, function, parts, suffix, len)
            };
            statements.add(&[3], title, prove).is_slow = first > 0 || parts[0] + parts[1] > 64;
        };
        for (function, rest, len) in SHORT_HASHES {
            add(function, [32, rest / 32 * 32], rest % 32, len, "");
        }
        add("J", [32, 0], 1, 64 * 2, "");
        add("J", [32, 0], 1, 64 * 3, "");
        for set in PARAMETER_SETS {
            let [(_, ek), (_, c), _] = set.long_hashes();
            add("H", [ek, 0], 0, 32, " as a key");
            add("H", [c, 0], 0, 32, "");
            add("J", [32, c], 0, 32, "");
        }
    }
}

/// The `parts` and the `suffix` are lengths in bytes. All operations share the suffix.
fn batch_hash(
    call: &mut Call,
    operations: Range<usize>,
    function: &'static str,
    parts: [usize; 2],
    suffix: usize,
    len: usize,
) {
    let (width, suffix) = (call.backend.width, any(suffix));
    let part = |i: usize, bytes: usize| {
        if operations.contains(&i) { any(bytes) } else { vec![Bit::UNDEFINED; 8 * bytes] }
    };
    let [first, second] = parts.map(|bytes| (0..width).map(|i| part(i, bytes)).collect::<Vec<_>>());
    let digest = |i: usize| hash(function, &[&first[i][..], &second[i], &suffix].concat(), len);
    let wanted: Vec<_> = operations.clone().flat_map(digest).collect();
    let parts = (input(&transposed(&first)), input(&transposed(&second)));
    let [found] =
        call.bits([Text(function), parts.0, parts.1, input(&suffix), Output(len * width)]);
    expect(&operations.flat_map(|i| string_of(&found, width, i)).collect::<Vec<_>>(), &wanted);
}
