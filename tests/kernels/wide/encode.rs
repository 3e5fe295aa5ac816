//! Encoding and compression, on every value within the bounds.

use std::array;

use kyber_batch::backend::wide::{
    INVERSE_BOUND, PairedPoly, Wide, WidePoly, compress_u, compress_v, decode, decompress, encode,
    recover_message,
};
use kyber_workspace::Stream;

use super::{blank, bytes_of, entry_of, groups, poly_of, test_wide, to_wide, to_words};
use crate::harness::{below, every_value};
use crate::model::{self, Coefficients, Q};

test_wide!(twelve_bits, ciphertexts_with_10_and_4_bits, ciphertexts_with_11_and_5_bits);

fn twelve_bits<L: Wide>(lanes: L) {
    let mut words = vec![lanes.splat(0); 192];
    for group in groups::<L, _>(every_value(below(6 * Q), 1)) {
        let f = to_wide(lanes, &group);
        for addend in [0, Q - 1, 1 - Q] {
            let wide_addend = to_wide(lanes, &vec![[addend; 256]; L::WIDTH]);
            match addend {
                0 => encode(lanes, &f, None, &mut words),
                _ => encode(lanes, &wide_addend, Some(&f), &mut words),
            }
            for (lane, f) in group.iter().enumerate() {
                assert_eq!(
                    bytes_of(&words, lane),
                    model::byte_encode(12, &f.map(|c| model::add(c, addend)))
                );
            }
        }
    }
    for group in groups::<L, _>(every_value(0..=4095, 4)) {
        let bytes: Vec<_> = group.iter().map(|f| model::byte_encode(12, f)).collect();
        let mut entry = PairedPoly(blank(lanes));
        decode(lanes, &to_words(lanes, &bytes), &mut entry);
        assert!((0..L::WIDTH).map(|lane| entry_of(&entry, lane)).eq(group));
    }
}

fn ciphertexts_with_10_and_4_bits<L: Wide>(lanes: L) {
    ciphertexts::<L, 10, 4>(lanes);
}

fn ciphertexts_with_11_and_5_bits<L: Wide>(lanes: L) {
    ciphertexts::<L, 11, 5>(lanes);
}

fn ciphertexts<L: Wide, const DU: usize, const DV: usize>(lanes: L) {
    let mut stream = Stream::new("ciphertexts");
    let unscale =
        |d: usize, f: &Coefficients| f.map(|c| model::multiply(c, model::power((Q + 1) / 2, d)));
    let compressed = |d: usize, value: &dyn Fn(usize) -> i16| {
        model::byte_encode(d, &array::from_fn(|i| model::compress(d, model::reduce(value(i)))))
    };
    let decompressed =
        |d: usize, bytes: &[u8]| model::byte_decode(d, bytes).map(|y| model::decompress(d, y));

    // Each group meets the least noise, the greatest, none, and random noise.
    for group in groups::<L, _>(every_value(below(INVERSE_BOUND), 1)) {
        for fixed_noise in [Some(0xcc), Some(0x33), Some(0), None] {
            let mut random = |len| (0..L::WIDTH).map(|_| stream.bytes(len)).collect::<Vec<_>>();
            let noise = fixed_noise.map_or(random(128), |byte| vec![vec![byte; 128]; L::WIDTH]);
            let (message, c1, c2) = (random(32), random(32 * DU), random(32 * DV));
            let (f, noise_words) = (&mut to_wide(lanes, &group), to_words(lanes, &noise));
            let (f, message_words) = (WidePoly { c: &mut f.c }, to_words(lanes, &message));

            let [mut u, mut v] = [DU, DV].map(|d| vec![lanes.splat(0); 16 * d]);
            let (mut m, mut u_again) = ([lanes.splat(0); 16], blank(lanes));
            compress_u(lanes, DU, &f, &noise_words, &mut u);
            compress_v(lanes, (DU, DV), &f, &noise_words, &message_words.as_chunks().0[0], &mut v);
            recover_message(lanes, DV, &to_words(lanes, &c2), &f, &mut m);
            decompress(lanes, DU, &to_words(lanes, &c1), &mut u_again);

            for (lane, f) in group.iter().enumerate() {
                let (x, w, e) = (unscale(DU, f), unscale(1, f), model::sample_cbd(2, &noise[lane]));
                let (mu, v_received) =
                    (decompressed(1, &message[lane]), decompressed(DV, &c2[lane]));
                assert_eq!(bytes_of(&u, lane), compressed(DU, &|i| x[i] + e[i]));
                assert_eq!(bytes_of(&v, lane), compressed(DV, &|i| x[i] + e[i] + mu[i]));
                assert_eq!(bytes_of(&m, lane), compressed(1, &|i| v_received[i] - w[i]));
                assert_eq!(poly_of(&u_again, lane), decompressed(DU, &c1[lane]));
            }
        }
    }
}
