//! The two examples as programs: with each other, and with OpenSSL 3.5, which `KYBER_OPENSSL` names.
//! Both use ring, so these are the tests of that provider against OpenSSL.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Output, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use crate::peers::{GROUPS, IDENTITY};

/// A directory with `cert.pem` and `key.pem`, in which programs run.
struct Site(TempDir);

impl Site {
    fn new() -> Self {
        let directory = TempDir::new().unwrap();
        fs::write(directory.path().join("cert.pem"), IDENTITY.cert.pem()).unwrap();
        fs::write(directory.path().join("key.pem"), IDENTITY.signing_key.serialize_pem()).unwrap();
        fs::write(directory.path().join("request"), "GET / HTTP/1.0\r\n\r\n").unwrap();
        Self(directory)
    }

    /// `line` starts with `openssl` or the name of an example.
    fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = Command::new(match words.next().unwrap() {
            "openssl" => env::var_os("KYBER_OPENSSL").expect("KYBER_OPENSSL").into(),
            name => {
                env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples").join(name)
            }
        });
        command.args(words).current_dir(self.0.path());
        command.stdin(fs::File::open(self.0.path().join("request")).unwrap());
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().expect("`cargo test -p kyber-rustls` builds the examples")
    }

    /// The standard output of a run that succeeds.
    #[track_caller]
    fn ok(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Starts a server, which prints its address after `prefix`.
    fn serve(&self, line: &str, prefix: &str) -> Server {
        let mut child =
            self.command(line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut server = Server { child, output, address: String::new() };
        let mut lines = server.output.by_ref().lines().map(Result::unwrap);
        server.address =
            lines.find_map(|line| Some(line.strip_prefix(prefix)?.to_owned())).expect(line);
        server
    }

    fn our_server(&self) -> Server {
        self.serve("server cert.pem key.pem 127.0.0.1:0", "listening on ")
    }
}

struct Server {
    child: Child,
    output: BufReader<ChildStdout>,
    address: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn the_server_keeps_serving_the_client() {
    let site = Site::new();
    let server = site.our_server();
    let _silent = TcpStream::connect(&server.address).unwrap();
    TcpStream::connect(&server.address).unwrap().write_all(b"not TLS\r\n\r\n").unwrap();
    for name in GROUPS {
        let output = site.ok(&format!("client cert.pem {} {name:?}", server.address));
        assert!(output.starts_with(&format!("negotiated {name:?}\n")), "{output}");
        assert!(output.ends_with(&format!("\r\n\r\n{name:?}\n")), "{output}");
    }
    let output = site.ok(&format!("client cert.pem {}", server.address));
    assert!(output.starts_with("negotiated X25519MLKEM768\n"), "{output}");
}

#[test]
fn mistakes_are_named() {
    let site = Site::new();
    let server = site.our_server();
    let address = &server.address;
    for (line, code, message) in [
        ("server cert.pem", 2, "usage: server CERT KEY ADDRESS"),
        ("server missing key.pem 127.0.0.1:0", 1, "missing: "),
        ("server key.pem cert.pem 127.0.0.1:0", 1, "key.pem: no certificate"),
        (&format!("server cert.pem key.pem {address}"), 1, address),
        ("client", 2, "usage: client CERT HOST:PORT [GROUP]"),
        (&format!("client key.pem {address}"), 1, "key.pem: no certificate"),
        (&format!("client cert.pem {address} Kyber768"), 1, "the choices are X25519MLKEM768, "),
    ] {
        let output = site.run(line);
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(code) && error.contains(message), "{line}: {error}");
    }
}

#[test]
#[ignore = "needs KYBER_OPENSSL"]
fn openssl_is_the_client() {
    let site = Site::new();
    let server = site.our_server();
    for name in GROUPS {
        // A star marks the groups that get a share, so the second list draws a HelloRetryRequest.
        for (groups, hellos) in [(format!("{name:?}"), 1), (format!("*ffdhe2048:{name:?}"), 2)] {
            let output = site.ok(&format!(
                "openssl s_client -connect {} -groups {groups} -CAfile cert.pem -verify_return_error -ign_eof -msg",
                server.address
            ));
            let negotiated = format!("negotiated tls1.3 group: {name:?}\n").to_lowercase();
            assert!(output.to_lowercase().contains(&negotiated), "{groups}: {output}");
            assert!(output.contains(&format!("\r\n\r\n{name:?}\n")), "{groups}: {output}");
            assert_eq!(output.matches(", ClientHello").count(), hellos, "{groups}");
        }
    }
}

#[test]
#[ignore = "needs KYBER_OPENSSL"]
fn with_openssls_defaults_both_roles_get_x25519_ml_kem_768() {
    let site = Site::new();
    let server = site.our_server();
    let output = site.ok(&format!(
        "openssl s_client -connect {} -CAfile cert.pem -verify_return_error -ign_eof",
        server.address
    ));
    assert!(output.contains("Negotiated TLS1.3 group: X25519MLKEM768\n"), "{output}");

    let line = "openssl s_server -accept 127.0.0.1:0 -cert cert.pem -key key.pem -www";
    let server = site.serve(line, "ACCEPT ");
    let output = site.ok(&format!("client cert.pem {}", server.address));
    assert!(output.starts_with("negotiated X25519MLKEM768\n"), "{output}");
}

#[test]
#[ignore = "needs KYBER_OPENSSL"]
fn openssl_is_the_server() {
    let site = Site::new();
    for name in GROUPS {
        let line = format!(
            "openssl s_server -accept 127.0.0.1:0 -cert cert.pem -key key.pem -groups {name:?} -www"
        );
        let server = site.serve(&line, "ACCEPT ");
        // Offered every group, a server that lacks the first sends a HelloRetryRequest.
        for offer in [format!("{name:?}"), String::new()] {
            let output = site.ok(&format!("client cert.pem {} {offer}", server.address));
            assert!(output.starts_with(&format!("negotiated {name:?}\n")), "{output}");
            let shared = format!("shared groups: {name:?}\n").to_lowercase();
            assert!(output.to_lowercase().contains(&shared), "{output}");
        }
    }
}
