//! A TLS client on ring, with the five ML-KEM groups and a key pool. It prints the negotiated group, and
//! then the server's answer to `GET /`.
//!
//! `client CERT HOST:PORT [GROUP]` trusts the certificates in the PEM file CERT, and offers only GROUP
//! if one is named.

use std::env;
use std::error::Error;
use std::io::{self, Write};
use std::net::TcpStream;
use std::process::ExitCode;
use std::time::Duration;

use kyber_rustls::{Groups, KeyPool, KeyShares};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, ServerName, pem::PemObject};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

const TIMEOUT: Duration = Duration::from_secs(30);

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let result = match &arguments[..] {
        [cert, address] => fetch(cert, address, None),
        [cert, address, group] => fetch(cert, address, Some(group)),
        _ => {
            eprintln!("usage: client CERT HOST:PORT [GROUP]");
            return ExitCode::from(2);
        }
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    eprintln!("client: {error}");
    ExitCode::FAILURE
}

fn fetch(cert: &str, address: &str, group: Option<&str>) -> Result<(), Box<dyn Error>> {
    // One connection gains nothing from a pool. A proxy would keep this one for as long as it runs.
    let pool = KeyPool::new(256).fill_in_background()?;
    #[expect(deprecated, reason = "ring has no post-quantum key exchange until `add_to`")]
    let mut provider = rustls::crypto::ring::default_provider();
    Groups::new().pool_768(&pool).add_to(&mut provider);
    if let Some(group) = group {
        keep_only(group, &mut provider)?;
    }
    let mut config = ClientConfig::builder_with_provider(provider.into())
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .with_root_certificates(roots(cert).map_err(|error| format!("{cert}: {error}"))?)
        .with_no_client_auth();
    config.kx_selector = &KeyShares;

    let (host, _port) = address.rsplit_once(':').ok_or_else(|| format!("{address}: no port"))?;
    let name = ServerName::try_from(host.trim_matches(['[', ']']).to_owned())?;
    let socket = TcpStream::connect(address).map_err(|error| format!("{address}: {error}"))?;
    socket.set_read_timeout(Some(TIMEOUT))?;
    socket.set_write_timeout(Some(TIMEOUT))?;
    let mut tls = StreamOwned::new(ClientConnection::new(config.into(), name)?, socket);
    tls.write_all(format!("GET / HTTP/1.0\r\nHost: {address}\r\n\r\n").as_bytes())?;

    let group = tls.conn.negotiated_key_exchange_group().ok_or("no key exchange")?;
    writeln!(io::stdout(), "negotiated {:?}", group.name())?;
    io::copy(&mut tls, &mut io::stdout())?;
    Ok(())
}

fn keep_only(wanted: &str, provider: &mut CryptoProvider) -> Result<(), String> {
    let names: Vec<_> =
        provider.kx_groups.iter().map(|group| format!("{:?}", group.name())).collect();
    let index = (names.iter().position(|name| name.eq_ignore_ascii_case(wanted)))
        .ok_or_else(|| format!("no group {wanted}; the choices are {}", names.join(", ")))?;
    provider.kx_groups = vec![provider.kx_groups[index]];
    Ok(())
}

fn roots(path: &str) -> Result<RootCertStore, Box<dyn Error>> {
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(path)? {
        roots.add(certificate?)?;
    }
    if roots.is_empty() { Err("no certificate in PEM".into()) } else { Ok(roots) }
}
