//! Each domain against plain integers, on random programs. A domain is unsound if it ever claims what one run contradicts.

use super::arithmetic::{self, Digit, Form, Meaning, check_lane, witness};
use super::parity::Parity;
use super::taint::{Tainted, TaintedByte};
use super::wires::{Wire, Wires};
use crate::contracts::Bounds;
use crate::refusal::attempt;
use crate::word::{A, B, C, Sign, Word};

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }
}

/// The 16-bit `values`, and after them those of 12 random operations of the kinds that kernels use.
fn run_program<W: Word>(seed: u64, mut values: Vec<W>) -> Vec<W> {
    const CONSTANTS: [i16; 10] = [0, 1, -1, 10, 16, 0xfff, 3329, -3327, 20_159, i16::MIN];
    let mut random = Random(seed);
    for _ in 0..12 {
        let [a, b] = [(); 2].map(|()| values[random.below(values.len())]);
        let k = a.like(CONSTANTS[random.below(CONSTANTS.len())] as u64);
        let (b, sign) = ([b, k][random.below(2)], [Sign::Signed, Sign::Unsigned][random.below(2)]);
        let product = || a.extend(32, sign) * b.extend(32, sign);
        values.push(match random.below(11) {
            0 => a + b,
            1 => a - b,
            2 => a * b,
            3 => product().slice(16, 16),
            4 => a * k - (product() + W::constant(1 << 14, 32)).slice(15, 16) * a.like(3329),
            5 => {
                product().slice(16, 16)
                    - ((a * b * a.like(-3327_i64 as u64)).extend(32, sign) * W::constant(3329, 32))
                        .slice(16, 16)
            }
            6 => a.shift_left(random.below(16) as u64),
            7 => a.shift_right(random.below(16) as u64, sign),
            8 => W::logic(random.below(256) as u8, [a, b, k]),
            9 => a.is_less(b, sign).select(a, k),
            _ => a.slice(0, 2).look_up(&[k, k.not(), a.like(7), k]),
        });
    }
    values
}

fn plain(values: &[u64]) -> Vec<Tainted> {
    values.iter().map(|&value| Tainted::constant(value, 16)).collect()
}

#[test]
fn bits_that_taint_leaves_unmarked_are_the_same_for_other_secrets() {
    let mut random = Random(1);
    for seed in 0..3000 {
        let masks = [0xffff, 0x00f0, 1 << random.below(16)];
        let values = masks.map(|_| random.below(1 << 16) as u16);
        let tainted = (0..3).map(|i| {
            let [value, secret] = [values[i], masks[i]].map(u16::to_le_bytes);
            Tainted::from_bytes(&[0, 1].map(|j| TaintedByte { value: value[j], secret: secret[j] }))
        });
        let others =
            [0, 1, 2].map(|i| u64::from(values[i] ^ masks[i] & random.below(1 << 16) as u16));
        for (found, other) in
            run_program(seed, tainted.collect()).iter().zip(run_program(seed, plain(&others)))
        {
            assert!(
                (0..16).all(|i| found
                    .bit(i)
                    .known()
                    .is_none_or(|bit| Some(bit) == other.bit(i).known())),
                "{seed}"
            );
        }
    }
}

/// Each atom asserts its own bounds on its witness, so this also tries those.
#[test]
fn sums_and_their_forms_agree_with_one_run() {
    let (mut finished, mut forms) = (0, 0);
    for seed in 0..100 {
        // Inputs that are ±1 modulo q make every form a constant, which the run's own value then has to be.
        let inputs = [(3329, 1), (9000, -1), (32_768, 1)].map(|(bound, c)| {
            let mut lanes = std::iter::repeat_with(|| {
                arithmetic::lane(Bounds::within(bound), &Form::constant(c))
            });
            lanes
                .find(|lane| (i64::from(witness(lane) as i16) - c) % 3329 == 0)
                .expect("the lanes never end")
        });
        let values = match attempt(|| run_program::<Wires<Digit>>(seed, inputs.to_vec())) {
            Ok(values) => values,
            Err(reason) => {
                // Refusing is always sound, and a random program may pass the checker's 64 bits.
                assert!(
                    ["no model", "with overflow", "64 bits"]
                        .iter()
                        .any(|cause| reason.contains(cause)),
                    "{seed}: {reason}"
                );
                continue;
            }
        };
        finished += 1;
        for (found, run) in
            values.iter().zip(run_program(seed, plain(&inputs.map(|lane| witness(&lane)))))
        {
            assert_eq!(Some(witness(found)), run.known(), "{seed}");
            let value = i64::from(witness(found) as i16);
            match check_lane(found, &Form::constant(value), Bounds::within(1 << 16)) {
                Ok(()) => forms += 1,
                Err(fault) => assert!(!fault.contains("standard"), "{seed}"),
            }
        }
    }
    assert!(
        finished > 70 && forms > 5 * finished,
        "{finished} programs finished, with {forms} forms"
    );
}

#[test]
fn a_sum_fits_a_lane_up_to_the_last_value() {
    let sum = |bound: i64| {
        let (x, y) = (Form::variable(), Form::variable());
        let sum = arithmetic::lane(Bounds::below(20_000), &x)
            + arithmetic::lane(Bounds::below(bound), &y);
        check_lane(&sum, &(&x + &y), Bounds::within(1 << 15))
    };
    assert_eq!(sum(12_769), Ok(()));
    assert!(sum(12_770).is_err_and(|fault| fault.contains("may overflow")));
}

#[test]
fn a_field_is_its_meaning_only_once_that_is_computed() {
    let (y, bounds) = (Form::variable(), Bounds::below(3329));
    let field = arithmetic::field(4, Meaning::Decompressed { d: 4 }, &y).extend(32, Sign::Unsigned);
    let decompress = |half: u64| (field * field.like(3329) + field.like(half)).slice(4, 16);
    assert_eq!(check_lane(&decompress(8), &y, bounds), Ok(()));
    assert!(check_lane(&decompress(7), &y, bounds).is_err());
    assert!(check_lane(&field.slice(0, 16), &y, bounds).is_err());
}

#[test]
fn only_the_ands_of_the_standard_are_known() {
    let logic =
        |table: u8, bits: [Parity; 3]| Wires::logic(table, bits.map(|bit| Wires::new(&[bit])))[0];
    let [a, b, c] = [(); 3].map(|()| Parity::variable());
    let (not_b, not_c) = (b.xor(Parity::ONE), c.xor(Parity::ONE));
    let v = Parity::define_chi(a, not_b, c);
    assert_eq!(logic(A ^ B & C, [a, b, c]), v);
    assert_eq!(logic(A ^ !(B | C), [a, not_c, not_b]), v);
    assert_eq!(logic(A ^ !B & C, [a, b, c]), v.xor(c));
    assert_eq!(logic(A & B, [a, b, c]), Parity::UNDEFINED);
    assert_eq!(logic(A ^ B, [Parity::UNDEFINED; 3]), Parity::UNDEFINED);
}
