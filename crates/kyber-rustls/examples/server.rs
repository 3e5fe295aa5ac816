//! A TLS server on ring, with the five ML-KEM groups. It answers any request with the negotiated group.
//!
//! `server CERT KEY ADDRESS` takes a certificate chain and its key in PEM. Port 0 picks a free port.

use std::convert::Infallible;
use std::error::Error;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use std::{env, thread};

use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

const TIMEOUT: Duration = Duration::from_secs(30);
const LONGEST_REQUEST: u64 = 1 << 16;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [cert, key, address] = &arguments[..] else {
        eprintln!("usage: server CERT KEY ADDRESS");
        return ExitCode::from(2);
    };
    let Err(error) = serve(cert, key, address);
    eprintln!("server: {error}");
    ExitCode::FAILURE
}

fn serve(cert: &str, key: &str, address: &str) -> Result<Infallible, Box<dyn Error>> {
    let chain: Vec<_> = CertificateDer::pem_file_iter(cert)
        .and_then(Iterator::collect)
        .map_err(|error| format!("{cert}: {error}"))?;
    if chain.is_empty() {
        return Err(format!("{cert}: no certificate in PEM").into());
    }
    let key = PrivateKeyDer::from_pem_file(key).map_err(|error| format!("{key}: {error}"))?;

    #[expect(deprecated, reason = "ring has no post-quantum key exchange until `add_to`")]
    let mut provider = rustls::crypto::ring::default_provider();
    kyber_rustls::add_to(&mut provider);
    let config = ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, key)?;
    let config = Arc::new(config);

    let listener = TcpListener::bind(address).map_err(|error| format!("{address}: {error}"))?;
    println!("listening on {}", listener.local_addr()?);
    loop {
        let config = Arc::clone(&config);
        let started = listener.accept().and_then(|(socket, peer)| {
            thread::Builder::new().spawn(move || {
                if let Err(error) = answer(config, socket) {
                    eprintln!("{peer}: {error}");
                }
            })
        });
        if let Err(error) = started {
            eprintln!("server: {error}");
            thread::sleep(Duration::from_millis(100)); // out of descriptors or threads: let some end
        }
    }
}

fn answer(config: Arc<ServerConfig>, socket: TcpStream) -> Result<(), Box<dyn Error>> {
    socket.set_read_timeout(Some(TIMEOUT))?;
    socket.set_write_timeout(Some(TIMEOUT))?;
    let mut tls = StreamOwned::new(ServerConnection::new(config)?, socket);
    BufReader::new((&mut tls).take(LONGEST_REQUEST)).skip_until(b'\n')?;

    let group = tls.conn.negotiated_key_exchange_group().map(|group| group.name());
    // A resumed TLS 1.2 session has no key exchange.
    let body = group.map_or("none\n".to_owned(), |group| format!("{group:?}\n"));
    let response = format!("HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    tls.write_all(response.as_bytes())?;
    tls.conn.send_close_notify();
    tls.flush()?;
    // Closing with unread input would reset the connection, and might lose the answer.
    let _ = io::copy(&mut tls.take(LONGEST_REQUEST), &mut io::sink());
    Ok(())
}
