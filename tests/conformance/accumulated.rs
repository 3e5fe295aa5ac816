//! One digest of many exchanges, by the procedure of C2SP's CCTV.
//!
//! Each iteration reads d, z, m and a random ciphertext from SHAKE128 of the empty string. A second
//! SHAKE128 absorbs ek, dk, the ciphertext of m, its secret, and the secret of the random ciphertext.

use kyber_core::backend::Parameters;
use kyber_simd::Algorithm;
use kyber_workspace::fixtures::{assert_items, public_keys};
use kyber_workspace::subject::{Subject, subjects};
use kyber_workspace::{Stream, test_each_algorithm};
use shake::{ExtendableOutput, Shake128, Update};

test_each_algorithm!(
    once,
    hundred_times,
    #[ignore = "slow; run with --ignored, as CI does"]
    ten_thousand_times,
);

/// The digests after 1, 100 and 10,000 iterations, on which independent implementations agree.
fn digests(algorithm: Algorithm) -> [&'static str; 3] {
    match algorithm {
        Algorithm::MlKem512 => [
            "124b6a9587c1c50ad5983d02b17d0761e5b6b50273f9b4b15f5afc8b8c9d05ab",
            "449120c6e320ef3e9fbfa2316e5f2d2e1e6dd37d8ff5d086d5d2db7d42aff0a1",
            "705dcffc87f4e67e35a09dcaa31772e86f3341bd3ccf1e78a5fef99ae6a35a13",
        ],
        Algorithm::MlKem768 => [
            "f98f7d4cdfead60fca190b36cf84af5438f98a03c5ca3780ee73fea10fa834a6",
            "8d65b902f28edc683cebee2872962fd165a4d197c9e24ec74caa4470270df0b7",
            "f959d18d3d1180121433bf0e05f11e7908cf9d03edc150b2b07cb90bef5bc1c1",
        ],
        Algorithm::MlKem1024 => [
            "bbadeda836ff632114d5fd2a87cb3c718882ec7c15b63452fb3eef15b64d1ca9",
            "c3ffe9ebecfa479c142656cbfbc6417efa05b77e994fe538eef4daed166363df",
            "e3bf82b013307b2e9d47dde791ff6dfc82e694e6382404abdb948b908b75bad5",
        ],
        Algorithm::Kyber512 => [
            "57a050c6cd68205ed9c83d71e985be1968caf22430d95ffcc96079eb93439aa1",
            "f03deb1dafd9ab0ff2688d0abf6ea8d27f0e3ba9b9ee6d726937c22673d8f5a6",
            "5851be4a33f4dc56930cefc8064e44eace6d6e6dab99e3c61c57c0301cb4db38",
        ],
        Algorithm::Kyber768 => [
            "86ac944227c3858f71a262d1069bcfef178accc9ca6b690f806113229bf97998",
            "6c5c0d89ef49db03943889f56d14e8c559780b1c85cc03ecffabca7f16935204",
            "7ca5b1e472583b1b9a0fee43b859cca63347aa27255b092b23de9c8d87f73f7e",
        ],
        Algorithm::Kyber1024 => [
            "9c5275d2da17a6d14fc3c0eec9bd4b3beae73e200da86843b718a76b088da0de",
            "a476512ef35390828d9a353dec7c6d5de975e4e81ba6b590e95b76c753b4efad",
            "566107a716f814a4365c538f5960538411427eafa4714b8dde2855a81e9c8d71",
        ],
        other => panic!("no digests for {other}"),
    }
}

fn once(algorithm: Algorithm) {
    check(algorithm, 1, digests(algorithm)[0]);
}

fn hundred_times(algorithm: Algorithm) {
    check(algorithm, 100, digests(algorithm)[1]);
}

fn ten_thousand_times(algorithm: Algorithm) {
    check(algorithm, 10_000, digests(algorithm)[2]);
}

fn check(algorithm: Algorithm, iterations: usize, expected: &str) {
    const PER_CALL: usize = 1000;
    for mut subject in subjects(algorithm) {
        let (mut input, mut output) = (Stream::new(""), Shake128::default());
        for done in (0..iterations).step_by(PER_CALL) {
            let count = PER_CALL.min(iterations - done);
            iterate(algorithm, &mut *subject, count, &mut input, &mut output);
        }
        let mut digest = [0; 32];
        output.finalize_xof_into(&mut digest);
        assert_eq!(hex::encode(digest), expected, "{subject}");
    }
}

fn iterate(
    algorithm: Algorithm,
    subject: &mut dyn Subject,
    count: usize,
    input: &mut Stream,
    output: &mut Shake128,
) {
    let c_len = Parameters::of(algorithm).ciphertext_len();
    let (seeds, messages, random_cs): (Vec<_>, Vec<_>, Vec<_>) =
        (0..count).map(|_| (input.array(), input.array(), input.bytes(c_len))).collect();

    let keys = subject.keys_from_seeds(&seeds);
    let sent = subject.encapsulate_valid(&public_keys(&keys), &messages);

    let valid: Vec<_> = (0..count).map(|i| (&keys[i].dk[..], &sent[i].c[..])).collect();
    let secrets: Vec<_> = sent.iter().map(|sent| sent.secret).collect();
    assert_items(&subject.decapsulate(&valid), &secrets, format_args!("{subject}"));

    let invalid: Vec<_> = (0..count).map(|i| (&keys[i].dk[..], &random_cs[i][..])).collect();
    let rejections = subject.decapsulate(&invalid);

    for i in 0..count {
        for part in [&keys[i].ek[..], &keys[i].dk, &sent[i].c, &secrets[i], &rejections[i]] {
            output.update(part);
        }
    }
}
