//! The kernels that need a backend's token: those of a batch, and the permutations.

use kyber_simd::backend::HashFunction;
use kyber_simd::backend::single::LaneSet;
use kyber_simd::backend::wide::{self, Matrix, Scale, Sponge, Wide, WidePoly, WideState};

use crate::arguments::Arguments;

/// Each kernel takes its arguments in the order of its signature.
pub fn call<L: Wide>(lanes: L, kernel: &str, mut arguments: Arguments) {
    let a = &mut arguments;
    let poly = |a: &mut Arguments| WidePoly::<L> { c: a.value() };
    match kernel {
        "wide::ntt" => wide::ntt(lanes, poly(a)),
        "wide::inverse_ntt" => _ = wide::inverse_ntt(lanes, a.value()),
        "wide::noise_ntt" => wide::noise_ntt(lanes, a.slice(), a.value()),
        "wide::multiply" => {
            let k = a.number();
            let matrix = match a.text() {
                "distinct" => Matrix::Distinct(a.slice(), scale(a)),
                "shared" => Matrix::Shared(a.slice()),
                _ => panic!("no such form of a matrix"),
            };
            wide::multiply(lanes, k, matrix, a.slice());
        }
        "wide::share_entry" => wide::share_entry(lanes, a.value(), scale(a), a.value()),
        "wide::encode" => wide::encode(lanes, a.value(), a.optional().as_deref(), a.slice()),
        "wide::decode" => wide::decode(lanes, a.slice(), a.value()),
        "wide::decompress" => _ = wide::decompress(lanes, a.number(), a.slice(), a.value()),
        "wide::compress_u" => wide::compress_u(lanes, a.number(), &poly(a), a.slice(), a.slice()),
        "wide::compress_v" => {
            let bits = (a.number(), a.number());
            wide::compress_v(lanes, bits, &poly(a), a.slice(), a.value(), a.slice());
        }
        "wide::recover_message" => {
            wide::recover_message(lanes, a.number(), a.slice(), &poly(a), a.value());
        }
        "wide::transpose_in" => {
            wide::transpose_in(lanes, a.slice::<Item>(), |item| item, a.slice());
        }
        "wide::transpose_out" => {
            wide::transpose_out(lanes, a.slice(), a.slice::<Item>(), |item| item);
        }
        "Sponge::hash" => {
            let (function, parts) = (a.hash_function(), [&*a.slice(), &*a.slice()]);
            stale_sponge(lanes, a).hash(function, &parts, a.slice(), a.slice());
        }
        "Wide::permute_wide" => {
            let state: &mut WideState<L> = a.value();
            lanes.run(
                #[inline(always)]
                || state.iter_mut().for_each(|word| *word = lanes.slice(*word)),
            );
            lanes.permute_wide(state, a.value());
            lanes.run(
                #[inline(always)]
                || state.iter_mut().for_each(|word| *word = lanes.unslice(*word)),
            );
        }
        "Permute::permute_one" => lanes.permute_one(a.value(), a.slice()),
        "Cpu::permute_group" => lanes.permute_group(a.value(), LaneSet::first(L::WAYS)),
        "Cpu::permute_both" => lanes.permute_both(a.value()),
        _ => panic!("no such kernel"),
    }
    assert!(arguments.is_empty());
}

/// The bytes of one operation. The transposes are generic over their length.
type Item = [u8; 64];

/// The library reuses its sponge. Hashing stale bytes makes every bit of this one's states stale.
fn stale_sponge<L: Wide>(lanes: L, a: &Arguments) -> Sponge<L> {
    let word = lanes.run(
        #[inline(always)]
        || [lanes.load_bytes(a.stale); 4],
    );
    let mut sponge = Sponge::new(lanes);
    sponge.hash(HashFunction::H, &[&word], &[], &mut { word });
    sponge
}

/// The name of the scale, and the d of a compression.
fn scale(a: &mut Arguments) -> Scale {
    match a.text() {
        "one" => Scale::ONE,
        "for compression" => Scale::for_compression(a.number()),
        _ => panic!("no such scale"),
    }
}
