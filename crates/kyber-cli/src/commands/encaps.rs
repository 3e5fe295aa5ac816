use super::{algorithm_of, secret_output};
use crate::args::{BytesFormat, Encaps};
use crate::engine::{Encapsulations, Scheme};
use crate::files;
use crate::input::{self, Inputs};
use crate::machine::Machine;
use crate::output::{Outputs, Target};
use crate::pipeline::{self, Job, Rendered};
use crate::read::{Decoder, Problem, Records, Request, Result, Want, with_set};

#[derive(Clone, Copy)]
struct Formats {
    secret: BytesFormat,
    ciphertext: BytesFormat,
}

pub fn run(args: &Encaps) -> Result<()> {
    let machine = Machine::new(&args.compute)?;
    let (secrets, secret_format) = secret_output(args.secret.as_deref());
    if files::is_stdout(&args.output) && files::is_stdout(secrets.path) {
        return Err(Problem::usage(
            "the secret would travel with the ciphertext on standard output",
        )
        .remedy("with `-o -`, give --secret FILE"));
    }
    let inputs = Inputs::declare(&[Some(&args.public)])?;
    let request = Request {
        want: Want::PublicKeys,
        algorithm: args.named.algorithm,
        default_algorithm: None,
        backend: machine.backend,
        // An encrypted private key beside the public one stays locked.
        passphrase: &mut || Ok(None),
    };
    let keys = input::records_for(&args.public, request)?;
    if args.count.is_some() && !keys.is_single {
        let problem = Problem::usage("-n is for one key, and the file holds several");
        return Err(problem.remedy("leave out -n for one ciphertext per key").in_file(&keys.name));
    }

    let ciphertexts =
        Target { path: &args.output, is_secret: false, is_binary: args.format.is_binary() };
    let outputs = Outputs::create(&[secrets, ciphertexts], &inputs, args.force)?;
    let formats = Formats { secret: secret_format, ciphertext: args.format };
    match args.count {
        Some(count) => {
            with_set!(algorithm_of(&keys), to_one_key(&keys, count, formats, machine, outputs))
        }
        None => with_set!(algorithm_of(&keys), to_each_key(keys, formats, machine, outputs)),
    }?;
    inputs.note_unread_stdin("encrypted");
    Ok(())
}

fn to_one_key<P: Scheme>(
    keys: &Records,
    count: u64,
    formats: Formats,
    machine: Machine,
    outputs: Outputs,
) -> Result<()> {
    let key = Decoder::<P>::new(&keys.name, machine.backend).public_key(keys.first())?;
    let key = &P::prepare_public(machine.backend, &key);
    let engines = P::engines(machine)?;
    let job = Job {
        chunk_len: engines.chunk_len,
        next: &mut pipeline::repeat(count),
        new_worker: &|| {
            let mut engine = (engines.make)();
            Box::new(move |chunk| {
                Ok(render::<P>(&engine.encapsulate_prepared(key, chunk.len())?, formats))
            })
        },
        estimate: Some(count),
    };
    pipeline::run(job, machine.threads, outputs)
}

fn to_each_key<P: Scheme>(
    keys: Records,
    formats: Formats,
    machine: Machine,
    outputs: Outputs,
) -> Result<()> {
    super::for_each_chunk::<P>(keys, machine, outputs, &|engine, decoder, records| {
        let keys = engine.public_halves(decoder, records)?;
        Ok(render::<P>(&engine.encapsulate(&keys)?, formats))
    })
}

fn render<P: Scheme>(encapsulations: &Encapsulations<P>, formats: Formats) -> Rendered {
    vec![
        formats.secret.render(encapsulations.iter().map(|(_, secret)| &secret.as_bytes()[..])),
        formats.ciphertext.render(encapsulations.iter().map(|(ciphertext, _)| ciphertext.as_ref())),
    ]
}
