//! Each block of the core against the library's portable kernels.
//!
//! `KYBER_FPGA_BLOCKS` names the program of checks/fpga/benches/kyber_blocks.sv, which gives the meaning of each step.

use std::io::{Seek, Write};
use std::process::Command;
use std::{array, env};

use kyber_core::backend::portable::Portable;
use kyber_core::backend::{N, Noise, Ntt, NttPoly, Plain, PlainKernels, Poly};
use support::Stream;

const Q: i16 = 3329;

type Coefficients = [i16; N];

fn run(block: &str, steps: impl IntoIterator<Item = [u64; 3]>) -> Vec<u64> {
    let mut input = tempfile::tempfile().unwrap();
    let lines: String = steps.into_iter().map(|[x, a, b]| format!("{x:x} {a:x} {b:x}\n")).collect();
    input.write_all(lines.as_bytes()).and_then(|()| input.rewind()).unwrap();
    let mut command = Command::new(env::var_os("KYBER_FPGA_BLOCKS").expect("KYBER_FPGA_BLOCKS"));
    let output = command.arg(format!("+block={block}")).arg("+verilator+quiet").stdin(input);
    let output = output.output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{text}");
    text.lines().map(|line| u64::from_str_radix(line, 16).unwrap()).collect()
}

/// Joins the representatives in 0..q of up to five coefficients, the first lowest.
fn join(coefficients: &[i16]) -> u64 {
    coefficients.iter().rev().fold(0, |word, c| word << 12 | c.rem_euclid(Q) as u64)
}

fn lanes(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes.as_chunks().0.iter().map(|&lane| u64::from_le_bytes(lane))
}

/// The extremes, and then random polynomials.
fn polynomials(label: &str) -> Vec<Coefficients> {
    let mut stream = Stream::new(label);
    let random =
        (0..20).map(|_| array::from_fn(|_| i16::from_le_bytes(stream.array()).rem_euclid(Q)));
    let extremes = [[0; N], [Q - 1; N], array::from_fn(|i| (i / 2 % 2) as i16 * (Q - 1))];
    extremes.into_iter().chain(random).collect()
}

#[test]
#[ignore = "needs KYBER_FPGA_BLOCKS"]
fn the_transform_in_both_directions_and_with_stalls() {
    let ordinary = |f: &Coefficients| -> Vec<_> {
        (0..64).map(|t| join(&[2 * t, 2 * t + 128, 2 * t + 1, 2 * t + 129].map(|i| f[i]))).collect()
    };
    let transformed = |f: &Coefficients| -> Vec<_> {
        (0..64).map(|t| join(&[0, 2, 1, 3].map(|i| f[4 * t + i]))).collect()
    };
    let mut stream = Stream::new("stalls");
    for inverse in [false, true] {
        let (mut steps, mut expected) = (Vec::new(), Vec::new());
        for f in polynomials("transform") {
            let (mut forward, mut back) = (NttPoly([0; N]), Poly([0; N]));
            Portable.ntt(&Poly(f), &mut forward);
            Portable.inverse_ntt(&NttPoly(f), &mut back);
            expected.extend(if inverse { ordinary(&back.0) } else { transformed(&forward.0) });
            for operands in if inverse { transformed(&f) } else { ordinary(&f) } {
                if stream.array::<1>()[0] < 40 {
                    steps.push([inverse.into(), u64::MAX, 0]);
                }
                steps.push([2 | u64::from(inverse), operands, 0]);
            }
        }
        assert!(run("transform", steps) == expected, "inverse: {inverse}");
    }
}

#[test]
#[ignore = "needs KYBER_FPGA_BLOCKS"]
fn the_base_multiplier() {
    let product = |f: &Coefficients, g: &Coefficients, sum: &Coefficients| {
        let (mut g, mut sum) = (NttPoly(*g), NttPoly(*sum));
        Portable.scale_multiplicand(&mut g);
        Portable.add_product(&NttPoly(*f), &g, &mut sum);
        sum.0
    };
    // X times X is gamma.
    let x = array::from_fn(|i| i as i16 % 2);
    let gammas = product(&x, &x, &[0; N]);

    let (mut steps, mut expected) = (Vec::new(), Vec::new());
    let [fs, gs, sums] = ["f", "g", "sum"].map(polynomials);
    for ((f, g), sum) in fs.iter().zip(&gs).zip(&sums) {
        expected.extend(product(f, g, sum).chunks(2).map(join));
        let step = |i: usize| {
            [join(&[gammas[i], sum[i], sum[i + 1]]), join(&f[i..i + 2]), join(&g[i..i + 2])]
        };
        steps.extend((0..N).step_by(2).map(step));
    }
    assert!(run("product", steps) == expected);
}

