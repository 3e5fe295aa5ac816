//! Theorems 1, 2, 5 and 8, for one operation at a time.

use super::call::Argument::{self, Number, Output, Text};
use super::call::{in_place, input};
use super::polynomials::*;
use super::{PORTABLE, Statements};
use crate::contracts::{DECODED, MULTIPLICAND, PARAMETER_SETS, ParameterSet, REDUCED, TRANSFORMED};
use crate::domains::arithmetic::{Digit, Form};
use crate::domains::wires::{Wire, Wires};
use crate::standard::fips203::{add, inner_product, inverse_ntt, ntt, power, sample_ntt, scale};
use crate::word::Word;

type Call<'a> = super::Call<'a, Wires<Digit>>;

/// How a row is handed to a product. Only the portable backend takes the last two forms.
#[derive(Clone, Copy, Debug)]
enum Row {
    Decoded,
    Encoded,
    /// Row `i` of the matrix of [`RHO`], or of its transpose.
    Unsampled {
        i: usize,
        is_transposed: bool,
    },
}

/// Sampling branches on ρ, so the statements on unsampled rows speak of this one.
const RHO: [u8; 32] = [7; 32];

pub fn state(statements: &mut Statements<'_>) {
    transforms(statements);
    multiplicands(statements);
    for set in PARAMETER_SETS {
        products(statements, set, Row::Decoded);
        if statements.backend == PORTABLE {
            products(statements, set, Row::Encoded);
            unsampled_products(statements, set);
        }
    }
}

fn transforms(statements: &mut Statements<'_>) {
    statements.add(&[1], "Ntt::ntt", |call: &mut Call| {
        let f = any();
        let [f_hat] = call.bits([input(&lanes(&f, REDUCED)), Output(POLY_BYTES)]);
        expect_lanes(&f_hat, &ntt(&f), TRANSFORMED);
    });
    statements.add(&[1], "Ntt::inverse_ntt", |call: &mut Call| {
        let f_hat = any();
        let [f] = call.bits([input(&lanes(&f_hat, REDUCED)), Output(POLY_BYTES)]);
        expect_lanes(&f, &inverse_ntt(&f_hat), REDUCED);
    });
    statements.add(&[5], "Kernels::decode", |call: &mut Call| {
        let f_hat = any();
        let [decoded] = call.bits([input(&encoded(&f_hat)), Output(POLY_BYTES)]);
        expect_lanes(&decoded, &f_hat, DECODED);
    });
}

fn multiplicands(statements: &mut Statements<'_>) {
    statements.add(&[2], "Kernels::prepare_multiplicand", |call: &mut Call| {
        fill_vector(call, |call, vector, i| {
            let g_hat = any();
            let [vector] =
                call.bits([input(&lanes(&g_hat, TRANSFORMED)), in_place(vector), Number(i)]);
            (vector, g_hat)
        });
    });
    for set in PARAMETER_SETS {
        let ParameterSet { k, eta1, du, .. } = set;
        for encoded_len in [0, 32 * 12] {
            let title = format!("Kernels::prepare_noise k={k} encoded={}", encoded_len > 0);
            statements.add(&[1, 2, 5], title, move |call: &mut Call| {
                fill_vector(call, |call, vector, i| {
                    let s = any();
                    let [vector, bytes] = call.bits([
                        input(&noise(eta1, &s)),
                        in_place(vector),
                        Number(i),
                        Output(encoded_len),
                    ]);
                    let s_hat = ntt(&s);
                    if encoded_len > 0 {
                        expect_fields(12, &bytes, &s_hat);
                    }
                    (vector, s_hat)
                });
            });
        }
        statements.add(
            &[1, 2, 5],
            format!("Kernels::prepare_compressed k={k}"),
            move |call: &mut Call| {
                fill_vector(call, |call, vector, i| {
                    let u = any();
                    let [vector] = call.bits([
                        Number(du),
                        input(&compressed(du, &u)),
                        in_place(vector),
                        Number(i),
                    ]);
                    (vector, ntt(&u))
                });
            },
        );
    }
}

/// Has `prepare` write each entry of a vector in turn, and say which polynomial that is. All must be there in the end.
fn fill_vector(
    call: &mut Call,
    prepare: impl Fn(&mut Call, &[Digit], usize) -> (Vec<Digit>, Poly),
) {
    const LARGEST_RANK: usize = 4;
    let lanes_per_entry = multiplicand(call, &any()).len();
    let (mut vector, mut wanted) =
        (vec![Digit::UNDEFINED; 16 * lanes_per_entry * LARGEST_RANK], Vec::new());
    for i in 0..LARGEST_RANK {
        let (written, g_hat) = prepare(call, &vector, i);
        vector = written;
        wanted.extend(multiplicand(call, &g_hat));
    }
    expect_lanes(&vector, &wanted, MULTIPLICAND);
}

/// The lanes in which this backend holds `g_hat` as a multiplicand.
fn multiplicand(call: &Call, g_hat: &[Form]) -> Vec<Form> {
    if call.backend == PORTABLE { scale(g_hat, power(2, 16)) } else { for_dot_products(g_hat) }
}

