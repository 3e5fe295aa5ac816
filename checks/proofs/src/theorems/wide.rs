//! Theorems 1, 2 and 5, for a batch. Every lane has unknowns of its own, so no operation can affect another.

use super::Statements;
use super::call::Argument::{self, Number, Output, Text};
use super::call::{in_place, input};
use super::layouts::{POLY_VECTORS, padded, paired, string_of, transposed};
use super::polynomials::*;
use crate::contracts::*;
use crate::domains::arithmetic::{Digit, Form};
use crate::domains::wires::{Wire, Wires};
use crate::standard::fips203::{N, add, inner_product, inverse, inverse_ntt, ntt, scale};

type Call<'a> = super::Call<'a, Wires<Digit>>;

/// Any polynomial for each operation.
struct Each(Vec<Poly>);

impl Each {
    fn any(call: &Call) -> Self {
        Self(any_vector(call.backend.width))
    }

    fn map(&self, function: impl Fn(&[Form]) -> Poly) -> Self {
        Self(self.0.iter().map(|f| function(f)).collect())
    }

    fn plus(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(f, g)| add(f, g)).collect())
    }

    fn strings(&self, bits: impl Fn(&[Form]) -> Vec<Digit>) -> Vec<Vec<Digit>> {
        self.0.iter().map(|f| bits(f)).collect()
    }

    fn words(&self, bits: impl Fn(&[Form]) -> Vec<Digit>) -> Vec<Digit> {
        transposed(&self.strings(bits))
    }

    /// As a `WidePoly`.
    fn poly(&self, bounds: Bounds) -> Vec<Digit> {
        self.words(|f| lanes(f, bounds))
    }

    /// As a `WideNttPoly`.
    fn ntt_poly(&self, bounds: Bounds) -> Vec<Digit> {
        padded(&self.strings(|f| lanes(f, bounds)))
    }

    fn expect_lanes(&self, vectors: &[Digit], bounds: Bounds) {
        for (operation, wanted) in self.0.iter().enumerate() {
            expect_lanes(&string_of(vectors, self.0.len(), operation)[..16 * N], wanted, bounds);
        }
    }

    fn expect_fields(&self, d: usize, words: &[Digit]) {
        for (operation, wanted) in self.0.iter().enumerate() {
            expect_fields(d, &string_of(words, self.0.len(), operation), wanted);
        }
    }
}

fn factor(scale: Scale) -> i64 {
    match scale {
        Scale::One => 1,
        Scale::ForCompression(d) => (1 << d) * inverse(128),
    }
}

fn scale_arguments(scale: Scale) -> Vec<Argument<[Digit; 8]>> {
    match scale {
        Scale::One => vec![Text("one")],
        Scale::ForCompression(d) => vec![Text("for compression"), Number(d)],
    }
}

pub fn state(statements: &mut Statements<'_>) {
    transforms(statements);
    twelve_bits(statements);
    // The last two sets have the same η, and the first two the same du and dv.
    for set in [PARAMETER_SETS[0], PARAMETER_SETS[2]] {
        noise_transform(statements, set);
        compression(statements, set);
    }
    for set in PARAMETER_SETS {
        for product in set.products() {
            distinct_matrices(statements, set.k, product);
            if product.scale != Scale::One {
                shared_matrix(statements, set.k, product);
            }
        }
    }
}

fn transforms(statements: &mut Statements<'_>) {
    statements.add(&[1], "wide::ntt", |call: &mut Call| {
        let f = Each::any(call);
        let [f_hat] = call.bits([in_place(&f.poly(REDUCED))]);
        f.map(ntt).expect_lanes(&f_hat, TRANSFORMED);
    });
    statements.add(&[1], "wide::inverse_ntt", |call: &mut Call| {
        let f_hat = Each::any(call);
        let [f] = call.bits([in_place(&f_hat.ntt_poly(SHARED_PRODUCT))]);
        f_hat.map(|f_hat| scale(&inverse_ntt(f_hat), 128)).expect_lanes(&f, WIDE_INVERSE);
    });
}

fn noise_transform(statements: &mut Statements<'_>, ParameterSet { eta1, .. }: ParameterSet) {
    let poly_len = 2 * statements.backend.width * POLY_VECTORS;
    statements.add(&[1, 5], format!("wide::noise_ntt eta={eta1}"), move |call: &mut Call| {
        let s = Each::any(call);
        let [s_hat] = call.bits([input(&s.words(|s| noise(eta1, s))), Output(poly_len)]);
        s.map(ntt).expect_lanes(&s_hat, TRANSFORMED);
    });
}

fn twelve_bits(statements: &mut Statements<'_>) {
    let width = statements.backend.width;
    statements.add(&[5], "wide::decode", move |call: &mut Call| {
        let f_hat = Each::any(call);
        let [entry] = call.bits([input(&f_hat.words(encoded)), Output(2 * width * POLY_VECTORS)]);
        f_hat.expect_lanes(&paired(&entry, width), DECODED);
    });
    statements.add(&[5], "wide::encode alone", move |call: &mut Call| {
        let s_hat = Each::any(call);
        let [words] =
            call.bits([input(&s_hat.ntt_poly(TRANSFORMED)), input(&[]), Output(32 * 12 * width)]);
        s_hat.expect_fields(12, &words);
    });
    statements.add(&[5], "wide::encode sum", move |call: &mut Call| {
        let (product, e_hat) = (Each::any(call), Each::any(call));
        let terms = (input(&product.ntt_poly(REDUCED)), input(&e_hat.ntt_poly(TRANSFORMED)));
        let [words] = call.bits([terms.0, terms.1, Output(32 * 12 * width)]);
        product.plus(&e_hat).expect_fields(12, &words);
    });
}

