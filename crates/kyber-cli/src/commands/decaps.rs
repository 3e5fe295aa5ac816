use kyber_simd::SharedSecret;

use super::{algorithm_of, secret_output};
use crate::args::{BytesFormat, Decaps};
use crate::engine::{Scheme, collect_exactly};
use crate::input::{self, Inputs};
use crate::machine::Machine;
use crate::output::Outputs;
use crate::pipeline::{self, Job, Rendered};
use crate::read::{Decoder, Problem, Record, Records, Result, Want, with_set};

pub fn run(args: &Decaps) -> Result<()> {
    let machine = Machine::new(&args.compute)?;
    let (backend, passphrase_file) = (machine.backend, args.passphrase.file.as_deref());
    let inputs = Inputs::declare(&[Some(&args.private), Some(&args.ciphertext), passphrase_file])?;
    let named = args.named.algorithm;
    let keys = input::records(&args.private, Want::PrivateKeys, named, backend, passphrase_file)?;
    let algorithm = algorithm_of(&keys);
    let ciphertexts =
        input::records(&args.ciphertext, Want::Ciphertexts, Some(algorithm), backend, None)?;

    let (target, format) = secret_output(args.secret.as_deref());
    let outputs = Outputs::create(&[target], &inputs, args.force)?;
    if keys.is_single {
        with_set!(algorithm, with_one_key(&keys, ciphertexts, format, machine, outputs))?;
    } else {
        with_set!(algorithm, with_each_key(keys, ciphertexts, format, machine, outputs))?;
    }
    inputs.note_unread_stdin("decrypted");
    Ok(())
}

fn with_one_key<P: Scheme>(
    keys: &Records,
    ciphertexts: Records,
    format: BytesFormat,
    machine: Machine,
    outputs: Outputs,
) -> Result<()> {
    let key = Decoder::<P>::new(&keys.name, machine.backend).private_key(keys.first())?;
    P::note_oddities(&key);
    let (public, key) = (P::public_half(&key), P::prepare_private(machine.backend, &key));
    super::for_each_chunk::<P>(ciphertexts, machine, outputs, &|engine, decoder, records| {
        let decode = |record| ciphertext_for(public, decoder, record);
        let ciphertexts = collect_exactly(records.iter().map(decode))?;
        render(&engine.decapsulate_prepared(&key, &ciphertexts)?, format, decoder, records.iter())
    })
}

fn with_each_key<P: Scheme>(
    mut keys: Records,
    mut ciphertexts: Records,
    format: BytesFormat,
    machine: Machine,
    outputs: Outputs,
) -> Result<()> {
    let key_decoder = &Decoder::<P>::new(&keys.name, machine.backend);
    let decoder = &Decoder::<P>::new(&ciphertexts.name, machine.backend);
    let engines = P::engines(machine)?;
    let job = Job {
        chunk_len: engines.chunk_len,
        estimate: ciphertexts.framing.estimated_count().or(keys.framing.estimated_count()),
        next: &mut || next_pair(&mut keys, &mut ciphertexts),
        new_worker: &|| {
            let mut engine = (engines.make)();
            Box::new(move |pairs| {
                let keys = engine.private_keys(key_decoder, pairs.iter().map(|(key, _)| key))?;
                let ciphertexts = keys
                    .iter()
                    .zip(pairs)
                    .map(|(key, (_, record))| ciphertext_for(P::public_half(key), decoder, record));
                let secrets = engine.decapsulate(&keys, &collect_exactly(ciphertexts)?)?;
                render(&secrets, format, decoder, pairs.iter().map(|(_, record)| record))
            })
        },
    };
    pipeline::run(job, machine.threads, outputs)
}

fn next_pair(keys: &mut Records, ciphertexts: &mut Records) -> Result<Option<(Record, Record)>> {
    let (record, longer, shorter, missing) = match (keys.next()?, ciphertexts.next()?) {
        (Some(key), Some(ciphertext)) => return Ok(Some((key, ciphertext))),
        (None, None) => return Ok(None),
        (Some(key), None) => (key, keys, ciphertexts, "ciphertext"),
        (None, Some(ciphertext)) => (ciphertext, ciphertexts, keys, "key"),
    };
    let (kind, other, count) = (record.kind, &shorter.name, record.number - 1);
    let problem = Problem::new(format!("the {kind} has no {missing}: {other} holds only {count}"))
        .remedy("give one key for all the ciphertexts, or one for each, in the same order");
    Err(record.blame(problem).in_file(&longer.name))
}

/// At 1024 a raw public key is as long as a ciphertext, and would give a useless secret.
fn ciphertext_for<P: Scheme>(
    key: &P::Public,
    decoder: &Decoder<P>,
    record: &Record,
) -> Result<P::Ciphertext> {
    let ciphertext = decoder.ciphertext(record)?;
    if ciphertext.as_ref() == key.as_ref() {
        let problem = Problem::new("this is the key's own public key, not a ciphertext")
            .remedy("give the file that the sender's `kyber encaps` wrote");
        return Err(decoder.blame(record, problem));
    }
    Ok(ciphertext)
}

/// Writes the `secrets` of the ciphertexts in `records`, unless the engine has refused one.
fn render<'a, P: Scheme>(
    secrets: &[SharedSecret],
    format: BytesFormat,
    decoder: &Decoder<P>,
    mut records: impl Iterator<Item = &'a Record>,
) -> Result<Rendered> {
    if let Some(refused) = records.nth(secrets.len()) {
        let cause = "not a valid X-Wing ciphertext: its X25519 part is a point of low order";
        return Err(decoder.blame(refused, Problem::damaged(cause)));
    }
    Ok(vec![format.render(secrets.iter().map(|secret| &secret.as_bytes()[..]))])
}
