//! Tables 1 and 2 of the multi-way paper, for Kyber768, in thousands of operations a second.
//!
//! The paper's one-way baseline is the Kyber team's round-3 AVX2 code. Here it stands beside both our
//! one-way and our multi-way code. These kernels take constant time, so zeroes serve as inputs.

use std::hint::black_box;

use kyber_batch::backend::wide::{
    self, Matrix, Padding, PairedPoly, SHAKE128, Scale, Sponge, State, Wide, WideNttPoly, WidePoly,
    WithWide, with_wide, zero_vector,
};
use kyber_batch::backend::{HashFunction, NttPoly, Plain, Poly, Row, kernels_of};
use kyber_simd::{Algorithm, Backend};
use kyber_workspace::timing::{interleave, microseconds};

use crate::row::ROWS;

/// The Kyber team's functions. A polynomial is 256 coefficients, aligned to 32 bytes.
mod baseline {
    use super::Poly;

    pub type Shake128 = [u64; 25];

    unsafe extern "C" {
        pub fn shake128_absorb(state: &mut Shake128, input: &[u8; 32], len: usize);
        pub fn shake128_squeezeblocks(output: &mut [u8; 168], blocks: usize, state: &mut Shake128);
        pub fn sha3_256(output: &mut [u8; 64], input: &[u8; 32], len: usize);
        pub fn sha3_512(output: &mut [u8; 64], input: &[u8; 32], len: usize);
        #[link_name = "PQCLEAN_KYBER768_AVX2_poly_ntt"]
        pub safe fn ntt(f: &mut Poly);
        #[link_name = "PQCLEAN_KYBER768_AVX2_poly_invntt_tomont"]
        pub safe fn inverse_ntt(f: &mut Poly);
        #[link_name = "PQCLEAN_KYBER768_AVX2_polyvec_basemul_acc_montgomery"]
        pub safe fn inner_product(h: &mut Poly, f: &[Poly; 3], g: &[Poly; 3]);
    }
}

pub fn print_tables(backend: Backend, rounds: usize) {
    assert!(is_x86_feature_detected!("avx2"), "the paper's baseline needs AVX2");
    println!(
        "Backend {backend}; thousands of operations a second, tenth percentile of {rounds} rounds\n"
    );
    println!(
        "{:<12}{:>12}{:>12}{:>12}{:>22}{:>16}",
        "", "Kyber team", "one-way", "multi-way", "gain over Kyber team", "in the paper"
    );
    with_wide(backend, Kernels { backend, rounds }).expect("a backend with wide kernels");
    for (name, in_paper) in [("keygen", 36.0), ("encaps", 54.6), ("decaps", 25.9)] {
        let [single, batched] = [name, &format!("batch-{name}")].map(|name| {
            let row = ROWS.iter().find(|row| row.name == name).expect("a row of the main table");
            let outcome = crate::compare(Algorithm::Kyber768, row, backend, rounds);
            let team =
                outcome.peers.iter().find(|peer| peer.name == "pqcrypto-kyber").expect("a peer");
            (team.microseconds, outcome.ours.microseconds)
        });
        // The two rows ran at different moments, so ours are placed by their ratios to the baseline.
        print_line(name, [batched.0, batched.0 * single.1 / single.0, batched.1], in_paper);
    }
}

/// `in_paper` is the gain in per cent that the paper gives for AVX2.
fn print_line(name: &str, times: [f64; 3], in_paper: f64) {
    let [team, one_way, multi_way] = times.map(|microseconds| 1e3 / microseconds);
    let gain = 100.0 * (multi_way / team - 1.0);
    println!(
        "{name:<12}{team:>12.1}{one_way:>12.1}{multi_way:>12.1}{gain:>+21.0}%{in_paper:>+15.0}%"
    );
}

struct Kernels {
    backend: Backend,
    rounds: usize,
}

impl WithWide for Kernels {
    type Output = ();

    fn call<L: Wide>(self, lanes: L) {
        self.hashes(lanes);
        self.arithmetic(lanes);
    }
}

impl Kernels {
    /// Times the baseline, our one-way and our multi-way code, whose calls each do `count` operations a lane.
    fn line<L: Wide>(&self, name: &str, in_paper: f64, count: usize, calls: [&mut dyn FnMut(); 3]) {
        let times = interleave(3, self.rounds, |contender, _| {
            let lanes = if contender == 2 { L::WIDTH } else { 1 };
            microseconds(512 / lanes, &mut *calls[contender]) / (count * lanes) as f64
        });
        print_line(name, [times[0], times[1], times[2]], in_paper);
    }

