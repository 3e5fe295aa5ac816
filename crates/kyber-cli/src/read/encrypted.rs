//! Opens encrypted PKCS#8 (RFC 5958 with PBES2), within a limit on the work that a file may ask for.

use der::Decode;
use pkcs5::pbes2::Kdf;
use pkcs8::{EncryptedPrivateKeyInfoOwned, PrivateKeyInfoRef};

use super::{Label, Problem, Record, Result, structure};

/// The limits hold for all the keys of a file together. Each is some seconds of work.
const MAX_PBKDF2_ITERATIONS: u64 = 20_000_000;
/// For N·r·p. scrypt takes 128·N·r bytes, so this is also at most 1 GiB.
const MAX_SCRYPT_WORK: u64 = 1 << 23;

pub fn unlock(
    records: &mut [Record],
    passphrase: &mut dyn FnMut() -> Result<Option<Vec<u8>>>,
) -> Result<()> {
    let mut cost = Cost::default();
    let mut locked = Vec::new();
    for record in records.iter_mut().filter(|record| record.is_locked()) {
        let info = parse(record).and_then(|info| cost.add(&info).map(|()| info));
        locked.push((info.map_err(|problem| record.blame(problem))?, record));
    }
    if locked.is_empty() {
        return Ok(());
    }
    let Some(passphrase) = passphrase()? else { return Ok(()) };
    for (info, record) in locked {
        // CBC has no tag: one wrong passphrase in 256 gets past the padding, and fails to parse.
        match info.encryption_algorithm.decrypt(&passphrase, info.encrypted_data.as_bytes()) {
            Ok(der) if PrivateKeyInfoRef::from_der(&der).is_ok() => record.unwrap_to(der),
            Ok(_) | Err(pkcs5::Error::DecryptFailed) => {
                let problem = Problem::new("wrong passphrase, or the encrypted key is damaged");
                let remedy =
                    "try again; a --passphrase-file gives its whole first line, spaces too";
                return Err(record.blame(problem.remedy(remedy)));
            }
            Err(_) => return Err(record.blame(unsupported())),
        }
    }
    Ok(())
}

fn parse(record: &Record) -> Result<EncryptedPrivateKeyInfoOwned> {
    let der = record.bytes()?;
    EncryptedPrivateKeyInfoOwned::from_der(&der).map_err(|_| match structure::label_of(&der) {
        Ok(Label::EncryptedPrivateKey) => unsupported(),
        _ => Problem::damaged("the encrypted key is malformed"),
    })
}

#[derive(Default)]
struct Cost {
    pbkdf2_iterations: u64,
    scrypt_work: u64,
}

impl Cost {
    fn add(&mut self, info: &EncryptedPrivateKeyInfoOwned) -> Result<()> {
        match info.encryption_algorithm.pbes2().map(|parameters| &parameters.kdf) {
            Some(Kdf::Pbkdf2(kdf)) => self.pbkdf2_iterations += u64::from(kdf.iteration_count),
            // pkcs5 panics on N = 0.
            Some(Kdf::Scrypt(kdf)) if kdf.cost_parameter.is_power_of_two() => {
                let blocks = u64::from(kdf.block_size) * u64::from(kdf.parallelization);
                // A small N would leave the r·p blocks, which PBKDF2 fills, as the larger cost.
                let work = kdf.cost_parameter.max(16).saturating_mul(blocks);
                self.scrypt_work = self.scrypt_work.saturating_add(work);
            }
            _ => return Err(unsupported()),
        }
        let limit = if self.pbkdf2_iterations > MAX_PBKDF2_ITERATIONS {
            format!("{MAX_PBKDF2_ITERATIONS} iterations of PBKDF2")
        } else if self.scrypt_work > MAX_SCRYPT_WORK {
            format!("N*r*p = {MAX_SCRYPT_WORK} for scrypt")
        } else {
            return Ok(());
        };
        Err(Problem::new(format!("the file's key derivation costs more than the limit of {limit}"))
            .remedy(REENCRYPT))
    }
}

const REENCRYPT: &str = "encrypt it anew: openssl pkcs8 -topk8 -v2 aes-256-cbc -iter 1000000";

fn unsupported() -> Problem {
    Problem::new("the key's encryption is not supported; PBES2 with PBKDF2 or scrypt is")
        .remedy(REENCRYPT)
}
