use std::path::{Path, PathBuf};

use super::{DEFAULT_ALGORITHM, algorithm_of};
use crate::args::Keygen;
use crate::encode::{self, PrivateKeyWriter, no_seed};
use crate::engine::Scheme;
use crate::input::{self, Inputs};
use crate::machine::Machine;
use crate::output::{Outputs, Target};
use crate::pipeline::{self, Job};
use crate::read::{Decoder, Problem, Records, Request, Result, Want, with_set};
use crate::{files, passphrase};

pub fn run(args: &Keygen) -> Result<()> {
    let machine = Machine::new(&args.compute)?;
    let (count, passphrase_file) = (args.count.unwrap_or(1), args.passphrase.file.as_deref());
    if passphrase_file.is_some() && !args.style.encrypt {
        return Err(Problem::usage("--passphrase-file alone would leave the key unencrypted")
            .remedy("add --encrypt"));
    }
    let paths = pair_of_paths(&args.name)?;
    let inputs = Inputs::declare(&[args.seed.as_deref(), passphrase_file])?;
    let seed = args.seed.as_deref().map(|path| open_seed(path, args, machine)).transpose()?;
    let algorithm = seed.as_ref().map(algorithm_of).or(args.algorithm).unwrap_or(DEFAULT_ALGORITHM);
    args.style.check(algorithm, count == 1)?;

    let target =
        |path, is_secret| Target { path, is_secret, is_binary: args.style.format.is_binary() };
    let targets = [target(&paths[0], true), target(&paths[1], false)];
    let outputs = Outputs::create(&targets, &inputs, args.force)?;
    let passphrase = args.style.encrypt.then(|| passphrase::new(passphrase_file)).transpose()?;
    let writer = PrivateKeyWriter { style: args.style, backend: machine.backend, passphrase };
    match seed {
        Some(seed) => with_set!(algorithm, derive(&seed, &writer, machine, outputs)),
        None => with_set!(algorithm, generate(count, &writer, machine, outputs)),
    }
}

/// NAME.key and NAME.pub. A dot in NAME is not the start of an extension to replace.
fn pair_of_paths(name: &Path) -> Result<[PathBuf; 2]> {
    if files::is_dash(name) || name.file_name().is_none() || files::ends_with_separator(name) {
        return Err(Problem::usage(
            "keygen writes two files, so NAME must be the start of their names",
        )
        .remedy("`kyber keygen keys/alice` writes keys/alice.key and keys/alice.pub"));
    }
    Ok([".key", ".pub"].map(|extension| {
        let mut path = name.as_os_str().to_owned();
        path.push(extension);
        path.into()
    }))
}

fn open_seed(path: &Path, args: &Keygen, machine: Machine) -> Result<Records> {
    let passphrase = &mut || {
        Err(Problem::usage("--seed does not take an encrypted key")
            .remedy("use `kyber convert` and `kyber pubkey`"))
    };
    let (algorithm, default_algorithm) = (args.algorithm, Some(DEFAULT_ALGORITHM));
    let (want, backend) = (Want::PrivateKeys, machine.backend);
    let request = Request { want, algorithm, default_algorithm, backend, passphrase };
    let seed = input::records_for(path, request)?;
    if !seed.is_single {
        let problem = Problem::new("--seed takes one key, and the file holds several");
        return Err(problem.remedy("use `kyber convert` and `kyber pubkey`").in_file(&seed.name));
    }
    Ok(seed)
}

fn derive<P: Scheme>(
    seed: &Records,
    writer: &PrivateKeyWriter,
    machine: Machine,
    mut outputs: Outputs,
) -> Result<()> {
    let decoder = Decoder::<P>::new(&seed.name, machine.backend);
    let keys = (P::engines(machine)?.make)().private_keys(&decoder, [seed.first()].into_iter())?;
    if P::seed(&keys[0]).is_none() {
        let remedy = "use the key as it is; `kyber pubkey` writes its public key";
        return Err(no_seed().remedy(remedy).in_file(&seed.name));
    }
    outputs.write(&render::<P>(&keys, writer)?)?;
    outputs.commit()
}

fn generate<P: Scheme>(
    count: u64,
    writer: &PrivateKeyWriter,
    machine: Machine,
    outputs: Outputs,
) -> Result<()> {
    let engines = P::engines(machine)?;
    let job = Job {
        chunk_len: engines.chunk_len,
        next: &mut pipeline::repeat(count),
        new_worker: &|| {
            let mut engine = (engines.make)();
            Box::new(move |chunk| render::<P>(&engine.generate(chunk.len())?, writer))
        },
        estimate: Some(count),
    };
    pipeline::run(job, machine.threads, outputs)
}

fn render<P: Scheme>(keys: &[P::Private], writer: &PrivateKeyWriter) -> Result<pipeline::Rendered> {
    let format = writer.style.format;
    Ok(vec![
        encode::try_render(keys.iter(), |key, out| writer.write::<P>(key, out))?,
        format.render_public::<P>(keys.iter().map(P::public_half)),
    ])
}