    /// Table 1, on 32-byte inputs.
    fn hashes<L: Wide>(&self, lanes: L) {
        let (seed, words) = ([0; 32], [zero_vector(lanes); 16]);
        let (mut state, mut sponge) = (State::ZERO, Sponge::new(lanes));
        let mut xof = [0; 25];
        self.line::<L>(
            "absorb",
            227.6,
            1,
            [
                // SAFETY: the length is the input's.
                &mut || unsafe { baseline::shake128_absorb(&mut xof, &seed, 32) },
                &mut || black_box(&mut state).start(SHAKE128, black_box(&seed), &[]),
                &mut || sponge.absorb(SHAKE128, &[&words], &[]),
            ],
        );

        // The wide sponge has no squeeze on its own, so its call is a SHAKE256 of eight blocks.
        let (mut block, mut blocks) = ([0; 168], vec![words[0]; 8 * 136 / 2]);
        self.line::<L>(
            "squeeze",
            241.3,
            8,
            [
                &mut || {
                    for _ in 0..8 {
                        // SAFETY: the output has one block.
                        unsafe { baseline::shake128_squeezeblocks(&mut [0; 168], 1, &mut xof) };
                    }
                },
                &mut || {
                    for _ in 0..8 {
                        lanes.permute_one(&mut state, &[]);
                        black_box(&mut block).copy_from_slice(&state.0[..168]);
                    }
                },
                &mut || sponge.hash(HashFunction::J, &[&words], &[], &mut blocks),
            ],
        );

        type Digest = unsafe extern "C" fn(&mut [u8; 64], &[u8; 32], usize);
        for (name, in_paper, function, len, team) in [
            ("SHA3-256", 240.8, HashFunction::H, 32, baseline::sha3_256 as Digest),
            ("SHA3-512", 241.0, HashFunction::G, 64, baseline::sha3_512),
        ] {
            self.line::<L>(
                name,
                in_paper,
                1,
                [
                    // SAFETY: the length is the input's, and the output has room for either digest.
                    &mut || unsafe { team(&mut [0; 64], &seed, 32) },
                    &mut || {
                        state.start(Padding::of(function), black_box(&seed), &[]);
                        lanes.permute_one(&mut state, &[]);
                        black_box(&mut block)[..len].copy_from_slice(&state.0[..len]);
                    },
                    &mut || sponge.hash(function, &[&words], &[], &mut blocks[..len / 2]),
                ],
            );
        }
    }

    /// The first half of Table 2. A product is one of the twelve of an encryption, with its share of
    /// preparing, summing and reducing.
    fn arithmetic<L: Wide>(&self, lanes: L) {
        let (kernels, zero) = (kernels_of(self.backend), WideNttPoly::filled(zero_vector(lanes)));
        let (mut theirs, mut f, mut f_hat, mut transposed) =
            (Poly::ZERO, Poly::ZERO, NttPoly::ZERO, zero);
        self.line::<L>(
            "NTT",
            24.5,
            1,
            [&mut || baseline::ntt(&mut theirs), &mut || kernels.ntt(&f, &mut f_hat), &mut || {
                wide::ntt(lanes, WidePoly { c: &mut transposed.c })
            }],
        );

        let (row, their_row, mut multiplicands) = ([f_hat; 3], [f; 3], [NttPoly::ZERO; 2 * 3]);
        let (matrix, mut polys) = (vec![PairedPoly(zero); 12], vec![zero; 4]);
        self.line::<L>(
            "product",
            -1.2,
            12,
            [
                &mut || {
                    (0..4)
                        .for_each(|_| baseline::inner_product(&mut theirs, &their_row, &their_row))
                },
                &mut || {
                    (0..3)
                        .for_each(|i| kernels.prepare_multiplicand(&row[0], &mut multiplicands, i));
                    (0..4).for_each(|_| {
                        kernels.inner_product(Row::Decoded(&row), &multiplicands, &mut f_hat)
                    });
                },
                &mut || wide::multiply(lanes, 3, Matrix::Distinct(&matrix, Scale::ONE), &mut polys),
            ],
        );

        self.line::<L>(
            "inverse NTT",
            19.6,
            1,
            [
                &mut || baseline::inverse_ntt(&mut theirs),
                &mut || kernels.inverse_ntt(&f_hat, &mut f),
                &mut || _ = wide::inverse_ntt(lanes, &mut transposed),
            ],
        );
    }
}
