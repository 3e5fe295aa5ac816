//! Both directions with age 1.3 or later. `KYBER_AGE` names it, and `age-keygen` stands beside it.

use crate::age_files::{contents, with_file};
use crate::sandbox::{Sandbox, stderr};

#[track_caller]
fn age(s: &Sandbox, tool: &str, arguments: &str) -> Vec<u8> {
    let program = std::env::var("KYBER_AGE").expect("KYBER_AGE") + tool;
    let output = s.program(&program, arguments).output().unwrap();
    assert!(output.status.success(), "age{tool} {arguments}: {}", stderr(&output));
    output.stdout
}

#[test]
#[ignore = "needs KYBER_AGE"]
fn keys_and_files_cross_both_ways() {
    for len in [0, 1, 64 << 10, 512 << 10, 1_000_000] {
        let s = with_file(len);
        s.ok("keygen ours -a x-wing --format age");
        s.ok("keygen plain");
        age(&s, "-keygen", "-pq -o theirs.key");
        s.write("theirs.pub", age(&s, "-keygen", "-y theirs.key"));
        assert_eq!(s.ok("pubkey theirs.key --format age"), s.read("theirs.pub"));
        assert_eq!(age(&s, "-keygen", "-y ours.key"), s.read("ours.pub"));

        for form in ["", "--armor"] {
            s.ok(&format!(
                "encrypt -r plain.pub -r ours.pub -r theirs.pub file {form} -o by-us --force"
            ));
            s.write("by-age", age(&s, "", &format!("-R ours.pub -R theirs.pub {form} file")));
            for key in ["ours.key", "theirs.key"] {
                assert!(age(&s, "", &format!("-d -i {key} by-us")) == contents(len));
                assert!(s.ok(&format!("decrypt -i {key} by-age")) == contents(len));
            }
        }
    }
}

#[test]
#[ignore = "needs KYBER_AGE"]
fn the_most_recipients_cross_too() {
    let s = with_file(10);
    s.ok("keygen many -a x-wing -n 1000 --format age");
    s.write("last.key", s.read_text("many.key").lines().last().unwrap());
    s.ok("encrypt -r many.pub file -o by-us");
    assert_eq!(age(&s, "", "-d -i last.key by-us"), contents(10));
    age(&s, "", "-R many.pub -o by-age file");
    assert_eq!(s.ok("decrypt -i last.key by-age"), contents(10));
}

#[test]
#[ignore = "needs KYBER_AGE"]
fn classic_keys_and_their_files_are_named() {
    let s = with_file(10);
    age(&s, "-keygen", "-o classic.key");
    age(&s, "-keygen", "-y -o classic.pub classic.key");
    age(&s, "", "-R classic.pub -o classic.age file");
    s.fails("decrypt -i bob.key classic.age", &["is for a classic age key"]);
    s.fails("decrypt -i classic.key classic.age", &["classic.key", "another kind"]);
    s.fails("encrypt -r classic.pub file -o new", &["classic.pub", "another kind"]);
}