/// Any row and any vector, as the first arguments of a product, and that product.
fn operands(call: &Call, k: usize, form: Row) -> (Vec<Argument<[Digit; 8]>>, Poly) {
    let (mut row, vector) = (any_vector(k), any_vector(k));
    let mut arguments = match form {
        Row::Decoded => vec![Text("decoded"), input(&lanes(&row.concat(), DECODED))],
        Row::Encoded => vec![Text("encoded"), input(&encoded(&row.concat()))],
        Row::Unsampled { i, is_transposed } => {
            // Â[i, j] is SampleNTT(ρ ‖ j ‖ i), by line 5 of Algorithm 13.
            let suffix = |j: u8| if is_transposed { [i as u8, j] } else { [j, i as u8] };
            row = (0..k as u8).map(|j| sample_ntt(&[&RHO[..], &suffix(j)].concat())).collect();
            let rho = Argument::Input(RHO.map(Wires::constant_byte).into());
            vec![Text("unsampled"), rho, Number(is_transposed.into()), Number(i), Number(k)]
        }
    };
    let held: Vec<_> = vector.iter().flat_map(|g_hat| multiplicand(call, g_hat)).collect();
    arguments.push(input(&lanes(&held, MULTIPLICAND)));
    (arguments, inner_product(&row, &vector))
}

fn title(kernel: &str, k: usize, row: Row) -> String {
    format!("Kernels::{kernel} k={k} {row:?}")
}

fn products(statements: &mut Statements<'_>, set: ParameterSet, row: Row) {
    product_alone(statements, set, row);
    product_for_t(statements, set, row);
    product_for_u(statements, set, row);
    products_with_message(statements, set, row);
}

/// Key generation multiplies by each row of Â, and encryption by each row of Âᵀ.
fn unsampled_products(statements: &mut Statements<'_>, set: ParameterSet) {
    product_alone(statements, set, Row::Unsampled { i: 0, is_transposed: false });
    for i in 0..set.k {
        product_for_t(statements, set, Row::Unsampled { i, is_transposed: false });
        product_for_u(statements, set, Row::Unsampled { i, is_transposed: true });
    }
}

fn product_alone(statements: &mut Statements<'_>, ParameterSet { k, .. }: ParameterSet, row: Row) {
    statements.add(&[2], title("inner_product", k, row), move |call: &mut Call| {
        let (operands, product) = operands(call, k, row);
        let [h_hat] = call.bits(operands.into_iter().chain([Output(POLY_BYTES)]));
        expect_lanes(&h_hat, &product, REDUCED);
    });
}

/// Lines 18 and 19 of Algorithm 13.
fn product_for_t(statements: &mut Statements<'_>, set: ParameterSet, row: Row) {
    let ParameterSet { k, eta1, .. } = set;
    statements.add(&[1, 2, 5], title("encode_product", k, row), move |call: &mut Call| {
        let ((operands, product), e) = (operands(call, k, row), any());
        let [bytes] =
            call.bits(operands.into_iter().chain([input(&noise(eta1, &e)), Output(32 * 12)]));
        expect_fields(12, &bytes, &add(&product, &ntt(&e)));
    });
}

/// Lines 19 and 22 of Algorithm 14.
fn product_for_u(statements: &mut Statements<'_>, set: ParameterSet, row: Row) {
    let ParameterSet { k, eta2, du, .. } = set;
    statements.add(&[1, 2, 5], title("compress_product u", k, row), move |call: &mut Call| {
        let ((operands, product), e1) = (operands(call, k, row), any());
        let rest = [input(&noise(eta2, &e1)), input(&[]), Number(du), Output(32 * du)];
        let [c1] = call.bits(operands.into_iter().chain(rest));
        expect_fields(du, &c1, &add(&inverse_ntt(&product), &e1));
    });
}

fn products_with_message(statements: &mut Statements<'_>, set: ParameterSet, row: Row) {
    let ParameterSet { k, eta2, dv, .. } = set;

    // Lines 20, 21 and 23 of Algorithm 14.
    statements.add(&[1, 2, 5], title("compress_product v", k, row), move |call: &mut Call| {
        let ((operands, product), e2, mu) = (operands(call, k, row), any(), any());
        let rest =
            [input(&noise(eta2, &e2)), input(&compressed(1, &mu)), Number(dv), Output(32 * dv)];
        let [c2] = call.bits(operands.into_iter().chain(rest));
        expect_fields(dv, &c2, &add(&add(&inverse_ntt(&product), &e2), &mu));
    });

    // Lines 4, 6 and 7 of Algorithm 15.
    statements.add(&[1, 2, 5], title("recover_message", k, row), move |call: &mut Call| {
        let ((operands, product), v) = (operands(call, k, row), any());
        let [m] = call.bits(operands.into_iter().chain([
            Number(dv),
            input(&compressed(dv, &v)),
            Output(32),
        ]));
        expect_fields(1, &m, &add(&v, &scale(&inverse_ntt(&product), -1)));
    });
}
