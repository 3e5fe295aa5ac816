use std::io::{BufReader, Read};

use kyber_simd::backend::{Depth, with_wiped_stack};

use crate::age_file::{Identity, Locked};
use crate::args::Decrypt;
use crate::input::{self, Inputs};
use crate::machine::Machine;
use crate::output::{Outputs, Target};
use crate::passphrase;
use crate::read::{Problem, Request, Result, Want};
use crate::transfer;

/// Each is tried on every stanza of its kind.
const MAX_IDENTITIES: usize = 100;

/// A terminal gets text only once all of it has been checked.
const MAX_SHOWN: usize = 1 << 20;

pub fn run(args: &Decrypt) -> Result<()> {
    let paths = args.identities.iter().chain([&args.input]).map(|path| Some(path.as_path()));
    let inputs =
        Inputs::declare(&paths.chain([args.passphrase.file.as_deref()]).collect::<Vec<_>>())?;
    let name = input::name(&args.input);
    let in_file = |problem: Problem| problem.in_file(&name);
    let file = Locked::open(input::source(&args.input)?).map_err(in_file)?;
    let target = Target { path: &args.output, is_secret: true, is_binary: false };
    let mut outputs = Outputs::create(&[target], &inputs, args.force)?;

    let estimate = file.estimate;
    // The rest may take hours, and needs neither the private keys nor the file key.
    let plaintext =
        with_wiped_stack(Depth::COMMAND, || file.unlock(&identities(args)?).map_err(in_file))?;
    if outputs.has_terminal() {
        outputs.write(&[text_to_show(plaintext).map_err(in_file)?])?;
        return outputs.commit();
    }
    let input = transfer::Input { name: &name, reader: &mut BufReader::new(plaintext), estimate };
    transfer::run(input, &mut |piece, _, out| out.extend_from_slice(piece), outputs)
}

fn identities(args: &Decrypt) -> Result<Vec<Identity>> {
    // The passphrase's file may be a pipe, which cannot be read again for the next key.
    let (mut identities, mut from_file) = (Vec::new(), None);
    for path in &args.identities {
        let request = Request {
            want: Want::Identities,
            algorithm: None,
            default_algorithm: args.named.algorithm,
            backend: Machine::named(None)?.backend,
            passphrase: &mut || {
                let file = args.passphrase.file.as_deref();
                let line = from_file
                    .take()
                    .map_or_else(|| passphrase::existing(file, &input::name(path)), Ok)?;
                from_file = file.map(|_| line.clone());
                Ok(Some(line.bytes))
            },
        };
        let mut keys = input::records_for(path, request)?;
        while let Some(record) = keys.next()? {
            if identities.len() == MAX_IDENTITIES {
                let cause =
                    format!("there are over {MAX_IDENTITIES} private keys, which is the limit");
                return Err(Problem::new(cause)
                    .remedy("give only those that the file may be for")
                    .in_file(&keys.name));
            }
            identities.push(Identity::new(&record, &keys.name)?);
        }
    }
    Ok(identities)
}

/// Anyone can encrypt to a public key, so the contents must not be able to drive the terminal.
fn text_to_show(plaintext: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    plaintext.take(MAX_SHOWN as u64 + 1).read_to_end(&mut bytes)?;
    let is_plain = |c: char| c == '\t' || !c.is_control();
    let is_text =
        str::from_utf8(&bytes).is_ok_and(|text| text.lines().flat_map(str::chars).all(is_plain));
    if is_text && bytes.len() <= MAX_SHOWN {
        return Ok(bytes);
    }
    let cause = format!("a terminal is shown only plain text of up to {} MiB", MAX_SHOWN >> 20);
    Err(Problem::usage(cause).remedy("name a file with -o, or use a pipe"))
}