fn compression(statements: &mut Statements<'_>, ParameterSet { eta2, du, dv, .. }: ParameterSet) {
    let width = statements.backend.width;
    let scaled = |f: &Each, d: usize| input(&f.map(|f| scale(f, 1 << d)).poly(WIDE_INVERSE));
    statements.add(&[5], format!("wide::compress_u du={du}"), move |call: &mut Call| {
        let (u, e1) = (Each::any(call), Each::any(call));
        let noise = input(&e1.words(|e1| noise(eta2, e1)));
        let [c1] = call.bits([Number(du), scaled(&u, du), noise, Output(32 * du * width)]);
        u.plus(&e1).expect_fields(du, &c1);
    });
    statements.add(&[5], format!("wide::compress_v dv={dv}"), move |call: &mut Call| {
        let (v, e2, mu) = (Each::any(call), Each::any(call), Each::any(call));
        let (noise, m) =
            (input(&e2.words(|e2| noise(eta2, e2))), input(&mu.words(|mu| compressed(1, mu))));
        let [c2] =
            call.bits([Number(du), Number(dv), scaled(&v, du), noise, m, Output(32 * dv * width)]);
        v.plus(&e2).plus(&mu).expect_fields(dv, &c2);
    });
    statements.add(&[5], format!("wide::decompress du={du}"), move |call: &mut Call| {
        let u = Each::any(call);
        let c1 = input(&u.words(|u| compressed(du, u)));
        let [lanes] = call.bits([Number(du), c1, Output(2 * width * POLY_VECTORS)]);
        u.expect_lanes(&lanes, CANONICAL);
    });
    statements.add(&[5], format!("wide::recover_message dv={dv}"), move |call: &mut Call| {
        let (v, w) = (Each::any(call), Each::any(call));
        let c2 = input(&v.words(|v| compressed(dv, v)));
        let [m] = call.bits([Number(dv), c2, scaled(&w, 1), Output(32 * width)]);
        v.plus(&w.map(|w| scale(w, -1))).expect_fields(1, &m);
    });
}

fn distinct_matrices(
    statements: &mut Statements<'_>,
    k: usize,
    Product { rows, scale: by }: Product,
) {
    statements.add(
        &[2],
        format!("wide::multiply distinct k={k} rows={rows} {by:?}"),
        move |call: &mut Call| {
            let matrix: Vec<Each> = (0..rows * k).map(|_| Each::any(call)).collect();
            let entries: Vec<_> = matrix
                .iter()
                .flat_map(|entry| paired(&entry.ntt_poly(DECODED), call.backend.width))
                .collect();
            let (vector, polys) = vector_and_room(call, k);
            let first = [Number(k), Text("distinct"), input(&entries)];
            let [polys] =
                call.bits(first.into_iter().chain(scale_arguments(by)).chain([in_place(&polys)]));
            expect_products(&matrix, &vector, by, &polys, REDUCED);
        },
    );
}

fn shared_matrix(statements: &mut Statements<'_>, k: usize, Product { rows, scale: by }: Product) {
    let shared = move |entry: &[Form]| for_dot_products(&scale(entry, factor(by)));
    statements.add(&[2], format!("wide::share_entry k={k} {by:?}"), move |call: &mut Call| {
        let entry = any();
        let arguments = [input(&lanes(&entry, DECODED))].into_iter().chain(scale_arguments(by));
        let [held] = call.bits(arguments.chain([Output(2 * POLY_BYTES)]));
        expect_lanes(&held, &shared(&entry), SHARED_ENTRY);
    });
    statements.add(
        &[2],
        format!("wide::multiply shared k={k} rows={rows} {by:?}"),
        move |call: &mut Call| {
            let matrix = any_vector(rows * k);
            let entries: Vec<_> =
                matrix.iter().flat_map(|entry| lanes(&shared(entry), SHARED_ENTRY)).collect();
            let (vector, polys) = vector_and_room(call, k);
            let [polys] = call.bits([Number(k), Text("shared"), input(&entries), in_place(&polys)]);
            let matrix: Vec<Each> =
                matrix.into_iter().map(|entry| Each(vec![entry; call.backend.width])).collect();
            expect_products(&matrix, &vector, by, &polys, SHARED_PRODUCT);
        },
    );
}

/// Any vector, and the k + 1 polynomials that start with it.
fn vector_and_room(call: &Call, k: usize) -> (Vec<Each>, Vec<Digit>) {
    let vector: Vec<Each> = (0..k).map(|_| Each::any(call)).collect();
    let mut polys: Vec<_> = vector.iter().flat_map(|g_hat| g_hat.ntt_poly(TRANSFORMED)).collect();
    polys.resize(polys.len() / k * (k + 1), Digit::UNDEFINED);
    (vector, polys)
}

fn expect_products(matrix: &[Each], vector: &[Each], by: Scale, polys: &[Digit], bounds: Bounds) {
    let (k, width) = (vector.len(), vector[0].0.len());
    let of = |entries: &[Each], operation: usize| {
        entries.iter().map(|entry| entry.0[operation].clone()).collect::<Vec<_>>()
    };
    for (i, row) in matrix.chunks(k).enumerate() {
        let product = |operation| {
            scale(&inner_product(&of(row, operation), &of(vector, operation)), factor(by))
        };
        Each((0..width).map(product).collect())
            .expect_lanes(&polys[i * polys.len() / (k + 1)..], bounds);
    }
}
