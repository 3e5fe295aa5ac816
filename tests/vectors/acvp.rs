//! NIST's ACVP cases, 435 in all: the three files in `acvp/`.

use kyber_simd::{Algorithm, Backend, Error, Kem, ParameterSet};
use kyber_workspace::subject::{KeyPair, Sent, Subject, subjects};
use kyber_workspace::{Tape, scope, with_parameter_set};
use serde_json::Value;

use crate::files::{self, list, text, unhex};

#[test]
#[ignore = "needs KYBER_VECTORS"]
fn key_generation() {
    assert_eq!(check_file("acvp/ML-KEM-keyGen-FIPS203.json"), 75);
}

#[test]
#[ignore = "needs KYBER_VECTORS"]
fn encapsulation_and_decapsulation() {
    assert_eq!(check_file("acvp/ML-KEM-encapDecap-FIPS203.json"), 165);
}

#[test]
#[ignore = "needs KYBER_VECTORS"]
fn encapsulation_and_decapsulation_with_key_formats() {
    assert_eq!(check_file("acvp/ML-KEM-encapDecap-FIPS203-tr1.json"), 195);
}

/// Returns the number of cases.
fn check_file(name: &str) -> usize {
    list(&files::json(name)["testGroups"]).iter().map(check_group).sum()
}

fn check_group(group: &Value) -> usize {
    let algorithm: Algorithm = text(&group["parameterSet"]).parse().unwrap();
    let cases = list(&group["tests"]);
    let through_subjects = |check: fn(&mut dyn Subject, &[Value])| {
        subjects(algorithm).iter_mut().for_each(|subject| check(&mut **subject, cases));
    };
    match group["function"].as_str() {
        None => through_subjects(generate),
        Some("encapsulation") => through_subjects(encapsulate),
        Some("decapsulation") => {
            if group["keyFormat"] == "seed" {
                // This shows that each seed gives the expanded key that is used next.
                through_subjects(generate);
            }
            through_subjects(decapsulate);
        }
        Some("encapsulationKeyCheck") => through_subjects(check_encapsulation_keys),
        Some("decapsulationKeyCheck") => {
            for backend in scope::backends() {
                with_parameter_set!(algorithm, check_decapsulation_keys(backend, cases));
            }
            through_subjects(check_decapsulation_keys_on_device);
        }
        Some(other) => panic!("unknown function {other}"),
    }
    cases.len()
}

fn field<T: TryFrom<Vec<u8>>>(case: &Value, name: &str) -> T {
    unhex(text(&case[name]))
}

fn column<T: TryFrom<Vec<u8>>>(cases: &[Value], name: &str) -> Vec<T> {
    cases.iter().map(|case| field(case, name)).collect()
}

fn generate(subject: &mut dyn Subject, cases: &[Value]) {
    let seed = |case: &Value| unhex(&[text(&case["d"]), text(&case["z"])].concat());
    let keys = subject.keys_from_seeds(&cases.iter().map(seed).collect::<Vec<_>>());
    for (i, case) in cases.iter().enumerate() {
        let expected = KeyPair { ek: field(case, "ek"), dk: field(case, "dk") };
        assert_eq!(keys[i], expected, "{subject}: case {}", case["tcId"]);
    }
}

fn encapsulate(subject: &mut dyn Subject, cases: &[Value]) {
    let eks: Vec<Vec<u8>> = column(cases, "ek");
    let eks: Vec<&[u8]> = eks.iter().map(Vec::as_slice).collect();
    let sent = subject.encapsulate_valid(&eks, &column(cases, "m"));
    for (i, case) in cases.iter().enumerate() {
        let expected = Sent { c: field(case, "c"), secret: field(case, "k") };
        assert_eq!(sent[i], expected, "{subject}: case {}", case["tcId"]);
        let m: Vec<u8> = field(case, "m");
        let prepared = subject.encapsulate_prepared(eks[i], 1, &mut Tape::new(&m));
        assert_eq!(prepared, Ok(vec![expected]), "{subject}: case {}, prepared", case["tcId"]);
    }
    decapsulate(subject, cases);
}

fn decapsulate(subject: &mut dyn Subject, cases: &[Value]) {
    let [dks, cs] = ["dk", "c"].map(|name| column::<Vec<u8>>(cases, name));
    let pairs: Vec<_> = dks.iter().zip(&cs).map(|(dk, c)| (&dk[..], &c[..])).collect();
    let secrets = subject.decapsulate(&pairs);
    for (i, case) in cases.iter().enumerate() {
        let expected: [u8; 32] = field(case, "k");
        assert_eq!(secrets[i], expected, "{subject}: case {}", case["tcId"]);
        let prepared = subject.decapsulate_prepared(&dks[i], &[&cs[i]]);
        assert_eq!(prepared, [expected], "{subject}: case {}, prepared", case["tcId"]);
    }
}

fn check_encapsulation_keys(subject: &mut dyn Subject, cases: &[Value]) {
    for case in cases {
        let ek: Vec<u8> = field(case, "ek");
        let results = subject.encapsulate(&[&ek], &mut Tape::new(&[0; 32])).unwrap();
        assert_eq!(case["testPassed"], results[0].is_ok(), "{subject}: case {}", case["tcId"]);
    }
}

fn check_decapsulation_keys_on_device(subject: &mut dyn Subject, cases: &[Value]) {
    for case in cases {
        if let Some(verdict) = subject.check_expanded_key(&field::<Vec<u8>>(case, "dk")) {
            assert_eq!(verdict.err(), expected_error(case), "{subject}: case {}", case["tcId"]);
        }
    }
}

fn expected_error(case: &Value) -> Option<Error> {
    (!case["testPassed"].as_bool().unwrap()).then_some(Error::InconsistentKey)
}

fn check_decapsulation_keys<P: ParameterSet>(backend: Backend, cases: &[Value]) {
    let kem = Kem::<P>::with_backend(backend);
    for case in cases {
        let error = kem.key_from_expanded_bytes(&field::<Vec<u8>>(case, "dk")).err();
        assert_eq!(error, expected_error(case), "{kem:?}: case {}", case["tcId"]);
    }
}
