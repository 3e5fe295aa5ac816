use sha3::{Digest, Sha3_256};

use super::DEFAULT_ALGORITHM;
use crate::args::Inspect;
use crate::engine::Scheme;
use crate::input::{self, Inputs};
use crate::machine::Machine;
use crate::output::{Outputs, Target};
use crate::passphrase;
use crate::read::{
    Algorithm, Decoder, Kind, Record, Records, Request, Result, Set, Want, with_set,
};

/// All that is said about a record. None of it is secret.
#[derive(Default)]
struct Facts {
    algorithm: Option<Algorithm>,
    fingerprint: Option<String>,
    has_seed: Option<bool>,
}

pub fn run(args: &Inspect) -> Result<()> {
    let machine = Machine::new(&args.compute)?;
    let passphrase_file = args.passphrase_file.as_deref();
    let inputs = Inputs::declare(&[Some(&args.file), passphrase_file])?;
    let request = Request {
        want: Want::Anything,
        algorithm: args.named.algorithm,
        default_algorithm: None,
        backend: machine.backend,
        passphrase: &mut || {
            let read = |file| passphrase::existing(Some(file), &input::name(&args.file));
            Ok(passphrase_file.map(read).transpose()?.map(|line| line.bytes))
        },
    };
    let records = input::records_for(&args.file, request)?;
    let outputs = Outputs::create(&[Target::text_on_stdout()], &inputs, false)?;
    // If there is no algorithm, every record is locked, and none will be decoded.
    let algorithm = records.algorithm.unwrap_or(DEFAULT_ALGORITHM);
    with_set!(algorithm, describe_all(records, args.json, machine, outputs))
}

fn describe_all<P: Scheme>(
    records: Records,
    json: bool,
    machine: Machine,
    outputs: Outputs,
) -> Result<()> {
    let (encoding, describe) = (records.encoding, if json { as_json } else { as_prose });
    super::for_each_chunk::<P>(records, machine, outputs, &|engine, decoder, records| {
        let is_open_private_key = |r: &&Record| r.kind == Kind::PrivateKey && !r.is_locked();
        let private: Vec<&Record> = records.iter().filter(is_open_private_key).collect();
        let private = engine.private_keys(decoder, private.into_iter())?;
        let mut private = private.iter();
        let mut text = String::new();
        for record in records {
            let facts = match is_open_private_key(&record).then(|| private.next()).flatten() {
                Some(key) => Facts {
                    has_seed: Some(P::seed(key).is_some()),
                    ..facts_of_key::<P>(P::public_half(key))
                },
                None => facts_of_other(decoder, record)?,
            };
            text += &describe(record, encoding, &facts);
        }
        Ok(vec![text.into_bytes()])
    })
}

fn facts_of_key<P: Set>(key: &P::Public) -> Facts {
    let fingerprint = base16ct::lower::encode_string(&Sha3_256::digest(key));
    Facts { algorithm: Some(P::ALGORITHM), fingerprint: Some(fingerprint), has_seed: None }
}

fn facts_of_other<P: Set>(decoder: &Decoder<P>, record: &Record) -> Result<Facts> {
    Ok(match record.kind {
        Kind::PublicKey | Kind::Certificate => facts_of_key::<P>(&decoder.public_key(record)?),
        Kind::Ciphertext => Facts { algorithm: Some(P::ALGORITHM), ..Facts::default() },
        Kind::PrivateKey => Facts::default(),
    })
}

/// Every value is a number or a word of our own, so nothing needs escaping.
fn as_json(record: &Record, encoding: &str, facts: &Facts) -> String {
    let quoted = |text: Option<&str>| text.map_or("null".to_owned(), |text| format!("\"{text}\""));
    let kind = match record.kind {
        Kind::PublicKey => "public-key",
        Kind::Certificate => "certificate",
        Kind::PrivateKey => "private-key",
        Kind::Ciphertext => "ciphertext",
    };
    let fields = [
        ("record", record.number.to_string()),
        ("kind", quoted(Some(kind))),
        ("algorithm", quoted(facts.algorithm.map(Algorithm::name))),
        ("encoding", quoted(Some(encoding))),
        ("encrypted", record.is_encrypted.to_string()),
        ("has_seed", facts.has_seed.map_or("null".to_owned(), |has_seed| has_seed.to_string())),
        ("fingerprint", quoted(facts.fingerprint.as_deref())),
    ];
    format!("{{{}}}\n", fields.map(|(name, value)| format!("\"{name}\":{value}")).join(","))
}

fn as_prose(record: &Record, encoding: &str, facts: &Facts) -> String {
    let Record { number, kind, .. } = record;
    let form = facts.has_seed.map(|has_seed| if has_seed { "with seed" } else { "without seed" });
    let traits = [Some(encoding), record.is_encrypted.then_some("encrypted"), form];
    let traits = traits.into_iter().flatten().collect::<Vec<_>>().join(", ");
    match (facts.algorithm, &facts.fingerprint) {
        (Some(algorithm), Some(fingerprint)) => {
            format!("{number}: {algorithm} {kind} ({traits}), fingerprint {fingerprint}\n")
        }
        (Some(algorithm), None) => format!("{number}: {algorithm} {kind} ({traits})\n"),
        (None, _) => format!("{number}: {kind} ({traits}); --passphrase-file shows more\n"),
    }
}