#[test]
#[ignore = "needs KYBER_FPGA_BLOCKS"]
fn compression_and_packing_of_every_value() {
    for d in [1, 4, 5, 10, 11, 12] {
        let (mut steps, mut expected) = (Vec::new(), Vec::new());
        let every_value = (0..14).map(|n| array::from_fn(|i| (n * N + i) as i16 % Q));
        for f in every_value.chain(polynomials("encode")) {
            let mut bytes = [0; 384];
            match d {
                12 => Portable.encode(&NttPoly(f), &mut bytes),
                _ => Portable.compress(d, &Poly(f), &mut bytes[..32 * d]),
            }
            expected.extend(lanes(&bytes[..32 * d]));
            steps.extend(f.chunks(4).map(|word| [d as u64, join(word), 0]));
        }
        assert!(run("encode", steps) == expected, "d = {d}");
    }
}

/// A decapsulation decodes u, v, y, e2 with the message, and e1.
#[test]
#[ignore = "needs KYBER_FPGA_BLOCKS"]
fn decompression_and_noise() {
    const DECAPS: usize = 5;
    let mut stream = Stream::new("decode");
    let decompress = |d: usize, bytes: &[u8]| {
        let mut f = Poly([0; N]);
        Portable.decompress(d, bytes, &mut f);
        f
    };
    for (k, eta1, du, dv) in [(2, 3, 10, 4), (3, 2, 10, 4), (4, 2, 11, 5)].repeat(20) {
        let message = stream.array::<8>();
        let (mut input, mut expected) = (Vec::new(), Vec::<Coefficients>::new());
        for i in 0..=k {
            let d = if i < k { du } else { dv };
            let bytes = stream.bytes(32 * d);
            expected.push(decompress(d, &bytes).0.map(|c| if i < k { c } else { -c }));
            input.extend(bytes);
        }
        for i in 0..=2 * k {
            let mut noise = Noise::ZERO;
            noise.eta = if i < k { eta1 } else { 2 };
            let bytes = stream.bytes(64 * noise.eta);
            noise.bytes_mut().copy_from_slice(&bytes);
            let mut f = if i == k { decompress(1, &message.repeat(4)) } else { Poly([0; N]) };
            Portable.add_noise(&noise, &mut f);
            expected.push(f.0);
            input.extend(bytes);
        }
        let request = (DECAPS << 3 | (k - 2) << 1) as u64;
        let steps = lanes(&input).map(|lane| [request, lane, u64::from_le_bytes(message)]);
        assert!(
            run("decode", steps).into_iter().eq(expected.as_flattened().chunks(4).map(join)),
            "k = {k}"
        );
    }
}

#[test]
#[ignore = "needs KYBER_FPGA_BLOCKS"]
fn the_permutation() {
    const STEP: u64 = 1 << 22;
    const ABSORB: u64 = 1 << 23;
    const CAPTURE: u64 = 1 << 24;
    const READ: u64 = 1 << 30;
    let mut state = [0; 25];
    state[..17].fill_with({
        let mut stream = Stream::new("keccak");
        move || u64::from_le_bytes(stream.array())
    });
    let mut steps: Vec<_> = (0..17).map(|i| [1 << i, state[i], 0]).collect();
    steps.push([STEP | ABSORB, 0, 0]);

    // The four lanes that cannot be read show in the next permutation.
    let mut expected = Vec::<u64>::new();
    for _ in 0..10 {
        steps.extend((0..24).map(|round| [STEP | round << 17 | (CAPTURE * (round / 23)), 0, 0]));
        steps.extend((0..21).map(|lane| [READ | lane << 25, 0, 0]));
        Portable.permute(&mut state);
        expected.extend(&state[..21]);
    }
    assert_eq!(run("keccak", steps), expected);
}

/// The odds of acceptance run from low to certain, so that entries end in every column.
#[test]
#[ignore = "needs KYBER_FPGA_BLOCKS"]
fn rejection_sampling() {
    let mut stream = Stream::new("sample");
    let (mut steps, mut expected) = (Vec::new(), Vec::new());
    for lowest in (0..3300).step_by(50) {
        let (mut entry, mut count, mut starts) = (NttPoly([0; N]), 0, true);
        while count < N {
            let range = if lowest == 0 { 3329 } else { 4096 - lowest };
            let mut candidate = || lowest + u64::from(u16::from_le_bytes(stream.array())) % range;
            let words: [u64; 28] =
                array::from_fn(|_| (0..4).fold(0, |word, _| word << 12 | candidate()));
            let bytes: Vec<_> =
                words.iter().flat_map(|word| word.to_le_bytes().into_iter().take(6)).collect();
            let mut block = lanes(&bytes);
            count = Portable.accept_candidates(
                &array::from_fn(|_| block.next().unwrap_or(0)),
                &mut entry,
                count,
            );
            steps.extend(
                words.chunks(2).map(|pair| [std::mem::take(&mut starts).into(), pair[0], pair[1]]),
            );
        }
        expected.extend(entry.0.map(|c| c as u64));
    }
    assert!(run("sample", steps) == expected);
}
