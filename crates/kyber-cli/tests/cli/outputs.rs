//! Nothing is overwritten or left half done.

use std::io::Read;

use crate::sandbox::{Sandbox, stderr};

#[test]
fn only_force_replaces_a_file() {
    let (s, _) = Sandbox::with_exchange();
    s.write("half.pub", "mine");
    s.fails("keygen a", &["a.key", "exists", "--force"]);
    s.fails("keygen half", &["half.pub", "--force"]);
    s.fails("encaps a.pub -o a.ct", &["a.ct", "--force"]);
    s.fails("encaps a.pub -o new --secret a.ct", &["a.ct", "--force"]);
    s.fails("decaps a.key a.ct --secret a.pub", &["a.pub", "--force"]);
    s.fails("pubkey a.key -o a.pub", &["a.pub", "--force"]);
    s.fails("convert a.key -o a.pub", &["a.pub", "--force"]);
    let before = s.files();
    s.ok("keygen a --force");
    assert!(s.files().keys().eq(before.keys()));
    assert_ne!(s.read("a.key"), before["a.key"]);
}

#[test]
fn force_does_not_replace_an_input_or_another_output() {
    let (s, _) = Sandbox::with_exchange();
    s.write("pw", "pw\n");
    s.misused("encaps a.pub -o ./a.pub --force", &["same file as the input a.pub"]);
    s.misused("decaps a.key a.ct --secret a.ct --force", &["same file"]);
    s.misused("convert a.key -o a.key --force", &["same file"]);
    s.misused("convert a.key --encrypt --passphrase-file pw -o pw --force", &["same file"]);
    s.misused("keygen a --seed a.key --force", &["same file"]);
    s.misused("encaps a.pub -o new --secret ./new --force", &["two outputs"]);
    s.misused("encaps a.pub -o a.ct --secret a.ct --force", &["two outputs"]);
}

#[test]
fn an_output_that_cannot_be_made_leaves_no_other() {
    let (s, _) = Sandbox::with_exchange();
    std::fs::create_dir(s.path("b.pub")).unwrap();
    s.fails("keygen b --force", &["b.pub", "directory"]);
    s.fails("encaps a.pub -o missing/ct --secret ss", &["missing/ct", "directory does not exist"]);
    s.fails("encaps a.pub -o ct --secret missing/ss", &["missing/ss"]);
    s.fails("encaps a.pub -o new/", &["directory"]);
}

#[test]
fn a_closed_pipe_is_quiet_and_leaves_no_file() {
    let (s, _) = Sandbox::with_exchange();
    let before = s.files();
    for command in ["encaps a.pub -n 1000000 -o ct", "encaps a.pub -n 1000000 -o - --secret ss"] {
        let mut child = s.command(command).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 65]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), stderr(&output).as_str()), (Some(1), ""));
        assert!(s.files() == before);
    }
}
